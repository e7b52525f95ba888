"""Pictures of process maps and C-nets: activities joined by arrows, with no places between them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mining.cnet import Binding, CNet
from mining.pictures.canvas import INK, REDUCED, Canvas, Notes, describe, first_legible

if TYPE_CHECKING:
    from mining.process_map import Path, ProcessMap

WHOLE_ACTIVITIES, WHOLE_PATHS = 30, 50  # a larger map is always reduced
SHOWN = ((18, 36), (18, 26), (14, 20), (11, 16), (8, 12), (6, 9))  # activities and paths, until it is legible
KEY = "Boxes are activities, and an arrow counts how often one came straight after another."
CNET_KEY = (
    "Boxes are activities, and arrows dependencies with their strength."
    " Arrows with a dot are taken together with others (hover over the box); the rest are choices."
)


def draw_map(
    shown: ProcessMap,
    title: str = "",
    notes: Notes | None = None,
    reduction: str = "",
    downward: bool | None = None,
) -> str:
    """Draw the map. In the SVG, the log's activity 3 has the id `a3`. The others are `start` and `end`."""
    canvas, node = _with_activities(shown, title, notes, None)
    for path, use in shown.paths.items():
        about = f"{_named(path)}: {describe(use.times, use.win_rate)}"
        canvas.arrow(node.get(path[0], "start"), node.get(path[1], "end"), use.times, about, f"{use.times:,}")
    share = (
        f" The arrows cover {shown.coverage:.1%} of all steps."
        if shown.coverage < 1 and not reduction
        else ""
    )
    return canvas.svg(KEY + share, reduction, downward)


def draw_readable_map(full: ProcessMap, title: str, notes: Notes | None, whole: bool) -> str:
    drawings = (draw_map(shown, title, notes, reduction) for shown, reduction in _ever_smaller(full))
    return next(drawings) if whole else first_legible(drawings)


def draw_cnet(
    cnet: CNet, full: ProcessMap, title: str, notes: Notes | None, whole: bool, downward: bool | None
) -> str:
    arcs: set[Path] = set(cnet.dependency)
    arcs.update((None, name) for name, bindings in cnet.inputs.items() if () in bindings)
    arcs.update((name, None) for name, bindings in cnet.outputs.items() if () in bindings)
    maps = _ever_smaller(full.limited_to(cnet.inputs, arcs))
    drawings = (_draw_cnet(cnet, shown, title, notes, reduction, downward) for shown, reduction in maps)
    return next(drawings) if whole else first_legible(drawings)


def _draw_cnet(
    cnet: CNet, shown: ProcessMap, title: str, notes: Notes | None, reduction: str, downward: bool | None
) -> str:
    canvas, node = _with_activities(shown, title, notes, cnet)
    for path, use in shown.paths.items():
        a, b = path
        about = f"{_named(path)}: {describe(use.times, use.win_rate)}"
        if a is None or b is None:
            canvas.arrow(node.get(a, "start"), node.get(b, "end"), use.times, about)
            continue
        strength = f"{cnet.dependency[a, b]:.2f}" if cnet.dependency[a, b] else "loop"
        splits, joins = _shared(cnet.outputs[a], b), _shared(cnet.inputs[b], a)
        canvas.arrow(
            node[a],
            node[b],
            use.times,
            f"{about}, dependency {strength}",
            strength,
            dir="both",
            arrowtail="dot" if splits else "none",
            arrowhead="dotnormal" if joins else "normal",
        )
    return canvas.svg(CNET_KEY, reduction, downward)


def _ever_smaller(full: ProcessMap) -> Iterator[tuple[ProcessMap, str]]:
    """Yield maps to try, each with a sentence on what it leaves out."""
    last = None
    if len(full.activities) <= WHOLE_ACTIVITIES and len(full.paths) <= WHOLE_PATHS:
        last = len(full.activities), len(full.paths)
        yield full, ""
    for shown in (full.reduced(*size) for size in SHOWN):
        if last != (last := (len(shown.activities), len(shown.paths))):
            yield (
                shown,
                (
                    f"{REDUCED}: {last[0]} of {len(full.activities):,} activities and {last[1]} of {len(full.paths):,}"
                    f" arrows, with {shown.coverage:.0%} of the steps taken. The PNML file is whole."
                ),
            )


def _with_activities(
    shown: ProcessMap, title: str, notes: Notes | None, cnet: CNet | None
) -> tuple[Canvas, dict[str | None, str]]:
    canvas = Canvas(title, notes, max((use.times for use in shown.paths.values()), default=0))
    node: dict[str | None, str] = {name: f"a{index}" for index, name in enumerate(shown.log.activities)}
    if any(a is None for a, _ in (*shown.paths, *shown.indirect)):
        canvas.symbol(
            "start", "start", "start", shape="circle", width="0.6", fillcolor=INK, fontcolor="white"
        )
    for name, use in shown.activities.items():
        details = [f"in {use.cases:,} of {len(shown.log):,} cases", *(_bindings(cnet, name) if cnet else ())]
        canvas.activity(node[name], name, use.times, use.win_rate, details)
    if any(b is None for _, b in (*shown.paths, *shown.indirect)):
        canvas.symbol("end", "end", "end", shape="doublecircle", width="0.42")
    for path in shown.indirect:
        about = f"{_named(path)}, through activities that are not shown"
        canvas.indirect_arrow(node.get(path[0], "start"), node.get(path[1], "end"), about)
    return canvas, node


def _named(path: Path) -> str:
    a, b = path
    return f"{'start' if a is None else a} \N{RIGHTWARDS ARROW} {'end' if b is None else b}"


def _shared(bindings: tuple[Binding, ...], activity: str) -> bool:
    return any(len(binding) > 1 and activity in binding for binding in bindings)


def _bindings(cnet: CNet, activity: str) -> Iterator[str]:
    for verb, bindings in (("waits for", cnet.inputs[activity]), ("sets going", cnet.outputs[activity])):
        for binding in [binding for binding in bindings if len(binding) > 1][:5]:
            yield f"{verb} {' and '.join(binding)}"
