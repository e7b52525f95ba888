"""A process map: a log's activities and the steps between them, with counts and scores."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from mining.follows import distinct, steps
from mining.log import Log

Path = tuple[str | None, str | None]  # None is the start on the left, and the end on the right


class Use(NamedTuple):
    times: int
    cases: int
    win_rate: float  # mean outcome of those cases, or NaN


@dataclass(frozen=True, eq=False)
class ProcessMap:
    log: Log
    activities: Mapping[str, Use]  # the most frequent first, as are the paths
    paths: Mapping[Path, Use]
    indirect: tuple[Path, ...] = ()  # each stands for a way through activities that the map leaves out

    @classmethod
    def of(cls, log: Log) -> ProcessMap:
        pairs, pair_of_step, case_of_step = steps(log)
        names = (*log.activities, None, None)  # so that START and END index None
        paths = [(names[a], names[b]) for a, b in pairs]
        return cls(
            log,
            {log.activities[index]: use for index, use in _uses(log, log.events, log.case_of_event)},
            {paths[index]: use for index, use in _uses(log, pair_of_step, case_of_step)},
        )

    @property
    def coverage(self) -> float:
        """The share of the log's steps, those from the start and to the end included, that the paths show."""
        return sum(use.times for use in self.paths.values()) / max(len(self.log.events) + len(self.log), 1)

    @property
    def event_coverage(self) -> float:
        return sum(use.times for use in self.activities.values()) / max(len(self.log.events), 1)

    def limited_to(self, activities: Collection[str], paths: Collection[Path]) -> ProcessMap:
        return replace(
            self,
            activities={name: use for name, use in self.activities.items() if name in activities},
            paths={path: use for path, use in self.paths.items() if path in paths},
        )

    def reduced(self, activities: int, paths: int) -> ProcessMap:
        """Keep the most frequent activities and paths.

        Parameters
        ----------
        activities : int
            How many activities to keep.
        paths : int
            How many paths to keep, the indirect ones included. There are more if it takes more for every
            activity to lie on a way from the start to the end.

        Returns
        -------
        ProcessMap
            Where a way has to lead through activities that were left out, it is one of the `indirect` paths.
        """
        kept = set(list(self.activities)[:activities])
        times = {path: use.times for path, use in self.paths.items()} | dict.fromkeys(self.indirect, 0)
        ways_in = _ways_in(times, kept)
        ways_out = _ways_in({(b, a): count for (a, b), count in times.items()}, kept)
        needed = dict.fromkeys([*ways_in, *((a, b) for b, a in ways_out)])
        chosen = {path for path in needed if path in self.paths}
        others = [path for path in self.paths if path not in chosen and kept.issuperset(set(path) - {None})]
        chosen.update(others[: max(paths - len(needed), 0)])
        indirect = tuple(path for path in needed if path not in self.paths)
        return replace(self.limited_to(kept, chosen), indirect=indirect)

    def svg(
        self, title: str = "", notes: Mapping[str, Sequence[str]] | None = None, downward: bool | None = None
    ) -> str:
        """Draw exactly this map, however large. Unless told, it runs the way that suits a phone."""
        from mining.pictures.maps import draw_map

        return draw_map(self, title, notes, downward=downward)


def _ways_in(times: Mapping[Path, int], kept: Collection[str]) -> Iterator[Path]:
    """Yield a tree that leads from the start to every kept activity that can be reached.

    The tree grows by the most frequent path, as in Prim's algorithm, and passes through other activities only
    where it must. Those are skipped in the paths that are yielded.
    """
    successors = defaultdict(list)
    for order, ((before, after), count) in enumerate(times.items()):
        if after is not None:
            is_detour = before is not None and before not in kept
            successors[before].append((after not in kept, is_detour, -count, order, after))
    frontier: list[tuple[tuple, str | None]] = sorted((step, None) for step in successors[None])
    reached, missing = set(), len(kept)
    while frontier and missing:
        (*_, activity), source = heappop(frontier)
        if activity in reached:
            continue
        reached.add(activity)
        if activity in kept:
            yield source, activity
            source, missing = activity, missing - 1
        for step in successors[activity]:
            heappush(frontier, (step, source))


def _uses(log: Log, items: np.ndarray, cases: np.ndarray) -> list[tuple[int, Use]]:
    times = np.bincount(items)
    item, case = np.divmod(distinct(items.astype(np.int64) * len(log) + cases), max(len(log), 1))
    in_cases, judged, outcomes = (np.bincount(item, weights) for weights in log.weights[case].T)
    win_rates = outcomes / np.where(judged, judged, np.nan)
    return [
        (index, Use(int(times[index]), int(in_cases[index]), float(win_rates[index])))
        for index in np.argsort(-times, kind="stable").tolist()
    ]
