"""The inductive miner. It is pm4py's, but for the search for cuts, where nearly all of its time went."""

from collections import Counter, defaultdict
from itertools import chain, groupby
from typing import Any

from pm4py.algo.discovery.inductive.cuts import concurrency, loop, sequence, xor
from pm4py.algo.discovery.inductive.dtypes.im_ds import IMDataStructureUVCL
from pm4py.algo.discovery.inductive.fall_through.activity_once_per_trace import ActivityOncePerTraceUVCL
from pm4py.algo.discovery.inductive.fall_through.flower import FlowerModelUVCL
from pm4py.algo.discovery.inductive.fall_through.strict_tau_loop import StrictTauLoopUVCL
from pm4py.algo.discovery.inductive.fall_through.tau_loop import TauLoopUVCL
from pm4py.algo.discovery.inductive.variants.im import IMUVCL
from pm4py.objects.conversion.process_tree.variants import to_petri_net
from pm4py.objects.process_tree.utils.generic import fold, tree_sort

from mining.errors import LimitError
from mining.follows import END, START, Pair
from mining.log import Log
from mining.miners import cuts
from mining.miners.bitsets import members
from mining.miners.coding import codes, decoded
from mining.net import Net

MOST_DEPTH = 150
MOST_CANDIDATES = 64  # in a block with more activities, none is tried as concurrent to the rest
CONCURRENT = "activity-concurrent fall-through"

_SPLITTERS = {
    cuts.choice_cut: xor.ExclusiveChoiceCutUVCL,
    cuts.sequence_cut: sequence.StrictSequenceCutUVCL,
    cuts.parallel_cut: concurrency.ConcurrencyCutUVCL,
    cuts.loop_cut: loop.LoopCutUVCL,
}


def inductive(log: Log) -> tuple[Net, tuple[str, ...]]:
    """The net, and the steps that were left out."""
    miner = _Miner()
    coded = Log(log.cases, tuple(codes(log)), log.events, log.offsets)
    tree = fold(miner.apply(IMDataStructureUVCL(Counter(coded.traces()))))
    tree_sort(tree)
    return decoded(log, *to_petri_net.apply(tree)), miner.left_out


class _Miner(IMUVCL):
    def __init__(self) -> None:
        super().__init__({"multiprocessing": False})
        self.left_out: tuple[str, ...] = ()
        self._depth = 0

    def apply(self, obj: Any, parameters: None = None) -> Any:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise LimitError(f"the inductive miner passed its limit of {MOST_DEPTH} nested blocks")
        tree = super().apply(obj)
        self._depth -= 1
        return tree

    def find_cut(self, obj: Any, parameters: None = None) -> Any:
        names, graph = _graph(obj)
        for cut, splitter in _SPLITTERS.items():
            if len(groups := cut(graph)) > 1:
                named = [{names[node] for node in members(group)} for group in groups]
                return splitter.operator(), splitter.project(obj, named)
        return None

    def fall_through(self, obj: Any, parameters: None = None) -> Any:
        return (
            ActivityOncePerTraceUVCL.apply(obj)
            or self._concurrent_activity(obj)
            or StrictTauLoopUVCL.apply(obj)
            or TauLoopUVCL.apply(obj)
            or FlowerModelUVCL.apply(obj)
        )

    def _concurrent_activity(self, obj: Any) -> Any:
        """Set the first activity aside without which the others have a cut."""
        names, graph = _graph(obj)
        if len(names) > MOST_CANDIDATES:
            self.left_out = (CONCURRENT,)
            return None
        number = {name: node for node, name in enumerate(names)}
        bypasses: dict[int, set[Pair]] = defaultdict(set)
        runs = ([START, *(number[name] for name, _ in groupby(trace)), END] for trace in obj.data_structure)
        for before, node, after in set(
            chain.from_iterable(zip(run, run[1:], run[2:], strict=False) for run in runs)
        ):
            bypasses[node].add((before, after))
        for node, name in enumerate(names):
            rest = graph.without(node, bypasses[node])
            if any(len(cut(rest)) > 1 for cut in cuts.CUTS):
                splitter = _SPLITTERS[cuts.parallel_cut]
                return splitter.operator(), splitter.project(obj, [{name}, set(names) - {name}])
        return None


def _graph(obj: Any) -> tuple[list[str], cuts.Graph]:
    follows = obj.dfg
    names = sorted({*follows.start_activities, *chain.from_iterable(follows.graph)})
    number = {name: node for node, name in enumerate(names)}
    pairs = chain(
        ((number[a], number[b]) for a, b in follows.graph),
        ((START, number[name]) for name in follows.start_activities),
        ((number[name], END) for name in follows.end_activities),
    )
    return names, cuts.Graph.of(len(names), pairs)
