"""Which tests sway a player when all else is equal: a conditional logit, grown by one test at a time.

A likelihood shows a habit that seldom has occasion, which a count of correct picks does not.
"""

import numpy as np

from mining.rules.book import Decisions

SURE = 3.0  # standard errors
MOST_TESTS = 8
_STEPS = 3  # of Newton's method, after each new test
_RIDGE = 0.1  # keeps the weight of a test that is never broken finite


def leanings(decisions: Decisions, played: np.ndarray, passing: np.ndarray) -> dict[int, float]:
    """The log-odds that passing each test (a row, over the options) adds, for the tests that surely add some."""
    tests, starts = passing.astype(np.float32), decisions.offsets[:-1]
    chosen, weights = list[int](), np.zeros(0)
    chances = (1 / decisions.counts[decisions.owner]).astype(np.float32)

    def moments(rows: np.ndarray, others: list[int] | slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How much more often than expected each test is passed, its variance, and its covariance with others."""
        weighted = rows * chances
        means = np.add.reduceat(weighted, starts, axis=1)
        pull = rows[:, played].sum(axis=1) - means.sum(axis=1)
        return pull, (means * (1 - means)).sum(axis=1), weighted @ rows[others].T - means @ means[others].T

    def solved(information: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.linalg.solve(information + _RIDGE * np.eye(len(information)), right)

    while len(chosen) < MOST_TESTS:
        # The score test: each test's pull, beside the part of its variance that the chosen ones leave.
        pull, variance, shared = moments(tests, chosen)
        left = variance - (shared * solved(shared[chosen], shared.T).T).sum(axis=1)
        surety = np.abs(pull) / np.sqrt(left.clip(min=0) + 1)
        surety[chosen] = 0
        if surety.max() < SURE:
            break
        chosen, weights = [*chosen, int(surety.argmax())], np.append(weights, 0)
        for _ in range(_STEPS):
            pull, _, information = moments(tests[chosen], slice(None))
            weights += solved(information, pull - _RIDGE * weights).clip(-2, 2)
            odds = np.exp(weights.astype(np.float32) @ tests[chosen])
            chances = odds / np.add.reduceat(odds, starts)[decisions.owner]
    return dict(zip(chosen, weights.tolist(), strict=True))
