"""The miner's inner loops. Decision `d` is between the options `offsets[d]:offsets[d + 1]`."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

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
def sum_where(holds: np.ndarray, start: int, pair: np.ndarray, totals: np.ndarray) -> None:
    """For each situation, write the sums of two rows of values where it holds. They begin at decision `start`."""
    for situation in range(len(holds)):
        row, first, second = holds[situation, start:], np.float32(0), np.float32(0)
        for decision in range(pair.shape[1]):
            first += pair[0, decision] * np.float32(row[decision])
            second += pair[1, decision] * np.float32(row[decision])
        totals[0, situation], totals[1, situation] = first, second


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


@approximate
def replay(
    tables: np.ndarray,
    leaving: np.ndarray,
    bits: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    values: np.ndarray,
    totals: np.ndarray,
    places: np.ndarray,
) -> None:
    """Add each decision's values to the totals of the place that each net is in, and write the last net's places.

    `bits` has the events of each ply, and `leaving` those that leave each place. A decision follows the plies from
    its start to its end.
    """
    for net in range(len(tables)):
        place, done = np.uint64(0), 0
        for decision in range(len(ends)):
            if starts[decision] >= done:
                place, done = np.uint64(0), starts[decision]
            for ply in range(np.uint64(done), np.uint64(ends[decision])):
                fired = bits[ply] & leaving[net, place]
                if fired:
                    place = np.uint64(tables[net, place, trailing_zeros(fired)])
            done = ends[decision]
            places[decision] = place
            for column in range(values.shape[1]):
                totals[net, place, column] += values[decision, column]
