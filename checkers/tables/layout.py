"""Where each position's byte lies, and what the byte means.

The tables are a row of slices, one for each material. A slice is a row of grids, one for each placement of
the men. A grid has a row for each set of enemy kings and a column for each set of the mover's kings. Kings'
steps, the only moves that can be undone, thus stay inside two grids, which fit in the processor's cache.

Each side's pieces are ranked as that side sees the board, so a set of kings keeps its rank when the turn
passes. The price is the cells in which two kings would share a square: they stay `VOID`.
"""

from functools import cache
from itertools import combinations, product
from math import comb, prod
from typing import NamedTuple

import numpy as np

from checkers.bitboard import ALL, CROWN_ROW, INDEX_OF, count, turn
from whymove_base.jit import inlined, kernel

PER_SIDE = 3
MAX_PIECES = 2 * PER_SIDE
BLOCK = 1 << 14  # bytes under one checksum; every slice starts a block
MEN_SQUARES = ALL & ~CROWN_ROW

# A byte is the position's worth to the player who has just moved, so the best move has the highest byte.
VOID, DRAWN, BEST = 0, 128, 255

_CHOOSE = np.array([[comb(n, k) for n in range(33)] for k in range(PER_SIDE + 1)])


@inlined
def worth_of(plies: int) -> int:
    """The byte of a position that the mover wins (odd) or loses (even) in so many plies."""
    return (plies + 1) >> 1 if plies & 1 else BEST - (plies >> 1)


@inlined
def plies_through(worth: int) -> int:
    """The length of a game that starts with a move of this worth. `VOID`, no move at all, gives 0."""
    return 2 * worth if worth < DRAWN else 2 * (BEST - worth) + 1


class Material(NamedTuple):
    own_men: int
    own_kings: int
    enemy_men: int
    enemy_kings: int

    @property
    def pieces(self) -> int:
        return sum(self)

    @property
    def twin(self) -> "Material":
        """The same pieces with the other side to move."""
        return Material(self.enemy_men, self.enemy_kings, self.own_men, self.own_kings)

    @property
    def grid(self) -> tuple[int, int]:
        """The rows and columns of each grid."""
        free = 32 - self.own_men - self.enemy_men
        return comb(free, self.enemy_kings), comb(free, self.own_kings)


class Index(NamedTuple):
    starts: np.ndarray  # [material]: the address of its slice
    grids_before: np.ndarray  # [own men, enemy men, rank of the own men]: grids that precede theirs


class Layout(NamedTuple):
    slices: dict[Material, slice]  # in an order in which they can be solved, twins side by side
    lookup: Index

    def size(self, pieces: int) -> int:
        """The bytes that hold every position with up to so many pieces."""
        return max(span.stop for material, span in self.slices.items() if material.pieces <= pieces)

    def padding(self, material: Material) -> slice:
        """The `VOID` bytes that fill the last block of a slice."""
        span = self.slices[material]
        return slice(span.start + _grids(self.lookup.grids_before, material) * prod(material.grid), span.stop)

    def positions(self, material: Material) -> int:
        men, kings, enemy_men, enemy_kings = material
        free = 32 - men - enemy_men
        return (
            _grids(self.lookup.grids_before, material) * comb(free, kings) * comb(free - kings, enemy_kings)
        )


def _grids(grids_before: np.ndarray, material: Material) -> int:
    return int(grids_before[material.own_men, material.enemy_men].max())


@cache
def square_sets(size: int) -> np.ndarray:
    """Every set of so many squares, in order of rank."""
    squares = [1 << index for index in INDEX_OF.values()]
    return np.array(sorted(map(sum, combinations(squares, size))), np.int64)


def men_sets(size: int) -> np.ndarray:
    return square_sets(size)[: comb(MEN_SQUARES.bit_count(), size)]


@cache
def layout() -> Layout:
    sizes = range(PER_SIDE + 1)
    grids_before = np.zeros((len(sizes), len(sizes), len(men_sets(PER_SIDE)) + 1), np.int32)
    for own, enemy in product(sizes, sizes):
        room = np.bitwise_count(turn(MEN_SQUARES) & ~men_sets(own))
        grids_before[own, enemy, 1 : len(room) + 1] = _CHOOSE[enemy, room].cumsum()

    armies = [(men, kings) for men, kings in product(sizes, sizes) if men + kings <= PER_SIDE]
    materials = [Material(*own, *enemy) for own, enemy in product(armies, armies)]
    # A capture leads to fewer pieces, and crowning to fewer men.
    materials.sort(key=lambda one: (one.pieces, one.own_men + one.enemy_men, min(one, one.twin), one))

    slices, starts, end = {}, np.zeros((len(sizes),) * 4, np.int64), 0
    for material in materials:
        starts[material] = start = end
        end += -(-_grids(grids_before, material) * prod(material.grid) // BLOCK) * BLOCK
        slices[material] = slice(start, end)
    return Layout(slices, Index(starts, grids_before))


@inlined
def choose(squares: int, size: int) -> int:
    return _CHOOSE[np.uint64(size), np.uint64(count(squares))]


@inlined
def rank(pieces: int, squares: int) -> int:
    """The place of `pieces` among all sets of as many of `squares`, in ascending order."""
    total, size = 0, 0
    while pieces:
        size += 1
        total += choose(squares & (pieces - 1) & ~pieces, size)
        pieces &= pieces - 1
    return total


@inlined
def grid_address(index: Index, own_men: int, own_kings: int, enemy_men: int, enemy_kings: int) -> int:
    """Where the grid starts for these men, seen from the mover's side, and for so many kings."""
    owned, opposed = np.uint64(count(own_men)), np.uint64(count(enemy_men))
    grid = index.grids_before[owned, opposed, np.uint64(rank(own_men, ALL))]
    grid += rank(turn(enemy_men), MEN_SQUARES & ~turn(own_men))
    free = ALL & ~(own_men | enemy_men)
    start = index.starts[owned, np.uint64(own_kings), opposed, np.uint64(enemy_kings)]
    return start + grid * choose(free, enemy_kings) * choose(free, own_kings)


@inlined
def address(index: Index, own: int, enemy: int, kings: int) -> int:
    own_kings, enemy_kings = own & kings, enemy & kings
    free = ALL & ~((own | enemy) & ~kings)
    start = grid_address(index, own & ~kings, count(own_kings), enemy & ~kings, count(enemy_kings))
    row = rank(turn(enemy_kings), turn(free))
    return start + row * choose(free, count(own_kings)) + rank(own_kings, free)


@kernel
def find_addresses(
    index: Index, own: np.ndarray, enemy: np.ndarray, kings: np.ndarray, addresses: np.ndarray
) -> int:
    """Write each board's address, or -1 if it is no position of the tables. Return the highest."""
    highest = 0
    for at in range(len(addresses)):
        mine, theirs, men = own[at], enemy[at], ~kings[at]
        uncrowned = (mine & men | turn(theirs & men)) & CROWN_ROW
        impossible = mine & theirs | (mine | theirs) & ~ALL | uncrowned
        if impossible or count(mine) > PER_SIDE or count(theirs) > PER_SIDE:
            addresses[at] = -1
        else:
            addresses[at] = address(index, mine, theirs, kings[at])
            highest = max(highest, addresses[at])
    return highest
