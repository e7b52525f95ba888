"""The games of a playtest: one agent on both sides, and what a batch of them shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from checkers.position import Position
from search.agent import Agent
from whymove.common.intervals import Share, mean_score, student, wilson
from whymove.common.seeds import child_seed
from whymove.runs.matches import Fixture, Played, play_fixtures
from whymove.runs.result import Schedule


class SelfPlay:
    """Plays a playtest's games, and gives each a seed of its own and a row in `table`."""

    def __init__(self, schedule: Schedule, seed: int) -> None:
        self._schedule, self._seed = schedule, seed
        self._rows: list[tuple] = []

    def play(
        self, name: str, player: Agent, part: str, starts: Sequence[Position], total: int
    ) -> list[Played]:
        """Play a game from each start. `total` is the number of games in this `part`, for the progress bar."""
        tags = {"Event": f"whymove playtest: {part}", "Black": name, "White": name}
        numbered = enumerate(starts, start=len(self._rows) + 1)
        fixtures = [
            Fixture(start, player, player, child_seed(self._seed, game), tags) for game, start in numbered
        ]
        games = play_fixtures(self._schedule, fixtures, part.capitalize(), total)
        for start, fixture, game in zip(starts, fixtures, games, strict=True):
            self._rows.append((len(self._rows) + 1, part, name, start.fen(), fixture.seed, *game[:-1]))
        return games

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            self._rows, columns=["game", "part", "agent", "fen", "seed", *Played._fields[:-1]]
        )


@dataclass(frozen=True)
class Balance:
    """The figures of independent games from one start, each with its 95% interval."""

    games: int
    distinct: int  # how many of the games differ
    red_score: Share  # a draw counts half
    red_wins: Share
    draws: Share
    white_wins: Share
    plies: Share
    red_points: Share
    white_points: Share
    farmed_points: Share  # what both sides earn for moves that neither capture nor crown
    loser_outscores: Share  # of the games that were won, those in which the loser had more points

    @classmethod
    def of(cls, games: Sequence[Played]) -> "Balance":
        scores = [game.red_score for game in games]
        won = [game for game in games if game.red_score != 0.5]
        upsets = sum((game.red_points - game.white_points) * (game.red_score - 0.5) < 0 for game in won)
        return cls(
            games=len(games),
            distinct=len({game.pdn.partition("\n\n")[2] for game in games}),
            red_score=mean_score(scores),
            red_wins=wilson(scores.count(1), len(games)),
            draws=wilson(scores.count(0.5), len(games)),
            white_wins=wilson(scores.count(0), len(games)),
            plies=_mean([game.plies for game in games]),
            red_points=_mean([game.red_points for game in games]),
            white_points=_mean([game.white_points for game in games]),
            farmed_points=_mean([game.farmed_points for game in games]),
            loser_outscores=wilson(upsets, len(won)),
        )


def _mean(counts: Sequence[int]) -> Share:
    mean, low, high = student(counts)
    return Share(mean, max(0.0, low), high)
