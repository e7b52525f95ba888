"""A process map: a log's activities and the steps between them, with counts and scores."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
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
        """The most frequent activities and paths. Each activity keeps its main way in and out regardless."""
        kept = set(list(self.activities)[:activities])
        possible = [path for path in self.paths if kept.issuperset(set(path) - {None})]
        moving_on = [(a, b) for a, b in reversed(possible) if a != b]
        chosen = {*{a: (a, b) for a, b in moving_on}.values(), *{b: (a, b) for a, b in moving_on}.values()}
        chosen.update([path for path in possible if path not in chosen][: max(paths - len(chosen), 0)])
        return self.limited_to(kept, chosen)

    def svg(self, title: str = "", notes: Mapping[str, Sequence[str]] | None = None) -> str:
        """The picture of exactly this map, however large."""
        from mining.pictures.maps import draw_map

        return draw_map(self, title, notes)


def _uses(log: Log, items: np.ndarray, cases: np.ndarray) -> list[tuple[int, Use]]:
    times = np.bincount(items)
    item, case = np.divmod(distinct(items.astype(np.int64) * len(log) + cases), max(len(log), 1))
    in_cases, judged, outcomes = (np.bincount(item, weights) for weights in log.weights[case].T)
    win_rates = outcomes / np.where(judged, judged, np.nan)
    return [
        (index, Use(int(times[index]), int(in_cases[index]), float(win_rates[index])))
        for index in np.argsort(-times, kind="stable").tolist()
    ]
