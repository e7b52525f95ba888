"""Checking what an own agent returns, and putting it in plain types that are quick to send to another process."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from search.decision import Candidate, Decision
from search.plain_tree import Node
from whymove.agents.trees import candidates_of, is_tree, read_tree
from whymove_base.state import State

MAX_VALUE = 1e9  # JSON has no infinity


class Answer(NamedTuple):
    """A Decision without its moves."""

    chosen: int  # the move's place among the legal ones
    candidates: list[tuple]  # each legal move's other fields of a Candidate
    rest: tuple  # the other fields of a Decision

    def decision(self, position: State) -> Decision:
        moves = position.legal_moves()
        candidates = [Candidate(move, *told) for move, told in zip(moves, self.candidates, strict=True)]
        return Decision(moves[self.chosen], tuple(candidates), *self.rest)


def checked_answer(position: State, returned: Any, with_tree: bool) -> Answer:
    """Raises ValueError, TypeError, AttributeError or OverflowError for a wrong answer."""
    decision, moves = _as_decision(position, returned), position.legal_moves()
    chosen, root, iterations = position.parse_move(decision.move), decision.tree, int(decision.iterations)
    if root is not None and not is_tree(root):
        raise TypeError(f"a tree must be a Node or a search node of OpenSpiel, not {type(root).__name__}")
    if root is None or decision.candidates:
        candidates = [_with_legal_line(position, candidate) for candidate in decision.candidates]
    else:
        candidates = list(candidates_of(position, root))
        iterations = iterations or sum(candidate.visits for candidate in candidates)
    given = {candidate.move: _fields(candidate) for candidate in candidates}
    effort = iterations, _figure(decision.budget_used) or 0.0, _figure(decision.settled) or 0.0
    tree = read_tree(position, root) if with_tree and root is not None else None
    return Answer(
        moves.index(chosen),
        [given.get(move) or (0, None, (str(move),)) for move in moves],
        (*effort, None, bool(decision.sampled), tree),
    )


def _as_decision(position: State, returned: Any) -> Decision:
    if isinstance(returned, Decision):
        return returned
    if returned is None:
        raise TypeError("None is not a move")
    if is_tree(returned):
        return Decision(_best_move(position, returned), tree=returned)
    if isinstance(returned, tuple) and len(returned) == 2:
        move, told = returned
        if is_tree(told):
            return Decision(move, tree=told)
        if isinstance(told, Mapping | list | np.ndarray):
            return Decision(move, _valued(position, told))
    return Decision(returned)


def _best_move(position: State, root: Any) -> Any:
    if not root.children:
        raise ValueError("the root of its tree has no children")
    if isinstance(root, Node):
        return max(root.children, key=lambda child: child.visits).move
    from whymove.agents.openspiel.tree import read_root

    return read_root(position, root)[0]


def _valued(position: State, values: Mapping | list | np.ndarray) -> tuple[Candidate, ...]:
    if not isinstance(values, Mapping):
        if len(values) != len(moves := position.legal_moves()):
            raise ValueError(
                f"a list of values needs one for each legal move: {len(moves)}, not {len(values)}"
            )
        values = dict(zip(moves, values, strict=True))
    return tuple(Candidate(move, value=value) for move, value in values.items())


def _with_legal_line(position: State, candidate: Candidate) -> Candidate:
    move, line = position.parse_move(candidate.move), []
    for step in candidate.line:
        position = position.play(step)
        line.append(str(position.last_move))
    if line[:1] not in ([], [str(move)]):
        raise ValueError(f"the line of {move} starts with {line[0]}")
    return Candidate(
        move, candidate.visits, candidate.value, tuple(line), candidate.error, prior=candidate.prior
    )


def _fields(candidate: Candidate) -> tuple:
    """Check a candidate, and return its fields after the move. A proof is left out, since nobody can check it."""
    move, visits, prior = candidate.move, int(candidate.visits), _figure(candidate.prior)
    if visits < 0:
        raise ValueError(f"{move} has {visits} visits")
    if prior is not None and not 0 <= prior <= 1 + 1e-6:
        raise ValueError(f"a prior must be a probability from 0 to 1, and that of {move} is {prior:g}")
    line = candidate.line or (str(move),)
    return visits, _figure(candidate.value), line, _figure(candidate.error), None, None, prior


def _figure(value: Any) -> float | None:
    return None if value is None or math.isnan(value) else max(-MAX_VALUE, min(MAX_VALUE, float(value)))
