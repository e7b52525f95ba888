"""A move as players see it, and its notation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from checkers import movegen
from checkers.bitboard import DIRECTIONS, OFFSETS, SQUARE_AT, SQUARES, WIDTH
from checkers.errors import InvalidMoveError
from checkers.rules import Side, Tariff, other

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"

_NOTATION = re.compile(r"[0-9]{1,2}(\s*[-x:\N{MULTIPLICATION SIGN}]\s*[0-9]{1,2}){1,9}", re.IGNORECASE)
_TYPESET = str.maketrans(DASHES + "\u2018\u2019\u201c\u201d", "-" * len(DASHES) + "''\"\"", INVISIBLE)


@dataclass(frozen=True, slots=True)
class Move:
    """A legal move of one position. `str` gives its notation, with the whole path of a jump."""

    path: tuple[int, ...]  # every square that the piece stands on, first to last
    captured: tuple[int, ...]  # squares, in the order taken
    direction: str  # of the first step or jump, on the drawn board
    piece: int
    captured_pieces: tuple[int, ...]
    crowns: bool
    reward: int
    code: int = field(repr=False)  # for the kernels

    def __str__(self) -> str:
        return _notation(self.path, self.captured)


class Route(NamedTuple):
    path: tuple[int, ...]
    captured: tuple[int, ...]
    direction: str
    notation: str


@lru_cache(maxsize=1 << 14)
def _notation(path: tuple[int, ...], captured: tuple[int, ...]) -> str:
    return ("x" if captured else "-").join(map(str, path))


@lru_cache(maxsize=1 << 14)
def route_of(code: int, side: Side) -> Route:
    """The squares of a kernel's move, which `side` plays."""
    jumps = movegen.captured(code).bit_count()
    directions = [movegen.direction_of(code, leg) for leg in range(jumps or 1)]
    visited = [movegen.origin(code)]
    for direction in directions:
        for _ in range(2 if jumps else 1):
            visited.append(visited[-1] + OFFSETS[direction])
    squares = tuple(SQUARE_AT[index if side == "red" else WIDTH - 1 - index] for index in visited)
    path, captured = (squares[::2], squares[1::2]) if jumps else (squares, ())
    heading = DIRECTIONS[directions[0] if side == "red" else 3 - directions[0]]
    return Route(path, captured, heading, _notation(path, captured))


@lru_cache(maxsize=1 << 14)
def move_of(code: int, side: Side, piece: int, victims: tuple[int, ...], king: bool, tariff: Tariff) -> Move:
    """Few moves recur in many positions, and making one costs far more than finding it."""
    path, captured, direction, _ = route_of(code, side)
    kings = king << movegen.origin(code)
    gains = movegen.crowns(kings, code), points_for(tariff, kings, code)
    return Move(path, captured, direction, piece, victims, *gains, code)


def points_for(tariff: Tariff, kings: int, code: int) -> int:
    """The reward for a kernel's move. Kernels themselves know only the usual points."""
    earnings = movegen.reward(kings, code, tariff.kings_score) // movegen.REWARD
    captures = movegen.captured(code).bit_count()
    return captures * tariff.capture + (earnings - captures) * tariff.crown


def line_of(codes: Iterable[int], side: Side) -> tuple[str, ...]:
    """The notation of a kernel's moves, of which `side` plays the first."""
    sides = side, other(side)
    return tuple([route_of(code, sides[ply & 1]).notation for ply, code in enumerate(codes)])


def as_typed(text: str) -> str:
    """Text pasted from a page or a word processor, with a keyboard's dashes and quotes."""
    return text.translate(_TYPESET)


@lru_cache(maxsize=1024)
def parse_squares(text: str) -> tuple[int, ...]:
    """The squares that a written move names. Records mix up `-` and `x`, so the sign decides nothing."""
    written = as_typed(text).strip().rstrip("!?*")
    if not _NOTATION.fullmatch(written):
        raise InvalidMoveError(f"{text[:40]!r} is not a move; write one as 11-15 or 10x17x26")
    squares = tuple(map(int, re.findall("[0-9]+", written)))
    if any(square not in SQUARES for square in squares):
        raise InvalidMoveError(f"{written[:40]!r} is not a move: squares run from 1 to 32")
    return squares


def abbreviates(squares: tuple[int, ...], path: tuple[int, ...]) -> bool:
    """Whether the squares are a path's two ends, with any of those between."""
    on_the_way = iter(path[1:-1])
    same_ends = (squares[0], squares[-1]) == (path[0], path[-1])
    return same_ends and all(square in on_the_way for square in squares[1:-1])
