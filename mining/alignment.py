"""Optimal alignments with unit costs and free silent moves, and the figures that ProM reports for them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mining import kernels
from mining.errors import LimitError
from mining.log import Log
from mining.net import Net
from mining.space import Explorer

# A state takes time in proportion to the net's arcs, so what is capped per case is states times arcs.
FULL_EFFORT, SMALL_EFFORT = 2_000_000_000, 20_000_000
LEAST_STATES_PER_EVENT, MOST_STATES = 20, 2_000_000


class Move(NamedTuple):
    kind: Literal["both", "log", "model"]  # who moves
    activity: str
    position: int  # how many of the case's events come before


@dataclass(frozen=True, eq=False)
class Alignments:
    """The arrays have an entry per case. Each figure is a mean over the cases."""

    lengths: np.ndarray
    log_moves: np.ndarray
    model_moves: np.ndarray
    shortest_run: int

    @property
    def costs(self) -> np.ndarray:
        return self.log_moves + self.model_moves

    @property
    def raw_cost(self) -> float:
        return float(self.costs.mean())

    @property
    def trace_fitness(self) -> float:
        return _fitness(self.costs, self.lengths + self.shortest_run)

    @property
    def move_log_fitness(self) -> float:
        return _fitness(self.log_moves, self.lengths)

    @property
    def move_model_fitness(self) -> float:
        return _fitness(self.model_moves, self.model_moves + self.lengths - self.log_moves)


class Aligner:
    """Aligns traces with one net. Raises LimitError if the net has no complete run, or at the state cap."""

    def __init__(self, net: Net, effort: int = FULL_EFFORT) -> None:
        self._net = _without_dead_ends(net)
        self._explorer = Explorer(self._net, model_moves=True)
        one_token = len(net.initial) == 1 and all(
            len(ins) == len(outs) == 1 for _, ins, outs in self._net.transitions
        )
        self._states = MOST_STATES if one_token else effort // max(self._net.arcs, 1)
        self._path = np.empty((MOST_STATES, 2), np.int64)
        self.shortest_run = len(self.moves([]))

    def moves(self, trace: list[str] | tuple[str, ...]) -> list[Move]:
        """A cheapest alignment, without its silent moves."""
        goals, _ = self._explorer.goals(Log.from_traces([trace]))
        path = self._search(goals)
        moves = []
        for (via, step), both, log, model in zip(path.tolist(), *self._kinds(path, goals), strict=True):
            if both or log:
                moves.append(Move("both" if both else "log", trace[step], step))
            elif model:
                moves.append(Move("model", str(self._net.transitions[via].label), step))
        return moves

    def align(self, log: Log) -> Alignments:
        variants, variant_of_case = log.variants
        all_goals, offsets = self._explorer.goals(variants)
        counts = np.zeros((len(variants), 2), np.int64)
        for variant in np.argsort(-variants.lengths):  # if one passes the cap, let it be early
            goals = all_goals[offsets[variant] : offsets[variant + 1]]
            _, log_moves, model_moves = self._kinds(self._search(goals), goals)
            counts[variant] = np.count_nonzero(log_moves), np.count_nonzero(model_moves)
        return Alignments(
            log.lengths, counts[variant_of_case, 0], counts[variant_of_case, 1], self.shortest_run
        )

    def _search(self, goals: np.ndarray) -> np.ndarray:
        limit = min(self._states + LEAST_STATES_PER_EVENT * len(goals), MOST_STATES)
        length = self._explorer.run(kernels.align, goals, limit, self._path)
        if length != kernels.NONE:
            return self._path[:length][::-1]
        if self._explorer.space.used[kernels.STATES] < limit:
            raise LimitError("the net is unsound: no run reaches its final marking")
        wanted = "a case's alignment" if len(goals) > 1 else "a run that reaches the net's final marking"
        raise LimitError(f"the search for {wanted} passed its cap of {limit:,} states")

    def _kinds(self, path: np.ndarray, goals: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Which moves of a path are synchronous, log moves and visible model moves."""
        via, wanted = path[:, 0], goals[path[:, 1]]
        met = self._explorer.space.goal_of[via]
        log = (via == kernels.LOG_MOVE) | (met == self._explorer.foreign)
        visible = ~log & (met != kernels.SILENT) & (met != self._explorer.end)
        return visible & (met == wanted), log, visible & (met != wanted)


def _without_dead_ends(net: Net) -> Net:
    """Drop transitions that no complete run has: they need a token that never comes, or leave one for good."""
    transitions = net.transitions
    while True:
        filled = {place for step in transitions for place in step.outputs}.union(net.initial)
        emptied = {place for step in transitions for place in step.inputs}.union(net.final)
        useful = tuple(
            step for step in transitions if filled >= set(step.inputs) and emptied >= set(step.outputs)
        )
        if len(useful) == len(transitions):
            return Net(net.places, useful, net.initial, net.final)
        transitions = useful


def _fitness(wrong: np.ndarray, possible: np.ndarray) -> float:
    return float(1 - (wrong / np.maximum(possible, 1)).mean())
