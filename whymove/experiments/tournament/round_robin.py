"""Every pair of agents plays every start twice, with colours swapped."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from search.agent import Agent
from whymove.agents.portfolio.agent import PortfolioAgent
from whymove.common.seeds import child_seed
from whymove.games import game_of
from whymove.runs.matches import Fixture, play_fixtures
from whymove.runs.result import Schedule
from whymove_base.state import State


class _Seat:
    """An entrant facing one rival. A portfolio picks a member for each start, and learns from the two games."""

    def __init__(self, name: str, entrant: Agent) -> None:
        self.name, self._entrant = name, entrant
        self._memory = entrant.new_memory() if isinstance(entrant, PortfolioAgent) else None
        self._row, self.player, self.picked = 0, entrant, ""

    def prepare(self, seed: int) -> None:
        if isinstance(self._entrant, PortfolioAgent) and self._memory:
            self._row = self._entrant.pick(self._memory, seed)
            self.player, self.picked = self._entrant.members[self._row], self._entrant.names[self._row]

    def learn(self, rival: "_Seat", score: float) -> None:
        if isinstance(self._entrant, PortfolioAgent) and self._memory:
            self._entrant.learn(self._memory, self._row, rival.player, score)


def play_round_robin(
    entrants: Mapping[str, Agent], starts: Sequence[State], seed: int, schedule: Schedule
) -> tuple[pd.DataFrame, list[str]]:
    """A row and a record for each game, in the order of the file of games. The columns are named after the sides."""
    game = game_of(starts[0])
    pairs = [(_Seat(*first), _Seat(*second)) for first, second in combinations(entrants.items(), 2)]
    rounds = list(enumerate(starts, start=1))
    # A portfolio must see one round's results before it picks for the next. Otherwise no worker need wait.
    has_learner = any(isinstance(entrant, PortfolioAgent) for entrant in entrants.values())
    rows: list[dict[str, object]] = []
    records: list[str] = []
    for batch in [[one] for one in rounds] if has_learner else [rounds]:
        fixtures, described = [], []
        for number, start in batch:
            place = {"fen" if game.family == "checkers" else "start": game.describe(start)}
            for pair in pairs:
                for seat, rival in pair, pair[::-1]:
                    seat.prepare(child_seed(seed, "pick", number, seat.name, rival.name))
                for seats in pair, pair[::-1]:
                    by_side = dict(zip(game.sides, seats, strict=True))
                    names = {side: seat.name for side, seat in by_side.items()}
                    picks = {f"{side}_picked": seat.picked for side, seat in by_side.items() if has_learner}
                    game_seed = child_seed(seed, number, *names.values())
                    tags = {"Event": "whymove tournament", "Round": str(number), **names}
                    fixtures.append(Fixture(start, seats[0].player, seats[1].player, game_seed, tags))
                    described.append({"round": number, **place, **names, **picks, "seed": game_seed})
        games = play_fixtures(schedule, fixtures, "Playing", 2 * len(pairs) * len(starts))
        for (first, second), there, back in zip(pairs, games[::2], games[1::2], strict=False):
            score = (there.red_score + 1 - back.red_score) / 2
            first.learn(second, score)
            second.learn(first, 1 - score)
        for row, one in zip(described, games, strict=True):
            outcome = {"result": one.result, f"{game.sides[0]}_score": one.red_score, "ending": one.ending}
            rows.append({"game": len(rows) + 1, **row, **outcome, "plies": one.plies})
            records.append(one.pdn)
    return pd.DataFrame(rows), records


def scores_by_start(
    games: pd.DataFrame, names: Sequence[str], sides: Sequence[str] = ("red", "white")
) -> np.ndarray:
    """`[start, row, column]`: the row's mean score in its two games against the column."""
    first, second = (pd.Index(names).get_indexer(games[side]) for side in sides)
    as_first = np.full((games["round"].max(), len(names), len(names)), 0.5)
    as_first[games["round"] - 1, first, second] = games[f"{sides[0]}_score"]
    return (as_first + 1 - as_first.mT) / 2
