"""Monte-Carlo tree search over the arrays of `search.nodes`: select, expand, roll out, back up."""

from math import log, sqrt
from typing import Any

import numpy as np

from checkers.movegen import MAX_MOVES, add_moves, reward
from search.evaluation import has_patterns
from search.hashing import random_below
from search.minimax import static_score
from search.network import CERTAIN
from search.nodes import DRAWN, GOES_ON, WON, Search, ending_at, step_to
from search.rollout import POINT, deserves_rollout, leaf_score, lost, minimax_rollout, random_rollout
from search.workspace import Workspace
from whymove_base.jit import inlined, kernel

_NODES_PER_SLICE = 500_000  # 10 to 50 ms, after which Python gets to hear Ctrl-C
_NODES_PER_ITERATION = 30  # what the walk through the tree costs, in the same unit
_UNTRIED = 1e30
_LEVELS_PER_PLY = 5  # deep leaves are many and count for little, so their minimax is shallower
_LEAST_EXPLORATION = 0.25  # the share of the exploration that is left in a decided game
_LEVEL = 1 / 3  # noise fades out towards this value, because every ply counts in a won or lost game
_ROOT_OF_LOG = np.sqrt(np.log(np.arange(4096) + 2))


@inlined
def _descend(search: Search, nodes: np.ndarray, here: int) -> int:
    """Extend the path by the child with the highest upper confidence bound."""
    parent = nodes[search.path[here].node]
    visits = parent.visits
    exploration = search.exploration * (
        _ROOT_OF_LOG[visits] if visits < len(_ROOT_OF_LOG) else sqrt(log(visits + 2))
    )
    exploration *= max(1 - search.focus * abs(nodes[0].estimate), _LEAST_EXPLORATION)
    best, choice = -np.inf, parent.first_child
    for index in range(parent.first_child, parent.first_child + parent.children):
        bound = nodes[index].exploitation + exploration * nodes[index].uncertainty
        choice = index if bound > best else choice
        best = max(best, bound)
    return step_to(search, nodes, here, choice)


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


@inlined
def _evaluate_child(work: Workspace, search: Search, nodes: np.ndarray, here: int, index: int) -> None:
    """Evaluate a new child, so that the search need not try it to learn that it is bad."""
    child, step = nodes[index], search.path[step_to(search, nodes, here, index)]
    child.ending = ending_at(search, here + 1)
    if child.ending == DRAWN:
        work.nodes += 1  # the step here, which a search from the child would have counted
    else:
        score = static_score(work, step.own, step.enemy, step.kings)
        child.estimate = min(max(score * (-1 / CERTAIN), -1.0), 1.0)
    child.exploitation = search.minimax_weight * child.estimate
    if here == search.root:
        child.exploitation += 10  # every move of the root is tried, the most promising first
        child.noise = search.noise * random_below(work, 1000) / 1000


@kernel
def expand(work: Workspace, search: Search, nodes: np.ndarray, here: int, only: int) -> None:
    """Give a leaf its children in random order, or the move `only` alone if that is not 0."""
    step = search.path[here]
    end = add_moves(step.own, step.enemy, step.kings, work.must_capture, work.moves, 0)
    if only:
        work.moves[0], end = only, 1
    elif search.prune:
        end = _keep_best_rewarded(work, step.kings, end)

    first = search.size
    nodes[step.node].first_child, nodes[step.node].children = first, end
    search.size += end
    for placed in range(end):
        other = nodes[first + random_below(work, placed + 1)]
        nodes[first + placed].move = other.move
        other.move = work.moves[placed]
    for index in range(first, first + end):
        nodes[index].exploitation, nodes[index].uncertainty = _UNTRIED, 1.0
        if search.guided:
            _evaluate_child(work, search, nodes, here, index)


@inlined
def roll_out(work: Workspace, search: Search, nodes: np.ndarray, here: int) -> tuple[int, int]:
    """The scores of the side to move at the leaf and of its enemy."""
    step = search.path[here]
    leaf = nodes[step.node]
    if leaf.visits == 0 and not search.guided:
        leaf.ending = ending_at(search, here)
    if leaf.ending == WON:
        leaf.proof = search.solver
        return lost(search.for_points)
    if leaf.ending == DRAWN:
        return 0, 0
    if search.minimax_depth == 0:
        score = random_rollout(work, step.own, step.enemy, step.kings, step.clock)
        return score, -score
    own, enemy, kings, level = step.own, step.enemy, step.kings, here - search.root
    plies, depth = search.simulation_depth, search.minimax_depth
    if deserves_rollout(work, own, enemy, kings, level):
        mine, theirs = minimax_rollout(work, own, enemy, kings, plies, depth, search.for_points)
    else:
        mine = leaf_score(work, own, enemy, kings, max(depth - level // _LEVELS_PER_PLY, 1))
        theirs = -mine
    if has_patterns(work, own, enemy):
        leaf.estimate = theirs / CERTAIN  # minimax knows better than the evaluation
    return mine, theirs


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
def _best_estimate(nodes: np.ndarray, parent: Any) -> float:
    best = np.float32(-1)
    for index in range(parent.first_child, parent.first_child + parent.children):
        best = max(best, nodes[index].estimate)
    return float(best)


@inlined
def _refresh_bound(search: Search, node: Any) -> None:
    value = search.mean_weight * node.total / node.visits
    value += search.minimax_share * (search.minimax_weight * node.estimate - value)
    value += node.noise * max(0.0, 1 - abs(value) * (1 / _LEVEL))
    node.exploitation = -np.inf if node.proof else value  # nothing is left to learn about a proven move
    node.uncertainty = sqrt(1 / (node.visits + search.guided))  # an evaluation counts as a visit


@inlined
def back_up(
    work: Workspace, search: Search, nodes: np.ndarray, leaf: int, mover_score: int, enemy_score: int
) -> None:
    """Add the scores of the leaf's mover and of its enemy to every node on the path."""
    proven_below, scale = False, 1 / CERTAIN
    for here in range(leaf, search.root - 1, -1):
        node = nodes[search.path[here].node]
        if search.for_points and here > search.root:
            enemy_score += POINT * reward(search.path[here - 1].kings, node.move, work.kings_score)
        node.visits += 1
        node.total += enemy_score * scale
        node.squares += (enemy_score * scale) ** 2
        if proven_below:
            node.proof = _proof_from_children(nodes, node)
        if search.guided and node.children:
            node.estimate = -search.discount * _best_estimate(nodes, node)
        _refresh_bound(search, node)
        proven_below, scale = node.proof != 0, scale * search.discount
        mover_score, enemy_score = enemy_score, mover_score


@inlined
def _open_root(work: Workspace, search: Search, nodes: np.ndarray) -> None:
    step = search.path[search.root]
    if search.winning:
        search.avoids_repetition = (
            static_score(work, step.own, step.enemy, step.kings) > search.winning * CERTAIN
        )
        work.nodes -= 1  # no move was played to reach the root
    expand(work, search, nodes, search.root, search.only)


@kernel
def run(work: Workspace, search: Search, nodes: np.ndarray, iterations: int) -> None:
    """Iterate up to `iterations` or the node limit, or until the root is proven, `nodes` is full or the slice over."""
    if not nodes[0].children:
        _open_root(work, search, nodes)
    pause_at = work.nodes + _NODES_PER_SLICE
    while search.iterations < iterations and nodes[0].proof == 0 and work.nodes <= work.node_limit:
        if work.nodes > pause_at or search.size + MAX_MOVES > len(nodes):
            return
        here = select(search, nodes)
        leaf = nodes[search.path[here].node]
        is_known = leaf.visits > 0 or search.guided
        if is_known and leaf.ending == GOES_ON and here - search.root < search.tree_depth:
            expand(work, search, nodes, here, 0)
            here = _descend(search, nodes, here)
        work.nodes += here - search.root
        mover_score, enemy_score = roll_out(work, search, nodes, here)
        if work.nodes > work.node_limit:
            search.size -= leaf.children  # the iteration is not paid for, so it leaves no trace
            leaf.children = leaf.proof = 0
            return
        back_up(work, search, nodes, here, mover_score, enemy_score)

        search.iterations += 1
        pause_at -= _NODES_PER_ITERATION
        tried = search.path[search.root + 1].node
        if search.leader == 0 or nodes[tried].visits > nodes[search.leader].visits:
            search.leader, search.settled, search.settled_calls = tried, search.iterations, work.nodes
