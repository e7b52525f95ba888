"""A grown search tree, read from Python."""

from collections import namedtuple
from dataclasses import dataclass, replace
from math import sqrt
from typing import Any, Literal, cast

import numpy as np

from checkers.move import line_of, route_of
from checkers.position import Position
from checkers.rules import Side, other
from search.decision import Candidate, Decision
from search.nodes import MAX_TREE_DEPTH, NODE
from search.tactics import holds_despite_history, search_for_result
from whymove_base.jit import inlined, kernel

_MAX_LINE = 12  # plies of an unproven line; beyond that, too few visits stand behind it
_SHORTCUT_NODES = 50_000  # per move, to look for a faster win than the one that the tree has proven


@inlined
def _rank(node: Any) -> float:
    """Fastest win first, then by visits and value, and slowest loss last."""
    if node.proof:
        return 1e9 - node.proof if node.proof > 0 else -1e9 - node.proof
    return node.visits + 1e-3 * node.exploitation if node.visits else -1.0


@kernel
def best_child(nodes: np.ndarray, index: int) -> int:
    """The child that the search would play, or 0 if it has no children."""
    best = first = nodes[index].first_child
    for child in range(first + 1, first + nodes[index].children):
        if _rank(nodes[child]) > _rank(nodes[best]):
            best = child
    return best


@kernel
def _expected_line(nodes: np.ndarray, index: int, line: np.ndarray) -> int:
    length = 0
    limit = len(line) if nodes[index].proof else _MAX_LINE
    while index and length < limit and (length == 0 or nodes[index].visits):
        line[length] = nodes[index].move
        length += 1
        index = best_child(nodes, index)
    return length


_Record: Any = cast(Any, namedtuple)("Record", NODE.names)
_VISITS = _Record._fields.index("visits")


class Node:
    """One move in the tree. Every figure is from the side of `side`, who made it."""

    __slots__ = "_record", "index", "plies", "side", "tree", "visits"

    def __init__(self, tree: "SearchTree", index: int, side: Side, record: tuple | None = None) -> None:
        self.tree, self.index, self.side = tree, index, side
        self._record = tuple.__new__(_Record, record or tree.nodes.item(index))
        self.visits: int = self._record.visits
        self.plies: int | None = abs(self._record.proof) or None

    @property
    def code(self) -> int:
        return self._record.move

    @property
    def move(self) -> str | None:
        return route_of(self._record.move, self.side).notation if self.index else None

    @property
    def proof(self) -> Literal["win", "loss"] | None:
        return None if not self.plies else "win" if self._record.proof > 0 else "loss"

    @property
    def value(self) -> float | None:
        if self.plies:
            return 1.0 if self.proof == "win" else -1.0
        if not self.visits:
            return None
        mean = self._record.total / self.visits
        return self.tree.unit * (mean + self.tree.minimax_share * (self._record.estimate - mean))

    @property
    def error(self) -> float | None:
        """The standard error of the rollouts' mean. They share moves, so it understates the doubt."""
        if self.visits < 2 or self.plies:
            return None
        spread = self._record.squares - self._record.total**2 / self.visits
        return self.tree.unit * sqrt(max(spread, 0.0) / (self.visits - 1) / self.visits)

    @property
    def line(self) -> tuple[str, ...]:
        if self.index and not self._record.children:
            return (route_of(self._record.move, self.side).notation,)
        codes = np.empty(MAX_TREE_DEPTH, np.int64)
        return line_of(codes[: _expected_line(self.tree.nodes, self.index, codes)].tolist(), self.side)

    @property
    def children(self) -> list["Node"]:
        return self._children(tried=False)

    @property
    def tried(self) -> list["Node"]:
        """The children that have visits. Most have none, and to make their nodes is slow."""
        return self._children(tried=True)

    def _children(self, tried: bool) -> list["Node"]:
        first, side = self._record.first_child, other(self.side)
        records = enumerate(self.tree.nodes[first : first + self._record.children].tolist(), first)
        return [Node(self.tree, index, side, one) for index, one in records if one[_VISITS] or not tried]


@dataclass(frozen=True, eq=False)
class SearchTree:
    position: Position
    nodes: np.ndarray  # of dtype NODE
    budget: int  # in calls of the forward model if they are counted, and else in iterations
    iterations: int
    calls: int | None
    leader: int  # the most visited child of the root
    settled: int  # how much of the budget was spent when it took the lead
    minimax_share: float
    unit: float  # what a node's value of 1 stands for

    @property
    def root(self) -> Node:
        return Node(self, 0, other(self.position.side))

    def decision(self) -> Decision:
        root, best = self.root, best_child(self.nodes, 0)
        nodes = {node.code: node for node in root.children}
        chosen, candidates = 0, list[Candidate]()
        for move in self.position.legal_moves():
            if (node := nodes.get(move.code)) is None:
                candidates.append(Candidate(move, line=(str(move),)))
                continue
            if node.index == best:
                chosen = len(candidates)
            candidates.append(
                Candidate(move, node.visits, node.value, node.line, node.error, node.proof, node.plies)
            )
        choice, spent = candidates[chosen], self.iterations if self.calls is None else self.calls
        if root.plies:
            by_code = {candidate.move.code: candidate for candidate in candidates}
            others = [by_code[code] for code in nodes if code != choice.move.code]
            exact, calls = self._fastest_first([choice, *others])
            by_code |= {candidate.move.code: candidate for candidate in exact}
            choice, candidates = exact[0], list(by_code.values())
            spent += 0 if self.calls is None else calls

        used, counted = spent / self.budget, None if self.calls is None else spent
        settled = self.settled / self.budget if best == self.leader and not root.plies else used
        return Decision(choice.move, tuple(candidates), self.iterations, used, settled, counted)

    def _fastest_first(self, candidates: list[Candidate]) -> tuple[list[Candidate], int]:
        """The tree stops at its first proof, which need not be the fastest win or the slowest loss.

        Under a budget of calls, the moves share what is left of it. Also returns the calls that this took.
        """
        best, nodes = candidates[0], _SHORTCUT_NODES
        if self.calls is not None:
            nodes = min(nodes, (self.budget - self.calls) // len(candidates))
        lost = best.proof == "loss"
        found = [self._sooner(one, (one if lost else best).plies or 0, nodes) for one in candidates]
        exact, calls = [candidate for candidate, _ in found], sum(calls for _, calls in found)
        if lost:
            return sorted(exact, key=lambda candidate: -(candidate.plies or 0)), calls
        return sorted(exact, key=lambda candidate: (candidate.proof != "win", candidate.plies or 0)), calls

    def _sooner(self, candidate: Candidate, plies: int, nodes: int) -> tuple[Candidate, int]:
        """The candidate with a proof of fewer than `plies` plies if so many nodes find one, and the nodes used."""
        if plies <= 2 or not nodes:
            return candidate, 0
        after = self.position.play(candidate.move)
        proof, used = search_for_result(after, nodes, plies - 2)
        if proof is None or not holds_despite_history(after, proof.plies):
            return candidate, used
        wins, line = proof.result == "loss", (str(candidate.move), *proof.line)
        result: Literal["win", "loss"] = "win" if wins else "loss"
        value = 1.0 if wins else -1.0
        return replace(candidate, value=value, line=line, error=None, proof=result, plies=len(line)), used
