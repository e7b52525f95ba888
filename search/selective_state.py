"""The memory of the selective search, which is a part of the workspace."""

from typing import Any, NamedTuple

import numpy as np

from checkers.bitboard import WIDTH
from checkers.movegen import DRAW_PLIES, MAX_MOVES

MAX_PLY = 100
TABLE_SIZE = 1 << 20
STEP_SLOTS = 4 * WIDTH  # a move's first square and first direction


State = Any  # a numpy record of dtype STATE


class Selectivity(NamedTuple):
    """How the search departs from plain alpha-beta. `benchmarks/engine.py` measures what each part is worth.

    Margins are out of CERTAIN.
    """

    history: bool = True  # moves that have refuted before come first
    replies: bool = True  # the more so if they have refuted the same move
    reduction: int = 75  # of late moves, in percent of log(depth) * log(the move's number)
    prunes: bool = True  # by reverse futility and ProbCut, which need the fitted evaluation
    futility: int = 500  # the margin for each ply
    futility_depth: int = 3  # at most
    probcut: int = 500
    probcut_growth: int = 150  # for each ply
    probcut_depth: int = 3  # at least
    aspiration: int = 200  # the first window reaches so far to each side of the last score
    exact_depth: int = 3  # up to this depth every move of the root gets a score of its own
    forced_extension: bool = True  # a move without alternative costs no depth
    last_start: int = 50  # no new depth is begun once this percentage of the nodes is used


FULL_WIDTH = Selectivity(reduction=0, prunes=False, forced_extension=False)

BOUND = np.dtype(
    [
        ("key", np.int64),
        ("score", np.int16),
        ("search", np.uint16),  # the number of the search that wrote it. To any other it is empty
        ("depth", np.int8),
        ("kind", np.int8),
        ("move", np.int16),  # its place among the legal moves, or -1
    ]
)
LOWER, UPPER, EXACT = 1, 2, 3

# One position on the way from the game's last irreversible move, through the root, to a leaf.
FRAME = np.dtype([("key", np.int64), ("clock", np.int64), ("step", np.int64)])

ROOT_MOVE = np.dtype(
    [
        ("move", np.int64),
        ("score", np.int64),
        ("depth", np.int64),  # of the search that gave the score
        ("exact", np.bool_),  # it needs a score of its own, even if another move is better
    ],
    align=True,
)

STATE = np.dtype(
    [
        ("table", BOUND, TABLE_SIZE),
        ("history", np.int16, (2, STEP_SLOTS)),  # for each side, how often a step has refuted
        ("replies", np.int16, (STEP_SLOTS, STEP_SLOTS)),  # the same, as the answer to a step
        ("path", FRAME, DRAW_PLIES + MAX_PLY + 2),
        ("ranks", np.int64, (MAX_PLY + 1, MAX_MOVES)),
        ("roots", ROOT_MOVE, MAX_MOVES),
        ("root", np.int64),  # where in `path` the root stands
        ("mask", np.int64),  # a short search uses a part of the table, which then stays in the cache
        ("used", np.int64),  # the most of it that any search has used
        ("search", np.int64),
        ("settled", np.int64),  # the nodes after which the best move no longer changed
        ("tuning", [(name, np.int64) for name in Selectivity._fields]),
    ],
    align=True,
)
