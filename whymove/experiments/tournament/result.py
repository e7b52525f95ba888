"""A tournament's result, as numbers."""

from dataclasses import dataclass
from itertools import permutations
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from whymove.agents.portfolio import metagame
from whymove.agents.portfolio.choosing import MATCHES, METHODS, REPETITIONS, Chooser
from whymove.agents.portfolio.payoffs import Payoffs
from whymove.common.intervals import Share, as_json, mean_score, student, wilson
from whymove.experiments.tournament.report import report_of
from whymove.folders import Folders
from whymove.report import Board, Estimate, Report

ASSUMED_GAMES = 100  # for each of a file's percentages. It only limits how far a 100% can lift a rating


@dataclass(frozen=True, eq=False, repr=False)
class Tournament:
    """The result of `run_tournament`. Print it, or use `to_dict`.

    Rows and columns are in the order of `names`. An unknown bound is NaN.
    """

    chooser: Chooser
    bounds: np.ndarray  # [row, column, low or high]
    means: list[Share]  # each strategy's score against the field
    ratings: list[Share]
    dominance: metagame.Dominance
    contest: np.ndarray  # [repetition, method, rival]
    games: pd.DataFrame | None  # None if the payoffs came from a file
    settings: dict[str, Any]
    folders: Folders
    sides: tuple[str, ...] = ()  # the columns of `games` that name the players
    board: Board | None = None  # a telling position of one of the games

    @property
    def payoffs(self) -> Payoffs:
        return self.chooser.payoffs

    @property
    def names(self) -> tuple[str, ...]:
        return self.payoffs.names

    @property
    def nash(self) -> dict[str, float]:
        return dict(zip(self.names, self.payoffs.equilibrium.mixture.round(9).tolist(), strict=True))

    @property
    def ranking(self) -> list[int]:
        return sorted(range(len(self.names)), key=lambda row: -round(self.ratings[row].value, 3))

    @property
    def has_intervals(self) -> bool:
        return not np.isnan(self.bounds[0, 1, 0])

    def payoff(self, row: int, column: int) -> Share:
        return Share(float(self.payoffs.scores[row, column]), *self.bounds[row, column].tolist())

    def rounded_payoff(self, row: int, column: int) -> Estimate:
        """Return a payoff in whole percentages. Halves round to even, so that opposite cells add up to 100."""
        score, low, high = self.payoff(row, column)
        return Estimate(round(round(100 * score, 6)) / 100, low, high, ".0%")

    def is_sure(self, *edges: tuple[int, int]) -> bool | None:
        """Return whether each winner's interval lies above a half, or None if there are no intervals."""
        return all(self.bounds[edge][0] > 0.5 for edge in edges) if self.has_intervals else None

    def is_sure_cycle(self, cycle: tuple[int, ...]) -> bool | None:
        return self.is_sure(*zip(cycle, (*cycle[1:], cycle[0]), strict=True))

    @property
    def methods(self) -> dict[str, Share]:
        """Each method's share of wins against the five others, best first, with Student's interval."""
        averages = (self.contest.sum(axis=2) - 0.5) / (len(METHODS) - 1)
        shares = map(student, averages.T)
        return dict(sorted(zip(METHODS, shares, strict=True), key=lambda entry: -entry[1].value))

    def duel(self, method: str, rival: str) -> float:
        return float(self.contest[:, METHODS.index(method), METHODS.index(rival)].mean())

    def to_dict(self) -> dict[str, Any]:
        names, everyone = self.names, range(len(self.names))
        edges = [
            {"winner": names[winner], "loser": names[loser], "sure": self.is_sure((winner, loser))}
            for winner, loser in self.dominance.edges
        ]
        cycles = [
            {"names": [names[row] for row in cycle], "sure": self.is_sure_cycle(cycle)}
            for cycle in self.dominance.cycles
        ]
        methods = {
            method: as_json(share)
            | {"against": {rival: round(self.duel(method, rival), 6) for rival in METHODS if rival != method}}
            for method, share in self.methods.items()
        }
        return {
            "names": list(names),
            "settings": self.settings,
            "games": None if self.games is None else len(self.games),
            "payoffs": {
                names[row]: {
                    names[column]: as_json(self.payoff(row, column)) for column in everyone if column != row
                }
                for row in everyone
            },
            "scores": {names[row]: as_json(self.means[row]) for row in self.ranking},
            "ratings": {names[row]: as_json(self.ratings[row], 1) for row in self.ranking},
            "nash": self.nash,
            "nash_is_unique": self.payoffs.equilibrium.is_unique,
            "dominance": edges,
            "cycles": cycles,
            "has_more_cycles": self.dominance.has_more_cycles,
            "contest": {"matches": MATCHES, "repetitions": REPETITIONS, "methods": methods},
            "notes": list(self.payoffs.notes),
            **self.folders.to_dict(),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that are saved, by file name."""
        names = self.names
        percentages = (100 * self.payoffs.scores).round(6).tolist()
        pairs = [
            (names[row], names[column], *self.payoff(row, column))
            for row, column in permutations(range(len(names)), 2)
        ]
        standings = [
            (names[row], *self.ratings[row], *self.means[row], self.nash[names[row]]) for row in self.ranking
        ]
        contest = [
            (method, *share, *(None if rival == method else self.duel(method, rival) for rival in METHODS))
            for method, share in self.methods.items()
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
        return tables if self.games is None else tables | {"games.csv": self.games}

    def to_report(self) -> Report:
        return report_of(self)

    def __repr__(self) -> str:
        return self.to_report().text()


def measured(by_start: np.ndarray, seed: int) -> tuple[np.ndarray, list[Share], list[Share]]:
    """Compute a `Tournament`'s bounds, means and ratings from `scores_by_start`."""
    starts, size, _ = by_start.shape
    bounds = np.full((size, size, 2), nan)
    for row, column in permutations(range(size), 2):
        bounds[row, column] = mean_score(by_start[:, row, column])[1:]
    means = [mean_score((scores.sum(axis=1) - 0.5) / (size - 1)) for scores in by_start.swapaxes(0, 1)]
    points = metagame.ratings(by_start.mean(axis=0), starts)
    low, high = metagame.rating_bounds(by_start, seed)
    return bounds, means, [Share(*row) for row in np.transpose([points, low, high]).tolist()]


def given(payoffs: Payoffs, games: int | None) -> tuple[np.ndarray, list[Share], list[Share]]:
    """Compute the bounds, means and ratings from a matrix with `games` independent games for each cell."""
    size, known = len(payoffs.names), games or 0
    bounds = np.array(
        [[wilson(score * known, known)[1:] for score in row] for row in payoffs.scores.tolist()]
    )
    played = known * (size - 1)
    means = [wilson(mean * played, played)._replace(value=mean) for mean in payoffs.means.tolist()]
    points = metagame.ratings(payoffs.scores, games or ASSUMED_GAMES).tolist()
    return bounds, means, [Share(rating, nan, nan) for rating in points]
