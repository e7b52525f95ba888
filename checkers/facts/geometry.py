"""Kernels that read a board without playing a move on it. The mover is at the bottom."""

from checkers.bitboard import (
    ALL,
    CROWN_ROW,
    DOWN_RIGHT,
    SQUARES,
    bits_of,
    count,
    row_and_column,
    step,
    step_back,
)
from whymove_base.jit import inlined, kernel

EDGE = bits_of(square for square in SQUARES if {0, 7} & set(row_and_column(square)))
CENTRE = bits_of((10, 11, 14, 15, 18, 19, 22, 23))
DOUBLE_CORNERS = bits_of((1, 5, 28, 32))
_EVEN_ROWS = bits_of(square for square in SQUARES if row_and_column(square)[0] % 2 == 0)


@inlined
def _up(bits: int) -> int:
    return (bits << 4 | bits << 5) & ALL


@inlined
def _down(bits: int) -> int:
    return (bits >> 4 | bits >> 5) & ALL


@inlined
def neighbours(bits: int) -> int:
    return _up(bits) | _down(bits)


@inlined
def steps_between(these: int, those: int) -> int:
    """The fewest diagonal steps from any of these squares to any of those, or 0 if either set is empty."""
    steps = 0
    while these and those and not these & those:
        these |= neighbours(these)
        steps += 1
    return steps


@inlined
def has_opposition(own: int, enemy: int) -> int:
    """Whether the pieces pair off with an even number of rows between them in all, just after a move."""
    return int(count(own) == count(enemy)) & ~count((own | enemy) & _EVEN_ROWS)


@kernel
def safe_steps(own: int, enemy: int, kings: int) -> tuple[int, int]:
    """How many of the mover's steps end where the piece cannot be jumped, and how many pieces have none."""
    empty = ALL & ~(own | enemy)
    total, trapped = 0, own
    for direction in range(4):
        arrivals = step(own if direction < DOWN_RIGHT else own & kings, direction) & empty
        for attack in range(4):
            attackers = enemy if attack < DOWN_RIGHT else enemy & kings
            # An attacker straight ahead lands on the square that the piece has just left.
            room_behind = ALL if attack == direction else step(empty, attack)
            arrivals &= ~(step_back(attackers, attack) & room_behind)
        total += count(arrivals)
        trapped &= ~step_back(arrivals, direction)
    return total, count(trapped)


@kernel
def runaways(own: int, enemy: int, kings: int) -> int:
    """How many of the mover's men have a way to the last row on which they reach every square first."""
    total, men = 0, own & ~kings
    while men:
        ahead, enemy_men, enemy_kings = men & -men, enemy & ~kings, enemy & kings
        while ahead and not ahead & CROWN_ROW:
            enemy_men |= _down(enemy_men)
            enemy_kings |= neighbours(enemy_kings)
            ahead = _up(ahead) & ~(enemy_men | enemy_kings)
        total += ahead != 0
        men &= men - 1
    return total


@kernel
def space(own: int, enemy: int, kings: int) -> int:
    """The squares that the mover's pieces reach sooner than the enemy's, less those they reach later."""
    ours, our_kings, theirs, their_kings = own, own & kings, enemy, enemy & kings
    our_reach, their_reach = own, enemy
    lead = 0
    for _ in range(8):
        lead += count(ours & ~their_reach) - count(theirs & ~our_reach)
        our_kings |= neighbours(our_kings)
        their_kings |= neighbours(their_kings)
        ours = (_up(our_reach) | our_kings) & ~our_reach
        theirs = (_down(their_reach) | their_kings) & ~their_reach
        our_reach, their_reach = our_reach | ours, their_reach | theirs
    return lead
