"""The heuristics miner. It finds the C-net that pm4py would."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from mining.cnet import Binding, CNet
from mining.errors import LimitError
from mining.follows import END, START, Pair, follows
from mining.log import Log
from mining.miners.bitsets import cliques, members

NOISE = 0.05
MOST_BINDINGS = 50_000
# Replay costs bindings times events, so a large log is allowed fewer, down to a number that no readable net has.
MOST_WORK, ALWAYS_ALLOWED = 10**9, 2_000


class Thresholds(NamedTuple):
    """The least value of each measure that counts. Names and defaults are pm4py's."""

    dependency_threshold: float = 0.5  # for an arc
    and_threshold: float = 0.65  # for two neighbours to be concurrent
    loop_two_threshold: float = 0.5  # for `a b a` to be a loop


def heuristics(log: Log, thresholds: Thresholds) -> CNet:
    dependent, together, looping = thresholds
    pairs, names = follows(log), log.activities
    counts = _without_noise(pairs)
    strong = {pair: value for pair in counts if (value := _dependency(counts, *pair)) >= dependent}
    arcs = dict.fromkeys(_loops_of_two(log, counts, strong, looping), 0.0) | strong
    nodes = sorted({activity for pair in arcs for activity in pair}) or range(len(names))
    matrix = np.zeros((len(names), len(names)), np.int32)
    sources: list[list[int]] = [[] for _ in names]
    targets: list[list[int]] = [[] for _ in names]
    for pair, count in counts.items():
        matrix[pair] = count
    for a, b in arcs:
        sources[b].append(a)
        targets[a].append(b)

    room = most = min(max(MOST_WORK // max(len(log.events), 1), ALWAYS_ALLOWED), MOST_BINDINGS)

    def bindings(links: dict[int, Pair], at_edge: bool) -> tuple[Binding, ...]:
        nonlocal room
        groups = _groups(
            matrix, {node: counts[arc] for node, arc in links.items() if arc in strong}, together
        )
        found = [tuple(names[node] for node in group) for group in islice(groups, room + 1)]
        found += [(names[node],) for node, arc in links.items() if arc not in strong]
        if at_edge:
            found.append(())
        if (room := room - len(found)) < 0:
            raise LimitError(f"the heuristics miner passed its limit of {most:,} bindings for this log")
        return tuple(sorted(found))

    return CNet(
        {names[b]: bindings({a: (a, b) for a in sources[b]}, (START, b) in pairs) for b in nodes},
        {names[a]: bindings({b: (a, b) for b in targets[a]}, (a, END) in pairs) for a in nodes},
        {(names[a], names[b]): value for (a, b), value in sorted(arcs.items())},
    )


def _without_noise(counts: dict[Pair, int]) -> dict[Pair, int]:
    """Drop each step that is rare compared with the most frequent step at each of its two ends."""
    inner = {(a, b): count for (a, b), count in counts.items() if a != START and b != END}
    busiest = {activity: inner[pair] for pair in sorted(inner, key=inner.__getitem__) for activity in pair}
    return {(a, b): count for (a, b), count in inner.items() if count >= NOISE * min(busiest[a], busiest[b])}


def _dependency(counts: dict[Pair, int], a: int, b: int) -> float:
    there, back = counts[a, b], 0 if a == b else counts.get((b, a), 0)
    return (there - back) / (there + back + 1)


def _loops_of_two(
    log: Log, counts: dict[Pair, int], strong: dict[Pair, float], threshold: float
) -> Iterator[Pair]:
    """Find both arcs of each frequent `a b a`, where `a` has arcs already but none to or from `b`."""
    events, cases, width = log.events.astype(np.int64), log.case_of_event, len(log.activities)
    back = (events[:-2] == events[2:]) & (cases[:-2] == cases[2:])
    linked = {activity for pair in strong for activity in pair}
    codes, times = np.unique((events[:-2] * width + events[1:-1])[back], return_counts=True)
    returns = {divmod(code, width): count for code, count in zip(codes.tolist(), times.tolist(), strict=True)}
    for (a, b), count in returns.items():
        both = count + returns.get((b, a), 0)
        if both / (both + 1) < threshold:
            continue
        if a != b and a in linked and (a, b) in counts and (a, b) not in strong and (b, a) not in strong:
            yield from ((a, b), (b, a))


def _groups(matrix: np.ndarray, shared: dict[int, int], threshold: float) -> Iterator[list[int]]:
    """Find the largest groups of an activity's neighbours that are all concurrent.

    Two do if they often follow each other, beside the number of steps that each has `shared` with it.
    """
    if not shared:
        return
    neighbours = sorted(shared)
    steps, among = np.array([shared[node] for node in neighbours]), matrix[np.ix_(neighbours, neighbours)]
    together = (among + among.T) / (steps[:, None] + steps + 1) >= threshold
    np.fill_diagonal(together, False)
    joined = [int.from_bytes(row.tobytes(), "little") for row in np.packbits(together, 1, "little")]
    for clique, _ in cliques(joined, [(0, (1 << len(neighbours)) - 1, 0)]):
        if clique:
            yield [neighbours[index] for index in members(clique)]
