"""Token replay: fitness, precision, how often each transition fires, and what a net allows next."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np

from mining import kernels
from mining.log import Log
from mining.net import Net
from mining.space import Explorer

# A search for one activity may visit this many states, and the replay of a case as many more per event.
BASE_STATES, STATES_PER_EVENT = 5_000, 200


@dataclass(frozen=True)
class Standing:
    """Where a sequence of activities leaves a net."""

    fits: bool
    fitted: int  # how many of the activities fit, from the first on
    enabled: tuple[str, ...]  # exactly those that may come next; none if the sequence does not fit
    can_end: bool
    marking: tuple[int, ...]  # the places that hold a token, before any silent transition follows
    exact: bool  # False if a search was cut short, so that `fitted` and `enabled` may be too small


@dataclass(frozen=True, eq=False)
class Replay:
    """The first five arrays have an entry per case, the next two one per transition."""

    missing: np.ndarray
    remaining: np.ndarray
    consumed: np.ndarray
    produced: np.ndarray
    settled: np.ndarray  # False if the case failed to fit in a search that was cut short
    firings: np.ndarray
    win_rates: np.ndarray  # mean outcome of the cases in which the transition fires, or NaN
    precision: float | None  # None if it was not asked for, or if nothing is enabled at the start
    coverage: float  # the share of the log's prefixes on which precision rests: those that fit

    @property
    def fits(self) -> np.ndarray:
        return (self.missing == 0) & (self.remaining == 0)

    @property
    def fitness(self) -> float:
        missing = self.missing.sum() / max(self.consumed.sum(), 1)
        remaining = self.remaining.sum() / max(self.produced.sum(), 1)
        return float(1 - (missing + remaining) / 2)

    @property
    def generalization(self) -> float:
        """Near 1 if every transition fires often, so that a new case is unlikely to need another."""
        return float(1 - np.mean(np.maximum(self.firings, 1) ** -0.5)) if len(self.firings) else 1.0


class Replayer:
    """Replays on one net. It remembers the markings it has met, so keep it for further questions."""

    def __init__(self, net: Net) -> None:
        self.net = net
        self._explorer = Explorer(net, model_moves=False)
        self._lock = Lock()

    def replay(self, log: Log, *, precision: bool = True) -> Replay:
        variants, variant_of_case = log.variants
        weights = np.zeros((len(variants), 3))
        np.add.at(weights, variant_of_case, log.weights)
        tally = self._tally(variants, weights, precision)
        foreign = tally.goals == self._explorer.foreign
        # As if a foreign activity were a transition with an input and an output place all to itself.
        tokens = tally.tokens + np.add.reduceat(foreign, tally.offsets[:-1], dtype=np.int64)[:, None]
        settled = tally.settled | ~tally.tokens[:, [kernels.MISSING, kernels.REMAINING]].any(axis=1)
        firings, judged, outcomes = tally.usage.T
        missing, remaining, consumed, produced = tokens[variant_of_case].T
        return Replay(
            missing,
            remaining,
            consumed,
            produced,
            settled[variant_of_case],
            firings.astype(np.int64),
            outcomes / np.where(judged, judged, np.nan),
            *(self._precision(tally, variants) if precision else (None, 0.0)),
        )

    def after(self, prefix: Sequence[str]) -> Standing:
        tally = self._tally(Log.from_traces([prefix]), np.zeros((1, 3)), True)
        fitted, settled = int(tally.taken.argmin()), bool(tally.settled[0])
        exact = tally.allowed[fitted] != kernels.NONE and (settled or fitted < len(prefix))
        if fitted < len(prefix):
            return Standing(False, fitted, (), False, (), bool(exact))
        menu = tally.menus[fitted].tolist()
        enabled = tuple(
            name for goal, name in enumerate(self.net.activities) if menu[goal // 16] >> goal % 16 & 1
        )
        can_end = not tally.tokens[0, [kernels.MISSING, kernels.REMAINING]].any()
        return Standing(True, fitted, enabled, can_end, self._marking(tally.goals[:-1]), bool(exact))

    def _marking(self, goals: np.ndarray) -> tuple[int, ...]:
        with self._lock:
            found = self._explorer.run(
                kernels.marking_after, goals, BASE_STATES + STATES_PER_EVENT * len(goals)
            )
            if found == kernels.NONE:
                return ()
            pairs = kernels.record.py_func(self._explorer.space, found)
            return tuple(sorted(np.repeat(pairs[::2], pairs[1::2]).tolist()))

    def _tally(self, variants: Log, weights: np.ndarray, with_menus: bool) -> kernels.Tally:
        goals, offsets = self._explorer.goals(variants)
        prefixes = len(goals) if with_menus else 0
        longest = variants.lengths.max(initial=0) + 1 if with_menus else 0
        tally = kernels.Tally(
            goals,
            offsets,
            weights,
            tokens=np.zeros((len(variants), 4), np.int64),
            settled=np.zeros(len(variants), bool),
            usage=np.zeros((len(self.net.transitions), 3)),
            allowed=np.full(prefixes, kernels.NONE, np.int64),
            taken=np.zeros(prefixes, bool),
            menus=np.zeros((longest, self._explorer.end // 16 + 2), np.int32),
            marking=np.zeros(self.net.places, np.int64),
            firings=np.zeros(len(self._explorer.space.goal_of), np.int64),
        )
        with self._lock:
            self._explorer.space.used[kernels.TRACE] = 0
            self._explorer.run(kernels.replay, tally, STATES_PER_EVENT, BASE_STATES)
        return tally

    def _precision(self, tally: kernels.Tally, variants: Log) -> tuple[float | None, float]:
        """Escaping edges: of what the net allows after each prefix, the share that some case does there."""
        sizes = np.diff(tally.offsets)
        first = np.repeat(tally.offsets[:-1], sizes)
        cases = np.repeat(tally.weights[:, 0], sizes)
        counted = (tally.goals != self._explorer.end) | (first == np.arange(len(first)))
        strayed = np.cumsum(~tally.taken) - ~tally.taken
        judged = counted & (tally.allowed != kernels.NONE) & (strayed == strayed[first])
        prefix = variants.prefixes
        parent = np.zeros(len(prefix), np.int64)
        parent[prefix[1:]] = prefix[:-1]
        done = np.unique(prefix[np.flatnonzero(judged & tally.taken) + 1])
        done_after = np.bincount(parent[done], minlength=len(prefix))[prefix]
        allowed = cases[judged] @ tally.allowed[judged]
        precision = float(cases[judged] @ done_after[judged] / allowed) if allowed else None
        return precision, float(cases[judged].sum() / max(cases[counted].sum(), 1))
