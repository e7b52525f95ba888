"""An agent with one known habit, planted on top of another agent, and its games."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pandas as pd

import whymove
from whymove.games import game_named
from whymove.records.movetable import move_table

SEARCH, MCTS = "hybrid:iterations=50", "uct:iterations=100"
QUICK_SEARCH, QUICK_MCTS = "hybrid:iterations=20", "uct:iterations=30"


@dataclass(frozen=True)
class Planted:
    """`allows(position, move)` says which moves keep the habit. The base agent picks among those."""

    name: str
    start: str
    base: str
    allows: Callable
    words: str = ""  # a pattern that a sentence must match to count as stating the habit
    obeys: float = 1.0
    both_sides: bool = True  # otherwise it plays the first side, against its base
    rules: str = "english"
    careless: Callable = lambda position: False  # where it picks at random

    def choose(self, position, base, rng):
        moves = position.legal_moves()
        if rng.random() < self.obeys:
            if self.careless(position):
                return rng.choice(moves)
            moves = [move for move in moves if self.allows(position, move)] or moves
        return _best(position, moves, base, rng)

    def games(self, count=200, seed=0, cache: Path | None = None):
        """The move table, and which of its rows are this agent's."""
        game = game_named(self.rules)
        path = cache and cache / f"{self.name}-{count}-{seed}.pickle"
        moves = pd.read_pickle(path) if path and path.exists() else self._play(game, count, seed)
        if path and not path.exists():
            moves.to_pickle(path)
        return moves, (moves["side"].eq(game.sides[0]) | self.both_sides).to_numpy()

    def _play(self, game, count, seed):
        base, rng, rows = whymove.agent(self.base, rules=self.rules), Random(f"{self.name} {seed}"), []
        for number in range(1, count + 1):
            positions = [game.start(self.start or None)]
            while not (position := positions[-1]).outcome():
                planted = self.both_sides or position.side == game.sides[0]
                move = (
                    self.choose(position, base, rng)
                    if planted
                    else _best(position, position.legal_moves(), base, rng)
                )
                positions.append(position.play(move))
            rows += game.rows(number, positions)
        return move_table(game, rows)


def _best(position, moves, base, rng):
    if len(moves) == 1 or base.name == "random":
        return rng.choice(moves)
    decision = base.decide(position, rng.getrandbits(32))
    if decision.move in moves:
        return decision.move
    merits = {option.move: (option.visits or 0, option.value or 0) for option in decision.candidates}
    return max(rng.sample(moves, len(moves)), key=lambda move: merits.get(move, (0, 0)))


def plain(base, start, rules="english"):
    """The base agent with nothing planted."""
    name = "-".join(filter(None, [base.replace(":", "-"), start or rules]))
    return Planted(name, start, base, anything, rules=rules)


def anything(position, move):
    return True


def in_connect_four(name, base, allows, words, **options):
    return Planted(name, "", base, allows, words, rules="connect_four", **options)
