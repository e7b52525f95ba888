"""Lays a net out in arrays for the kernels, and gives them more room when they ask for it."""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np

from mining import kernels
from mining.errors import LimitError
from mining.log import Log
from mining.net import Net

SMALLEST_ROOM, LARGEST_ROOM = 1 << 9, 1 << 21
STATES_PER_ROOM, POOL_PER_ROOM = 2, 32


class Explorer:
    """One net's search space. On the way to a goal, silent transitions may fire, or with `model_moves` all."""

    def __init__(self, net: Net, *, model_moves: bool) -> None:
        self.end = len(net.activities)
        self.foreign = self.end + 1
        self._goals = {activity: goal for goal, activity in enumerate(net.activities)}
        self._room = SMALLEST_ROOM

        made_up = [(), (), *((place,) for place in range(net.places))]  # inputs: see `Space.end`
        inputs = [step.inputs for step in net.transitions] + made_up
        outputs = [step.outputs for step in net.transitions]
        goal_of = [kernels.SILENT if label is None else self._goals[label] for label, _, _ in net.transitions]
        may_help = [model_moves or goal == kernels.SILENT for goal in goal_of] + [False] * len(made_up)
        goals = self.end + len(made_up)
        goal_of += range(self.end, goals)
        self.space = kernels.Space(
            inputs=_table(inputs),
            outputs=_table(outputs + [()] * len(made_up)),
            producers=_table(_inverse(outputs, net.places)),
            consumers=_table(_inverse(inputs[: len(outputs)], net.places)),
            achievers=_table(
                _inverse([() if goal == kernels.SILENT else (goal,) for goal in goal_of], goals)
            ),
            goal_of=np.array(goal_of, np.int64),
            may_help=np.array(may_help, bool),
            initial=np.bincount(np.array(net.initial, np.int64), minlength=net.places),
            final=np.bincount(np.array(net.final, np.int64), minlength=net.places),
            end=self.end,
            needs_tokens=all(step.inputs for step in net.transitions),
            cones=np.zeros((goals, net.places + len(inputs) + 1), bool),
            used=np.zeros(5, np.int64),
            tokens=np.zeros(net.places, np.int64),
            chosen=np.zeros(net.places + len(inputs), bool),
            queue=np.zeros(2 * len(inputs) + self.end // 16 + 2, np.int64),
            **self._empty_room(),
        )
        self.space.used[kernels.POOL] = 1

    def goals(self, log: Log) -> tuple[np.ndarray, np.ndarray]:
        """Each trace as goals, followed by the end, and the offsets of the traces."""
        goal_of_event = np.array([self._goals.get(name, self.foreign) for name in log.activities], np.int64)
        goals = np.full(len(log.events) + len(log), self.end, np.int64)
        goals[np.arange(len(log.events)) + log.case_of_event] = goal_of_event[log.events]
        return goals, log.offsets + np.arange(len(log) + 1)

    def run(self, kernel: Callable[..., Any], *arguments: Any) -> Any:
        """Call a kernel until it finishes. The result does not depend on how much room it began with."""
        stuck_at = None
        while True:
            self.space.used[kernels.WORK] = 0
            try:
                return kernel(self.space, *arguments)
            except kernels.Pause:
                continue
            except kernels.Full:
                trace = self.space.used[kernels.TRACE]
                if stuck_at == trace:
                    self._forget()
                    raise LimitError("one case needs more memory than a search may take") from None
                self._room = min(8 * self._room, LARGEST_ROOM)
                stuck_at = trace if self._room == LARGEST_ROOM else None
                self._forget()

    def _forget(self) -> None:
        self.space = self.space._replace(**self._empty_room())
        self.space.used[[kernels.POOL, kernels.KEYS]] = 1, 0
        self.space.tokens[:] = 0

    def _empty_room(self) -> dict[str, Any]:
        return {
            "pool": np.empty(POOL_PER_ROOM * self._room, np.int32),
            "memo": np.zeros((2 * self._room, 2), np.int64),
            "states": np.empty((STATES_PER_ROOM * self._room, 5), np.int32),
            "visited": np.zeros(2 * STATES_PER_ROOM * self._room, np.int32),
        }


def _table(rows: Sequence[Sequence[int]]) -> np.ndarray:
    """Lists in one array, which begins with where each of them starts."""
    starts = accumulate(map(len, rows), initial=len(rows) + 1)
    return np.fromiter(chain(starts, chain.from_iterable(rows)), np.int64)


def _inverse(rows: Sequence[Sequence[int]], size: int) -> list[list[int]]:
    inverse: list[list[int]] = [[] for _ in range(size)]
    for index, members in enumerate(rows):
        for member in set(members):
            inverse[member].append(index)
    return inverse
