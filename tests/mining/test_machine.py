import numpy as np

from mining.machine import Turns, mine_machine


def turns_of(choose, seed):
    """60 cases of 30 turns. `choose` sees the cues so far; kind 2 is always offered, and taken failing all else."""
    rng = np.random.default_rng(seed)
    cues, offered = rng.integers(2, size=(60, 30)), rng.random((1800, 3)) < (0.8, 0.8, 1)
    wishes = np.array([choose(case[: turn + 1], rng) for case in cues for turn in range(30)])
    chosen = np.where(offered[np.arange(1800), wishes], wishes, 2)
    return Turns(np.arange(1800) % 30 == 0, cues.ravel(), offered, chosen)


def accuracy(choose, states):
    fresh = turns_of(choose, 1)
    return (mine_machine(turns_of(choose, 0), 2, states).predict(fresh) == fresh.chosen)[fresh.free].mean()


def test_it_finds_a_memory_that_no_window_of_cues_would_show():
    def parity(cues, rng):
        return cues.sum() % 2

    assert accuracy(parity, 4) == 1
    assert accuracy(parity, 1) < 0.6


def test_it_cannot_predict_chance():
    assert accuracy(lambda cues, rng: rng.integers(2), 4) < 0.6
