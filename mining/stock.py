"""The `pm4py` engine: stock pm4py throughout, with nothing replaced. It is limited by time, not by a count of steps."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from mining.alignment import Alignments
from mining.cnet import Binding, CNet
from mining.errors import LimitError
from mining.log import ACTIVITY, Log
from mining.miners.coding import codes, decoded, relabelled
from mining.miners.heuristics import Thresholds
from mining.model import Model

MINERS = ("alpha", "heuristics", "inductive")
MOST_SECONDS = 300
_QUIET = {"show_progress_bar": False}


def discover(log: Log, miner: str, thresholds: Thresholds, noise: float) -> Model:
    import pm4py

    names = dict(zip(codes(log), log.activities, strict=True))
    cases = event_log(log, {name: code for code, name in names.items()})
    with limited(f"{miner} miner"):
        if miner == "heuristics":
            found = pm4py.discover_heuristics_net(cases, **thresholds._asdict())
            net = decoded(log, *pm4py.convert_to_petri_net(found))
            return Model(net, log, miner, "pm4py", cnet=_cnet(found, names.__getitem__))
        if miner == "alpha":
            return Model(decoded(log, *pm4py.discover_petri_net_alpha(cases)), log, miner, "pm4py")
        found = pm4py.discover_petri_net_inductive(cases, noise_threshold=noise)
        return Model(decoded(log, *found), log, miner, "pm4py")


def _cnet(found: Any, name: Callable[[str], str]) -> CNet:
    """Read pm4py's heuristics net. Activities that it finds concurrent form one binding."""
    import networkx as nx

    def bindings(neighbours: Iterable[Any], together: Mapping[str, Iterable[str]]) -> tuple[Binding, ...]:
        graph = nx.from_dict_of_lists(together)
        graph.add_nodes_from(node.node_name for node in neighbours)
        return tuple(sorted(tuple(sorted(map(name, group))) for group in nx.find_cliques(graph)))

    inputs, outputs, dependency = {}, {}, {}
    for code, node in sorted(found.nodes.items()):
        starts = ((),) if code in found.start_activities[0] else ()
        ends = ((),) if code in found.end_activities[0] else ()
        inputs[name(code)] = starts + bindings(node.input_connections, node.and_measures_in)
        outputs[name(code)] = ends + bindings(node.output_connections, node.and_measures_out)
        for target, (edge, *_) in node.output_connections.items():
            dependency[name(code), name(target.node_name)] = float(edge.dependency_value)
    return CNet(inputs, outputs, dict(sorted(dependency.items())))


class Conformance:
    """pm4py's figures for a model and a log."""

    def __init__(self, model: Model, log: Log) -> None:
        net = model.net
        code = {name: f"a{index}" for index, name in enumerate(sorted({*net.activities, *log.activities}))}
        self._lengths = log.lengths
        self._cases, self._net = event_log(log, code), relabelled(net, code).to_pm4py()

    def token_figures(self) -> tuple[float, float, float]:
        from pm4py.algo.conformance.tokenreplay import algorithm as token_replay
        from pm4py.algo.evaluation.generalization.variants.token_based import get_generalization
        from pm4py.algo.evaluation.replay_fitness.variants.token_replay import evaluate

        with limited("token replay"):
            replayed = token_replay.apply(self._cases, *self._net, parameters=dict(_QUIET))
        fitness = evaluate(replayed)
        fitting_cases = fitness["percentage_of_fitting_traces"] / 100
        return fitness["log_fitness"], fitting_cases, get_generalization(self._net[0], replayed)

    def coverage(self) -> float:
        raise LimitError("pm4py does not report it")

    def precision(self) -> float:
        from pm4py.algo.evaluation.precision.variants import etconformance_token

        with limited("precision"):
            return etconformance_token.apply(self._cases, *self._net, parameters=dict(_QUIET))

    def alignments(self) -> Alignments:
        from pm4py.algo.conformance.alignments.petri_net import algorithm
        from pm4py.objects.log.obj import Trace
        from pm4py.objects.petri_net.utils.check_soundness import check_easy_soundness_net_in_fin_marking

        with limited("alignment"):
            if not check_easy_soundness_net_in_fin_marking(*self._net):
                raise LimitError("the net is unsound: no run reaches its final marking")
            empty = algorithm.apply_trace(Trace(), *self._net)
            found = [empty, *algorithm.apply_log(self._cases, *self._net, parameters=dict(_QUIET))]
        if None in found:
            raise LimitError("pm4py found no alignment for some of the cases")
        log_moves = np.array([sum(model == ">>" for _, model in case["alignment"]) for case in found])
        model_moves = np.array(
            [sum(log == ">>" and bool(model) for log, model in case["alignment"]) for case in found]
        )
        return Alignments(self._lengths, log_moves[1:], model_moves[1:], int(model_moves[0]))


def event_log(log: Log, code: Mapping[str, str]) -> Any:
    """Make pm4py's EventLog, which unlike a table can hold a case without events."""
    from pm4py.objects.log.obj import Event, EventLog, Trace

    return EventLog([Trace([Event({ACTIVITY: code[name]}) for name in trace]) for trace in log.traces()])


class _Overdue(BaseException):
    """The time limit has passed. This is no Exception, so that pm4py's own handlers let it through."""


@contextmanager
def limited(step: str) -> Iterator[None]:
    """Turn a step that runs too long, or too deep, into a LimitError. Only the main thread has an alarm."""

    def ring(*_: object) -> None:
        raise _Overdue

    has_alarm = hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread()
    if has_alarm:
        handler = signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, MOST_SECONDS)
    try:
        yield
    except _Overdue:
        raise LimitError(f"pm4py's {step} passed its limit of {MOST_SECONDS} seconds") from None
    except RecursionError:
        raise LimitError(f"pm4py's {step} passed Python's recursion limit") from None
    finally:
        if has_alarm:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, handler)
