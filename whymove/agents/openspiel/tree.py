"""Reading OpenSpiel's search trees. Its C++ and Python nodes have the same members."""

from math import sqrt
from typing import Any, Literal

from search.decision import Candidate
from whymove.games.openspiel.adapter import action_numbers, line_of, spiel_of
from whymove_base.state import Move, State

MAX_LINE = 8  # plies, unless the line is a proof


def proof_of(score: float) -> Literal["win", "draw", "loss"]:
    return "win" if score > 0 else "loss" if score < 0 else "draw"


def error_of(value: float, visits: int) -> float | None:
    """The most that the standard error of a mean of results from -1 to 1 can be. It is exact if none is a draw."""
    return sqrt(max(1 - value * value, 0) / (visits - 1)) if visits > 1 else None


def read_tree(position: State, root: Any) -> tuple[Move, tuple[Candidate, ...]]:
    """The move that a search chooses, and a candidate for each legal one.

    Parameters
    ----------
    position : State
        Where the search began.
    root : pyspiel.SearchNode or open_spiel.python.algorithms.mcts.SearchNode
        A root that has children.
    """
    scale = spiel_of(position)[0].max_utility()
    nodes = {node.action: node for node in root.children}
    moves = dict(zip(action_numbers(position), position.legal_moves(), strict=True))
    candidates = tuple(_candidate(position, move, nodes.get(number), scale) for number, move in moves.items())
    return moves[root.best_child().action], candidates


def _candidate(position: State, move: Move, node: Any, scale: float) -> Candidate:
    if node is None or not (visits := node.explore_count):
        return Candidate(move, line=(str(move),))
    if outcome := node.outcome:
        score = outcome[node.player]
        if not score:
            return Candidate(move, visits, 0.0, (str(move),), None, "draw")
        actions = _proving_line(node, node.player if score > 0 else 1 - node.player)
        return Candidate(
            move, visits, score / scale, _line(position, move, actions), None, proof_of(score), len(actions)
        )
    value, actions, below = node.total_reward / visits / scale, [node.action], visits
    # A node that is not proven gets its children on its second visit.
    while below > 1 and len(actions) < MAX_LINE and not node.outcome:
        node = node.best_child()
        if below := node.explore_count:
            actions.append(node.action)
    return Candidate(move, visits, value, _line(position, move, actions), error_of(value, visits))


def _line(position: State, move: Move, actions: list[int]) -> tuple[str, ...]:
    return (str(move), *line_of(position, actions)[1:]) if len(actions) > 1 else (str(move),)


def _proving_line(node: Any, winner: int) -> list[int]:
    """The fastest win in the tree, against the longest defence."""
    if not (children := node.children):
        return [node.action]
    lines = [
        _proving_line(child, winner)
        for child in children
        if (outcome := child.outcome) and outcome[winner] > 0
    ]
    return [node.action, *(min if children[0].player == winner else max)(lines, key=len)]
