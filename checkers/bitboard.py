"""Sets of squares as bits of an int64.

Square `s` is bit `s - 1 + (s - 1) // 8`. Bits 8, 17 and 26 stay empty, so a diagonal step is the same shift
from every square, and a step off the side lands on no square at all.

Kernels see a board as `(own, enemy, kings)` with the mover at the bottom. White's view is red's, turned.
"""

from collections.abc import Iterable
from typing import Any

from numba import types
from numba.extending import intrinsic

from whymove_base.jit import inlined

Board = tuple[int, int, int]

WIDTH = 35
SQUARES = range(1, 33)
SQUARE_AT = {square - 1 + (square - 1) // 8: square for square in SQUARES}
INDEX_OF = {square: index for index, square in SQUARE_AT.items()}


def bits_of(squares: Iterable[int]) -> int:
    return sum(1 << INDEX_OF[square] for square in squares)


def squares_of(bits: int) -> tuple[int, ...]:
    return tuple(square for index, square in SQUARE_AT.items() if bits >> index & 1)


def row_and_column(square: int) -> tuple[int, int]:
    """Where a square is drawn: rows count from red's side, columns from the left, both from 0."""
    row, place = divmod(square - 1, 4)
    return row, 6 - 2 * place + row % 2


ALL = bits_of(SQUARES)
HOME_ROW = bits_of(range(1, 5))
CROWN_ROW = bits_of(range(29, 33))


@intrinsic
def _count_ones(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic
def _count_trailing_zeros(context: Any, bits: Any) -> Any:
    def generate(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], target.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


@intrinsic
def _reverse(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.bitreverse(values[0])


@inlined
def count(bits: int) -> int:
    return _count_ones(bits)


@inlined
def lowest(bits: int) -> int:
    """The index of the lowest bit."""
    return _count_trailing_zeros(bits)


@inlined
def turn(bits: int) -> int:
    """The same squares, seen from the other side of the board."""
    return (_reverse(bits) >> (64 - WIDTH)) & ALL


UP_RIGHT, UP_LEFT, DOWN_RIGHT, DOWN_LEFT = range(4)
DIRECTIONS = ("up-right", "up-left", "down-right", "down-left")
OFFSETS = (4, 5, -5, -4)


@inlined
def step(bits: int, direction: int) -> int:
    """Every square moved one step. The result may hold bits that are no square."""
    if direction == UP_RIGHT:
        return bits << 4
    if direction == UP_LEFT:
        return bits << 5
    return bits >> 5 if direction == DOWN_RIGHT else bits >> 4


@inlined
def step_back(bits: int, direction: int) -> int:
    return step(bits, DOWN_LEFT - direction)
