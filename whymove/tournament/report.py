"""Saving a tournament's tables, pictures and page."""

from itertools import permutations

import pandas as pd

from whymove.report import Folded, Plot, Report, Section, Table, command_line
from whymove.tournament import summary
from whymove.tournament.choosing import ALPHA, EPSILON, METHODS
from whymove.tournament.pictures import MOST_DRAWN, pictures
from whymove.tournament.result import Tournament


def save(found: Tournament) -> None:
    svgs = pictures(found)
    figures = {f"{name}.svg": svg for name, svg in svgs.items()} | {"report.html": _page(found, svgs).html()}
    found.folders.save(_tables(found), figures)


def _tables(found: Tournament) -> dict[str, pd.DataFrame]:
    names = found.names
    percentages = (100 * found.payoffs.scores).round(6).tolist()
    pairs = [
        (names[row], names[column], *found.payoff(row, column))
        for row, column in permutations(range(len(names)), 2)
    ]
    standings = [
        (names[row], *found.ratings[row], *found.means[row], found.nash[names[row]]) for row in found.ranking
    ]
    contest = [
        (method, *share, *(None if rival == method else found.duel(method, rival) for rival in METHODS))
        for method, share in found.methods.items()
    ]
    scored = ["score", "score_low", "score_high"]
    tables = {
        "payoffs.csv": pd.DataFrame(
            [[name, *row] for name, row in zip(names, percentages, strict=True)], columns=["", *names]
        ),
        "pairs.csv": pd.DataFrame(pairs, columns=["name", "opponent", *scored]).round(6),
        "standings.csv": pd.DataFrame(
            standings, columns=["name", "rating", "rating_low", "rating_high", *scored, "nash"]
        ).round(6),
        "contest.csv": pd.DataFrame(contest, columns=["method", *scored, *METHODS]).round(6),
    }
    return tables if found.games is None else tables | {"games.csv": found.games}


def _page(found: Tournament, svgs: dict[str, str]) -> Report:
    cycles = [
        [summary.cycle_text(found, cycle), len(cycle), found.is_sure_cycle(cycle)]
        for cycle in found.dominance.cycles
    ]
    title = f"The {len(cycles)} shortest cycles" if found.dominance.has_more_cycles else "The cycles"
    listed = [Folded(title, [Table(["each beats the next", "length", "sure"], cycles)])] if cycles else []
    matrix = [Folded("As a table", [summary.matrix(found, True)])] if len(found.names) <= MOST_DRAWN else []
    sections = [
        Section(
            "Standings",
            [
                summary.standings(found),
                Plot(
                    svgs["ratings"],
                    "A rating sums up the results against all. "
                    "The Nash mixture is the safe choice against an opponent who picks from the same list.",
                ),
            ],
        ),
        Section("Payoffs", [Plot(svgs["payoffs"], "A win counts 1 and a draw a half."), *matrix]),
        Section(
            "Dominance",
            [
                Plot(
                    svgs["dominance"], "One strategy dominates another if it scores more than 50% against it."
                ),
                *listed,
            ],
        ),
        Section(
            "Ways of choosing",
            [
                "Before each match, two players each choose a strategy. Frequentist answers the opponent's most "
                "frequent choice, and reply-last its latest. Single choice always takes the best on average, and "
                "Nash draws from the mixture. Epsilon-Nash is frequentist with chance epsilon, and otherwise Nash. "
                "Alpha-greedy takes any with chance alpha, and otherwise its own most victorious.",
                summary.contest(found),
                Plot(
                    svgs["contest"],
                    "The intervals cover the chance in the simulation, not the doubt in the matrix.",
                ),
            ],
        ),
    ]
    return Report("Tournament", summary.findings(found), sections, _command(found), summary.heading(found))


def _command(found: Tournament) -> str:
    settings = found.settings
    options = {
        option: settings.get(option) for option in ("payoffs", "games", "start", "rules", "seed", "by_rate")
    }
    options |= {
        option: settings[option]
        for option, usual in (("epsilon", EPSILON), ("alpha", ALPHA))
        if settings[option] != usual
    }
    return command_line("tournament", *(() if found.games is None else found.names), **options)
