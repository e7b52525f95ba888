"""Fit the network of search/patterns.py by self-play. Each round is played by the network of the round before.

whymove solve && python -m fitting.patterns
"""

import argparse
from collections import deque
from pathlib import Path

import numpy as np

from checkers.tables.layout import MAX_PIECES
from checkers.tables.reader import reader
from fitting.layers import Adam, Weights, backward, dense_layers, forward, quantised
from fitting.selfplay import self_play
from search import patterns as shape
from whymove_base.jit import approximate

# Thousands of positions to play, the nodes for each, and the batches to learn from then.
ROUNDS = (
    (600, 300, 500),
    (1000, 300, 1000),
    (1500, 400, 1500),
    (2000, 500, 2500),
    (3000, 600, 4000),
    (4000, 800, 6000),
    (5000, 1000, 10_000),
    (7000, 1000, 12_500),
    (8000, 1200, 15_000),
    (9000, 1200, 35_000),
    (9000, 1200, 90_000),
)
KEPT_ROUNDS = 4
HELD_OUT = 50_000  # positions of each round, in whole games but for one

BATCH = 4096
LEARNING_RATE, WARM_UP = 0.004, 200
DECAY = 0.01
PATTERN_DECAY, PATTERN_FLOOR = 0.3, 0.01  # these hold a rare pattern close to the sum of its pieces
DOUBT_WEIGHT = 0.15  # of the error in doubt, beside the error in value

HALF = shape.WIDTH // 2
_SQUARES = shape.REGIONS * shape.REGION_SQUARES
_ROW, _SQUARE = np.ogrid[: shape.REGIONS * shape.REGION_ROWS, : shape.REGION_SQUARES]
# For each pattern, the rows of `pieces` for what stands on its four squares.
_PIECES_OF = shape.KINDS * (_ROW // shape.REGION_ROWS * shape.REGION_SQUARES + _SQUARE)
_PIECES_OF += _ROW // shape.KINDS**_SQUARE % shape.KINDS


@approximate
def _whole_rows(patterns: np.ndarray, pieces: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A row is its pieces' rows plus what is particular to the pattern, so a rare pattern starts from its pieces."""
    for row in range(len(_PIECES_OF)):
        a, b, c, d = _PIECES_OF[row, 0], _PIECES_OF[row, 1], _PIECES_OF[row, 2], _PIECES_OF[row, 3]
        for j in range(shape.WIDTH):
            rows[row, j] = patterns[row, j] + pieces[a, j] + pieces[b, j] + pieces[c, j] + pieces[d, j]
    rows[len(_PIECES_OF) :] = patterns[len(_PIECES_OF) :]
    return rows


@approximate
def _first_layer(rows: np.ndarray, boards: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The clipped sums of each board's rows, and the products of their halves."""
    sums = np.zeros((len(boards), shape.WIDTH), np.float32)
    products = np.empty((len(boards), HALF), np.float32)
    for n in range(len(boards)):
        for row in shape.active_rows(boards[n, 0], boards[n, 1], boards[n, 2]):
            for j in range(shape.WIDTH):
                sums[n, j] += rows[row, j]
        for j in range(shape.WIDTH):
            sums[n, j] = min(max(sums[n, j], np.float32(0)), np.float32(1))
        for j in range(HALF):
            products[n, j] = sums[n, j] * sums[n, HALF + j]
    return sums, products


@approximate
def _first_gradients(
    errors: np.ndarray, sums: np.ndarray, boards: np.ndarray, patterns: np.ndarray
) -> np.ndarray:
    """Write the gradient of the patterns, and return that of the pieces."""
    pieces = np.zeros((_SQUARES * shape.KINDS, shape.WIDTH), np.float32)
    slopes = np.empty(shape.WIDTH, np.float32)
    patterns[:] = 0
    for n in range(len(boards)):
        for j in range(HALF):
            left, right = sums[n, j], sums[n, HALF + j]
            slopes[j] = errors[n, j] * right * np.float32(left < 1)
            slopes[HALF + j] = errors[n, j] * left * np.float32(right < 1)
        for row in shape.active_rows(boards[n, 0], boards[n, 1], boards[n, 2]):
            for j in range(shape.WIDTH):
                patterns[row, j] += slopes[j]
    for row in range(len(_PIECES_OF)):
        for piece in _PIECES_OF[row]:
            for j in range(shape.WIDTH):
                pieces[piece, j] += patterns[row, j]
    return pieces


def initial(random: np.random.Generator) -> Weights:
    patterns = np.zeros((shape.ROWS, shape.WIDTH), np.float32)
    pieces = random.normal(0.3 / _SQUARES, 0.04, (_SQUARES * shape.KINDS, shape.WIDTH)).astype(np.float32)
    return {"patterns": patterns, "pieces": pieces} | dense_layers(random, HALF, shape.OUTPUTS)


def _rows(weights: Weights) -> np.ndarray:
    return _whole_rows(weights["patterns"], weights["pieces"], np.empty_like(weights["patterns"]))


def _output_errors(outputs: np.ndarray, batch: np.ndarray) -> np.ndarray:
    """The gradients of two logistic losses: of the value, and of how far it lies from the search's score."""
    errors = np.tanh(outputs)
    change = np.minimum(abs(batch["score"] - errors[:, shape.VALUE]), 1)
    errors[:, shape.VALUE] -= batch["target"]
    errors[:, shape.DOUBT] = DOUBT_WEIGHT * (errors[:, shape.DOUBT] + 1 - 2 * change)
    return errors


def learn(weights: Weights, samples: np.ndarray, steps: int, random: np.random.Generator) -> None:
    adam, rows, slopes = Adam(weights), _rows(weights), np.empty_like(weights["patterns"])
    for step in range(steps):
        batch = samples.take(random.integers(len(samples), size=BATCH))
        boards = np.ascontiguousarray(batch["board"])
        sums, products = _first_layer(_whole_rows(weights["patterns"], weights["pieces"], rows), boards)
        layers = forward(weights, products)
        gradients, errors = backward(weights, layers, _output_errors(layers[-1], batch))
        rate = LEARNING_RATE * min((step + 1) / WARM_UP, 1 - step / steps)
        adam.step("pieces", _first_gradients(errors, sums, boards, slopes), rate / 3, DECAY)
        adam.step("patterns", slopes, rate, PATTERN_DECAY, PATTERN_FLOOR)
        for name, gradient in gradients.items():
            adam.step(name, gradient, rate, DECAY)


def error(weights: Weights, samples: np.ndarray) -> float:
    """The root of the mean squared error in value."""
    products = _first_layer(_rows(weights), np.ascontiguousarray(samples["board"]))[1]
    values = np.tanh(forward(weights, products)[-1][:, shape.VALUE])
    return float(np.sqrt(np.mean((values - samples["target"]) ** 2)))


def shipped(weights: Weights) -> np.ndarray:
    return quantised(weights | {"rows": _rows(weights)}, shape.NETWORK)


def fit(rounds: int, seed: int) -> Weights:
    random, kept = np.random.default_rng(seed), deque[np.ndarray](maxlen=KEPT_ROUNDS)
    weights = initial(random)
    for thousands, nodes, steps in ROUNDS[:rounds]:
        samples = self_play(
            shipped(weights) if kept else None, 1000 * thousands, nodes, int(random.integers(2**62))
        )
        kept.append(samples[HELD_OUT:])
        learn(weights, np.concatenate(kept), steps, random)
        print(f"{len(samples):,} positions, error {error(weights, samples[:HELD_OUT]):.4f}", flush=True)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=len(ROUNDS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=shape.WEIGHTS_FILE)
    options = parser.parse_args()
    if reader().reach() < MAX_PIECES:
        parser.error("the tables label the endings, so run `whymove solve` first")
    np.save(options.out, shipped(fit(options.rounds, options.seed)))
