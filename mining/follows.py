"""The directly-follows relation, on which every miner rests. Activities are indices into `Log.activities`."""

import numpy as np

from mining.log import Log

START, END = -2, -1  # stand before and after every case

Pair = tuple[int, int]


def distinct(numbers: np.ndarray) -> np.ndarray:
    """Return the distinct values, sorted. `np.unique` hashes them first, which takes many times as long."""
    ordered = np.sort(numbers)
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))


def steps(log: Log) -> tuple[list[Pair], np.ndarray, np.ndarray]:
    """Return the distinct pairs in sorted order, and for each step of the log its pair's index and its case."""
    before = np.insert(log.events, log.offsets[:-1], START).astype(np.int64)
    after = np.insert(log.events, log.offsets[1:], END)
    width = len(log.activities) - START
    codes, pair_of_step = np.unique((before - START) * width + after - START, return_inverse=True)
    pairs = list(zip((codes // width + START).tolist(), (codes % width + START).tolist(), strict=True))
    return pairs, pair_of_step, np.repeat(np.arange(len(log)), log.lengths + 1)


def follows(log: Log) -> dict[Pair, int]:
    """Count how often each activity comes straight after each other."""
    pairs, pair_of_step, _ = steps(log)
    return dict(zip(pairs, np.bincount(pair_of_step).tolist(), strict=True))
