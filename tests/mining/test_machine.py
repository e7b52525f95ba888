import numpy as np

from mining.machine import Turns, mine_machine


def turns_of(choose, seed):
    """60 cases of 30 turns. `choose` sees the inputs so far; action 2 is always offered, and taken failing all else."""
    rng = np.random.default_rng(seed)
    inputs, offered = rng.integers(2, size=(60, 30)), rng.random((1800, 3)) < (0.8, 0.8, 1)
    outputs = np.array([choose(case[: turn + 1], rng) for case in inputs for turn in range(30)])
    chosen = np.where(offered[np.arange(1800), outputs], outputs, 2)
    return Turns(np.arange(1800) % 30 == 0, inputs.ravel(), offered, chosen)


def accuracy(choose, states):
    fresh = turns_of(choose, 1)
    return (mine_machine(turns_of(choose, 0), 2, states).predict(fresh) == fresh.chosen)[fresh.free].mean()


def test_it_finds_a_memory_that_no_window_of_inputs_would_show():
    def parity(inputs, rng):
        return inputs.sum() % 2

    assert accuracy(parity, 4) == 1
    assert accuracy(parity, 1) < 0.6


def test_it_cannot_predict_chance():
    assert accuracy(lambda inputs, rng: rng.integers(2), 4) < 0.6
