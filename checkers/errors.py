"""What can be wrong with a position or a move."""

from whymove_base.state import (
    AmbiguousMoveError,
    GameOverError,
    IllegalMoveError,
    InvalidMoveError,
    UnknownRulesError,
)

__all__ = [
    "AmbiguousMoveError",
    "GameOverError",
    "IllegalMoveError",
    "InvalidFenError",
    "InvalidMoveError",
    "UnknownRulesError",
]


class InvalidFenError(ValueError):
    """The text does not describe a position."""
