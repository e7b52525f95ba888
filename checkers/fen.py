"""Positions as PDN writes them: `B:W30,31,K32:B10-12`, where `B` is red."""

import re
from typing import NamedTuple

from checkers.bitboard import CROWN_ROW, HOME_ROW, SQUARES, bits_of, squares_of
from checkers.errors import InvalidFenError
from checkers.move import as_typed
from checkers.rules import Side

MAX_PIECES = 12
MAX_LENGTH = 500

_SIDES: dict[str, Side] = {"B": "red", "R": "red", "W": "white"}
_TAG = re.compile(r'\[\s*FEN\s*(".*")\s*\]')
_PIECES = re.compile(r"(K?)\s*([0-9]+)(?:\s*-\s*([0-9]+))?")


class Setup(NamedTuple):
    """The side to move, and the pieces as red sees them."""

    side: Side
    red: int
    white: int
    kings: int


def parse_fen(text: str) -> Setup:
    if not isinstance(text, str):
        raise InvalidFenError(f"a FEN is text, not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise InvalidFenError(f"bad FEN: longer than {MAX_LENGTH} characters")
    try:
        return _parse(_TAG.sub(r"\1", as_typed(text).upper()).strip().strip("\"'").rstrip(". "))
    except InvalidFenError as error:
        raise InvalidFenError(f"bad FEN {text!r}: {error}") from None


def _parse(text: str) -> Setup:
    mover, *lists = (field.strip() for field in text.split(":"))
    listed = {_SIDES.get(field[:1]): field[1:] for field in lists}
    if mover not in _SIDES or len(lists) != 2 or set(listed) != {"red", "white"}:
        raise InvalidFenError(
            "expected the side to move and each side's squares, as in B:W30,31,K32:B10,11,12"
        )

    red, white = _pieces(listed["red"]), _pieces(listed["white"])
    squares = [square for square, _ in red + white]
    if repeated := [square for square in squares if squares.count(square) > 1]:
        raise InvalidFenError(f"square {repeated[0]} is used twice")
    if not squares:
        raise InvalidFenError("the board is empty")
    for side, pieces, last_row in ("red", red, CROWN_ROW), ("white", white, HOME_ROW):
        if len(pieces) > MAX_PIECES:
            raise InvalidFenError(f"{side} has {len(pieces)} pieces, and the most is {MAX_PIECES}")
        for square, is_king in pieces:
            if not is_king and bits_of([square]) & last_row:
                raise InvalidFenError(f"a {side} man on {square} would have been crowned; write K{square}")

    kings = bits_of(square for square, is_king in red + white if is_king)
    return Setup(_SIDES[mover], bits_of(dict(red)), bits_of(dict(white)), kings)


def _pieces(listed: str) -> list[tuple[int, bool]]:
    """Each listed square, and whether a king stands there."""
    pieces = []
    for entry in filter(None, map(str.strip, listed.split(","))):
        if not (match := _PIECES.fullmatch(entry)):
            raise InvalidFenError(f"{entry!r} is not a square")
        first, last = int(match[2]), int(match[3] or match[2])
        if first not in SQUARES or last not in SQUARES or last < first:
            raise InvalidFenError(
                f"squares run from 1 to 32, so {''.join(entry.split())} is not on the board"
            )
        pieces += [(square, bool(match[1])) for square in range(first, last + 1)]
    return pieces


def format_fen(setup: Setup) -> str:
    kings = squares_of(setup.kings)

    def listed(bits: int) -> str:
        return ",".join(f"K{square}" if square in kings else str(square) for square in squares_of(bits))

    return f"{'B' if setup.side == 'red' else 'W'}:W{listed(setup.white)}:B{listed(setup.red)}"
