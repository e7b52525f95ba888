"""Optimal alignments with unit costs and free silent moves, and the figures that ProM reports for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mining import kernels
from mining.errors import LimitError
from mining.log import Log
from mining.net import Net
from mining.space import Explorer

# The effort (see `kernels`) that one case may take. A log may take ten times that, and more if it is long.
FULL_EFFORT, EVENTS_PER_EFFORT = 2_000_000_000, 2_000


class Move(NamedTuple):
    kind: Literal["both", "log", "model"]  # which of the log and the model moves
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
        self._effort = effort
        self.shortest_run = len(self.moves([]))

    def moves(self, trace: Sequence[str]) -> list[Move]:
        """Return a cheapest alignment, without its silent moves."""
        goals, _ = self._explorer.goals(Log.from_traces([trace]))
        state, space, moves = self._search(goals)[0], self._explorer.space, []
        while state:
            state, via = space.states[state, [kernels.PARENT, kernels.VIA]].tolist()
            step = int(space.states[state, kernels.STEP])
            if via == kernels.LOG_MOVE or goals[step] == self._explorer.foreign:
                moves.append(Move("log", trace[step], step))
            elif 0 <= (goal := space.goal_of[via]) < space.end:
                moves.append(
                    Move("both" if goal == goals[step] else "model", self._net.activities[goal], step)
                )
        return moves[::-1]

    def align(self, log: Log, fits: np.ndarray | None = None) -> Alignments:
        """Align every case. Those that `fits` marks have a run from replay already, and need no search."""
        variants, variant_of_case = log.variants
        goals, offsets = self._explorer.goals(variants)
        counts = np.zeros((len(variants), 2), np.int64)
        allowance = self._effort * (10 + len(log.events) // EVENTS_PER_EFFORT)
        wanted = np.unique(variant_of_case if fits is None else variant_of_case[~fits])
        for variant in wanted[
            np.argsort(-variants.lengths[wanted])
        ].tolist():  # so that a search which passes the cap fails early
            _, spent, counts[variant] = self._search(goals[offsets[variant] : offsets[variant + 1]])
            if (allowance := allowance - spent) < 0:
                raise LimitError("the search for the log's alignments passed its cap on states")
        log_moves, model_moves = counts[variant_of_case].T
        return Alignments(log.lengths, log_moves, model_moves, self.shortest_run)

    def _search(self, goals: np.ndarray) -> tuple[int, int, tuple[int, int]]:
        """Return the alignment's last state, the effort spent, and its numbers of log moves and model moves."""
        state, effort_left, counts = self._explorer.run(kernels.align, goals, self._effort)
        if state != kernels.NONE:
            return state, self._effort - effort_left, counts
        if effort_left >= 0:
            raise LimitError("the net is unsound: no run reaches its final marking")
        wanted = "a case's alignment" if len(goals) > 1 else "a run that reaches the net's final marking"
        raise LimitError(f"the search for {wanted} passed its cap on states")


def _without_dead_ends(net: Net) -> Net:
    """Drop the transitions that need a token which is never produced, or produce one which is never consumed."""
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
