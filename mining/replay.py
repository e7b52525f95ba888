"""Token replay: fitness, precision, how often each transition fires, and what a net allows next."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from threading import Lock

import numpy as np

from mining import kernels
from mining.log import Log
from mining.net import Net
from mining.space import Explorer

# The search for one activity may take this effort (see `kernels`), and more in a larger net.
BASE_EFFORT, EFFORT_PER_ARC = 2_000_000, 1_000


@dataclass(frozen=True)
class Standing:
    """Where a sequence of activities leaves a net."""

    fits: bool
    fitted: int  # how many of the activities fit, from the first on
    enabled: tuple[str, ...]  # exactly those that may come next; none if the sequence does not fit
    can_end: bool
    marking: tuple[int, ...]  # the places that hold a token, before any silent transition follows
    exact: bool  # False if a search was cut short, so that the sequence may fit after all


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
        """A figure near 1 if every transition fires often, so that a new case is unlikely to need another."""
        return float(1 - np.mean(np.maximum(self.firings, 1) ** -0.5)) if len(self.firings) else 1.0


class Replayer:
    """Replays on one net. It remembers the markings it has met, so keep it for further questions."""

    def __init__(self, net: Net) -> None:
        self.net = net
        self._explorer = Explorer(net, model_moves=False)
        self._lock = Lock()

    def replay(self, log: Log, *, precision: bool = True) -> Replay:
        variants, variant_of_case = log.variants
        weights = np.column_stack([np.bincount(variant_of_case, column) for column in log.weights.T]).astype(
            float
        )
        with self._lock:
            arrays = self._arrays(variants, weights, precision)
        # As if a foreign activity were a transition with an input and an output place all to itself.
        foreign = np.add.reduceat(arrays.goals == self._explorer.foreign, arrays.offsets[:-1], dtype=np.int64)
        missing, remaining, consumed, produced = (arrays.tokens[:, :4] + foreign[:, None])[variant_of_case].T
        faults = arrays.tokens[:, kernels.MISSING] + arrays.tokens[:, kernels.REMAINING]
        settled = ((arrays.tokens[:, kernels.UNSETTLED] == 0) | (faults == 0))[variant_of_case]
        firings, judged, outcomes = arrays.usage.T
        win_rates = outcomes / np.where(judged, judged, np.nan)
        figure, coverage = self._precision(arrays, variants) if precision else (None, 0.0)
        return Replay(
            missing,
            remaining,
            consumed,
            produced,
            settled,
            firings.astype(np.int64),
            win_rates,
            figure,
            coverage,
        )

    def after(self, prefix: Sequence[str]) -> Standing:
        with self._lock:
            arrays = self._arrays(Log.from_traces([prefix]), np.zeros((1, 3)), True)
            pool, last = self._explorer.space.pool, self._explorer.space.used[kernels.LAST_MARKING]
            places, tokens = pool[last + 1 : last + 1 + pool[last]].reshape(-1, 2).T
        fitted = int(arrays.allowed[:, 1].argmin())
        exact = bool(arrays.allowed[fitted, 0] != kernels.NONE)
        if fitted < len(prefix) or not exact:
            return Standing(False, fitted, (), False, (), exact)
        enabled = tuple(compress(self.net.activities, arrays.enabled))
        can_end = not arrays.tokens[0, [kernels.MISSING, kernels.REMAINING]].any()
        return Standing(
            True, fitted, enabled, can_end, tuple(sorted(np.repeat(places, tokens).tolist())), exact
        )

    def _arrays(self, variants: Log, weights: np.ndarray, with_allowed: bool) -> kernels.ReplayArrays:
        goals, offsets = self._explorer.goals(variants)
        arrays = kernels.ReplayArrays(
            goals,
            offsets,
            weights,
            tokens=np.zeros((len(variants), 5), np.int64),
            usage=np.zeros((len(self.net.transitions), 3)),
            allowed=np.full((len(goals) if with_allowed else 0, 2), (kernels.NONE, 0)),
            enabled=np.zeros(len(self.net.activities), bool),
            marking=np.zeros(self.net.places, np.int64),
            firings=np.zeros(len(self._explorer.space.goal_of), np.int64),
        )
        self._explorer.run(kernels.replay, arrays, BASE_EFFORT + EFFORT_PER_ARC * self.net.arcs)
        return arrays

    def _precision(self, arrays: kernels.ReplayArrays, variants: Log) -> tuple[float | None, float]:
        """Compute escaping-edges precision: the share of what the net allows after a prefix that some case does."""
        allowed, taken = arrays.allowed[:, 0], arrays.allowed[:, 1] == 1
        sizes = np.diff(arrays.offsets)
        start, cases = np.repeat(arrays.offsets[:-1], sizes), np.repeat(arrays.weights[:, 0], sizes)
        counted = (arrays.goals != self._explorer.end) | (start == np.arange(len(start)))  # not whole traces
        faults_before = np.cumsum(~taken) - ~taken
        judged = counted & (allowed != kernels.NONE) & (faults_before == faults_before[start])

        prefix, steps = variants.prefixes, np.flatnonzero(judged & taken)
        parent_of = np.full(len(prefix), len(prefix))
        parent_of[prefix[steps + 1]] = prefix[steps]
        done = np.bincount(parent_of, minlength=len(prefix))[prefix]  # distinct next activities that fit
        possible = (cases * allowed)[judged].sum()
        precision = float((cases * done)[judged].sum() / possible) if possible else None
        return precision, float(cases[judged].sum() / max(cases[counted].sum(), 1))
