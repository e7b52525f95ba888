"""A position of any two-player game without chance or hidden information, and the errors of playing in it."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple, Protocol, Self, TypeAlias, TypeVar

# Each game has its own class of moves. A move is hashable, and `str(move)` is its notation, without spaces.
Move: TypeAlias = Any

SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}  # what each result gives the first side


class Outcome(NamedTuple):
    """How a game ended."""

    winner: str | None  # a side, or None for a draw
    reason: str  # a few words, such as "no moves" or "repetition"


class State(Protocol):
    """An immutable, hashable position with the game that led to it. A side may move twice running."""

    @property
    def rules(self) -> Any:
        """The game that is played, or what `whymove.games.game_named` finds it by."""

    @property
    def side(self) -> str:
        """The side to move."""

    @property
    def last_move(self) -> Move | None:
        """The move that led here, or None at the start."""

    @property
    def moves_played(self) -> tuple[Move, ...]:
        """The moves since the start, first to last."""

    def legal_moves(self) -> list[Move]:
        """The legal moves, always in the same order."""

    def parse_move(self, move: Move | str) -> Move:
        """The legal move that is meant. Raises InvalidMoveError, IllegalMoveError or AmbiguousMoveError."""

    def play(self, move: Move | str) -> Self:
        """The position after a legal move."""

    def outcome(self) -> Outcome | None:
        """How the game has ended, or None while it goes on."""


AnyState = TypeVar("AnyState", bound=State)


def replay(start: AnyState, moves: Iterable[Move | str]) -> list[AnyState]:
    """The start, and the position after each move."""
    return list(accumulate(moves, type(start).play, initial=start))


class InvalidMoveError(ValueError):
    """The text is not a move in any position."""


class IllegalMoveError(ValueError):
    """The move cannot be played here. `reason` says why, in a player's words."""

    def __init__(self, move: str, reason: str) -> None:
        super().__init__(move, reason)
        self.move, self.reason = move, reason

    def __str__(self) -> str:
        return f"{self.move} is illegal: {self.reason}"


class AmbiguousMoveError(ValueError):
    """The text fits more than one legal move."""


class GameOverError(ValueError):
    """A decision was asked for after the end of the game."""


class UnknownRulesError(ValueError):
    """No game or rule set has this name."""
