"""Reading OpenSpiel's search trees. Its C++ and Python nodes have the same members."""

from collections.abc import Iterator
from math import sqrt
from typing import Any, Literal

from search.decision import Candidate
from search.plain_tree import Node, copy_tree
from whymove.games.openspiel.adapter import action_numbers, line_of, spiel_of
from whymove_base.state import Move, State

MAX_LINE = 8  # plies, unless the line is a proof


def proof_of(score: float) -> Literal["win", "draw", "loss"]:
    return "win" if score > 0 else "loss" if score < 0 else "draw"


def error_of(value: float, visits: int) -> float | None:
    """The most that the standard error of a mean of results from -1 to 1 can be.

    An imagined win and loss are added, or a few rollouts that happen to agree would look certain.
    """
    shrunk = value * visits / (visits + 2)
    return sqrt(max(1 - shrunk * shrunk, 0) / (visits - 1)) if visits > 1 else None


def read_root(position: State, root: Any, built_in: bool = False) -> tuple[Move, tuple[Candidate, ...]]:
    """The move that a search chooses, and a candidate for each legal one.

    A `built_in` search has no priors and never frees a node, so it is read faster.
    """
    scale, children = spiel_of(position)[0].max_utility(), root.children
    if not children:
        raise ValueError("the root of the tree has no children; OpenSpiel's search needs two simulations")
    nodes = {node.action: node for node in children}
    moves = dict(zip(action_numbers(position), position.legal_moves(), strict=True))
    candidates = [
        _candidate(position, move, nodes.get(number), scale, built_in) for number, move in moves.items()
    ]
    if not built_in and _has_priors(children):
        for number, candidate in zip(moves, candidates, strict=True):
            candidate.prior = float(nodes[number].prior) if number in nodes else None
    return moves[root.best_child().action], tuple(candidates)


def convert_tree(position: State, root: Any, limit: int | None = None, proofs: bool = True) -> Node:
    """A tree as Nodes, or its most visited part. OpenSpiel, too, scores a node for the player who makes its move."""
    scale = spiel_of(position)[0].max_utility()

    def children_of(here: State, parent: Any) -> Iterator[tuple[Node, Any]]:
        moves, children = dict(zip(action_numbers(here), here.legal_moves(), strict=True)), parent.children
        has_priors = _has_priors(children)
        for child in children:
            if child.action not in moves:
                raise ValueError(f"the tree has the action {child.action} where it is not legal")
            visits = int(child.explore_count)
            node = Node(str(moves[child.action]), visits, None, float(child.prior) if has_priors else None)
            if visits and (outcome := child.outcome):
                score = outcome[child.player]
                node.value = score / scale
                if proofs:
                    node.proof = proof_of(score)
                if proofs and score:
                    node.plies = 1 + len(
                        _proving_line(child, child.player if score > 0 else 1 - child.player)
                    )
            elif visits:
                node.value = float(child.total_reward) / visits / scale
                node.error = error_of(node.value, visits)
            yield node, child

    return copy_tree(position, root, children_of, limit)


def _has_priors(siblings: list[Any]) -> bool:
    """A search without a policy gives every move the same prior, which says nothing."""
    return len({node.prior for node in siblings}) > 1


def _candidate(position: State, move: Move, node: Any, scale: float, built_in: bool) -> Candidate:
    if node is None or not (visits := node.explore_count):
        return Candidate(move, 0, None, (str(move),))
    if outcome := node.outcome:
        if not (score := outcome[node.player]):
            return Candidate(move, visits, 0.0, (str(move),), None, "draw")
        actions = _proving_line(node, node.player if score > 0 else 1 - node.player)
        line = line_of(position, move, actions)
        return Candidate(move, visits, score / scale, line, None, proof_of(score), len(actions) + 1)
    value = node.total_reward / visits / scale
    if visits == 1:
        return Candidate(move, 1, value, (str(move),))
    # An unproven node gets its children on its second visit. Asking C++ for the best of none would crash.
    actions = []
    while (built_in or node.children) and (below := (node := node.best_child()).explore_count):
        actions.append(node.action)
        if below == 1 or len(actions) == MAX_LINE - 1 or node.outcome:
            break
    return Candidate(move, visits, value, line_of(position, move, actions), error_of(value, visits))


def _proving_line(node: Any, winner: int) -> list[int]:
    """The actions after a proven node: the fastest win in the tree, against the longest defence."""
    if not (children := node.children):
        return []
    lines = [
        [child.action, *_proving_line(child, winner)]
        for child in children
        if (outcome := child.outcome) and outcome[winner] > 0
    ]
    return (min if children[0].player == winner else max)(lines, key=len)
