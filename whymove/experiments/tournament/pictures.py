"""A tournament's four plots."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from whymove.report import COLOURS, Estimate
from whymove.report.charts import GREY, Panel, dots_svg, label_of
from whymove.report.grid import draw_grid
from whymove.report.plotting import WIDTH

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from whymove.experiments.tournament.result import Tournament

MOST_DRAWN = 20
_IN_CYCLES, _ARROWS = 10, 15  # the most that the picture of who beats whom has

_BLUE, _ORANGE = COLOURS[:2]


def _shown(found: Tournament) -> dict[int, str]:
    """Return the label of each row that is drawn, best first."""
    rows = enumerate(found.ranking[:MOST_DRAWN], start=1)
    return {row: f"{place}. {label_of(found.names[row])}" for place, row in rows}


def _title(found: Tournament, title: str) -> str:
    size = len(found.names)
    return f"{title} (the best {MOST_DRAWN} of {size})" if size > MOST_DRAWN else title


def payoffs(found: Tournament, figure: Figure) -> None:
    shown = _shown(found)
    rows, size = list(shown), len(shown)
    scores = found.payoffs.scores[np.ix_(rows, rows)] + np.diag([np.nan] * size)
    figure.set_size_inches(
        max(WIDTH, 0.4 + 0.07 * max(map(len, shown.values())) + 0.46 * size), 0.9 + 0.42 * size
    )
    axes = figure.subplots()
    pale = -0.35, 1.35  # these limits keep the colours pale enough for dark text
    draw_grid(axes, scores, shown.values(), map(str, range(1, size + 1)), "RdBu", pale)
    for down, across in np.ndindex(size, size):
        if down != across:
            score, low, high, _ = found.rounded_payoff(rows[down], rows[across])
            label = partial(axes.text, across + 0.5, ha="center", va="center")
            label(down + 0.5 - (0.13 if found.has_intervals else 0), f"{score:.0%}", weight="bold")
            if found.has_intervals:
                label(down + 0.72, f"{100 * low:.0f}\N{EN DASH}{100 * high:.0f}", size=7.5)
    axes.tick_params(labeltop=True, labelbottom=False)
    figure.suptitle(_title(found, "The row's score against the column"))


def ratings(found: Tournament) -> str:
    rows = [(label, Estimate(*found.ratings[row], "+z.0f")) for row, label in _shown(found).items()]
    title = "Elo ratings" if found.games is None else "Elo ratings, with 95% intervals"
    return dots_svg(_title(found, title), [Panel("", rows)])


def _arrows(found: Tournament, order: list[int]) -> list[tuple[int, int]]:
    """The links of the shortest cycles, and each agent's to the next one in the ranking that it beats."""
    arrows: dict[tuple[int, int], None] = {}
    for cycle in found.dominance.cycles:
        links = dict.fromkeys(zip(cycle, (*cycle[1:], cycle[0]), strict=True))
        if set(cycle) <= set(order) and len(arrows | links) <= _IN_CYCLES:
            arrows |= links
    edges = set(found.dominance.edges)
    for place, winner in enumerate(order):
        arrows |= dict.fromkeys([(winner, loser) for loser in order[place:] if (winner, loser) in edges][:1])
    return list(arrows)[:_ARROWS]


def dominance(found: Tournament, figure: Figure) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import FancyArrowPatch

    shown = _shown(found)
    angles = 2 * np.pi * np.arange(len(shown)) / len(shown)
    places: Mapping[int, tuple[float, float]] = dict(
        zip(shown, zip(np.sin(angles), np.cos(angles), strict=True), strict=True)
    )
    figure.set_size_inches(WIDTH, 2.9 + 0.15 * len(shown))
    axes = figure.subplots()
    for winner, loser in _arrows(found, list(shown)):
        in_cycle = any(winner in group and loser in group for group in found.dominance.groups)
        arrow = FancyArrowPatch(
            places[winner],
            places[loser],
            arrowstyle="-|>",
            mutation_scale=13,
            shrinkA=12,
            shrinkB=12,
            color=_ORANGE if in_cycle else GREY,
            linewidth=(0.6 + 3.6 * (found.payoffs.scores[winner, loser] - 0.5)),
            linestyle=(0, (3, 2)) if found.is_sure((winner, loser)) is False else "-",
        )
        axes.add_patch(arrow)
    axes.scatter(np.sin(angles), np.cos(angles), s=380, color=_BLUE)
    for place, point in enumerate(places.values(), start=1):
        axes.text(*point, str(place), color="white", weight="bold", ha="center", va="center_baseline")
    axes.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), aspect="equal")
    axes.set_axis_off()
    keys = [Line2D([], [], linestyle="", label=label) for label in shown.values()]
    keys += [
        Line2D([], [], color=_ORANGE, label="beats, as part of a circle"),
        Line2D([], [], color=GREY, label="beats"),
    ]
    if found.has_intervals:
        keys.append(Line2D([], [], color=GREY, linestyle="--", label="may be chance"))
    figure.legend(handles=keys, loc="outside lower center", ncols=1 + (max(map(len, shown.values())) < 28))
    figure.suptitle(_title(found, "Who beats whom"))


def contest(found: Tournament) -> str:
    rows = [(method, Estimate(*share)) for method, share in found.methods.items()]
    return dots_svg("Matches won against the other five ways of choosing", [Panel("", rows, 0.5)])
