"""The heuristics miner. pm4py finds the dependencies; `CNet` replaces its slow conversion to a Petri net."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np

from mining.cnet import Binding, CNet
from mining.errors import LimitError
from mining.follows import END, START, Pair, follows
from mining.log import Log
from mining.miners.coding import codes

NOISE = 0.05  # pm4py's default
MOST_BINDINGS = 50_000
# Replay costs bindings times events, so a large log is allowed fewer, down to a number that no readable net has.
MOST_WORK, ALWAYS_ALLOWED = 10**9, 2_000


def heuristics(log: Log) -> CNet:
    from pm4py.algo.discovery.heuristics.variants.classic import apply_heu_dfg

    code, counts = codes(log), follows(log)
    found = apply_heu_dfg(
        {(code[a], code[b]): count for (a, b), count in _without_noise(counts).items()},
        activities=code,
        activities_occurrences=dict(zip(code, log.activity_counts.tolist(), strict=True)),
        start_activities={code[b]: count for (a, b), count in counts.items() if a == START and b != END},
        end_activities={code[a]: count for (a, b), count in counts.items() if b == END and a != START},
        freq_triples={(code[a], code[b], code[a]): count for a, b, count in _returns(log)},
        parameters={"dfg_pre_cleaning_noise_thresh": 0},
    )
    most = min(max(MOST_WORK // max(len(log.events), 1), ALWAYS_ALLOWED), MOST_BINDINGS)
    return to_cnet(found, dict(zip(code, log.activities, strict=True)).__getitem__, most)


def to_cnet(found: Any, name: Callable[[str], str], most_bindings: int = MOST_BINDINGS) -> CNet:
    """Read pm4py's heuristics net. Activities that it finds to go together form one binding."""
    inputs, outputs, dependency, bindings = {}, {}, {}, 0
    for code, node in sorted(found.nodes.items()):
        starts, ends = code in found.start_activities[0], code in found.end_activities[0]
        inputs[name(code)] = ((),) * starts + _bindings(node.input_connections, node.and_measures_in, name)
        outputs[name(code)] = ((),) * ends + _bindings(node.output_connections, node.and_measures_out, name)
        for target, (edge, *_) in node.output_connections.items():
            dependency[name(code), name(target.node_name)] = float(edge.dependency_value)
        bindings += len(inputs[name(code)]) + len(outputs[name(code)])
        if bindings > most_bindings:
            raise LimitError(
                f"the heuristics miner passed its limit of {most_bindings:,} bindings for this log"
            )
    return CNet(inputs, outputs, dict(sorted(dependency.items())))


def _bindings(
    neighbours: Iterable[Any], together: Mapping[str, Iterable[str]], name: Callable[[str], str]
) -> tuple[Binding, ...]:
    import networkx as nx

    graph = nx.from_dict_of_lists(together)
    groups = list(islice(nx.find_cliques(graph), MOST_BINDINGS + 1))
    groups += [[node.node_name] for node in neighbours if node.node_name not in graph]
    return tuple(sorted(tuple(sorted(map(name, group))) for group in groups))


def _without_noise(counts: Mapping[Pair, int]) -> dict[Pair, int]:
    """Drop each step that is rare beside the busiest one at both its ends, as pm4py would more slowly."""
    inner = {(a, b): count for (a, b), count in counts.items() if a != START and b != END}
    busiest = {
        activity: count for pair, count in sorted(inner.items(), key=itemgetter(1)) for activity in pair
    }
    return {(a, b): count for (a, b), count in inner.items() if count >= NOISE * min(busiest[a], busiest[b])}


def _returns(log: Log) -> list[tuple[int, int, int]]:
    """(a, b, how often the log has a b a)."""
    events, cases, width = log.events.astype(np.int64), log.case_of_event, len(log.activities)
    back = (events[:-2] == events[2:]) & (cases[:-2] == cases[2:])
    pairs, counts = np.unique((events[:-2] * width + events[1:-1])[back], return_counts=True)
    return [
        (*divmod(pair, width), count) for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)
    ]
