"""A tournament's report: its findings, tables and plots."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from whymove.agents.portfolio.choosing import ALPHA, EPSILON, MATCHES, REPETITIONS
from whymove.common.wording import counted
from whymove.experiments.tournament import pictures
from whymove.report import (
    Block,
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
    from whymove.experiments.tournament.result import Tournament

_LISTED = 10  # strategies of the Nash mixture
_WIDEST_MATRIX, _WIDEST_WITH_INTERVALS = 12, 5  # in a terminal

_RATINGS = (
    "A rating sums up the results against all. "
    "The Nash mixture is the safe choice against an opponent who picks from the same list."
)
_DOMINANCE = "One strategy dominates another if it scores more than 50% against it."
_METHODS = (
    "Before each match, two players each choose a strategy. Frequentist answers the opponent's most "
    "frequent choice, and reply-last its latest. Single choice always takes the best on average, and "
    "Nash draws from the mixture. Epsilon-Nash is frequentist with chance epsilon, and otherwise Nash. "
    "Alpha-greedy takes any with chance alpha, and otherwise its own most victorious."
)
_CONTEST = "The intervals cover the chance in the simulation, not the doubt in the matrix."


def save(found: Tournament) -> None:
    """Write the tournament's tables, pictures and page to its folders."""
    found.folders.save(found.tables(), report_of(found).figures())


def report_of(found: Tournament) -> Report:
    """Describe the tournament for the terminal and the page."""
    ratings = Plot(partial(pictures.ratings, found), _RATINGS, "ratings")
    dominance = Plot(partial(pictures.dominance, found), _DOMINANCE, "dominance")
    contest = Plot(partial(pictures.contest, found), _CONTEST, "contest")
    return Report(
        "Tournament",
        [_leader(found), _mixture(found), _cycles(found), _best_method(found), *found.payoffs.notes],
        [
            Section("Standings", [_standings(found), ratings]),
            Section("Payoffs", _payoffs(found)),
            Section("Dominance", [dominance, *_cycle_list(found)]),
            Section("Ways of choosing", [PageOnly([_METHODS]), _contest(found), contest]),
        ],
        _command(found),
        _heading(found),
        files={"Tables": found.folders.logs, "Report": found.folders.report},
    )


def _heading(found: Tournament) -> str:
    settings, size = found.settings, len(found.names)
    if found.games is None:
        return f"{size} strategies from {settings['payoffs']}"
    starts = found.games["fen" if "fen" in found.games else "start"].nunique()
    return (
        f"{size} agents, {counted(len(found.games), 'game')} under {settings['rules']} rules: {settings['games']} "
        f"for each pair, from {counted(starts, 'start')} with sides swapped"
    )


def _leader(found: Tournament) -> str:
    first, second = found.ranking[:2]
    names, mean = found.names, Estimate(*found.means[first])
    score = str(mean) if found.has_intervals else mean.figure
    if round(found.ratings[first].value - found.ratings[second].value, 3) == 0:
        return f"{names[first]} and {names[second]} share the highest rating, and score {score} against the field."
    said = f"{names[first]} has the highest rating, and scores {score} against the field."
    if found.has_intervals:
        is_settled = found.is_sure((first, second)) or found.is_sure((second, first))
        caveat = "" if is_settled else ", which does not show which is the stronger"
        said += (
            f" Against {names[second]}, the next, it scores {Estimate(*found.payoff(first, second))}{caveat}."
        )
    return said


def _mixture(found: Tournament) -> str:
    used = sorted((entry for entry in found.nash.items() if entry[1] > 0), key=lambda entry: -entry[1])
    if len(used) == 1:
        return f"The Nash mixture is {used[0][0]} alone: nothing in this matrix beats it."
    listed = ", ".join(f"{name} {chance:.2%}" for name, chance in used[:_LISTED])
    if len(used) > _LISTED:
        listed += f" and {len(used) - _LISTED} more"
    article = "The Nash mixture" if found.payoffs.equilibrium.is_unique else "One of many Nash mixtures"
    return f"{article} is {listed}. Nothing in this matrix scores more than 50% against it."


def _cycles(found: Tournament) -> str:
    cycles = found.dominance.cycles
    if not cycles:
        return "The dominance graph has no cycle."
    number = counted(len(cycles), "cycle")
    if found.dominance.has_more_cycles:
        number = f"more than {number}"
    said = f"The dominance graph has {number}. The shortest is {_cycle_text(found, cycles[0])}."
    if found.has_intervals and not any(map(found.is_sure_cycle, cycles)):
        said += " Each that is listed has a link whose interval includes 50%, so it may be chance."
    return said


def _cycle_text(found: Tournament, cycle: Sequence[int]) -> str:
    return " > ".join(found.names[row] for row in (*cycle, cycle[0]))


def _best_method(found: Tournament) -> str:
    (best, share), (second, next_share), *_ = found.methods.items()
    close = f", but {second} is within chance of it" if share.low <= next_share.high else ""
    return f"Of the six ways of choosing, {best} wins most: {Estimate(*share)} of its matches{close}."


def _standings(found: Tournament) -> Table:
    rows = [
        [
            f"{place}. {found.names[row]}",
            Estimate(*found.ratings[row], "+z.0f"),
            Estimate(*found.means[row]),
            f"{found.nash[found.names[row]]:.2%}",
        ]
        for place, row in enumerate(found.ranking, start=1)
    ]
    intervals = ", with 95% intervals" if found.has_intervals else ""
    return Table(
        ["", "rating", "score", "Nash"], rows, f"Elo ratings, and scores against the field{intervals}"
    )


def _payoffs(found: Tournament) -> list[Block]:
    size = len(found.names)
    blocks: list[Block] = [
        Plot(partial(pictures.payoffs, found), "A win counts 1 and a draw a half.", "payoffs")
    ]
    if size <= pictures.MOST_DRAWN:
        blocks.append(Folded("As a table", [_matrix(found, with_intervals=True)]))
    if size <= _WIDEST_MATRIX:
        blocks.append(TerminalOnly([_matrix(found, with_intervals=size <= _WIDEST_WITH_INTERVALS)]))
    return blocks


def _cycle_list(found: Tournament) -> list[Block]:
    rows = [[_cycle_text(found, one), len(one), found.is_sure_cycle(one)] for one in found.dominance.cycles]
    title = f"The {len(rows)} shortest cycles" if found.dominance.has_more_cycles else "The cycles"
    return [Folded(title, [Table(["each beats the next", "length", "sure"], rows)])] if rows else []


def _matrix(found: Tournament, with_intervals: bool) -> Table:
    def cell(row: int, column: int) -> Estimate | str:
        payoff = found.rounded_payoff(row, column)
        return "-" if row == column else payoff if with_intervals else payoff.figure

    order = found.ranking
    rows = [
        [f"{place}. {found.names[row]}", *(cell(row, column) for column in order)]
        for place, row in enumerate(order, start=1)
    ]
    header = ["", *(str(place + 1) for place in range(len(order)))]
    return Table(header, rows, "The row's score against the column; a draw counts half")


def _contest(found: Tournament) -> Table:
    methods, chooser = found.methods, found.chooser
    rows = [
        [
            method,
            *("-" if rival == method else f"{found.duel(method, rival):.1%}" for rival in methods),
            Estimate(*share),
        ]
        for method, share in methods.items()
    ]
    caption = (
        f"Matches won by each way of choosing, simulated from the matrix: {REPETITIONS} contests of {MATCHES:,} "
        f"(epsilon {chooser.epsilon:g}, alpha {chooser.alpha:g})"
    )
    return Table(["", *methods, "average"], rows, caption)


def _command(found: Tournament) -> str:
    settings = found.settings
    options = {
        option: settings.get(option) for option in ("payoffs", "games", "start", "rules", "seed", "by_rate")
    }
    options["start"] = options["start"] or None  # most games' usual start has no name
    options |= {
        option: settings[option]
        for option, usual in (("epsilon", EPSILON), ("alpha", ALPHA))
        if settings[option] != usual
    }
    return command_line("tournament", *(() if found.games is None else found.names), **options)
