"""The miner's inner loops. Decision `d` is between the options `offsets[d]:offsets[d + 1]`."""

import numpy as np

from whymove_base.jit import approximate


@approximate
def derivatives(
    columns: np.ndarray,
    weights: np.ndarray,
    offsets: np.ndarray,
    played: np.ndarray,
    chances: np.ndarray,
    gradient: np.ndarray,
    information: np.ndarray,
) -> float:
    """A conditional logit's log-likelihood. Writes each option's chance, and adds to the derivatives."""
    count, likelihood = len(weights), 0.0
    means, places = np.empty(count + 1), np.empty(count + 1, np.uint64)
    for option in range(len(chances)):
        chances[option] = 0.0
    for column in range(count):
        for option in range(len(chances)):
            chances[option] += weights[column] * columns[column, option]
    for decision in range(len(played)):
        # Unsigned indices spare numba its checks for negative ones.
        first, end = np.uint64(offsets[decision]), np.uint64(offsets[decision + 1])
        top, total = chances[first], 0.0
        for option in range(first, end):
            top = max(top, chances[option])
        likelihood += chances[played[decision]] - top
        for option in range(first, end):
            chances[option] = np.exp(chances[option] - top)
            total += chances[option]
        likelihood -= np.log(total)
        for option in range(first, end):
            chances[option] /= total
        # Most columns are the same for all the options of a decision, and so add nothing.
        varying = 0
        for column in range(count):
            mean, varies = 0.0, False
            for option in range(first, end):
                mean += chances[option] * columns[column, option]
                varies |= columns[column, option] != columns[column, first]
            means[varying], places[varying] = mean, column
            varying += varies
        for slot in range(varying):
            column = places[slot]
            gradient[column] += columns[column, played[decision]] - means[slot]
            for earlier in range(slot + 1):
                other, product = places[earlier], 0.0
                for option in range(first, end):
                    product += chances[option] * (columns[column, option] * columns[other, option])
                information[column, other] += product - means[slot] * means[earlier]
    for column in range(count):
        for other in range(column):
            information[other, column] = information[column, other]
    return likelihood


@approximate
def expected(values: np.ndarray, chances: np.ndarray, offsets: np.ndarray, means: np.ndarray) -> None:
    """Write the expected value at each decision."""
    for decision in range(len(means)):
        mean = 0.0
        for option in range(np.uint64(offsets[decision]), np.uint64(offsets[decision + 1])):
            mean += chances[option] * values[option]
        means[decision] = mean


@approximate
def sum_where(holds: np.ndarray, residuals: np.ndarray, variances: np.ndarray, totals: np.ndarray) -> None:
    """Add each decision's residual and variance to the two totals of every situation that holds in it."""
    for decision in range(len(residuals)):
        residual, variance = residuals[decision], variances[decision]
        if variance > 1e-7 or abs(residual) > 1e-7:
            for situation in range(holds.shape[1]):
                totals[0, situation] += residual * np.float32(holds[decision, situation])
                totals[1, situation] += variance * np.float32(holds[decision, situation])


@approximate
def moments(
    table: np.ndarray,
    chances: np.ndarray,
    offsets: np.ndarray,
    played: np.ndarray,
    residuals: np.ndarray,
    variances: np.ndarray,
) -> None:
    """By decision and term: the played option's value less the expected one, and its variance."""
    terms = table.shape[1]
    means, squares = np.empty(terms, np.float32), np.empty(terms, np.float32)
    for decision in range(len(played)):
        for term in range(terms):
            means[term] = squares[term] = 0
        for option in range(offsets[decision], offsets[decision + 1]):
            chance = np.float32(chances[option])
            for term in range(terms):
                value = np.float32(table[option, term])
                means[term] += chance * value
                squares[term] += chance * value * value
        chosen = played[decision]
        for term in range(terms):
            residuals[decision, term] = np.float32(table[chosen, term]) - means[term]
            variances[decision, term] = squares[term] - means[term] * means[term]


@approximate
def narrowed(
    table: np.ndarray,
    passes: np.ndarray,
    chances: np.ndarray,
    offsets: np.ndarray,
    played: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Sum those moments for the options that `passes` marks and that also pass, or also fail, each term.

    The rows of `totals` are the two sums for passing, and the two for failing.
    """
    terms = totals.shape[1]
    means = np.empty(terms, np.float32)
    for decision in range(len(played)):
        whole, any_passes = np.float32(0), False
        for option in range(offsets[decision], offsets[decision + 1]):
            if passes[option]:
                if not any_passes:
                    for term in range(terms):
                        means[term] = 0
                chance, any_passes = np.float32(chances[option]), True
                whole += chance
                for term in range(terms):
                    means[term] += chance * np.float32(table[option, term])
        if any_passes:
            chosen = played[decision]
            hit = np.float32(passes[chosen])
            for term in range(terms):
                mean, rest, seen = means[term], whole - means[term], hit * np.float32(table[chosen, term])
                totals[0, term] += seen - mean
                totals[1, term] += mean - mean * mean
                totals[2, term] += hit - seen - rest
                totals[3, term] += rest - rest * rest
