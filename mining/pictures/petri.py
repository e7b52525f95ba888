"""Pictures of Petri nets, with how often a log uses each part."""

from collections import defaultdict
from collections.abc import Iterator

from mining.net import Net
from mining.pictures.canvas import INK, REDUCED, Canvas, Notes, describe, first_legible
from mining.pictures.outline import Outline, reached
from mining.replay import Replay

WHOLE_TRANSITIONS, WHOLE_ARCS = 60, 140  # a larger net is always reduced
FOLDED_ARCS = 400  # folding a larger net takes long, and leaves a tangle, unless it is made of blocks
SHOWN = (20, 14, 11, 8, 6, 4)  # activities, until the picture is legible
KEY = "Boxes are activities, small squares silent steps, and circles places. A case runs from the dot to the ring."


def draw_net(
    net: Net,
    replay: Replay,
    title: str,
    notes: Notes | None,
    whole: bool,
    has_blocks: bool,
    downward: bool | None,
) -> str:
    """Draw the net, reduced until it is legible. In the SVG, place 3 has the id `p3`, and transition 5 has `t5`."""
    full = Outline.of(net, replay.firings)

    def drawings() -> Iterator[str]:
        if len(net.transitions) <= WHOLE_TRANSITIONS and net.arcs <= WHOLE_ARCS:
            yield _draw(net, replay, full, title, notes, downward)
        has_silent = len(full.activities) < len(full.steps)
        can_fold, outline = has_blocks or (has_silent and net.arcs <= FOLDED_ARCS), full
        for count in sorted({min(count, len(full.activities)) for count in SHOWN}, reverse=True):
            outline = outline.keeping(count) if can_fold else outline.around(count)
            silent, arcs = count + 4, 5 * count + 12
            is_exact = can_fold and len(outline.steps) <= count + silent and outline.arcs <= arcs
            shown = outline if is_exact else outline.trimmed(silent, arcs)
            yield _draw(
                net, replay, shown, title, notes, downward, _reduction(full, shown, is_trimmed=not is_exact)
            )

    return next(drawings()) if whole else first_legible(drawings())


def _reduction(full: Outline, shown: Outline, is_trimmed: bool) -> str:
    kept, every = shown.activities, full.activities
    if len(kept) == len(every) and not is_trimmed:
        return "Silent steps are folded away where that allows the same traces. The PNML file is whole."
    share = sum(step.times for step in kept) / max(sum(step.times for step in every), 1)
    parts = [f"{len(kept)} of {len(every):,} activities, with {share:.0%} of the events"] * (
        len(kept) < len(every)
    )
    parts += [f"{len(shown.places)} of {len(full.places):,} places"] * is_trimmed
    return f"{REDUCED}: {', and '.join(parts)}. The PNML file is whole."


def _draw(
    net: Net,
    replay: Replay,
    shown: Outline,
    title: str,
    notes: Notes | None,
    downward: bool | None,
    reduction: str = "",
) -> str:
    canvas = Canvas(title, notes, max((step.times for step in shown.steps), default=0))
    for place in sorted(
        shown.places if reduction else range(net.places), key=lambda one: one not in shown.initial
    ):
        tokens = net.initial.count(place) or int(place in shown.initial)
        _draw_place(canvas, place, tokens, place in shown.final)
    for step in sorted(shown.steps, key=lambda step: step.index):
        win_rate, node, (_, inputs, outputs) = (
            replay.win_rates[step.index],
            f"t{step.index}",
            net.transitions[step.index],
        )
        about = f"{'silent step' if step.label is None else step.label}: {describe(step.times, win_rate)}"
        if step.label is None:
            # Its transition may be a hidden activity, which no id should name.
            node = node if net.transitions[step.index].label is None else f"s{step.index}"
            canvas.symbol(node, about, shape="box", width="0.13", height="0.13", fillcolor=INK, color=INK)
        else:
            marks = [word for word, has in (("optional", step.is_optional), ("repeats", step.repeats)) if has]
            canvas.activity(node, step.label, step.times, win_rate, remark=", ".join(marks))
        loops = step.inputs & step.outputs if reduction else frozenset()
        for place in sorted(step.inputs):
            way = "both" if place in loops else "forward"
            canvas.arrow(f"p{place}", node, step.times, about, _weight(inputs, place), dir=way)
        for place in sorted(step.outputs - loops):
            canvas.arrow(node, f"p{place}", step.times, about, _weight(outputs, place))
    for tail, head in _gaps(net, shown) if reduction else ():
        canvas.indirect_arrow(tail, head, "through parts of the net that are not shown")
    key = KEY
    if reduction and any(step.inputs & step.outputs for step in shown.steps):
        key += " An arrow with two heads is a loop."
    if not all(net.transitions[step.index].inputs for step in shown.activities):
        key += " A box that no arrow enters may happen at any time."
    return canvas.svg(key, reduction, downward)


def _gaps(net: Net, shown: Outline) -> Iterator[tuple[str, str]]:
    """Tie to the start, and to the end, the activities that only the reduction cut off from it."""
    for ends, near, far in (shown.initial, "inputs", "outputs"), (shown.final, "outputs", "inputs"):
        onward = defaultdict(set)
        for step in shown.steps:
            onward[f"t{step.index}"] = set(getattr(step, far))
            for place in getattr(step, near):
                onward[place].add(f"t{step.index}")
        tied = set(reached(ends, onward))
        for step in sorted(shown.activities, key=lambda step: bool(getattr(step, near))) if ends else ():
            if (node := f"t{step.index}") not in tied and getattr(net.transitions[step.index], near):
                tied.update(reached([node], onward))
                yield (f"p{min(ends)}", node) if near == "inputs" else (node, f"p{min(ends)}")


def _draw_place(canvas: Canvas, place: int, tokens: int, final: bool) -> None:
    canvas.symbol(
        f"p{place}",
        " and ".join(role for role, has in (("start", tokens), ("end", final)) if has) or f"place {place}",
        {0: "", 1: "\N{BULLET}"}.get(tokens, str(tokens)),
        shape="doublecircle" if final else "circle",
        width="0.4" if tokens else "0.22",
        fontsize="36" if tokens == 1 else "14",
    )


def _weight(places: tuple[int, ...], place: int) -> str:
    return str(places.count(place)) if places.count(place) > 1 else ""
