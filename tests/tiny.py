"""A tiny game that shares no code with checkers, to show that whymove needs nothing but `Game`.

Players take one to three stones from a heap, and whoever takes the last one wins. Taking the fifth-last stone with a
single one earns another turn, so a side can move twice running.
"""

from dataclasses import dataclass, field
from functools import cache
from random import Random

from whymove.games import Game
from whymove_base.state import IllegalMoveError, Outcome

MOVES = {"one": 1, "two": 2, "three": 3}


@dataclass(frozen=True)
class Heap:
    rules: "Stones" = field(compare=False)
    stones: int
    side: str
    moves_played: tuple[str, ...] = field(default=(), compare=False)

    @property
    def last_move(self):
        return self.moves_played[-1] if self.moves_played else None

    def legal_moves(self):
        return [move for move, taken in MOVES.items() if taken <= self.stones]

    def parse_move(self, move):
        if move not in self.legal_moves():
            raise IllegalMoveError(str(move), f"take {' or '.join(self.legal_moves()) or 'nothing'}")
        return move

    def play(self, move):
        left = self.stones - MOVES[self.parse_move(move)]
        side = self.side if (self.stones, left) == (5, 4) else self.rules.other(self.side)
        return Heap(self.rules, left, side, (*self.moves_played, move))

    def outcome(self):
        return None if self.stones else Outcome(self.rules.other(self.side), "no stones")

    def __str__(self):
        return "o" * self.stones


class Stones(Game):
    name = "stones"
    sides = ("north", "south")

    def initial_state(self):
        return Heap(self, 14, "north")


@cache
def mover_wins(stones):
    """The truth, worked out apart from whymove."""
    return any(move_wins(stones, taken) for taken in MOVES.values() if taken <= stones)


def move_wins(stones, taken):
    return mover_wins(4) if (stones, taken) == (5, 1) else not mover_wins(stones - taken)


class Hasty:
    """Takes the last stones when it can, and otherwise plays at random."""

    def decide(self, position, seed):
        moves = position.legal_moves()
        return moves[-1] if position.stones <= 3 else Random(seed).choice(moves)
