"""A comparison's four plots. Each function draws one on an empty figure."""

from __future__ import annotations

import textwrap
from math import ceil, isnan
from typing import TYPE_CHECKING

import numpy as np

from whymove.common.wording import counted
from whymove.experiments.compare.figures import matrix
from whymove.experiments.compare.verdicts import ALIKE, CLOSE, MARGIN, Finding
from whymove.report import COLOURS
from whymove.report.blocks import MISSING
from whymove.report.charts import GREY, label_of
from whymove.report.grid import draw_grid
from whymove.report.plotting import WIDTH

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from whymove.experiments.compare.result import Comparison

_FEWEST_GAMES = 0.1  # the share of the games that must still go on for a move to be drawn
_MOST_PAIRS = 5  # named at each end of the graph
_BLUE = COLOURS[0]

# Each question, the answer that ends the walk, and where it ends. The other answer leads to the next question.
_GRAPH: tuple[tuple[str, str, Finding], ...] = (
    (
        f"Do they decide alike?\nThey agree {ALIKE:.0%} as often as\nwith themselves, or diverge by\nat most {CLOSE}, "
        "and neither\nclearly errs less",
        "no",
        "different",
    ),
    ("Are both held\nto the budget?", "no", "budget unknown"),
    (f"Does one settle sooner?\nBy {MARGIN:.0%} of the budget,\nbeyond doubt", "yes", "converges sooner"),
    (f"Does one use less of it?\nBy {MARGIN:.0%}, beyond doubt", "yes", "spends less"),
    ("", "", "interchangeable"),
)
_ENDS: dict[Finding, str] = {
    "different": "They choose other moves",
    "budget unknown": "Alike, at an unknown cost",
    "converges sooner": "Alike; one settles sooner",
    "spends less": "Alike; one is cheaper",
    "interchangeable": "Either will do",
}


def shown(figure: float, style: str) -> str:
    return MISSING if isnan(figure) else format(figure, style)


def _labels(found: Comparison) -> list[str]:
    """Return each agent's label. A pruning is named by the terms that it keeps."""
    return [
        f"{number}. "
        + label_of(" + ".join(terms).replace("+ focus", "\N{MULTIPLICATION SIGN} focus") or name)
        for number, (name, _, terms) in enumerate(found.plan.entrants, start=1)
    ]


def agreement(found: Comparison, figure: Figure) -> None:
    cells = np.column_stack([matrix(found.pairs, "agreement"), matrix(found.pairs, "chance")[:, 0]])
    _heat_map(found, figure, 100 * cells, ".0f", "Blues", 100)
    figure.suptitle("How often two agents choose the same move, in %")


def divergence(found: Comparison, figure: Figure) -> None:
    cells = matrix(found.pairs, "divergence")
    style = ".2f" if len(cells) <= 12 else ".1f"
    _heat_map(found, figure, cells, style, "Oranges", np.fmax.reduce(cells, axis=None, initial=1.0))
    figure.suptitle("How far apart their searches are")


def _heat_map(
    found: Comparison, figure: Figure, cells: np.ndarray, style: str, colours: str, top: float
) -> None:
    size, columns = cells.shape
    side = 0.5 if size <= 12 else 0.29
    labels = _labels(found)
    figure.set_size_inches(
        max(WIDTH, 0.4 + 0.07 * max(map(len, labels)) + side * columns), 0.8 + 0.85 * side * max(size, 3)
    )
    axes = figure.subplots()
    draw_grid(axes, cells, labels, [*map(str, range(1, size + 1)), "chance"][:columns], colours, (0, top))
    for (down, across), cell in np.ndenumerate(cells):
        ink = "white" if cell > 0.65 * top else "black"
        weight = "bold" if down == across else "normal"
        axes.text(
            across + 0.5,
            down + 0.5,
            shown(cell, style),
            color=ink,
            weight=weight,
            ha="center",
            va="center",
            size=9 if size <= 12 else 7.5,
        )
    if columns > size:
        axes.axvline(size, color="white", linewidth=6)
    if columns > size > 12:
        axes.get_xticklabels()[-1].set_rotation(90)


def convergence(found: Comparison, figure: Figure) -> None:
    size = len(found.agents)
    across = min(size, 2)
    figure.set_size_inches(WIDTH, 0.9 + 1.25 * ceil(size / across))
    panels = figure.subplots(ceil(size / across), across, sharex=True, sharey=True, squeeze=False).ravel()
    table = found.convergence
    table = table[table["decisions"] >= _FEWEST_GAMES * table["decisions"].max()]
    for axes, label, (_, line) in zip(
        panels, _labels(found), table.groupby("agent", sort=False), strict=False
    ):
        axes.plot(
            line["move"], line["budget_used"], color=GREY, linestyle="--", linewidth=1, label="budget used"
        )
        axes.plot(
            line["move"], line["convergence"], color=_BLUE, marker=".", markersize=3, label="convergence"
        )
        axes.set_title(textwrap.fill(label, 30), size=8, loc="left")
        if line["convergence"].isna().all():
            axes.text(0.5, 0.5, "does not count its calls", color=GREY, ha="center", transform=axes.transAxes)
    for spare in range(size, len(panels)):
        panels[spare].set_axis_off()
        panels[spare - across].tick_params(labelbottom=True)
    panels[0].set(ylim=(-0.04, 1.04), xlim=(0, table["move"].max() + 1))
    panels[0].yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
    panels[0].locator_params(axis="x", integer=True)
    figure.supxlabel("move of the game", size=9)
    figure.suptitle("The share of the budget after which the choice stood")


def verdict(found: Comparison, figure: Figure) -> None:
    """Draw the questions down the left, and to the right of each the pairs whose walk ends there."""
    labels = dict(zip(found.plan.names, _labels(found), strict=True))
    ends = [[one for one in found.verdicts if one.finding == finding] for _, _, finding in _GRAPH]
    texts = []
    for (_, _, finding), pairs in zip(_GRAPH, ends, strict=True):
        named = [
            textwrap.fill(
                f"{labels[one.first]} {'over' if one.preferred else 'and'} {labels[one.second]}",
                32,
                subsequent_indent="    ",
            )
            for one in pairs
        ]
        if len(named) > _MOST_PAIRS:
            named[_MOST_PAIRS:] = [f"and {len(named) - _MOST_PAIRS} more"]
        texts.append("\n".join([f"{_ENDS[finding]}: {counted(len(pairs), 'pair')}", *named]).splitlines())

    # Everything is laid out in inches, downwards.
    heights = np.array([max(1.2, 0.4 + 0.16 * len(lines)) for lines in texts])
    middles = heights.cumsum() - heights / 2
    width = WIDTH + 0.4
    figure.set_layout_engine("none")
    figure.set_size_inches(width, heights.sum())
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(heights.sum(), 0))
    axes.set_axis_off()
    left, right, going_on = 1.15, 2.8, len(found.verdicts)
    for step, (question, answer, _) in enumerate(_GRAPH):
        level, ending = middles[step], len(ends[step])
        _box(axes, right, level, "\n".join(texts[step]), "left", bool(ending))
        _arrow(axes, (left, level), (right - 0.1, level), bool(ending))
        if question:
            _box(axes, left, level, question, "center", bool(going_on), face="white")
            axes.text(right - 0.36, level - 0.06, answer, ha="center")
            going_on -= ending
            is_last = not _GRAPH[step + 1][0]
            below = middles[step + 1] - (
                0 if is_last else 0.09 + 0.075 * (_GRAPH[step + 1][0].count("\n") + 1)
            )
            _arrow(axes, (left, level), (left, below), bool(going_on), head=not is_last)
            axes.text(left + 0.08, below - 0.17, "no" if answer == "yes" else "yes")


def _box(axes: Axes, x: float, y: float, text: str, align: str, reached: bool, face: str = "#e6f1f8") -> None:
    frame = {
        "boxstyle": "round,pad=0.6",
        "fc": face if reached else "white",
        "ec": _BLUE if reached else GREY,
    }
    axes.text(x, y, text, ha=align, va="center", color="black" if reached else GREY, bbox=frame, zorder=4)


def _arrow(
    axes: Axes, start: tuple[float, float], end: tuple[float, float], taken: bool, head: bool = True
) -> None:
    look = {
        "arrowstyle": "-|>" if head else "-",
        "color": _BLUE if taken else GREY,
        "linewidth": 1.6 if taken else 0.7,
    }
    axes.annotate("", end, start, arrowprops=look | {"shrinkA": 0, "shrinkB": 0})
