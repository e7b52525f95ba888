"""A tournament's four plots. Each function draws one on an empty figure."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from whymove.report import COLOURS
from whymove.report.dots import GREY, draw_dots, label_of
from whymove.report.grid import draw_grid

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from whymove.experiments.tournament.result import Tournament

MOST_DRAWN = 20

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
    figure.set_size_inches(max(7, 3 + 0.6 * size), 1.2 + 0.5 * size)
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
    intervals = ", with 95% intervals" if found.has_intervals else ""
    figure.suptitle(_title(found, f"The row's score against the column{intervals}"))


def ratings(found: Tournament, figure: Figure) -> None:
    shown = _shown(found)
    figure.set_size_inches(8, 1.2 + 0.32 * len(shown))
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=(2, 1))
    draw_dots(left, list(shown.values()), [found.ratings[row] for row in shown], 0)
    left.set_xlabel("Elo rating" if found.games is None else "Elo rating, with 95% intervals")
    chances = [found.nash[found.names[row]] for row in shown]
    bars = right.barh(range(len(shown)), chances, height=0.6)
    right.bar_label(bars, [f"{chance:.1%}" if chance else "" for chance in chances], padding=3)
    right.set(xlabel="share of the Nash mixture", xlim=(0, 1.35), xticks=[])
    right.tick_params(length=0)
    figure.suptitle(_title(found, "Ratings and the Nash mixture"))


def dominance(found: Tournament, figure: Figure) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import FancyArrowPatch

    shown = _shown(found)
    angles = 2 * np.pi * np.arange(len(shown)) / len(shown)
    places: Mapping[int, tuple[float, float]] = dict(
        zip(shown, zip(np.sin(angles), np.cos(angles), strict=True), strict=True)
    )
    figure.set_size_inches(8, 4 + 0.14 * len(shown))
    axes = figure.subplots()
    for winner, loser in found.dominance.edges:
        if winner in shown and loser in shown:
            in_cycle = any(winner in group and loser in group for group in found.dominance.groups)
            arrow = FancyArrowPatch(
                places[winner],
                places[loser],
                arrowstyle="-|>",
                mutation_scale=13,
                shrinkA=12,
                shrinkB=12,
                color=_ORANGE if in_cycle else GREY,
                linewidth=(0.6 + 3.6 * (found.payoffs.scores[winner, loser] - 0.5)) * min(1, 8 / len(shown)),
                linestyle=(0, (3, 2)) if found.is_sure((winner, loser)) is False else "-",
            )
            axes.add_patch(arrow)
    axes.scatter(np.sin(angles), np.cos(angles), s=380, color=_BLUE)
    for place, point in enumerate(places.values(), start=1):
        axes.text(*point, str(place), color="white", weight="bold", ha="center", va="center_baseline")
    axes.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), aspect="equal")
    axes.set_axis_off()
    keys = [Line2D([], [], linestyle="", label=label) for label in (*shown.values(), " ")]
    keys += [
        Line2D([], [], color=_ORANGE, label="on a cycle"),
        Line2D([], [], color=GREY, label="on no cycle"),
    ]
    if found.has_intervals:
        keys.append(Line2D([], [], color=GREY, linestyle="--", label="interval includes 50%"))
    figure.legend(handles=keys, loc="outside right center")
    figure.suptitle(
        _title(found, "Dominance: an arrow points at the loser, and is thicker for a wider margin")
    )


def contest(found: Tournament, figure: Figure) -> None:
    figure.set_size_inches(7, 2.8)
    axes = figure.subplots()
    draw_dots(axes, list(found.methods), list(found.methods.values()), 0.5)
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    axes.set_xlabel("matches won against the other five, with 95% intervals")
    figure.suptitle("The contest of the ways of choosing")
