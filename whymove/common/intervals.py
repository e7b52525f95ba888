"""95% intervals for shares and means."""

from math import nan, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

UPPER = 0.975  # the quantile at which a 95% interval ends
Z = NormalDist().inv_cdf(UPPER)


class Share(NamedTuple):
    value: float
    low: float
    high: float


def wilson(hits: float, trials: float) -> Share:
    if trials == 0:
        return Share(nan, nan, nan)
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    spread = Z * sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    share = hits / trials
    return Share(share, min(share, max(0.0, centre - spread)), max(share, min(1.0, centre + spread)))


def clustered(hits: np.ndarray, trials: np.ndarray) -> Share:
    """Return the pooled share, given each game's counts.

    The moves of a game are not independent: an agent that misjudges a position errs each time it recurs. So
    the counts are divided by how much more the games vary than independent moves would (Kish's design effect).
    """
    hits, trials = hits[trials > 0], trials[trials > 0]
    hit, tried, games = float(hits.sum()), float(trials.sum()), len(trials)
    if games < 2 or hit in (0, tried):
        return wilson(hit, tried)
    between_games = games / (games - 1) * float(np.square(hits - hit / tried * trials).sum())
    effect = max(1.0, between_games / (hit * (1 - hit / tried)))
    return wilson(hit / effect, tried / effect)._replace(value=hit / tried)


def mean_score(scores: ArrayLike) -> Share:
    """Return the mean of independent scores, where a win is 1, a draw a half and a loss 0.

    Games from one start are not independent, so pass the mean of each start.
    This is Agresti and Coull's interval with the scores' own variance, so draws narrow it. Its two imagined
    wins and two imagined losses keep it honest when every result is the same.
    """
    values = np.asarray(scores, float)
    imagined = Z**2 / 2
    weight = len(values) + 2 * imagined
    centre = (values.sum() + imagined) / weight
    spread = Z * np.sqrt(((np.square(values).sum() + imagined) / weight - centre**2) / weight)
    mean = float(values.mean())
    return Share(mean, float(np.clip(centre - spread, 0, mean)), float(np.clip(centre + spread, mean, 1)))


def student(measures: ArrayLike) -> Share:
    """Return the mean of two or more independent measures, with Student's interval."""
    from scipy.special import stdtrit  # slow to import

    values = np.asarray(measures, float)
    mean = float(values.mean())
    spread = float(stdtrit(len(values) - 1, UPPER) * values.std(ddof=1) / np.sqrt(len(values)))
    return Share(mean, mean - spread, mean + spread)


def as_json(share: Share, digits: int = 6) -> dict[str, float | None]:
    """Return `value`, `low` and `high`, with None for what is unknown."""
    return {
        name: None if np.isnan(figure) else round(figure, digits) + 0.0
        for name, figure in share._asdict().items()
    }
