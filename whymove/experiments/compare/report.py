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
from whymove.games import Arrow
from whymove.report import (
    Answer,
    Block,
    Board,
    Bullets,
    Code,
    Estimate,
    Folded,
    Gallery,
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

_MOST_NAMES = 6
_FEW_GAMES = 10
_MOST_COLUMNS = 12  # of a matrix in a terminal
_SPARING = 0.75  # a search that uses less of the budget is mostly stopped by a limit of its own

_CAPTIONS = {
    pictures.agreement: "The row's agent played the game, and the column's chose in the same positions. On the "
    "diagonal an agent meets itself with other random numbers, and chance is what a random move would reach. "
    "Forced moves are left out.",
    pictures.divergence: "Symmetric KL divergence, in nats: 0 means that two agents divide their search over the moves "
    "alike. A dash means that an agent does not say how it does.",
    pictures.convergence: "The solid line is the share of the budget after which the agent's choice no longer changed, "
    "and the dashed one the share that it used. Every agent is measured on the same positions.",
    pictures.verdict: "Each pair of agents goes down these questions until an answer leads it off to the right.",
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
    notes, plan, headlines = (
        caveats(found),
        found.plan,
        {topic: text for topic, text in _headlines(found).items() if text},
    )
    return Report(
        "How the agents decide",
        list(headlines.values()),
        [
            Section("Agents", [_agents(found), Bullets(notes)] if notes else [_agents(found)]),
            Section("Terms of the tree policy", [_terms(found)] if len(found.terms) else []),
            Section(
                "How alike they choose", [Gallery([agreement, divergence]), _pairs(found), _matrices(found)]
            ),
            Section("How soon they make up their minds", [convergence]),
            Section("Can one replace another?", [graph, words] if found.verdicts else []),
            Section("Sharpest disagreements", list(_disagreements(plan, found.disagreements))),
        ],
        found.command,
        f"{counted(len(plan.names), 'agent')}, each with a budget of {plan.budget:,} simulated moves for a decision. "
        f"Each played {counted(plan.games, 'game')} against {plan.opponent.name}, and all of them decided on the "
        f"{counted(found.positions, 'position')} where it had a choice.",
        files={"Tables": found.folders.logs, "Report": found.folders.report},
        headlines=headlines,
        exhibit=[_exhibit(found)],
    )


def _headlines(found: Comparison) -> dict[str, str]:
    """Say who wins most and errs least, which pairs decide alike, and where the closest of the others part."""
    if not found.verdicts:
        own = found.pairs.dropna(subset="agreement").iloc[0]
        agreement = f"{own['agreement']:.0%} of moves (chance {own['chance']:.0%})"
        return {"How steady it is": f"Under other seeds, {own['main']} agrees with itself on {agreement}."}
    ranked = closest_first(found.verdicts)
    headlines = {"Who wins most": _strongest(found), "Who errs least": _soundest(found)}
    if len(ranked) == 1:
        return headlines | {"Who errs least": "", "Do they play alike?": str(ranked[0])}
    if alike := [verdict for verdict in ranked if verdict.finding != "different"]:
        lead = f"{len(alike)} of the {len(ranked)} pairs were found to decide alike. The closest: {alike[0]}"
    else:
        pair = ranked[0]
        lead = (
            f"No two agents were found to decide alike. The closest, {pair.first} and {pair.second}, choose "
            f"the same move in {pair.agreement:.0%} of the positions. Random moves would match in {pair.chance:.0%}, "
            f"and each of them matches itself in {pair.own_agreement:.0%}."
        )
    headlines["Do any play alike?"] = lead
    if parting := next((verdict for verdict in ranked if verdict.where), None):
        headlines["Where they part"] = f"{parting.first} and {parting.second}: {parting.where}"
    return headlines


def _strongest(found: Comparison) -> str:
    best, second, *_ = found.agents.sort_values("wins", ascending=False, kind="stable").to_dict("records")
    games = f"{counted(found.plan.games, 'game')} against {found.plan.opponent.name}"
    if not best["wins"]:
        return f"None won any of its {games}."
    doubt = (
        "" if best["win_rate_low"] > second["win_rate_high"] else " That does not show which is the stronger."
    )
    return f"{best['agent']} won {best['wins']:,} of its {games}, and {second['agent']} {second['wins']:,}.{doubt}"


def _soundest(found: Comparison) -> str:
    if not any(verdict.sounder for verdict in found.verdicts):
        return ""
    best, *_, worst = found.agents.sort_values("thrown_away", kind="stable").itertuples()
    beaten = [
        one.first if one.second == best.agent else one.second
        for one in found.verdicts
        if one.sounder == best.agent
    ]
    clearly = f" {best.agent} clearly errs less than {_listed(beaten)}." if beaten else ""
    return (
        f"In {counted(found.critical, 'position')}, some move throws away a win or a draw. {best.agent} chose one "
        f"in {best.thrown_away:.1%} of them, and {worst.agent} in {worst.thrown_away:.1%}.{clearly}"
    )


def _exhibit(found: Comparison) -> Board:
    """The sharpest disagreement, if possible one in which only one agent was right."""
    if not found.disagreements:
        return Board(found.plan.start, title="Where the games began")
    one = min(found.disagreements, key=lambda one: len(one.right or ()) != 1)
    good, bad = sorted((one.main, one.shadow), key=lambda choice: choice.agent not in (one.right or ()))
    caption = f"{good.agent} chooses {good.move} (blue), and {bad.agent} {bad.move} (orange). {one.ruling}"
    arrows = [Arrow(good.move), Arrow(bad.move, "doubted")]
    return Board(one.position, arrows, caption.strip(), f"A disagreement in game {one.game}")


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
    caption += " An agent settles once its choice no longer changes."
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
    header = "played by", "compared with", "decisions", "agreement", "chance", "divergence"
    return Folded(
        "Every pair, with 95% intervals",
        [Table(header, rows, "How often two agents choose the same move", texts=2)],
    )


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
