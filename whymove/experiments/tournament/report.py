"""A tournament's report: its findings, tables and plots."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from whymove.agents.portfolio.choosing import ALPHA, EPSILON, MATCHES, REPETITIONS
from whymove.common.wording import counted, listed
from whymove.experiments.tournament import pictures
from whymove.report import (
    Block,
    Estimate,
    Folded,
    Gallery,
    Plot,
    Report,
    Section,
    Table,
    TerminalOnly,
    command_line,
)

if TYPE_CHECKING:
    from whymove.experiments.tournament.result import Tournament

_LISTED, _NAMED = 10, 3  # strategies of the Nash mixture, and agents that beat the winner
_WIDEST_MATRIX, _WIDEST_WITH_INTERVALS = 12, 5  # in a terminal

_RATINGS = "A rating sums up the results against all. 200 points more means a score of about 76%."
_DOMINANCE = (
    "An arrow points at an agent that scored under 50% against the other, and is thicker for a wider margin. "
    "Only the shortest circles and each agent's nearest victim are drawn."
)
_METHODS = (
    "Before each match, two players each choose one from this list. Frequentist answers the opponent's most "
    "frequent choice, and reply-last its latest. Single choice always takes the best on average, and "
    "Nash draws from the safest pick. Epsilon-Nash is frequentist with chance epsilon, and otherwise Nash. "
    "Alpha-greedy takes any with chance alpha, and otherwise its own most victorious."
)
_CONTEST = "The 95% intervals cover the chance in the simulation, not the doubt in the matrix."


def save(found: Tournament) -> None:
    """Write the tournament's tables, pictures and page to its folders."""
    found.folders.save(found.tables(), report_of(found).figures())


def report_of(found: Tournament) -> Report:
    """Describe the tournament for the terminal and the page."""
    ratings = Plot(pictures.ratings(found), _RATINGS, "ratings")
    scores = (
        "A win counts 1 and a draw a half." + " The small figures are 95% intervals." * found.has_intervals
    )
    payoffs = Plot(partial(pictures.payoffs, found), scores, "payoffs")
    dominance = Plot(partial(pictures.dominance, found), _DOMINANCE, "dominance")
    choosing: list[Block] = [_METHODS, _contest(found), Plot(pictures.contest(found), _CONTEST, "contest")]
    headlines = {
        "The winner": _leader(found),
        "Where it fails": _weakness(found),
        "Which to choose": _mixture(found),
    }
    if found.dominance.cycles:
        headlines["No simple order"] = _cycles(found)
    if found.payoffs.notes:
        headlines["Note"] = " ".join(found.payoffs.notes)
    return Report(
        "Tournament",
        list(headlines.values()),
        [
            Section("Standings", [_standings(found), ratings]),
            Section(
                "Who beats whom", [Gallery([payoffs, dominance]), *_matrices(found), *_cycle_list(found)]
            ),
            Section(
                "Choosing an agent for each match",
                [
                    _best_method(found),
                    Folded("The six ways, and how they fare", choosing),
                    TerminalOnly([_contest(found)] if max(found.nash.values()) < 1 else []),
                ],
            ),
        ],
        _command(found),
        _heading(found),
        files={"Tables": found.folders.logs, "Report": found.folders.report},
        headlines=headlines,
        exhibit=[found.board] if found.board else [],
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
    names, share = found.names, f"{found.means[first].value:.0%} of the points"
    if round(found.ratings[first].value - found.ratings[second].value, 3) == 0:
        return f"{names[first]} and {names[second]} share the highest rating. {names[first]} takes {share}."
    duel = found.rounded_payoff(first, second)
    said = (
        f"{names[first]} has the highest rating. It takes {share} in all, and {duel.figure} against the "
        f"runner-up, {names[second]}."
    )
    if found.is_sure((first, second)):
        return f"{said} That is unlikely to be luck: the 95% interval is {duel.interval}."
    if found.has_intervals and not found.is_sure((second, first)):
        return f"{said} That does not show which is the stronger: the 95% interval is {duel.interval}."
    return said


def _weakness(found: Tournament) -> str:
    """The winner's lost games, or without games its worst payoff."""
    first, *others = found.ranking
    name, games = found.names[first], found.games
    if games is None:
        rival = min(others, key=lambda other: found.payoffs.scores[first, other])
        return (
            f"{name} does worst against {found.names[rival]}, with {found.payoffs.scores[first, rival]:.0%}."
        )
    one, other = (games[side] for side in found.sides)
    own = games["result"][(one == name) | (other == name)]
    victors = [
        *other[(one == name) & (games["result"] == "0-1")],
        *one[(other == name) & (games["result"] == "1-0")],
    ]
    said = f"Of its {counted(len(own), 'game')}, {name} drew {(own == '1/2-1/2').sum():,} and lost"
    counts = [f"{count:,} to {victor}" for victor, count in Counter(victors).most_common(_NAMED)]
    if len(set(victors)) > _NAMED:
        return f"{said} {len(victors):,}, among them {listed(counts)}."
    return f"{said} {listed(counts or ['none'])}."


def _mixture(found: Tournament) -> str:
    used = sorted((entry for entry in found.nash.items() if entry[1] > 0), key=lambda entry: -entry[1])
    if len(used) == 1:
        return f"The safest pick is {used[0][0]}: no other here scored more than 50% against it."
    shares = [f"{name} {chance:.2%}" for name, chance in used[:_LISTED]]
    shares += [f"{len(used) - _LISTED} more"] * (len(used) > _LISTED)
    article = "the Nash mixture" if found.payoffs.equilibrium.is_unique else "one of many Nash mixtures"
    return f"The safest pick is a random one: {listed(shares)}. No other here beats that, which is {article}."


def _cycles(found: Tournament) -> str:
    cycles = found.dominance.cycles
    *ring, last = (found.names[row] for row in cycles[0])
    number = ("more than " if found.dominance.has_more_cycles else "") + counted(len(cycles), "such circle")
    said = f"{ring[0]} beats {', which beats '.join([*ring[1:], last, ring[0]])}. The results hold {number}."
    if found.has_intervals and not any(map(found.is_sure_cycle, cycles)):
        said += " Each that is listed has a link whose interval includes 50%, so it may be chance."
    return said


def _cycle_text(found: Tournament, cycle: Sequence[int]) -> str:
    return " > ".join(found.names[row] for row in (*cycle, cycle[0]))


def _best_method(found: Tournament) -> str:
    (best, share), (second, next_share), *_ = found.methods.items()
    close = f", but {second} is within chance of it" if share.low <= next_share.high else ""
    return f"Of six ways to pick for each match, {best} wins most: {Estimate(*share)} of its matches{close}."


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
        ["", "rating", "score", "safest pick"],
        rows,
        f"Elo ratings, and scores against the field{intervals}",
    )


def _matrices(found: Tournament) -> list[Block]:
    size, blocks = len(found.names), list[Block]()
    if size <= pictures.MOST_DRAWN:
        blocks.append(Folded("The scores as a table", [_matrix(found, with_intervals=True)]))
    if size <= _WIDEST_MATRIX:
        blocks.append(TerminalOnly([_matrix(found, with_intervals=size <= _WIDEST_WITH_INTERVALS)]))
    return blocks


def _cycle_list(found: Tournament) -> list[Block]:
    rows = [[_cycle_text(found, one), len(one), found.is_sure_cycle(one)] for one in found.dominance.cycles]
    title = f"The {len(rows)} shortest circles" if found.dominance.has_more_cycles else "The circles"
    return (
        [Folded(title, [Table(["each beats the next", "length", "beyond chance"], rows, title)])]
        if rows
        else []
    )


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
