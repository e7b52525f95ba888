"""Sets of small numbers as the bits of an int, which makes graph searches over activities cheap."""

from collections.abc import Iterator, Sequence


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def reach(neighbours: Sequence[int], start: int, within: int) -> int:
    """Return `start`, and the nodes of `within` that can be reached from it."""
    unseen, waiting = within & ~start, start
    while waiting and unseen:
        node = waiting.bit_length() - 1
        found = neighbours[node] & unseen
        unseen ^= found
        waiting ^= found | 1 << node
    return start | within & ~unseen


def components(neighbours: Sequence[int], within: int) -> list[int]:
    """Find the connected components of an undirected graph, in the order of their lowest members."""
    parts = []
    while within:
        parts.append(reach(neighbours, within & -within, within))
        within ^= parts[-1]
    return parts


def cliques(joined: Sequence[int], waiting: list[tuple[int, int, int]]) -> Iterator[tuple[int, int]]:
    """Find maximal cliques by Bron and Kerbosch's search, from each (clique, candidates, excluded nodes).

    Each turn yields a maximal clique or 0, and the steps taken so far.
    """
    steps = 0
    while waiting:
        clique, open_, closed = waiting.pop()
        steps += (open_ | closed).bit_count()
        yield 0 if open_ | closed else clique, steps
        if open_:
            pivot = max(members(open_ | closed), key=lambda node: (joined[node] & open_).bit_count())
            for node in members(open_ & ~joined[pivot]):
                waiting.append((clique | 1 << node, open_ & joined[node], closed & joined[node]))
                open_ ^= 1 << node
                closed |= 1 << node
