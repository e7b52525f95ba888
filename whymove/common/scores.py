"""95% intervals for means. In a score, a win is 1, a draw a half and a loss 0."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from whymove.common.intervals import Share

_Z = NormalDist().inv_cdf(0.975)


def mean_score(scores: ArrayLike) -> Share:
    """The mean of independent scores. Games from one start are not independent, so pass the mean of each start.

    This is Agresti and Coull's interval with the scores' own variance, so draws narrow it. Its two imagined
    wins and two imagined losses keep it honest when every result is the same.
    """
    values = np.asarray(scores, float)
    imagined = _Z**2 / 2
    weight = len(values) + 2 * imagined
    centre = (values.sum() + imagined) / weight
    spread = _Z * np.sqrt(((np.square(values).sum() + imagined) / weight - centre**2) / weight)
    mean = float(values.mean())
    return Share(mean, float(np.clip(centre - spread, 0, mean)), float(np.clip(centre + spread, mean, 1)))


def student(measures: ArrayLike) -> Share:
    """The mean of two or more independent measures, with Student's interval."""
    values = np.asarray(measures, float)
    mean = float(values.mean())
    spread = float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values)))
    return Share(mean, mean - spread, mean + spread)


def as_json(share: Share, digits: int = 6) -> dict[str, float | None]:
    """`value`, `low` and `high`, with None for what is unknown."""
    return {
        name: None if np.isnan(figure) else round(figure, digits) + 0.0
        for name, figure in share._asdict().items()
    }
