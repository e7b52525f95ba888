"""A comparison's report: its findings, tables and plots."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from search.agent import BudgetedAgent
from whymove.common.terminal import folded
from whymove.common.wording import counted, sentence
from whymove.experiments.compare import pictures
from whymove.experiments.compare.disagreements import Disagreement
from whymove.experiments.compare.figures import matrix
from whymove.experiments.compare.pictures import shown
from whymove.experiments.compare.plan import Plan
from whymove.experiments.compare.verdicts import UNEVEN, closest_first
from whymove.report import (
    Answer,
    Block,
    Bullets,
    Code,
    Estimate,
    Folded,
    PageOnly,
    Plot,
    Report,
    Section,
    Table,
    TerminalOnly,
    command_line,
)

if TYPE_CHECKING:
    from whymove.experiments.compare.result import Comparison

_MOST_VERDICTS = 3
_MOST_NAMES = 6
_FEW_GAMES = 10
_MOST_COLUMNS = 12  # of a matrix in a terminal
_SPARING = 0.75  # a search that uses less of the budget is mostly stopped by a limit of its own

_CAPTIONS = {
    pictures.agreement: "Forced moves are left out. The diagonal is an agent against itself with other seeds.",
    pictures.divergence: "0 means that two agents divide their search over the moves alike. A dash means no vector.",
    pictures.convergence: "Every agent is measured on the same positions.",
    pictures.verdict: "The decision graph, with the pairs that end at each of its verdicts.",
}


def save(found: Comparison) -> None:
    """Write the comparison's tables, pictures and page to its folders."""
    tables = {f"{name}.csv": table for name, table in found.tables().items() if len(table)}
    found.folders.save(tables, report_of(found).figures())


def report_of(found: Comparison) -> Report:
    """Describe the comparison for the terminal and the page."""
    agreement, divergence, convergence, graph = (
        Plot(partial(draw, found), caption, draw.__name__) for draw, caption in _CAPTIONS.items()
    )
    words = Folded("Every verdict in words", [Bullets(list(map(str, found.verdicts)))])
    notes, plan = caveats(found), found.plan
    return Report(
        "How the agents decide",
        _findings(found),
        [
            Section("Agents", [_agents(found), Bullets(notes)] if notes else [_agents(found)]),
            Section("Terms of the tree policy", [_terms(found)] if len(found.terms) else []),
            Section("Agreement and divergence", [agreement, divergence, _pairs(found), _matrices(found)]),
            Section("Convergence", [convergence]),
            Section("Verdict", [graph, words] if found.verdicts else []),
            Section("Sharpest disagreements", list(_disagreements(plan, found.disagreements))),
        ],
        found.command,
        f"{counted(len(plan.names), 'agent')}, with {plan.budget:,} forward-model calls a decision. Each played "
        f"{counted(plan.games, 'game')} against {plan.opponent.name}, and all of them decided on the "
        f"{counted(found.positions, 'position')} where it had a choice.",
        files={"Tables": found.folders.logs, "Report": found.folders.report},
    )


def _findings(found: Comparison) -> list[str]:
    """Say who errs least, which pairs decide alike, and where the closest of the others part."""
    if not found.verdicts:
        own = found.pairs.dropna(subset="agreement").iloc[0]
        agreement = f"{own['agreement']:.0%} of moves (chance {own['chance']:.0%})"
        return [f"Under other seeds, {own['main']} agrees with itself on {agreement}."]
    ranked = closest_first(found.verdicts)
    if len(ranked) == 1:
        return [str(ranked[0])]
    alike = [verdict for verdict in ranked if verdict.finding != "different"]
    parting = [verdict for verdict in ranked if verdict.sounder][:1]
    if not alike:
        lead = f"No two agents were found to decide alike. The closest pair: {ranked[0]}"
        return [*_soundest(found), lead, *(str(one) for one in parting if one is not ranked[0])]
    count = f"The decision graph finds {len(alike)} of the {len(ranked)} pairs alike."
    if len(alike) > _MOST_VERDICTS:
        count += " These are the closest, and verdicts.csv has all."
    return [*_soundest(found), count, *map(str, alike[:_MOST_VERDICTS] + parting)]


def _soundest(found: Comparison) -> Iterator[str]:
    if not any(verdict.sounder for verdict in found.verdicts):
        return
    best, *_, worst = found.agents.sort_values("thrown_away", kind="stable").itertuples()
    beaten = [
        one.first if one.second == best.agent else one.second
        for one in found.verdicts
        if one.sounder == best.agent
    ]
    clearly = f" {best.agent} clearly errs less than {_listed(beaten)}." if beaten else ""
    yield (
        f"Of {counted(found.critical, 'critical position')}, {best.agent} throws away the fewest "
        f"({best.thrown_away:.1%}), and {worst.agent} the most ({worst.thrown_away:.1%}).{clearly}"
    )


def caveats(found: Comparison) -> list[str]:
    """Return a sentence on each thing that the figures do not show."""
    agents = found.agents
    searches = pd.Series([isinstance(entrant.agent, BudgetedAgent) for entrant in found.plan.entrants])
    vectors = agents["with_probabilities"]
    is_even = agents["unevenness"] <= UNEVEN
    kinds = {
        "Cannot be held to the budget, and may have searched more than the others": ~agents["held_to_budget"],
        "No probability vector, and so no divergence": ~searches & (vectors == 0),
        "No values": ~searches & (agents["with_values"] == 0),
        "Search spread about evenly over the moves, so that a low divergence says little": is_even,
        "Moved at random at times, the budget being too small for one iteration": searches & (vectors < 1),
        "Often stopped early by a proof or by a limit of its own, such as depth": searches
        & (agents["budget_used"] < _SPARING),
    }
    notes = [f"{kind}: {_listed(agents['agent'][which])}." for kind, which in kinds.items() if which.any()]
    if found.plan.games < _FEW_GAMES:
        notes.append(f"With fewer than {_FEW_GAMES} games, chance plays a large part in the verdicts.")
    if not (referee := found.plan.game.referee):
        notes.append(f"There is no referee for {found.plan.game}, so no move is judged right or wrong.")
    elif found.covered < found.positions:
        silent = referee.why_silent(found.plan.start)
        judged = f"{found.covered:,} of the {found.positions:,} positions were judged by {referee.title}."
        if found.estimated:
            judged += (
                f" The referee estimated {found.estimated:,} more, in the first games; that proves nothing."
            )
        notes.append(
            sentence(silent) if silent else f"{judged} {referee.advice(referee.reach()) or ''}".strip()
        )
    return notes


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    first = "; ".join(names[:_MOST_NAMES])
    return f"{first} and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else first


def _estimate(row: Any, column: str, style: str = ".1%") -> Estimate:
    return Estimate(
        getattr(row, column), getattr(row, f"{column}_low"), getattr(row, f"{column}_high"), style
    )


def _agents(found: Comparison) -> Table:
    rows = [
        {
            "agent": f"{number}. {one.agent}",
            **{"won": one.wins, "drawn": one.draws, "lost": one.losses},
            "win rate": _estimate(one, "win_rate", ".0%"),
            **({"thrown away": _estimate(one, "thrown_away")} if found.critical else {}),
            "budget used": shown(one.budget_used, ".0%"),
            "settles after": shown(one.convergence, ".0%"),
        }
        for number, one in enumerate(found.agents.itertuples(), start=1)
    ]
    caption = (
        f"Results against {found.plan.opponent.name}, with 95% intervals. "
        "The columns after the win rate are on the same positions for all."
    )
    if found.critical:
        caption += f" {found.critical:,} of them are critical: some move there throws the result away."
    return Table(list(rows[0]), [list(row.values()) for row in rows], caption)


def _terms(found: Comparison) -> Table:
    rows = [
        (term, prunings, shown(wins, "+z.0%"), shown(thrown, "+z.1%"), shown(settles, "+z.0%"), apart)
        for term, prunings, wins, thrown, settles, apart in found.terms.itertuples(index=False)
    ]
    caption = "The change from adding each term, as the mean over the prunings that can take it."
    return Table(
        ("term", "prunings", "win rate", "thrown away", "settles after", "divergence"), rows, caption
    )


def _pairs(found: Comparison) -> Folded:
    rows = [
        (
            one.main,
            one.shadow,
            one.decisions,
            _estimate(one, "agreement"),
            shown(one.chance, ".1%"),
            one.divergence,
        )
        for one in found.pairs.itertuples()
    ]
    header = "main", "shadow", "decisions", "agreement", "chance", "divergence"
    return Folded("Every pair, with 95% intervals", [Table(header, rows, texts=2)])


def _matrices(found: Comparison) -> TerminalOnly:
    names = [f"{number}. {name}" for number, name in enumerate(found.plan.names, start=1)]
    header = ["", *(f"{number:4}" for number in range(1, len(names) + 1))]
    agreement, chance, divergence = (
        matrix(found.pairs, name) for name in ("agreement", "chance", "divergence")
    )
    agreeing = [
        [name, *(shown(share, ".0%") for share in (*agreement[row], chance[row, 0]))]
        for row, name in enumerate(names)
    ]
    diverging = [[name, *(shown(nats, ".2f") for nats in divergence[row])] for row, name in enumerate(names)]
    tables = [
        Table([*header, "chance"], agreeing, "Agreement with the row's moves, forced ones left out"),
        Table(header, diverging, "Symmetric KL divergence"),
    ]
    return TerminalOnly(tables if len(names) <= _MOST_COLUMNS else [])


def _disagreements(plan: Plan, disagreements: list[Disagreement]) -> Iterator[Block]:
    if disagreements:
        yield TerminalOnly(["Sharpest disagreements"])
    for one in disagreements:
        heading = f"Game {one.game}, ply {one.ply}: {one.heading}. {one.ruling}".strip()
        choices = one.main, one.shadow
        reasons = [
            f"{choice.agent}, {choice.move}: {choice.explanation.claims[0].text}" for choice in choices
        ]
        place = f"Position: {plan.game.describe(one.position) or 'the start'}"
        yield TerminalOnly([Code("\n".join([*folded([heading]), *folded([*reasons, place], indent="   ")]))])
        answers = [
            Answer(choice.explanation, choice.agent, _why(plan, one, choice.explanation))
            for choice in choices
        ]
        yield PageOnly([heading, *answers])


def _why(plan: Plan, one: Disagreement, answer: Any) -> str:
    """Return the command that asks the question again."""
    game = plan.game
    if game.position_column == "fen":
        place = {"fen": game.describe(plan.start), "moves": " ".join(one.moves) or None}
    else:
        place = {"moves": game.describe(one.position) or None}
    return command_line("why", rules=game.name, **place, agent=answer.agent, seed=answer.seed, budget=0)
