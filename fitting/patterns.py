"""Fit the network of search/patterns.py by self-play."""

import numpy as np

from fitting.layers import Adam, Weights, backward, dense_layers, forward, quantised
from search import patterns as shape
from whymove_base.jit import approximate

BATCH = 2048
LEARNING_RATE = 0.004
DECAY, PATTERN_DECAY = 0.01, 0.3
PATTERN_FLOOR = 0.01
DOUBT_WEIGHT = 0.15

_SQUARES = shape.REGIONS * shape.REGION_SQUARES
_ROW = np.arange(shape.REGIONS * shape.REGION_ROWS)[:, None]
_SQUARE = np.arange(shape.REGION_SQUARES)
# For each pattern, the rows of `pieces` for what stands on its four squares.
_PIECES_OF = (
    shape.KINDS * (_ROW // shape.REGION_ROWS * shape.REGION_SQUARES + _SQUARE)
    + _ROW // shape.KINDS**_SQUARE % shape.KINDS
)
HALF = shape.WIDTH // 2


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
    sums = np.empty((len(boards), shape.WIDTH), np.float32)
    products = np.empty((len(boards), HALF), np.float32)
    for n in range(len(boards)):
        a, b, c, d, e, f, g, h, i = shape.active_rows(boards[n, 0], boards[n, 1], boards[n, 2])
        for j in range(shape.WIDTH):
            total = (
                rows[a, j]
                + rows[b, j]
                + rows[c, j]
                + rows[d, j]
                + rows[e, j]
                + rows[f, j]
                + rows[g, j]
                + rows[h, j]
                + rows[i, j]
            )
            sums[n, j] = min(max(total, np.float32(0)), np.float32(1))
        for j in range(HALF):
            products[n, j] = sums[n, j] * sums[n, HALF + j]
    return sums, products


@approximate
def _first_gradients(
    errors: np.ndarray, sums: np.ndarray, boards: np.ndarray, patterns: np.ndarray
) -> np.ndarray:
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


def fit(
    weights: Weights,
    samples: np.ndarray,
    steps: int,
    random: np.random.Generator,
    rate: float = LEARNING_RATE,
) -> None:
    adam, rows, slopes = Adam(weights), _rows(weights), np.empty_like(weights["patterns"])
    for step in range(steps):
        batch = samples.take(random.integers(len(samples), size=BATCH))
        boards = np.ascontiguousarray(batch["board"])
        sums, products = _first_layer(_whole_rows(weights["patterns"], weights["pieces"], rows), boards)
        layers = forward(weights, products)
        errors = np.tanh(layers[-1])
        change = np.minimum(abs(batch["score"] - errors[:, shape.VALUE]), 1)
        errors[:, shape.VALUE] -= batch["target"]
        errors[:, shape.DOUBT] = DOUBT_WEIGHT * (errors[:, shape.DOUBT] + 1 - 2 * change)
        gradients, errors = backward(weights, layers, errors)
        gradients["pieces"] = _first_gradients(errors, sums, boards, slopes)
        now = rate * min((step + 1) / 200, 1 - step / steps)
        for name, gradient in gradients.items():
            adam.step(name, gradient, now / 3 if name == "pieces" else now, DECAY)
        adam.step("patterns", slopes, now, PATTERN_DECAY, PATTERN_FLOOR)


def error(weights: Weights, samples: np.ndarray) -> float:
    products = _first_layer(_rows(weights), np.ascontiguousarray(samples["board"]))[1]
    return float(
        np.sqrt(np.mean((np.tanh(forward(weights, products)[-1][:, shape.VALUE]) - samples["target"]) ** 2))
    )


def shipped(weights: Weights) -> np.ndarray:
    return quantised(weights | {"rows": _rows(weights)}, shape.NETWORK)
