"""An event log in memory. Importing this needs numpy alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import chain, compress, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    import pandas as pd

CASE = "case:concept:name"
ACTIVITY = "concept:name"
TIMESTAMP = "time:timestamp"


def held_out_mask(cases: Sequence[str], share: float = 0.2) -> np.ndarray:
    """Mark the cases to hold out. That depends on their names alone, so all views of the same games agree."""
    if not 0 <= share < 1:
        raise ValueError(f"the held-out share must be at least 0 and below 1, not {share}")
    digests = [blake2b(case.encode(), digest_size=8).digest() for case in cases]
    shuffled = sorted(range(len(cases)), key=digests.__getitem__)
    mask = np.zeros(len(cases), bool)
    mask[shuffled[: int(share * len(cases) + 1e-9)]] = True
    return mask


@dataclass(frozen=True, eq=False, repr=False)
class Log:
    """Case `i` is `events[offsets[i]:offsets[i + 1]]`, which may be empty. Make one with a `from_` method."""

    cases: tuple[str, ...]
    activities: tuple[str, ...]  # sorted, and each occurs
    events: np.ndarray  # int32 indices into `activities`
    offsets: np.ndarray  # int64, one more than there are cases
    outcomes: np.ndarray | None = None  # per case: 1 won, 0.5 drawn, 0 lost, NaN unknown

    def __post_init__(self) -> None:
        if len(self.offsets) != len(self.cases) + 1:
            raise ValueError(f"{len(self.cases)} case names were given for {len(self.offsets) - 1} traces")
        self.events.setflags(write=False)
        self.offsets.setflags(write=False)
        if self.outcomes is not None:
            if self.outcomes.shape != (len(self.cases),) or (abs(self.outcomes - 0.5) > 0.5).any():
                raise ValueError("each case needs one outcome between 0 and 1")
            self.outcomes.setflags(write=False)

    @classmethod
    def from_traces(
        cls,
        traces: Iterable[Sequence[str]],
        cases: Iterable[object] | None = None,
        outcomes: ArrayLike | None = None,
    ) -> Log:
        """Make a log of these traces. Cases are named 1, 2, 3... unless names are given."""
        traces = list(traces)
        return cls.from_events(list(chain.from_iterable(traces)), list(map(len, traces)), cases, outcomes)

    @classmethod
    def from_events(
        cls,
        events: Sequence[str],
        lengths: Sequence[int],
        cases: Iterable[object] | None = None,
        outcomes: ArrayLike | None = None,
    ) -> Log:
        """Make a log from the activities of all cases in a row and the length of each case."""
        activities = sorted(set(events))
        code = {activity: index for index, activity in enumerate(activities)}
        return cls(
            tuple(map(str, range(1, len(lengths) + 1) if cases is None else cases)),
            tuple(activities),
            np.fromiter(map(code.__getitem__, events), np.int32),
            _offsets(lengths),
            None if outcomes is None else np.array(outcomes, float),
        )

    @classmethod
    def from_frame(
        cls, frame: pd.DataFrame, cases: Iterable[object] | None = None, outcomes: ArrayLike | None = None
    ) -> Log:
        """Read the columns CASE and ACTIVITY, in the order of TIMESTAMP if there is one; ties keep row order.

        `cases` lists every case, those without events too. By default they come in order of first
        appearance. `outcomes` follows the order of the cases.
        """
        import pandas as pd

        for column in (CASE, ACTIVITY):
            if column not in frame:
                raise ValueError(f"the log has no column {column!r}")
            if frame[column].isna().any():
                raise ValueError(f"some events have no value for {column!r}")
        case_of_row = frame[CASE].astype(str)
        names = pd.Index(case_of_row.unique() if cases is None else [str(case) for case in cases])
        if not names.is_unique:
            raise ValueError(f"the case {names[names.duplicated()][0]!r} is listed twice")
        owner = names.get_indexer(pd.Index(case_of_row))
        if (owner < 0).any():
            raise ValueError(f"the case {case_of_row[owner < 0].iloc[0]!r} has events but is not listed")
        if TIMESTAMP in frame:
            order = np.lexsort((frame[TIMESTAMP].rank(method="dense").to_numpy(), owner))
        else:
            order = np.argsort(owner, kind="stable")
        events, activities = pd.factorize(frame[ACTIVITY].astype(str), sort=True)
        return cls(
            tuple(names),
            tuple(activities),
            events[order].astype(np.int32),
            _offsets(np.bincount(owner, minlength=len(names))),
            None if outcomes is None else np.array(outcomes, float),
        )

    def to_frame(self) -> pd.DataFrame:
        """Return a row per event under pm4py's column names, with times made from the place in the trace."""
        import pandas as pd

        step = np.arange(len(self.events)) - self.offsets[self.case_of_event]
        return pd.DataFrame(
            {
                CASE: np.array(self.cases, object)[self.case_of_event],
                ACTIVITY: np.array(self.activities, object)[self.events],
                TIMESTAMP: pd.to_datetime(step, unit="s", utc=True),
            }
        )

    def __len__(self) -> int:
        return len(self.cases)

    def __repr__(self) -> str:
        return f"<Log: {len(self)} cases, {len(self.events)} events, {len(self.activities)} activities>"

    def __eq__(self, other: object) -> bool:
        """Logs are equal when their cases and traces are. Outcomes, which files may lack, do not count."""
        return isinstance(other, Log) and self.cases == other.cases and self.traces() == other.traces()

    def traces(self) -> list[tuple[str, ...]]:
        names = np.array(self.activities, object)[self.events].tolist()
        return [tuple(names[start:stop]) for start, stop in pairwise(self.offsets.tolist())]

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.offsets[1:] - self.offsets[:-1]

    @cached_property
    def case_of_event(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def activity_counts(self) -> np.ndarray:
        return np.bincount(self.events, minlength=len(self.activities))

    @cached_property
    def variants(self) -> tuple[Log, np.ndarray]:
        """A log with the first case of each distinct trace, and for each case its index in that log."""
        first_case: dict[bytes, int] = {}
        twin = np.fromiter(map(first_case.setdefault, self._spelt(), range(len(self))), np.int64, len(self))
        firsts = np.fromiter(first_case.values(), np.int64, len(first_case))
        return self.select(firsts), firsts.searchsorted(twin)

    @cached_property
    def prefixes(self) -> np.ndarray:
        """A number for each prefix of each case, from the empty one to the whole. Equal prefixes share a number."""
        starts = (self.offsets + np.arange(len(self) + 1)).tolist()
        numbers, traces = np.arange(starts[-1]), self._spelt()
        # In sorted order, no earlier trace shares more with a trace than the one just before it.
        for earlier, case in pairwise(sorted(range(len(self)), key=traces.__getitem__)):
            shared = 1 + _common_length(traces[earlier], traces[case]) // self.events.itemsize
            numbers[starts[case] :][:shared] = numbers[starts[earlier] :][:shared]
        return numbers

    @cached_property
    def weights(self) -> np.ndarray:
        """Per case: 1, whether its outcome is known, and that outcome. Sums of these rows give win rates."""
        outcomes = np.full(len(self), np.nan) if self.outcomes is None else self.outcomes
        return np.column_stack([np.ones(len(self)), ~np.isnan(outcomes), np.nan_to_num(outcomes)])

    def select(self, which: ArrayLike) -> Log:
        """Keep the cases picked by a mask or by their indices."""
        which = np.asarray(which)
        picked = np.arange(len(self))[which if which.dtype == bool else which.astype(np.int64)]
        offsets = _offsets(self.lengths[picked])
        shift = np.repeat(self.offsets[picked] - offsets[:-1], self.lengths[picked])
        return self._with(picked, self.events[np.arange(offsets[-1]) + shift], offsets)

    def split(self, held_out: float = 0.2) -> tuple[Log, Log]:
        """Return the cases to mine from, and those held out."""
        mask = held_out_mask(self.cases, held_out)
        return self.select(~mask), self.select(mask)

    def keep_activities(self, names: Iterable[str]) -> Log:
        """Drop the events of all other activities. Every case stays."""
        wanted = set(names)
        kept = np.array([activity in wanted for activity in self.activities], bool)[self.events]
        return self._with(np.arange(len(self)), self.events[kept], _offsets(kept)[self.offsets])

    def take_events(self, indices: np.ndarray) -> Log:
        """Keep the events with these indices, in this order, which must go case by case. Every case stays."""
        lengths = np.bincount(self.case_of_event[indices], minlength=len(self))
        return self._with(np.arange(len(self)), self.events[indices], _offsets(lengths))

    def top_activities(self, count: int) -> Log:
        """Keep the `count` most frequent activities."""
        ranked = np.argsort(-self.activity_counts, kind="stable")
        return self.keep_activities(self.activities[index] for index in ranked[:count])

    def frequent_activities(self, share: float) -> Log:
        """Keep the activities that occur in at least this share of the cases."""
        cases_with = Counter(chain.from_iterable(map(set, self.traces())))
        return self.keep_activities(name for name, cases in cases_with.items() if cases / len(self) >= share)

    def frequent_variants(self, coverage: float) -> Log:
        """Keep the cases of the most frequent traces, as few as cover this share of the cases."""
        traces = self.traces()
        kept, covered = set(), 0
        for trace, cases in Counter(traces).most_common():
            if covered / len(self) >= coverage:
                break
            kept.add(trace)
            covered += cases
        return self.select(np.array([trace in kept for trace in traces], bool))

    def _spelt(self) -> list[bytes]:
        raw, bounds = self.events.tobytes(), (self.offsets * self.events.itemsize).tolist()
        return [raw[start:stop] for start, stop in pairwise(bounds)]

    def _with(self, picked: np.ndarray, events: np.ndarray, offsets: np.ndarray) -> Log:
        occurs = np.bincount(events, minlength=len(self.activities)) > 0
        return Log(
            tuple(self.cases[index] for index in picked.tolist()),
            tuple(compress(self.activities, occurs.tolist())),
            (np.cumsum(occurs) - 1)[events].astype(np.int32),
            offsets,
            None if self.outcomes is None else self.outcomes[picked],
        )


def _common_length(first: bytes, second: bytes) -> int:
    size = min(len(first), len(second))
    return (8 * size - (int.from_bytes(first[:size]) ^ int.from_bytes(second[:size])).bit_length()) // 8


def _offsets(lengths: ArrayLike) -> np.ndarray:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))
