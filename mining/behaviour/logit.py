"""A conditional logit over the legal moves, and the tests of one more column in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mining.behaviour import kernels
from mining.behaviour.record import Sample

FEWEST_GROUPS = 5  # of games, for a test

_RIDGE = 0.1  # keeps the weight of a habit that is never broken finite
_CLOSE = 3e-5  # in log-likelihood for each decision
_MOST_STEPS = 40
_SURE = 2.6  # standard errors: 1 in 200, on one side


@dataclass(frozen=True, eq=False)
class Logit:
    sample: Sample
    columns: Sequence[np.ndarray]  # each has a value for each option
    weights: np.ndarray
    chances: np.ndarray  # of each option
    likelihood: float  # the logarithm, less the ridge's penalty
    gradient: np.ndarray
    information: np.ndarray

    @classmethod
    def at(cls, sample: Sample, columns: Sequence[np.ndarray], weights: np.ndarray) -> Logit:
        """The logit with these weights."""
        offsets = sample.decisions.offsets
        table = np.empty((len(columns), offsets[-1]), np.int16)
        for row, column in zip(table, columns, strict=True):
            row[:] = column
        chances, gradient, information = (
            np.empty(offsets[-1]),
            -_RIDGE * weights,
            _RIDGE * np.eye(len(weights)),
        )
        likelihood = kernels.derivatives(
            table, weights, offsets, sample.played, chances, gradient, information
        )
        penalty = _RIDGE * float(weights @ weights) / 2
        return cls(sample, columns, weights, chances, likelihood - penalty, gradient, information)

    @classmethod
    def fit(cls, sample: Sample, columns: Sequence[np.ndarray] = (), guess: Sequence[float] = ()) -> Logit:
        """The likeliest weights, by Newton's method from `guess`, which may leave out the last ones."""
        best = cls.at(sample, columns, np.append(guess, np.zeros(len(columns) - len(guess))))
        length = 1.0
        for _ in range(_MOST_STEPS):
            step = np.linalg.solve(best.information, best.gradient)
            if length * step @ best.gradient / 2 <= _CLOSE * len(sample):
                break
            tried = cls.at(sample, columns, best.weights + length * step / max(1, np.abs(step).max() / 4))
            best, length = (tried, 1.0) if tried.likelihood > best.likelihood else (best, length / 3)
        return best

    def plus(self, columns: Sequence[np.ndarray], guess: Sequence[float] = ()) -> Logit:
        return Logit.fit(self.sample, [*self.columns, *columns], [*self.weights, *guess])

    def without(self, places: range) -> Logit:
        kept = [place for place in range(len(self.columns)) if place not in places]
        return Logit.fit(self.sample, [self.columns[place] for place in kept], self.weights[kept].tolist())

    @property
    def scores(self) -> np.ndarray:
        """The log-likelihood of each decision."""
        return np.log(self.chances[self.sample.played].clip(1e-300))

    def means(self, column: np.ndarray) -> np.ndarray:
        """The column's expected value at each decision."""
        offsets = self.sample.decisions.offsets
        if column.dtype != bool:
            return np.add.reduceat(self.chances * column, offsets[:-1])
        kernels.expected(column.view(np.uint8), self.chances, offsets, means := np.empty(len(self.sample)))
        return means

    def moments(self, columns: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """By decision and column: the played option's value less the expected one, and its variance."""
        residuals, variances = np.empty((2, len(self.sample), len(columns)), np.float32)
        for place, column in enumerate(columns):
            means = self.means(column)
            squares = means if column.dtype == bool else self.means(column.astype(float) ** 2)
            residuals[:, place], variances[:, place] = column[self.sample.played] - means, squares - means**2
        return residuals, variances

    def gain(self, column: np.ndarray) -> tuple[float, float]:
        """The log-likelihood that a further column adds while the other weights stay, and its weight."""
        if column.dtype != bool:
            return self._graded_gain(column)
        means = self.means(column)
        free = (means > 1e-9) & (means < 1 - 1e-9)
        means, seen = means[free], np.count_nonzero(column[self.sample.played][free])
        weight = 0.0
        for _ in range(_MOST_STEPS):
            tilted = means * np.exp(weight)
            tilted /= 1 - means + tilted
            step = (seen - tilted.sum() - _RIDGE * weight) / (tilted.sum() - tilted @ tilted + _RIDGE)
            weight += min(max(step, -1.5), 1.5)
            if abs(step) < 0.05:
                break
        return weight * seen - np.log1p(means * np.expm1(weight)).sum() - _RIDGE * weight**2 / 2, weight

    def _graded_gain(self, column: np.ndarray) -> tuple[float, float]:
        starts, seen = self.sample.decisions.offsets[:-1], float(column[self.sample.played].sum())
        values, reach = column.astype(np.float32), max(int(column.max(initial=0)), 1)
        weight, best = 0.0, (0.0, 0.0)
        for _ in range(8):
            odds = self.chances * np.exp((weight * values).clip(-80, 80))
            totals = np.add.reduceat(odds, starts).clip(1e-300)
            best = max(best, (weight * seen - float(np.log(totals).sum()), weight))
            odds *= values
            means, squares = (np.add.reduceat(part, starts) / totals for part in (odds, odds * values))
            step = (seen - means.sum()) / (squares.sum() - means @ means + 1)
            if step * (seen - means.sum()) < 1:
                break
            weight += float(np.clip(step, -10 / reach, 10 / reach))
        return best

    def confirms(self, column: np.ndarray, sign: float, groups: np.ndarray) -> bool:
        """A score test of a further column. The decisions of a group, such as a game, need not be independent."""
        wider = Logit.at(self.sample, [*self.columns, column], np.append(self.weights, 0))
        shared = wider.information[-1, :-1]
        overlap = np.linalg.solve(self.information, shared)
        rest = column - sum(share * other for share, other in zip(overlap, self.columns, strict=True))
        pulls = sign * (rest[self.sample.played] - self.means(rest))
        return is_surely_positive(pulls, groups, wider.information[-1, -1] - overlap @ shared)


def is_surely_positive(
    values: np.ndarray, groups: np.ndarray, least_variance: float = 0, z: float = _SURE
) -> bool:
    """A one-sided t-test of the groups' totals. `least_variance` is what the sum has if all values are independent."""
    totals = np.bincount(np.unique(groups, return_inverse=True)[1], values)
    if len(totals) < FEWEST_GROUPS:
        return False
    needed = z + (z**3 + z) / (4 * (len(totals) - 1))  # Student's quantile, to first order
    return bool(totals.sum() > needed * np.sqrt(max(len(totals) * totals.var(ddof=1), least_variance)))
