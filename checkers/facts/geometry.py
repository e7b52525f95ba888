"""Kernels that read a board without playing a move on it."""

from checkers.bitboard import ALL, SQUARES, bits_of, row_and_column
from checkers.jit import inlined

_RINGS = {
    square: min(*place, *(7 - line for line in place))
    for square in SQUARES
    for place in [row_and_column(square)]
}
EDGE = bits_of(square for square, ring in _RINGS.items() if ring == 0)
CENTRE = bits_of(square for square, ring in _RINGS.items() if ring >= 2)
DOUBLE_CORNERS = bits_of((1, 5, 28, 32))


@inlined
def spread(bits: int) -> int:
    """The squares, and all that are one diagonal step from them."""
    return (bits | bits << 4 | bits << 5 | bits >> 4 | bits >> 5) & ALL


@inlined
def steps_between(these: int, those: int) -> int:
    """The fewest diagonal steps from any of these squares to any of those, or 0 if either set is empty."""
    steps = 0
    while these and those and not these & those:
        these = spread(these)
        steps += 1
    return steps
