"""95% intervals for the shares that a study reports."""

from math import nan, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

_Z = NormalDist().inv_cdf(0.975)


class Share(NamedTuple):
    value: float
    low: float
    high: float


def wilson(hits: float, trials: float) -> Share:
    if trials == 0:
        return Share(nan, nan, nan)
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    spread = _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    share = hits / trials
    return Share(share, min(share, max(0.0, centre - spread)), max(share, min(1.0, centre + spread)))


def clustered(hits: np.ndarray, trials: np.ndarray) -> Share:
    """The pooled share, given each game's counts.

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
