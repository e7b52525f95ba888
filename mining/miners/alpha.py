"""The alpha miner. pm4py finds its places by merging lists of pairs; here they are maximal cliques."""

from collections.abc import Iterator

from mining.errors import LimitError
from mining.follows import END, START, follows
from mining.log import Log
from mining.miners.bitsets import cliques, members
from mining.net import Net

MOST_PLACES = 20_000
MOST_STEPS = 5_000_000


def alpha(log: Log) -> Net:
    pairs = follows(log).keys()
    count = len(log.activities)
    inputs: list[list[int]] = [[START] if (START, activity) in pairs else [] for activity in range(count)]
    outputs: list[list[int]] = [[END] if (activity, END) in pairs else [] for activity in range(count)]
    for place, clique in enumerate(_places(count, {pair for pair in pairs if min(pair) >= 0})):
        if place == MOST_PLACES:
            raise LimitError(f"the alpha miner passed its limit of {MOST_PLACES:,} places")
        for node in members(clique):
            (outputs[node] if node < count else inputs[node - count]).append(place)
    return Net.build(zip(log.activities, inputs, outputs, strict=True), [START], [END])


def _places(count: int, pairs: set[tuple[int, int]]) -> Iterator[int]:
    """Find each place as a set of nodes: `a` for an activity that fills it, `count + b` for one that empties it.

    Two nodes are joined if they may share a place. The search starts from each causal pair as
    the lowest members of the two sides, which spares it the many cliques that have one side only.
    """
    causal = sorted((a, b) for a, b in pairs if not {(b, a), (a, a), (b, b)} & pairs)
    unrelated = [(1 << count) - 1 ^ 1 << activity for activity in range(count)]
    for a, b in pairs:
        unrelated[a] &= ~(1 << b)
        unrelated[b] &= ~(1 << a)
    joined = unrelated + [others << count for others in unrelated]
    for a, b in causal:
        joined[a] |= 1 << count + b
        joined[count + b] |= 1 << a

    waiting = []
    for a, b in causal:
        common = joined[a] & joined[count + b]
        lower = (1 << a) - 1 | (1 << b) - 1 << count
        waiting.append((1 << a | 1 << count + b, common & ~lower, common & lower))
    for clique, steps in cliques(joined, waiting):
        if steps > MOST_STEPS:
            raise LimitError(f"the alpha miner passed its limit of {MOST_STEPS:,} steps in search of places")
        if clique:
            yield clique
