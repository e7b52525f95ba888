"""The inductive miner's four cuts, found on bit sets. Each gives the groups that pm4py would, or none."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from mining.follows import END, START, Pair
from mining.miners.bitsets import components, members, reach


@dataclass
class Graph:
    """A directly-follows graph. `after` and `before` may name nodes that `nodes` lacks; those do not count."""

    nodes: int
    after: list[int]
    before: list[int]
    starts: int = 0
    ends: int = 0

    @classmethod
    def of(cls, size: int, pairs: Iterable[Pair]) -> "Graph":
        return cls((1 << size) - 1, [0] * size, [0] * size)._add(pairs)

    def without(self, node: int, bypasses: Iterable[Pair]) -> "Graph":
        """Return the graph of the log without one activity, given the pairs that it stood between."""
        others = self.nodes ^ 1 << node
        graph = Graph(others, self.after.copy(), self.before.copy(), self.starts & others, self.ends & others)
        return graph._add(bypasses)

    def _add(self, pairs: Iterable[Pair]) -> "Graph":
        for a, b in pairs:
            if a != START and b != END:
                self.after[a] |= 1 << b
                self.before[b] |= 1 << a
            elif b != END:
                self.starts |= 1 << b
            elif a != START:
                self.ends |= 1 << a
        return self

    def undirected(self) -> list[int]:
        return list(map(or_, self.after, self.before))


def choice_cut(graph: Graph) -> list[int]:
    return components(graph.undirected(), graph.nodes)


def sequence_cut(graph: Graph) -> list[int]:
    nodes = graph.nodes
    first = nodes & -nodes
    if reach(graph.after, first, nodes) == nodes == reach(graph.before, first, nodes):
        return []
    later, unordered, unseen = [0] * len(graph.after), [0] * len(graph.after), nodes
    while unseen:  # a strongly connected part at a time
        node = unseen & -unseen
        ahead, behind = reach(graph.after, node, nodes), reach(graph.before, node, nodes)
        for member in members(ahead & behind):
            later[member], unordered[member] = ahead, ~(ahead ^ behind)
        unseen &= ~(ahead & behind)
    groups = components(unordered, nodes)
    groups.sort(key=lambda group: -(later[group.bit_length() - 1] | group).bit_count())
    joined = _joined_if_skipped_together(graph, groups)
    return joined if len(joined) > 1 else groups


def _joined_if_skipped_together(graph: Graph, groups: list[int]) -> list[int]:
    """Make the cut strict: merge a group that can be skipped with the neighbours that never occur without it."""
    leads_to = [reduce(or_, (graph.after[node] for node in members(group))) for group in groups]
    comes_from = [reduce(or_, (graph.before[node] for node in members(group))) for group in groups]
    joined, head = groups.copy(), 0
    for middle, group in enumerate(groups):
        tail = graph.nodes & ~head & ~group
        left, right = sum(joined[:middle]), sum(joined[middle + 1 :])
        if (
            left & graph.ends
            or right & graph.starts
            or any(graph.after[node] & right for node in members(left))
        ):
            sides = (
                (range(middle - 1, -1, -1), graph.ends, leads_to, tail),
                (range(middle + 1, len(groups)), graph.starts, comes_from, head),
            )
            for neighbours, edge, linked, beyond in sides:
                for other in neighbours:
                    if groups[other] & edge or linked[other] & beyond:
                        break
                    joined[middle] |= joined[other]
                    joined[other] = 0
        head |= group
    return [group for group in joined if group]


def parallel_cut(graph: Graph) -> list[int]:
    one_way = [~(after & before) for after, before in zip(graph.after, graph.before, strict=True)]
    groups: list[int] = []
    spare = 0  # each group needs a start and an end; one that lacks them joins a neighbour
    for group in sorted(components(one_way, graph.nodes), key=int.bit_count):
        spare |= group
        if spare & graph.starts and spare & graph.ends:
            groups.append(spare)
            spare = 0
        elif groups:
            groups[-1] |= spare
            spare = 0
    return groups


def loop_cut(graph: Graph) -> list[int]:
    """Find the body and the redo parts. A redo part follows every end or none, and leads to every start or none."""
    rim = graph.starts | graph.ends
    inner, entries, exits = graph.nodes & ~rim, (0, graph.ends), (0, graph.starts)
    body = sum(
        1 << node
        for node, (before, after) in enumerate(zip(graph.before, graph.after, strict=True))
        if before & rim not in entries or after & rim not in exits
    )
    way_back = inner & ~reach(graph.undirected(), body & inner, inner)
    return [graph.nodes ^ way_back, way_back] if way_back else []


CUTS = (choice_cut, sequence_cut, parallel_cut, loop_cut)
