"""A comparison in words."""

from collections.abc import Iterable
from math import isnan
from typing import Any

import pandas as pd

from search.agent import BudgetedAgent
from whymove.common.terminal import aligned, counted, folded, printable
from whymove.experiments.compare.figures import matrix
from whymove.experiments.compare.result import Comparison
from whymove.experiments.compare.verdicts import UNEVEN
from whymove.report import Estimate, Table
from whymove.report.text import table_lines

_MOST_VERDICTS = 6
_MOST_NAMES = 6
_FEW_GAMES = 10
_MOST_COLUMNS = 12  # of a matrix in a terminal
_SPARING = 0.75  # a search that uses less of the budget is mostly stopped by a limit of its own


def setup(found: Comparison) -> str:
    plan = found.plan
    return (
        f"{counted(len(plan.names), 'agent')}, with {plan.budget:,} forward-model calls a decision. Each played "
        f"{counted(plan.games, 'game')} against {plan.opponent.name}, and all of them decided on the "
        f"{counted(found.positions, 'position')} where it had a choice."
    )


def findings(found: Comparison) -> list[str]:
    """The verdicts on the pairs that decide alike or, failing that, on the pair that comes closest."""
    if not found.verdicts:
        own = found.pairs.dropna(subset="agreement").iloc[0]
        agreement = f"{own['agreement']:.0%} of moves (chance {own['chance']:.0%})"
        return [f"Under other seeds, {own['main']} agrees with itself on {agreement}."]
    ranked = sorted(found.verdicts, key=lambda verdict: verdict.chance - verdict.agreement)
    alike = [verdict for verdict in ranked if verdict.finding != "different"]
    if len(ranked) == 1:
        return [str(ranked[0])]
    if not alike:
        return [
            "No two agents were found to decide alike. These two agree furthest above chance.",
            str(ranked[0]),
        ]
    count = f"The decision graph finds {len(alike)} of the {len(ranked)} pairs alike."
    rest = [f"The other {len(alike) - _MOST_VERDICTS} are in verdicts.csv."] * (len(alike) > _MOST_VERDICTS)
    return [count, *map(str, alike[:_MOST_VERDICTS]), *rest]


def caveats(found: Comparison) -> list[str]:
    """What the figures do not show."""
    agents = found.agents
    searches = pd.Series([isinstance(entrant.agent, BudgetedAgent) for entrant in found.plan.entrants])
    vectors = agents["with_probabilities"]
    kinds = {
        "Cannot be held to the budget, and may have searched more than the others": ~agents["held_to_budget"],
        "No probability vector, and so no divergence": ~searches & (vectors == 0),
        "No values": ~searches & (agents["with_values"] == 0),
        "Search spread about evenly over the moves, so that a low divergence says little": agents[
            "unevenness"
        ]
        <= UNEVEN,
        "Moved at random at times, the budget being too small for one iteration": searches & (vectors < 1),
        "Often stopped early by a proof or by a limit of its own, such as depth": searches
        & (agents["budget_used"] < _SPARING),
    }
    notes = [f"{kind}: {_listed(agents['agent'][which])}." for kind, which in kinds.items() if which.any()]
    if found.plan.games < _FEW_GAMES:
        notes.append(f"With fewer than {_FEW_GAMES} games, chance plays a large part in the verdicts.")
    if found.covered < found.positions:
        unsolved = found.plan.start.rules.must_capture
        reach = (
            "they reach three pieces a side once `whymove solve` has run"
            if unsolved
            else "they hold for english rules"
        )
        notes.append(
            f"The endgame tables judge {found.covered:,} of the {found.positions:,} positions; {reach}."
        )
    return notes


def text(found: Comparison) -> str:
    lines = [*folded([setup(found)]), "", *table_lines(agents_shown(found))]
    if len(found.agents) <= _MOST_COLUMNS:
        lines += [
            "",
            "Agreement with the row's moves, forced ones left out",
            *_matrix(found, "agreement", ".0%"),
        ]
        lines += ["", "Symmetric KL divergence", *_matrix(found, "divergence", ".2f")]
    if len(found.terms):
        lines += ["", *table_lines(terms_shown(found))]
    lines += ["", *folded(findings(found))]
    if found.disagreements:
        lines += ["", "Sharpest disagreements"]
    for number, one in enumerate(found.disagreements, start=1):
        answers = (
            f"{choice.agent}, {choice.move}: {choice.explanation.claims[0].text}"
            for choice in (one.main, one.shadow)
        )
        lines += folded([f"{number}. {one.heading} (game {one.game}, ply {one.ply}, {one.position.fen()})"])
        lines += folded([one.ruling, *answers], indent="   ")
    if notes := caveats(found):
        lines += ["", *folded(notes)]
    return printable([*lines, *found.folders.lines()])


def shown(figure: float, style: str) -> str:
    return "-" if isnan(figure) else format(figure, style)


def estimate(row: Any, column: str, style: str = ".1%") -> Estimate:
    return Estimate(
        getattr(row, column), getattr(row, f"{column}_low"), getattr(row, f"{column}_high"), style
    )


def agents_shown(found: Comparison) -> Table:
    rows = [
        (
            *(f"{number}. {one.agent}", one.wins, one.draws, one.losses),
            *(estimate(one, "win_rate", ".0%"), estimate(one, "thrown_away")),
            *(shown(one.budget_used, ".0%"), shown(one.convergence, ".0%")),
        )
        for number, one in enumerate(found.agents.itertuples(), start=1)
    ]
    caption = (
        f"Results against {found.plan.opponent.name}, with 95% intervals. The last three columns are on the same "
        f"positions for all. In {found.critical:,} of them, the tables know of a move that throws the result away."
    )
    return Table(
        ("agent", "won", "drawn", "lost", "win rate", "thrown away", "budget used", "settles after"),
        rows,
        caption,
    )


def terms_shown(found: Comparison) -> Table:
    rows = [
        (term, prunings, shown(wins, "+z.0%"), shown(thrown, "+z.1%"), shown(settles, "+z.0%"), apart)
        for term, prunings, wins, thrown, settles, apart in found.terms.itertuples(index=False)
    ]
    caption = "The change from adding each term, as the mean over the prunings that can take it."
    return Table(
        ("term", "prunings", "win rate", "thrown away", "settles after", "divergence"), rows, caption
    )


def _matrix(found: Comparison, column: str, style: str) -> list[str]:
    names, figures = found.plan.names, matrix(found.pairs, column).tolist()
    header = ["", "", *(f"{number:4}" for number in range(1, len(names) + 1))]
    if column == "agreement":
        header.append("chance")
        figures = [
            [*row, chance] for row, chance in zip(figures, matrix(found.pairs, "chance")[:, 0], strict=True)
        ]
    rows = [
        [str(place + 1), names[place], *(shown(figure, style) for figure in row)]
        for place, row in enumerate(figures)
    ]
    return aligned([header, *rows], texts=2)


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    return "; ".join(names[:_MOST_NAMES]) + f" and {len(names) - _MOST_NAMES} more" * (
        len(names) > _MOST_NAMES
    )
