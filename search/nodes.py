"""The arrays of a tree search.

Node 0 is the root, and a node's children lie side by side. Every figure in a node is from the side of the
player who made the move into it.
"""

from typing import Any

import numpy as np

from checkers.movegen import DRAW_PLIES, can_move, is_reversible, play
from whymove_base.jit import inlined

Search = Any  # a numpy record of dtype SEARCH
MAX_TREE_DEPTH = 400

NODE = np.dtype(
    [
        ("move", np.int64),
        ("total", np.float64),  # of the values backed up through this node
        ("squares", np.float64),  # of the same values, squared
        ("estimate", np.float32),  # in a guided search: minimax over the evaluations in the tree below
        ("noise", np.float32),  # at the root: a random bonus, so that the seed picks among level moves
        ("exploitation", np.float32),  # this and the next are the two parts of the upper confidence bound
        ("uncertainty", np.float32),
        ("visits", np.int32),
        ("first_child", np.int32),
        ("children", np.int16),
        ("proof", np.int16),  # n: the move wins within n plies, itself included; -n: it loses; 0: not known
        ("ending", np.int8),
    ],
    align=True,
)
GOES_ON, WON, DRAWN = range(3)

# One position on the way from the game's last irreversible move, through the root, to a leaf.
STEP = np.dtype([(name, np.int64) for name in ("own", "enemy", "kings", "clock", "node")])

SEARCH = np.dtype(
    [
        ("path", STEP, DRAW_PLIES + MAX_TREE_DEPTH + 1),
        ("root", np.int64),  # where in `path` the root stands
        ("size", np.int64),  # nodes in use
        ("iterations", np.int64),  # done so far
        ("leader", np.int64),  # the most visited child of the root
        ("settled", np.int64),  # the iteration that made it so
        ("settled_calls", np.int64),  # the calls of the forward model up to then
        ("exploration", np.float64),
        ("tree_depth", np.int64),
        ("simulation_depth", np.int64),
        ("minimax_depth", np.int64),  # 0 for random rollouts
        ("for_points", np.bool_),
        ("prune", np.bool_),
        ("only", np.int64),  # the one move of the root to search, or 0 for all
        ("winning", np.float64),  # the root's value above which it avoids repetition, or 0 if it never does
        ("avoids_repetition", np.bool_),  # any counts as a draw, so the winning side does not dither
        ("solver", np.bool_),
        ("guided", np.bool_),  # evaluate every new node, and back the evaluations up by minimax
        ("minimax_share", np.float64),  # of `estimate` in a node's value; the rest is the rollouts' mean
        ("focus", np.float64),  # how far exploration shrinks as a game is decided and values draw together
        ("discount", np.float64),  # per ply, so that the sooner win is the better one
        ("noise", np.float64),  # the most that the seed may add to a move's value
        ("mean_weight", np.float64),  # 1, or 0 to take this term out of the tree policy
        ("minimax_weight", np.float64),
    ],
    align=True,
)


@inlined
def step_to(search: Search, nodes: np.ndarray, here: int, child: int) -> int:
    """Extend the path from its place `here` to a child, and return the new place."""
    step, following = search.path[here], search.path[here + 1]
    move = nodes[child].move
    following.node = child
    following.clock = step.clock + 1 if is_reversible(step.kings, move) else 0
    following.own, following.enemy, following.kings = play(step.own, step.enemy, step.kings, move)
    return here + 1


@inlined
def ending_at(search: Search, here: int) -> int:
    """Whether the game ends here. A position that the search itself repeats is as good as drawn."""
    step = search.path[here]
    if not can_move(step.own, step.enemy, step.kings):
        return WON
    occurrences = 1
    for earlier in range(here - 4, here - step.clock - 1, -2):
        before = search.path[earlier]
        if before.own == step.own and before.enemy == step.enemy and before.kings == step.kings:
            occurrences += 2 if earlier >= search.root or search.avoids_repetition else 1
    return DRAWN if occurrences >= 3 or step.clock >= DRAW_PLIES else GOES_ON
