"""What the fitting of both networks shares: the dense layers, Adam, and the rounding to integers."""

from itertools import pairwise

import numpy as np

from search.network import SCALE_BITS, SECOND, THIRD
from whymove_base.jit import approximate

Weights = dict[str, np.ndarray]
DENSE = "second", "third", "last"


def dense_layers(random: np.random.Generator, inputs: int, outputs: int) -> Weights:
    weights = {}
    for name, sizes in zip(DENSE, pairwise((inputs, SECOND, THIRD, outputs)), strict=True):
        weights[name] = random.normal(0, sizes[0] ** -0.5, sizes).astype(np.float32)
        weights[f"{name}_bias"] = np.full(sizes[1], 0.1, np.float32)
    return weights


def forward(weights: Weights, first: np.ndarray) -> list[np.ndarray]:
    """The activations of each layer, from the first to the outputs."""
    layers = [first]
    for name in DENSE:
        sums = layers[-1] @ weights[name] + weights[f"{name}_bias"]
        layers.append(sums if name == "last" else np.maximum(sums, 0))
    return layers


def backward(weights: Weights, layers: list[np.ndarray], errors: np.ndarray) -> tuple[Weights, np.ndarray]:
    """The gradients of the dense layers and the errors of the first one, from those of the outputs."""
    gradients = {}
    for name, inputs in zip(DENSE[::-1], layers[-2::-1], strict=True):
        gradients[name], gradients[f"{name}_bias"] = inputs.T @ errors, errors.sum(0)
        errors = errors @ weights[name].T
        errors *= inputs > 0
    return gradients, errors


@approximate
def _adam_step(
    weights: np.ndarray,
    gradient: np.ndarray,
    mean: np.ndarray,
    power: np.ndarray,
    rate: float,
    decay: float,
    floor: float,
) -> None:
    f = np.float32
    for i in range(len(weights)):
        slope = gradient[i] + f(
            1e-12
        )  # keeps the moments of unused weights from going subnormal, which is slow
        mean[i] += f(0.1) * (slope - mean[i])
        power[i] += f(0.002) * (slope * slope - power[i])
        weights[i] -= f(rate) * (mean[i] / (np.sqrt(power[i]) + f(floor)) + f(decay) * weights[i])


class Adam:
    """AdamW, which changes `weights` in place."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._moments = {name: np.zeros((2, values.size), np.float32) for name, values in weights.items()}

    def step(self, name: str, gradient: np.ndarray, rate: float, decay: float, floor: float = 1e-4) -> None:
        """A weight whose gradients stay below `floor` moves more slowly than `rate`."""
        _adam_step(
            self._weights[name].reshape(-1), gradient.reshape(-1), *self._moments[name], rate, decay, floor
        )


def quantised(weights: Weights, dtype: np.dtype) -> np.ndarray:
    network, scale = np.zeros((), dtype), 1 << SCALE_BITS
    network["rows"] = np.rint(weights["rows"] * scale)
    for name in DENSE:
        in_pairs = weights[name].reshape(-1, 2, weights[name].shape[1]).transpose(0, 2, 1)
        network[name] = np.rint(in_pairs * scale)
        network[f"{name}_bias"] = np.rint(
            (weights[f"{name}_bias"] * scale + 0.5) * scale
        )  # 0.5 rounds the shift
    return network
