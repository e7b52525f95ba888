"""Sets of small numbers as the bits of an int, which makes graph searches over activities cheap."""

from collections.abc import Iterator, Sequence


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def reach(neighbours: Sequence[int], start: int, within: int) -> int:
    """`start`, and all of `within` that it leads to."""
    unseen, waiting = within & ~start, start
    while waiting and unseen:
        node = waiting.bit_length() - 1
        found = neighbours[node] & unseen
        unseen ^= found
        waiting ^= found | 1 << node
    return start | within & ~unseen


def components(neighbours: Sequence[int], within: int) -> list[int]:
    """The connected parts of an undirected graph, in the order of their lowest members."""
    parts = []
    while within:
        parts.append(reach(neighbours, within & -within, within))
        within ^= parts[-1]
    return parts
