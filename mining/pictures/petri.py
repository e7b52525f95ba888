"""Pictures of Petri nets, with how often a log uses each part."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from mining.net import Net
from mining.pictures.canvas import INK, Canvas, Notes, describe
from mining.replay import Replay

WHOLE_TRANSITIONS, WHOLE_ARCS = 60, 140  # a larger net is reduced
SHOWN_VISIBLE, SHOWN_ARCS = 14, 80
KEY = "Boxes are activities, black bars silent steps, circles places; a case runs from the dot to the ring."


def draw_net(net: Net, replay: Replay, title: str = "", notes: Notes | None = None) -> str:
    """Draw the net. In the SVG, place 3 has the id `p3`, and transition 5 has `t5`."""
    firings = replay.firings
    transitions, reduction = list(range(len(net.transitions))), ""
    drawn_as = {place: place for place in range(net.places)}
    if len(transitions) > WHOLE_TRANSITIONS or net.arcs > WHOLE_ARCS:
        transitions, drawn_as = _short_cut(net, *_most_frequent(net, firings))
        visible = np.array([step.label is not None for step in net.transitions])
        share = (firings * visible)[transitions].sum() / max(firings[visible].sum(), 1)
        reduction = (
            f"Reduced to its most frequent behaviour: {len(transitions)} of {len(net.transitions):,} transitions"
            f" and {len(set(drawn_as.values()))} of {net.places:,} places, with {share:.0%} of the activities fired."
            " The PNML file is whole."
        )
    canvas = Canvas(title, notes, firings[transitions].max(initial=0))
    for place in sorted(set(drawn_as.values())):
        _draw_place(canvas, net, place)
    for index in transitions:
        label, inputs, outputs = net.transitions[index]
        count, win_rate, node = int(firings[index]), replay.win_rates[index], f"t{index}"
        about = f"{'silent step' if label is None else label}: {describe(count, win_rate)}"
        if label is None:
            canvas.symbol(node, about, shape="box", width="0.09", height="0.3", fillcolor=INK, color=INK)
        else:
            canvas.activity(node, label, count, win_rate)
        for place in sorted(drawn_as.keys() & inputs):
            canvas.arrow(f"p{drawn_as[place]}", node, count, about, _weight(inputs, place))
        for place in sorted(drawn_as.keys() & outputs):
            canvas.arrow(node, f"p{drawn_as[place]}", count, about, _weight(outputs, place))
    return canvas.svg(KEY, reduction)


def _draw_place(canvas: Canvas, net: Net, place: int) -> None:
    tokens, final = net.initial.count(place), place in net.final
    canvas.symbol(
        f"p{place}",
        " and ".join(role for role, has in (("start", tokens), ("end", final)) if has) or f"place {place}",
        {0: "", 1: "\N{BULLET}"}.get(tokens, str(tokens)),
        shape="doublecircle" if final else "circle",
        width="0.3" if tokens else "0.22",
        fontsize="20" if tokens == 1 else "10",
    )


def _weight(places: tuple[int, ...], place: int) -> str:
    return str(places.count(place)) if places.count(place) > 1 else ""


def _most_frequent(net: Net, firings: np.ndarray) -> tuple[list[int], set[int]]:
    """Pick the most frequent activities, as many as fit, with the silent steps and places that join them."""
    ranked = np.argsort(-firings, kind="stable").tolist()
    visible = [index for index in ranked if net.transitions[index].label is not None]
    silent = [index for index in ranked if net.transitions[index].label is None and firings[index]]
    for count in range(SHOWN_VISIBLE, 0, -1):
        shown = visible[:count]
        busy = [index for index in silent if 10 * firings[index] >= firings[shown].min(initial=firings.max())]
        shown += _joining(net, shown, busy)
        places = _linking(net, shown, firings)
        if sum(arcs for _, arcs in places) <= SHOWN_ARCS:
            break
    fitting = np.cumsum([arcs for _, arcs in places]) <= SHOWN_ARCS
    return sorted(shown[:WHOLE_TRANSITIONS]), {
        place for (place, _), fits in zip(places, fitting, strict=True) if fits
    }


def _short_cut(net: Net, shown: list[int], places: set[int]) -> tuple[list[int], dict[int, int]]:
    """Leave out each silent step that only passes one transition's token on, and join its two places."""
    drawn_as, kept = {place: place for place in places}, []
    ways_in = Counter(place for index in shown for place in net.transitions[index].outputs)
    ways_out = Counter(place for index in shown for place in net.transitions[index].inputs)
    for index in shown:
        label, inputs, outputs = net.transitions[index]
        ins, outs = places.intersection(inputs), places.intersection(outputs)
        if label is None and len(ins) == len(outs) == 1:
            (before,), (after,) = ins, outs
            if ways_in[before] == ways_out[before] == 1 and before not in (*net.initial, *net.final):
                drawn_as = {place: drawn_as[after] if to == before else to for place, to in drawn_as.items()}
                continue
        kept.append(index)
    return kept, drawn_as


def _joining(net: Net, shown: list[int], silent: list[int]) -> list[int]:
    """Keep the silent transitions that connect shown transitions with each other, the start or the end."""

    def reached(ends: Iterable[int], near: int, far: int) -> set[int]:
        touching = defaultdict(list)
        for index in silent:
            for place in sides[index][near]:
                touching[place].append(index)
        places, found = [*ends, *(place for index in shown for place in sides[index][far])], set()
        while places:
            for index in touching.pop(places.pop(), ()):
                found.add(index)
                places += sides[index][far]
        return found

    sides = [(step.inputs, step.outputs) for step in net.transitions]
    between = reached(net.initial, 0, 1) & reached(net.final, 1, 0)
    return [index for index in silent if index in between]


def _linking(net: Net, shown: list[int], firings: np.ndarray) -> list[tuple[int, int]]:
    """List (place, arcs) between shown transitions, busiest first, but no place whose arcs another one has too."""
    producers, consumers, ends = defaultdict(set), defaultdict(set), {*net.initial, *net.final}
    for index in shown:
        for place in net.transitions[index].outputs:
            producers[place].add(index)
        for place in net.transitions[index].inputs:
            consumers[place].add(index)
    place_of: dict[frozenset[int], int] = {}  # a place's arcs: a producer's index, or a consumer's complement
    for place in sorted(producers.keys() | consumers.keys(), key=lambda place: (place not in ends, place)):
        if (producers[place] or place in net.initial) and (consumers[place] or place in net.final):
            place_of.setdefault(frozenset(producers[place] | {~index for index in consumers[place]}), place)
    widest: dict[frozenset[int], int] = {}
    for arcs in sorted(place_of, key=len, reverse=True):
        if place_of[arcs] in ends or not any(arcs < other for other in widest):
            widest[arcs] = place_of[arcs]
    traffic = {arcs: firings[[max(arc, ~arc) for arc in arcs]].mean() for arcs in widest}
    return [(widest[arcs], len(arcs)) for arcs in sorted(widest, key=lambda arcs: -traffic[arcs])]
