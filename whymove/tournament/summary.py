"""A tournament in sentences and tables, for the terminal and the report alike."""

from collections.abc import Sequence

from whymove.report import Estimate, Table
from whymove.report.text import table_lines
from whymove.terminal import counted, folded, printable
from whymove.tournament.choosing import MATCHES, REPETITIONS
from whymove.tournament.result import Tournament

_LISTED = 5
_WIDEST_MATRIX = 12


def heading(found: Tournament) -> str:
    settings, size = found.settings, len(found.names)
    if found.games is None:
        return f"{size} strategies from {settings['payoffs']}"
    return (
        f"{size} agents, {counted(len(found.games), 'game')} under {settings['rules']} rules: {settings['games']} "
        f"for each pair, from {counted(found.games['fen'].nunique(), 'start')} with colours swapped"
    )


def findings(found: Tournament) -> list[str]:
    return [_leader(found), _mixture(found), _cycles(found), _contest(found), *found.payoffs.notes]


def _leader(found: Tournament) -> str:
    first, second = found.ranking[:2]
    names, mean = found.names, Estimate(*found.means[first])
    score = str(mean) if found.has_intervals else mean.figure
    if round(found.ratings[first].value - found.ratings[second].value, 3) == 0:
        return f"{names[first]} and {names[second]} share the highest rating, and score {score} against the field."
    said = f"{names[first]} has the highest rating, and scores {score} against the field."
    if found.has_intervals:
        is_settled = found.is_sure((first, second)) or found.is_sure((second, first))
        verdict = "" if is_settled else ", which does not show which is the stronger"
        said += f" Against {names[second]}, the next, it scores {Estimate(*found.payoff(first, second))}{verdict}."
    return said


def _mixture(found: Tournament) -> str:
    used = sorted((entry for entry in found.nash.items() if entry[1] > 0), key=lambda entry: -entry[1])
    if len(used) == 1:
        return f"The Nash mixture is {used[0][0]} alone: nothing in this matrix beats it."
    listed = ", ".join(f"{name} {chance:.2%}" for name, chance in used[: 2 * _LISTED])
    listed += f" and {len(used) - 2 * _LISTED} more" * (len(used) > 2 * _LISTED)
    article = "The Nash mixture" if found.payoffs.equilibrium.is_unique else "One of many Nash mixtures"
    return f"{article} is {listed}. Nothing in this matrix scores more than 50% against it."


def _cycles(found: Tournament) -> str:
    cycles = found.dominance.cycles
    if not cycles:
        return "The dominance graph has no cycle."
    number = "more than " * found.dominance.has_more_cycles + counted(len(cycles), "cycle")
    said = f"The dominance graph has {number}. The shortest is {cycle_text(found, cycles[0])}."
    if found.has_intervals and not any(map(found.is_sure_cycle, cycles)):
        said += " Each that is listed has a link whose interval includes 50%, so it may be chance."
    return said


def cycle_text(found: Tournament, cycle: Sequence[int]) -> str:
    return " > ".join(found.names[row] for row in (*cycle, cycle[0]))


def _contest(found: Tournament) -> str:
    (best, share), (second, next_share), *_ = found.methods.items()
    close = f", but {second} is within chance of it" * (share.low <= next_share.high)
    return f"Of the six ways of choosing, {best} wins most: {Estimate(*share)} of its matches{close}."


def standings(found: Tournament) -> Table:
    rows = [
        [
            f"{place}. {found.names[row]}",
            Estimate(*found.ratings[row], "+z.0f"),
            Estimate(*found.means[row]),
            f"{found.nash[found.names[row]]:.2%}",
        ]
        for place, row in enumerate(found.ranking, start=1)
    ]
    intervals = ", with 95% intervals" * found.has_intervals
    return Table(
        ["", "rating", "score", "Nash"], rows, f"Elo ratings, and scores against the field{intervals}"
    )


def whole_payoff(found: Tournament, row: int, column: int) -> Estimate:
    """In whole percentages. Halves go to the even one, so that opposite cells still add up to 100."""
    score, low, high = found.payoff(row, column)
    return Estimate(round(round(100 * score, 6)) / 100, low, high, ".0%")


def matrix(found: Tournament, with_intervals: bool) -> Table:
    def cell(row: int, column: int) -> Estimate | str:
        payoff = whole_payoff(found, row, column)
        return "-" if row == column else payoff if with_intervals else payoff.figure

    order = found.ranking
    rows = [
        [f"{place}. {found.names[row]}", *(cell(row, column) for column in order)]
        for place, row in enumerate(order, start=1)
    ]
    header = ["", *(str(place + 1) for place in range(len(order)))]
    return Table(header, rows, "The row's score against the column; a draw counts half")


def contest(found: Tournament) -> Table:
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


def summary(found: Tournament) -> str:
    size = len(found.names)
    payoffs = [matrix(found, with_intervals=size <= _LISTED)] if size <= _WIDEST_MATRIX else []
    lines = [heading(found), ""]
    for table in standings(found), *payoffs, contest(found):
        lines += [*table_lines(table), ""]
    return printable([*lines, *folded(findings(found)), *found.folders.lines()])
