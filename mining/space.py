"""Lays a net out in arrays for the kernels, and gives them more room when they ask for it."""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain, zip_longest
from typing import Any

import numpy as np

from mining import kernels
from mining.errors import LimitError
from mining.log import Log
from mining.net import Net

SMALLEST_ROOM, LARGEST_ROOM = 1 << 9, 1 << 21  # in states
MOST_CONE_BYTES = 2_000_000_000  # of address space; only the rows of goals that come up are ever touched


class Explorer:
    """One net's search space. On the way to a goal, silent transitions may fire, or with `model_moves` all."""

    def __init__(self, net: Net, *, model_moves: bool) -> None:
        self.end = len(net.activities)
        self.foreign = self.end + 1
        self._goals = {activity: goal for goal, activity in enumerate(net.activities)}
        self._markings = [
            np.bincount(np.array(tokens, np.int64), minlength=net.places)
            for tokens in (net.initial, net.final)
        ]
        self._room = SMALLEST_ROOM

        inputs = [step.inputs for step in net.transitions]
        outputs = [step.outputs for step in net.transitions]
        made_up = [(), (), *((place,) for place in range(net.places))]  # their inputs; see `Space`
        goals = self.end + len(made_up)
        goal_of = [-1 if label is None else self._goals[label] for label, _, _ in net.transitions]
        goal_of += range(self.end, goals)
        if goals * (net.places + len(goal_of)) > MOST_CONE_BYTES:
            raise LimitError(
                f"a net of {net.places:,} places and {len(inputs):,} transitions is too large to search"
            )
        self.space = kernels.Space(
            net=_table(
                inputs + made_up,
                outputs,
                _inverse(outputs, net.places),
                _inverse(inputs, net.places),
                _inverse([(goal,) if goal >= 0 else () for goal in goal_of], goals),
            ),
            goal_of=np.array(goal_of, np.int64),
            end=self.end,
            en_route_below=self.end if model_moves else 0,
            needs_tokens=all(inputs),
            cones=np.zeros((goals, net.places + len(goal_of) + 1), bool),
            used=np.zeros(kernels.COUNTERS, np.int64),
            tokens=np.zeros(net.places, np.int64),
            chosen=np.zeros(net.places + len(goal_of), bool),
            queue=np.zeros(2 * len(goal_of) + self.end, np.int64),
            **self._empty_room(),
        )
        self.space.used[kernels.POOL] = 1

    def goals(self, log: Log) -> tuple[np.ndarray, np.ndarray]:
        """Return each trace as goals, followed by the end, and the offsets of the traces."""
        goal_of_event = np.array([self._goals.get(name, self.foreign) for name in log.activities], np.int64)
        goals = np.full(len(log.events) + len(log), self.end, np.int64)
        goals[np.arange(len(log.events)) + log.case_of_event] = goal_of_event[log.events]
        return goals, log.offsets + np.arange(len(log) + 1)

    def run(self, kernel: Callable[..., Any], task: object, effort: int) -> Any:
        """Call a kernel until it finishes. The result does not depend on how much room it began with."""
        stuck_at = None
        self.space.used[kernels.TRACE] = 0
        while True:
            self.space.used[kernels.WORK] = 0
            try:
                return kernel(self.space, task, *self._markings, effort)
            except kernels.Pause:
                continue
            except kernels.Full:
                trace = self.space.used[kernels.TRACE]
                self._room = min(8 * self._room, LARGEST_ROOM)
                self._forget()
                if stuck_at == trace:
                    raise LimitError("the search for one case passed its cap on states") from None
                stuck_at = trace if self._room == LARGEST_ROOM else None

    def _forget(self) -> None:
        self.space = self.space._replace(**self._empty_room())
        self.space.used[[kernels.POOL, kernels.KEYS]] = 1, 0
        self.space.tokens[:] = self.space.chosen[:] = 0

    def _empty_room(self) -> dict[str, Any]:
        return {
            "pool": np.zeros(16 * self._room, np.int64),
            "memo": np.zeros((2 * self._room, 2), np.int64),
            "states": np.empty((self._room, 5), np.int64),
            "visited": np.zeros(2 * self._room, np.int32),
        }


def _table(*kinds: Sequence[Sequence[int]]) -> np.ndarray:
    """Pack lists of several kinds into one array, which begins with where each list starts."""
    rows = list(chain.from_iterable(zip_longest(*kinds, fillvalue=())))
    starts = accumulate(map(len, rows), initial=len(rows) + 1)
    return np.fromiter(chain(starts, chain.from_iterable(rows)), np.int64)


def _inverse(rows: Sequence[Sequence[int]], size: int) -> list[list[int]]:
    inverse: list[list[int]] = [[] for _ in range(size)]
    for index, members in enumerate(rows):
        for member in set(members):
            inverse[member].append(index)
    return inverse
