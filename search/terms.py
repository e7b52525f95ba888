"""The evaluation of positions that the network does not cover: named terms that a player knows.

Each term has one weight for a full board and one for an empty board, and positions in between mix the two.
`fitting/terms.py` makes the weights.
"""

from math import sqrt
from pathlib import Path

import numpy as np

from checkers.bitboard import ALL, HOME_ROW, bits_of, count, turn
from checkers.movegen import count_steps
from whymove_base.jit import inlined, kernel

WEIGHTS_FILE = Path(__file__).with_name("terms.csv")
TERMS = (
    "men",
    "kings",
    "back row",
    "advanced men",
    "runaway men",
    "centre",
    "central kings",
    "edge",
    "mobility",
    "being ahead",
    "trading down",
    "closing in",
)
FULL_BOARD = 24
LIMIT = 0.7  # below the wins that the network is sure of, so that the search trades down into those

_ENEMY_HALF = bits_of(range(17, 33))
_LAST_ROWS = bits_of(range(21, 33))
_CENTRE = bits_of([10, 11, 14, 15, 18, 19, 22, 23])
_EDGE = bits_of([4, 5, 12, 13, 20, 21, 28, 29])


@inlined
def _around(pieces: int) -> int:
    """The squares of the pieces, and those next to them."""
    return (pieces | pieces << 4 | pieces << 5 | pieces >> 4 | pieces >> 5) & ALL


@inlined
def side_terms(own: int, enemy: int, kings: int) -> tuple[int, ...]:
    """The counts that TERMS names, for the side at the bottom."""
    men, crowned = own & ~kings, own & kings
    ahead = int(count(own) > count(enemy))
    near = _around(_around(enemy))
    further = _around(near)
    guarded = enemy >> 4 | enemy >> 5
    guarded |= guarded >> 4 | guarded >> 5
    return (
        count(men),
        count(crowned),
        count(men & HOME_ROW),
        count(men & _ENEMY_HALF),
        count(men & _LAST_ROWS & ~guarded),
        count(men & _CENTRE),
        count(crowned & _CENTRE),
        count(own & _EDGE),
        count_steps(own, enemy, kings),
        ahead,
        ahead * (12 - count(enemy)),
        ahead * (count(crowned & near) + count(crowned & further) + count(crowned & _around(further))),
    )


@kernel
def weigh_terms(weights: np.ndarray, own: int, enemy: int, kings: int) -> float:
    """The mover's value. `weights` has a row per term: full board, empty board."""
    mine, theirs = side_terms(own, enemy, kings), side_terms(turn(enemy), turn(own), turn(kings))
    early = late = 0
    for term in range(len(TERMS)):
        early += weights[term, 0] * (mine[term] - theirs[term])
        late += weights[term, 1] * (mine[term] - theirs[term])
    pieces = count(own | enemy)
    lead = (early * pieces + late * (FULL_BOARD - pieces)) / (1000 * FULL_BOARD)
    return LIMIT * lead / sqrt(1 + lead * lead)
