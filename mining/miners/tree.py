"""Process trees, and their Petri nets. A tree gives the very net that pm4py would make of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import md5
from itertools import count, pairwise
from typing import Literal, NamedTuple

from mining.net import Net

Operator = Literal["choice", "sequence", "parallel", "loop"]  # a loop has a body and a redo part
_Step = tuple[str | None, list[int], list[int]]  # a transition's label, inputs and outputs
_INPUTS: Literal[1] = 1
_OUTPUTS: Literal[2] = 2


class Tree(NamedTuple):
    operator: Operator | None
    children: tuple[Tree, ...] = ()
    label: str | None = None  # of a leaf, unless it is silent
    rank: int = 0  # pm4py's order for branches, on which a silent first or last step depends

    @classmethod
    def leaf(cls, label: str, code: str) -> Tree:
        return cls(None, (), label, int(md5(code.encode(), usedforsecurity=False).hexdigest(), 16))

    @classmethod
    def block(cls, operator: Operator, parts: Iterable[Tree]) -> Tree:
        """Make a block. Except in a loop, a child with the same operator is flattened into it."""
        children: list[Tree] = []
        for part in parts:
            children += part.children if part.operator == operator != "loop" else [part]
        if operator in ("choice", "parallel"):
            children.sort(key=lambda child: child.rank)
        return cls(operator, tuple(children), None, sum(child.rank for child in children))

    def to_net(self) -> Net:
        source, first, last, sink = range(4)
        closed = self.operator == "choice" or self._loops_at(-1)
        opened = self.operator == "choice" or self._loops_at(0)
        opened |= any(child._loops_at(-1) for child in self.children[:1])
        steps = list(self._steps(first if opened else source, last if closed else sink, count(4)))
        if opened:
            steps.append((None, [source], [first]))
        if closed:
            steps.append((None, [last], [sink]))
        while len(fewer := _fused(_fused(steps, _INPUTS, _OUTPUTS), _OUTPUTS, _INPUTS)) < len(steps):
            steps = fewer
        return Net.build(steps, [source], [sink])

    def _loops_at(self, edge: int) -> bool:
        """Whether a loop lies on the way down through the first children (0) or the last (-1)."""
        return self.operator == "loop" or (bool(self.children) and self.children[edge]._loops_at(edge))

    def _steps(self, before: int, after: int, places: Iterator[int]) -> Iterator[_Step]:
        ends = [(before, after)] * len(self.children)
        if self.operator is None:
            yield self.label, [before], [after]
        elif self.operator == "sequence":
            ends = list(pairwise([before, *(next(places) for _ in ends[1:]), after]))
        elif self.operator == "parallel":
            ends = [(next(places), next(places)) for _ in ends]
            yield None, [before], [start for start, _ in ends]
            yield None, [stop for _, stop in ends], [after]
        elif self.operator == "loop":
            start, stop, again = next(places), next(places), next(places)
            ends = [(start, stop), (stop, again)]
            yield from ((None, [a], [b]) for a, b in ((before, start), (again, start), (stop, after)))
        for child, (start, stop) in zip(self.children, ends, strict=True):
            yield from child._steps(start, stop, places)


def _fused(steps: list[_Step], near: Literal[1, 2], far: Literal[1, 2]) -> list[_Step]:
    """Fold each silent step into its neighbour, if all that lies on its `near` side is a place of their own."""
    ours: dict[int, list[_Step]] = defaultdict(list)  # the steps that have a place on their near side
    theirs: dict[int, list[_Step]] = defaultdict(list)
    for step in steps:
        for side, users in (near, ours), (far, theirs):
            for place in step[side]:
                users[place].append(step)
    kept = []
    for step in steps:
        place = step[near][0]
        if step[0] is None and len(step[near]) == len(ours[place]) == len(theirs[place]) == 1:
            (neighbour,) = theirs[place]
            neighbour[far].remove(place)
            neighbour[far].extend(step[far])
            for moved in step[far]:
                theirs[moved] = [neighbour if user is step else user for user in theirs[moved]]
        else:
            kept.append(step)
    return kept
