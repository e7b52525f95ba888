"""What a payoff matrix implies: ratings, the Nash mixture, and who dominates whom."""

from dataclasses import dataclass
from itertools import islice

import networkx as nx
import numpy as np
from scipy.optimize import linprog
from scipy.special import expit

from whymove.common.intervals import UPPER

MAX_CYCLES = 100
RESAMPLES = 1000

_ELO_PER_LOGIT = 400 / np.log(10)
_TOLERANCE = 1e-7


def ratings(scores: np.ndarray, trials: int) -> np.ndarray:
    """Fit Elo ratings with a mean of 0. Each pair gets one more trial, a drawn one, so that no rating is infinite.

    Parameters
    ----------
    scores : ndarray of shape (strategies, strategies)
        The row's mean score against the column.
    trials : int
        The observations behind each score.

    Returns
    -------
    ndarray of shape (strategies,)
    """
    return _bradley_terry((scores * trials + 0.5) / (trials + 1))


def rating_bounds(by_start: np.ndarray, seed: int) -> np.ndarray:
    """Return the ratings' lower and upper 95% bounds, by a Bayesian bootstrap of the starts, which all pairs share.

    `by_start[start, row, column]` is a mean over both colours. The drawn trial of `ratings` is here half a win
    and half a loss with random weights, so even an agent that won everything gets a range.
    """
    rng = np.random.default_rng(seed)
    weights = rng.exponential(size=(RESAMPLES, len(by_start)))
    wins = np.tensordot(weights, by_start, 1) + rng.gamma(0.5, size=(RESAMPLES, *by_start.shape[1:]))
    return np.quantile(_bradley_terry(wins / (wins + wins.mT)), [1 - UPPER, UPPER], axis=0)


def _bradley_terry(scores: np.ndarray) -> np.ndarray:
    """Fit the strengths that predict each row's total score, by Newton's method. Leading axes are a batch."""
    size = scores.shape[-1]
    strengths = np.zeros(scores.shape[:-1])
    for _ in range(100):
        expected = expit(strengths[..., None] - strengths[..., None, :])
        slopes = expected * (1 - expected)
        # The last term keeps the mean at 0.
        curvature = np.eye(size) * slopes.sum(-1)[..., None] - slopes + 1 / size
        step = np.linalg.solve(curvature, (scores - expected).sum(-1)[..., None])[..., 0]
        longest = abs(step).max(-1, keepdims=True)
        strengths += step / np.maximum(1, longest)
        if longest.max() < _TOLERANCE:
            break
    return _ELO_PER_LOGIT * strengths


@dataclass(frozen=True, eq=False)
class Equilibrium:
    mixture: np.ndarray
    is_unique: bool


def nash(scores: np.ndarray) -> Equilibrium:
    """Find the mixture that scores at least a half against every strategy.

    Parameters
    ----------
    scores : ndarray of shape (strategies, strategies)
        The row's mean score against the column.

    Returns
    -------
    Equilibrium
        If there are several, the mixture is the mean of those that favour each strategy most. So it includes
        every strategy that is in any equilibrium.

    Raises
    ------
    ValueError
        If the linear program fails.
    """
    size, gains = len(scores), scores - scores.T

    def favouring(strategy: int) -> np.ndarray:
        solved = linprog(-np.eye(size)[strategy], -gains.T, np.zeros(size), np.ones((1, size)), [1])
        if not solved.success:
            raise ValueError(f"the linear program of these payoffs failed: {solved.message}")
        return solved.x

    first = favouring(0)
    # Whatever loses to one equilibrium has no place in another.
    possible = np.flatnonzero(first @ gains < _TOLERANCE)
    equations = np.vstack(
        [gains[np.ix_(possible, possible)][first[possible] > _TOLERANCE], np.ones(len(possible))]
    )
    if np.linalg.matrix_rank(equations, _TOLERANCE) == len(possible):
        corners = first[None]
    else:
        corners = np.array([favouring(strategy) for strategy in possible.tolist()])
    mixture = corners.mean(axis=0).clip(0).round(12)
    return Equilibrium(mixture / mixture.sum(), bool(np.ptp(corners, axis=0).max() < 10 * _TOLERANCE))


@dataclass(frozen=True)
class Dominance:
    edges: tuple[tuple[int, int], ...]  # the first scores more than a half against the second
    cycles: tuple[tuple[int, ...], ...]  # shortest first; each beats the next, and the last the first
    has_more_cycles: bool
    groups: tuple[tuple[int, ...], ...]  # an edge lies on some cycle if both its ends are in one group


def dominance(scores: np.ndarray) -> Dominance:
    """Find who scores more than a half against whom, and up to `MAX_CYCLES` of the shortest cycles."""
    edges = tuple((winner, loser) for winner, loser in np.argwhere(scores > 0.5 + _TOLERANCE).tolist())
    graph = nx.DiGraph(edges)
    cycles = list(islice(nx.simple_cycles(graph), MAX_CYCLES + 1))
    if has_more := len(cycles) > MAX_CYCLES:
        # Twenty strategies can have billions of cycles, so only the shortest are looked for.
        cycles, length = [], 3
        while len(cycles) < MAX_CYCLES:
            found = (cycle for cycle in nx.simple_cycles(graph, length) if len(cycle) == length)
            cycles += islice(found, MAX_CYCLES - len(cycles))
            length += 1
    turned = sorted((_from_lowest(cycle) for cycle in cycles), key=lambda cycle: (len(cycle), cycle))
    groups = sorted(
        tuple(sorted(group)) for group in nx.strongly_connected_components(graph) if len(group) > 1
    )
    return Dominance(edges, tuple(turned), has_more, tuple(groups))


def _from_lowest(cycle: list[int]) -> tuple[int, ...]:
    first = cycle.index(min(cycle))
    return (*cycle[first:], *cycle[:first])
