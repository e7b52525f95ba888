"""A grown search tree, read from Python."""

from dataclasses import dataclass
from math import sqrt
from typing import Any, Literal

import numpy as np

from checkers.jit import inlined, kernel
from checkers.move import line_of, route_of
from checkers.position import Position
from checkers.rules import Side, other
from search.decision import Candidate, Decision
from search.workspace import MAX_TREE_DEPTH

_MAX_LINE = 12  # plies of an unproven line; beyond that, too few visits stand behind it


@inlined
def _rank(node: Any) -> float:
    """Fastest win first, then by visits and value, and slowest loss last."""
    if node.proof:
        return 1e9 - node.proof if node.proof > 0 else -1e9 - node.proof
    return node.visits + 1e-3 * node.total / max(node.visits, 1)


@kernel
def best_child(nodes: np.ndarray, index: int) -> int:
    """The child that the search would play, or 0 if it has tried none."""
    first, best = nodes[index].first_child, 0
    for child in range(first, first + nodes[index].children):
        if nodes[child].visits and (best == 0 or _rank(nodes[child]) > _rank(nodes[best])):
            best = child
    return best


@kernel
def _expected_line(nodes: np.ndarray, index: int, line: np.ndarray) -> int:
    length = 0
    limit = len(line) if nodes[index].proof else _MAX_LINE
    while index and length < limit:
        line[length] = nodes[index].move
        length += 1
        index = best_child(nodes, index)
    return length


@dataclass(frozen=True)
class Node:
    """One move in the tree. Every figure is from the side of `side`, who made it."""

    tree: "SearchTree"
    index: int
    side: Side

    def _field(self, name: str) -> Any:
        return self.tree.nodes[self.index][name].item()

    @property
    def move(self) -> str | None:
        return route_of(self._field("move"), self.side).notation if self.index else None

    @property
    def visits(self) -> int:
        return self._field("visits")

    @property
    def value(self) -> float | None:
        if proof := self._field("proof"):
            return 1.0 if proof > 0 else -1.0
        return self.tree.unit * self._field("total") / self.visits if self.visits else None

    @property
    def error(self) -> float | None:
        """The standard error of the mean. Rollouts share moves, so it understates the doubt."""
        visits = self.visits
        if visits < 2 or self._field("proof"):
            return None
        spread = self._field("squares") - self._field("total") ** 2 / visits
        return self.tree.unit * sqrt(max(spread, 0.0) / (visits - 1) / visits)

    @property
    def proof(self) -> Literal["win", "loss"] | None:
        proof = self._field("proof")
        return None if proof == 0 else "win" if proof > 0 else "loss"

    @property
    def plies(self) -> int | None:
        return abs(self._field("proof")) or None

    @property
    def line(self) -> tuple[str, ...]:
        codes = np.empty(MAX_TREE_DEPTH, np.int64)
        return line_of(codes[: _expected_line(self.tree.nodes, self.index, codes)].tolist(), self.side)

    @property
    def children(self) -> list["Node"]:
        first = self._field("first_child")
        return [Node(self.tree, first + index, other(self.side)) for index in range(self._field("children"))]


@dataclass(frozen=True, eq=False)
class SearchTree:
    position: Position
    nodes: np.ndarray  # of dtype mcts.NODE
    budget: int
    iterations: int
    leader: int  # the most visited child of the root
    settled: int  # the iteration from which it led
    unit: float  # what a node's value of 1 stands for

    @property
    def root(self) -> Node:
        return Node(self, 0, other(self.position.side))

    def decision(self) -> Decision:
        searched = {child.move: child for child in self.root.children}
        candidates = []
        for move in self.position.legal_moves():
            node = searched.get(str(move))
            if node is None:
                candidates.append(Candidate(move, line=(str(move),)))
            else:
                figures = node.visits, node.value, node.line, node.error, node.proof, node.plies
                candidates.append(Candidate(move, *figures))
        best = best_child(self.nodes, 0)
        move = self.position.parse_move(str(Node(self, best, self.position.side).move))
        settled = self.settled if best == self.leader else self.iterations
        return Decision(
            move, tuple(candidates), self.iterations, self.iterations / self.budget, settled / self.budget
        )
