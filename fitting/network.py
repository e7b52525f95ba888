"""Fit the network of search/network.py to the endgame tables.

whymove solve && python -m fitting.network
"""

import argparse
from pathlib import Path

import numpy as np

from fitting.layers import Adam, Weights, backward, dense_layers, forward, quantised
from fitting.positions import samples
from search import network as shape
from whymove_base.jit import approximate

BATCH = 512
LEARNING_RATE = 0.004
LENGTH_WEIGHT = 0.3  # of the error in length, beside the errors in result
DECAY = 0.02


@approximate
def _first_layer(rows: np.ndarray, boards: np.ndarray) -> np.ndarray:
    patterns = np.zeros((len(boards), rows.shape[1]), np.float32)
    for n, (own, enemy, kings) in enumerate(boards):
        for row in shape.active_rows(own, enemy, kings):
            for j in range(rows.shape[1]):
                patterns[n, j] += rows[row, j]
    return np.maximum(patterns, np.float32(0))


@approximate
def _first_gradient(errors: np.ndarray, boards: np.ndarray) -> np.ndarray:
    gradient = np.zeros((shape.ROWS, errors.shape[1]), np.float32)
    for n, (own, enemy, kings) in enumerate(boards):
        for row in shape.active_rows(own, enemy, kings):
            for j in range(errors.shape[1]):
                gradient[row, j] += errors[n, j]
    return gradient


def _initial(random: np.random.Generator) -> Weights:
    rows = random.normal(0, 0.15, (shape.ROWS, shape.PATTERNS)).astype(np.float32)
    return {"rows": rows} | dense_layers(random, shape.PATTERNS, shape.OUTPUTS)


def _forward(weights: Weights, boards: np.ndarray) -> list[np.ndarray]:
    return forward(weights, _first_layer(weights["rows"], boards))


def _output_errors(outputs: np.ndarray, results: np.ndarray, plies: np.ndarray) -> np.ndarray:
    """The gradient of cross-entropy on the result, and of a Huber loss on the length of a decisive game."""
    happened = np.stack([results > 0, results < 0], axis=1)
    chances = 0.5 + 0.5 * np.tanh(0.5 * outputs[:, :2])
    too_long = outputs[:, 2:] - plies[:, None] / np.float32(shape.PLIES_UNIT)
    return np.concatenate(
        [chances - happened, LENGTH_WEIGHT * happened * np.clip(4 * too_long, -1, 1)], axis=1
    )


def _gradients(weights: Weights, boards: np.ndarray, results: np.ndarray, plies: np.ndarray) -> Weights:
    layers = _forward(weights, boards)
    gradients, errors = backward(weights, layers, _output_errors(layers[-1], results, plies))
    return gradients | {"rows": _first_gradient(errors, boards)}


def _report(weights: Weights, boards: np.ndarray, results: np.ndarray, plies: np.ndarray) -> str:
    outputs = _forward(weights, boards)[-1]
    guesses = (outputs[:, shape.WIN_ODDS] > 0).astype(int) - (outputs[:, shape.LOSS_ODDS] > 0)
    lengths = (
        np.where(results > 0, outputs[:, shape.WIN_LENGTH], outputs[:, shape.LOSS_LENGTH]) * shape.PLIES_UNIT
    )
    miss = np.abs(lengths - plies)[results != 0].mean()
    return f"result wrong in {np.mean(guesses != results):.2%}, length off by {miss:.2f} plies"


def fit(positions: int, seed: int) -> Weights:
    weights = _initial(np.random.default_rng(seed))
    adam = Adam(weights)
    unseen, seen = next(samples(seed + 1, games=20_000)), 0
    for round_number, sample in enumerate(samples(seed)):
        for start in range(0, len(sample[0]) - BATCH, BATCH):
            seen += BATCH
            if seen > positions:
                print(_report(weights, *unseen))
                return weights
            rate = LEARNING_RATE * min(seen / (1000 * BATCH), 1 - seen / positions)
            for name, gradient in _gradients(
                weights, *(part[start : start + BATCH] for part in sample)
            ).items():
                adam.step(name, gradient, rate, DECAY)
        if round_number % 100 == 99:
            print(f"{seen:,} positions: {_report(weights, *unseen)}")
    raise AssertionError("the samples are endless")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=250_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=shape.WEIGHTS_FILE)
    options = parser.parse_args()
    np.save(options.out, quantised(fit(options.positions, options.seed), shape.NETWORK))
