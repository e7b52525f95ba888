"""A list of checkers moves, as people write it."""

import re
from collections.abc import Iterable

from checkers.errors import IllegalMoveError
from checkers.move import Move, as_typed
from checkers.position import Position
from checkers.rules import other
from whymove.games.notation import RESULTS

MAX_MOVES = 5000

_SPACED_SIGN = re.compile(r"\s*([-xX\N{MULTIPLICATION SIGN}])\s*")
_BETWEEN_MOVES = re.compile(r"(?<!\S)[0-9]+\.+|[,;.]")  # move numbers, and punctuation


def split_moves(moves: str | Iterable[Move | str]) -> list[str]:
    """The moves of `11-15 22-18`, `11-15, 22-18` or `1. 11-15 22-18 2. 15x22`."""
    text = moves if isinstance(moves, str) else " ".join(map(str, moves))
    words = _BETWEEN_MOVES.sub(" ", _SPACED_SIGN.sub(r"\1", " ".join(as_typed(text).split()))).split()
    if len(words) > MAX_MOVES:
        raise ValueError(f"a move list may have {MAX_MOVES:,} moves, and this one has {len(words):,}")
    return words[:-1] if words and words[-1] in RESULTS else words


def play_through(start: Position, moves: list[str]) -> list[Position]:
    """The start and the position after each move. An error says where in the list it went wrong."""
    positions = [start]
    for place, move in enumerate(moves, start=1):
        try:
            positions.append(positions[-1].play(move))
        except IllegalMoveError as error:
            where = f"{error.reason} (move {place} of the list, in {positions[-1].fen()})"
            raise IllegalMoveError(error.move, where) from None
    return positions


def first_fen(position: Position) -> str:
    """The FEN of the position from which `moves_played` were played."""
    side = other(position.side) if len(position.played) % 2 else position.side
    return Position(position.first_board or position.board, side, position.rules, ()).fen()
