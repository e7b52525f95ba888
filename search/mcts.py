"""Monte-Carlo tree search over flat arrays: select, expand, roll out, back up.

Node 0 is the root, and a node's children lie side by side. Every figure in a node is from the side of the player
who made the move into it.
"""

from math import log, sqrt
from typing import Any

import numpy as np

from checkers.jit import inlined, kernel
from checkers.movegen import DRAW_PLIES, MAX_MOVES, add_moves, can_move, is_reversible, play, reward
from search.evaluation import CERTAIN
from search.hashing import random_below
from search.rollout import POINT, lost, minimax_rollout, random_rollout
from search.workspace import MAX_TREE_DEPTH, Workspace

Search = Any  # a numpy record of dtype SEARCH

NODE = np.dtype(
    [
        ("move", np.int64),
        ("total", np.float64),  # of the values backed up through this node
        ("squares", np.float64),  # of the same values, squared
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
        ("exploration", np.float64),
        ("simulation_depth", np.int64),
        ("minimax_depth", np.int64),  # 0 for random rollouts
        ("tree_depth", np.int64),
        ("for_points", np.bool_),
        ("solver", np.bool_),
        ("prune", np.bool_),
    ],
    align=True,
)

_NODES_PER_SLICE = 2_000_000  # some 30 ms, after which Python gets to hear Ctrl-C
_NODES_PER_ITERATION = 30  # what the walk through the tree costs, in the same unit


@inlined
def _most_urgent_child(search: Search, nodes: np.ndarray, parent: Any) -> int:
    """The child with the highest upper confidence bound, leaving out moves that are proven to lose."""
    reach = search.exploration * sqrt(log(parent.visits + 1))
    best, choice = -np.inf, parent.first_child
    for index in range(parent.first_child, parent.first_child + parent.children):
        child = nodes[index]
        if child.visits == 0:
            return index
        share = 1.0 / child.visits
        bound = child.total * share + reach * sqrt(share)
        if bound > best and child.proof == 0:
            best, choice = bound, index
    return choice


@inlined
def _descend(search: Search, nodes: np.ndarray, here: int) -> int:
    """Extend the path by the most urgent move."""
    step, following = search.path[here], search.path[here + 1]
    following.node = _most_urgent_child(search, nodes, nodes[step.node])
    move = nodes[following.node].move
    following.clock = step.clock + 1 if is_reversible(step.kings, move) else 0
    following.own, following.enemy, following.kings = play(step.own, step.enemy, step.kings, move)
    return here + 1


@inlined
def select(search: Search, nodes: np.ndarray) -> int:
    """Walk down to a leaf, and return its place in the path."""
    here = search.root
    while nodes[search.path[here].node].children:
        here = _descend(search, nodes, here)
    return here


@inlined
def _keep_best_rewarded(work: Workspace, kings: int, end: int) -> int:
    most = kept = 0
    for slot in range(end):
        points = reward(kings, work.moves[slot], work.kings_score)
        if points > most:
            most, kept = points, 0
        if points == most:
            work.moves[kept] = work.moves[slot]
            kept += 1
    return kept


@kernel
def expand(work: Workspace, search: Search, nodes: np.ndarray, here: int) -> None:
    """Give a leaf its children, in random order."""
    step = search.path[here]
    end = add_moves(step.own, step.enemy, step.kings, work.must_capture, work.moves, 0)
    if search.prune:
        end = _keep_best_rewarded(work, step.kings, end)
    leaf = nodes[step.node]
    leaf.first_child, leaf.children = search.size, end
    for placed in range(end):
        other = nodes[search.size + random_below(work, placed + 1)]
        nodes[search.size + placed].move = other.move
        other.move = work.moves[placed]
    search.size += end


@inlined
def _ending(search: Search, here: int) -> int:
    """Whether the game ends here. A position that the search itself repeats is as good as drawn."""
    step = search.path[here]
    if not can_move(step.own, step.enemy, step.kings):
        return WON
    occurrences = 1
    for earlier in range(here - 4, here - step.clock - 1, -2):
        before = search.path[earlier]
        if before.own == step.own and before.enemy == step.enemy and before.kings == step.kings:
            occurrences += 2 if earlier >= search.root else 1
    return DRAWN if occurrences >= 3 or step.clock >= DRAW_PLIES else GOES_ON


@inlined
def roll_out(work: Workspace, search: Search, nodes: np.ndarray, here: int) -> tuple[int, int]:
    """The scores of the side to move at the leaf and of its enemy."""
    step = search.path[here]
    leaf = nodes[step.node]
    if leaf.visits == 0:
        leaf.ending = _ending(search, here)
    if leaf.ending == WON:
        leaf.proof = search.solver
        return lost(search.for_points)
    if leaf.ending == DRAWN:
        return 0, 0
    if search.minimax_depth == 0:
        score = random_rollout(work, step.own, step.enemy, step.kings, step.clock)
        return score, -score
    plies, depth = search.simulation_depth, search.minimax_depth
    return minimax_rollout(work, step.own, step.enemy, step.kings, plies, depth, search.for_points)


@inlined
def _proof_from_children(nodes: np.ndarray, parent: Any) -> int:
    """A move loses if any reply wins, and wins if every reply loses."""
    fastest_win = slowest_loss = 0
    all_lose = True
    for index in range(parent.first_child, parent.first_child + parent.children):
        proof = nodes[index].proof
        if proof > 0 and (fastest_win == 0 or proof < fastest_win):
            fastest_win = proof
        slowest_loss = max(slowest_loss, -proof)
        all_lose &= proof < 0
    if fastest_win:
        return -(fastest_win + 1)
    return slowest_loss + 1 if all_lose else 0


@inlined
def back_up(work: Workspace, search: Search, nodes: np.ndarray, leaf: int, movers: int, waiters: int) -> None:
    """Add the scores of the mover and the waiter at the leaf to every node on the path."""
    proven_below = False
    for here in range(leaf, search.root - 1, -1):
        node = nodes[search.path[here].node]
        if search.for_points and here > search.root:
            waiters += POINT * reward(search.path[here - 1].kings, node.move, work.kings_score)
        value = waiters * (1 / CERTAIN)
        node.visits += 1
        node.total += value
        node.squares += value * value
        if proven_below:
            node.proof = _proof_from_children(nodes, node)
        proven_below = node.proof != 0
        movers, waiters = waiters, movers


@kernel
def run(work: Workspace, search: Search, nodes: np.ndarray, budget: int) -> None:
    """Iterate until `budget` iterations are done, the root is proven, `nodes` is full or the slice is over."""
    pause_at = work.nodes + _NODES_PER_SLICE
    while search.iterations < budget and nodes[0].proof == 0:
        if work.nodes > pause_at or search.size + MAX_MOVES > len(nodes):
            return
        here = select(search, nodes)
        leaf = nodes[search.path[here].node]
        if leaf.visits and leaf.ending == GOES_ON and here - search.root < search.tree_depth:
            expand(work, search, nodes, here)
            here = _descend(search, nodes, here)
        movers, waiters = roll_out(work, search, nodes, here)
        back_up(work, search, nodes, here, movers, waiters)

        search.iterations += 1
        work.nodes += _NODES_PER_ITERATION
        tried = search.path[search.root + 1].node
        if search.leader == 0 or nodes[tried].visits > nodes[search.leader].visits:
            search.leader, search.settled = tried, search.iterations
