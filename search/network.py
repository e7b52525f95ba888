"""The evaluation of positions with up to three pieces a side: a small network of learned patterns.

Its first layer adds one row of weights per piece, and one for the material and the opposition. All arithmetic is
in integers, so every machine gets the same scores. `fitting/network.py` makes the weights.
"""

from pathlib import Path
from typing import Any

import numpy as np

from checkers.bitboard import WIDTH, bits_of, count, lowest
from search.simd import weighted_sums
from whymove_base.jit import inlined, kernel

CERTAIN = 10_000  # the score that stands for a value of 1; every evaluation stays below it
PLY_COST = 50

WEIGHTS_FILE = Path(__file__).with_name("network.npy")
MAX_PIECES = 3  # a side
PATTERNS, SECOND, THIRD = 256, 16, 32
SCALE_BITS = 9  # weights and activations are multiples of 1/512
# The outputs: log-odds of a win and of a loss, and how long each would take in units of PLIES_UNIT.
WIN_ODDS, LOSS_ODDS, WIN_LENGTH, LOSS_LENGTH = range(OUTPUTS := 4)
PLIES_UNIT = 16

_PLANE = WIDTH + 1  # a row per bit, and one for a piece that is not there
_SITUATIONS = 2 * (MAX_PIECES * (MAX_PIECES + 3) // 2) ** 2
ROWS = 4 * _PLANE + _SITUATIONS


def network_dtype(rows: tuple[int, int], inputs: int, outputs: int) -> np.dtype:
    """A table of first-layer rows, and three dense layers whose inputs come in pairs."""
    return np.dtype(
        [
            ("rows", np.int16, rows),
            ("second", np.int16, (inputs // 2, SECOND, 2)),
            ("third", np.int16, (SECOND // 2, THIRD, 2)),
            ("last", np.int16, (THIRD // 2, outputs, 2)),
            ("second_bias", np.int32, SECOND),
            ("third_bias", np.int32, THIRD),
            ("last_bias", np.int32, outputs),
        ]
    )


NETWORK = network_dtype((ROWS, PATTERNS), PATTERNS, OUTPUTS)
LAYERS = np.dtype(
    [
        ("first", np.int16, PATTERNS),
        ("second", np.int16, SECOND),
        ("third", np.int16, THIRD),
        ("sums", np.int32, THIRD),
    ]
)

_MOVERS_SYSTEM = bits_of(square for square in range(1, 33) if (square - 1) // 4 % 2 == 0)


@inlined
def has_opposition(own: int, enemy: int) -> int:
    """1 if the rows that alternate with the mover's home row hold an odd number of pieces."""
    return count((own | enemy) & _MOVERS_SYSTEM) & 1


@inlined
def covers(own: int, enemy: int) -> bool:
    return count(own) <= MAX_PIECES and count(enemy) <= MAX_PIECES


@inlined
def _lowest_piece_row(pieces: int, kings: int) -> int:
    index = min(lowest(pieces), WIDTH)
    return index + _PLANE * (kings >> index & 1)


@inlined
def _piece_rows(pieces: int, kings: int) -> tuple[int, int, int]:
    rest = pieces & (pieces - 1)
    last = rest & (rest - 1)
    return _lowest_piece_row(pieces, kings), _lowest_piece_row(rest, kings), _lowest_piece_row(last, kings)


@inlined
def _force(pieces: int, kings: int) -> int:
    """Numbers the nine mixes of one to three men and kings."""
    return count(pieces) * (count(pieces) + 1) // 2 - 1 + count(pieces & kings)


@inlined
def active_rows(own: int, enemy: int, kings: int) -> tuple[int, int, int, int, int, int, int]:
    a, b, c = _piece_rows(own, kings)
    d, e, f = _piece_rows(enemy, kings)
    situation = 2 * (9 * _force(own, kings) + _force(enemy, kings)) + has_opposition(own, enemy)
    return a, b, c, d + 2 * _PLANE, e + 2 * _PLANE, f + 2 * _PLANE, situation + 4 * _PLANE


@inlined
def _activation(total: Any) -> Any:
    return np.maximum(np.int32(total), np.int32(0)) >> np.int32(SCALE_BITS)  # 32 bits wide, for SIMD


_ODDS_STEPS = 32  # table entries per unit of log-odds
_CHANCES = np.rint(CERTAIN / (1 + np.exp(-np.arange(-320, 321) / _ODDS_STEPS))).astype(np.int16)


@inlined
def _chance(log_odds: int) -> int:
    return _CHANCES[min(max((log_odds * _ODDS_STEPS >> SCALE_BITS) + 320, 0), 640)]


@inlined
def _worth(length: int) -> int:
    """A win is worth more the sooner it comes, which is what lets the search finish a game."""
    return max(CERTAIN - PLY_COST - (PLY_COST * PLIES_UNIT * max(length, 0) >> SCALE_BITS), CERTAIN // 4)


@inlined
def run_dense_layers(network: Any, layers: Any) -> None:
    """From the activations in `layers.first`, put the outputs at the start of `layers.sums`."""
    weighted_sums(layers.first, network.second, layers.sums)
    for j in range(SECOND):
        layers.second[j] = _activation(layers.sums[j] + network.second_bias[j])
    weighted_sums(layers.second, network.third, layers.sums)
    for j in range(THIRD):
        layers.third[j] = _activation(layers.sums[j] + network.third_bias[j])
    weighted_sums(layers.third, network.last, layers.sums)
    for j in range(len(network.last_bias)):
        layers.sums[j] = (layers.sums[j] + network.last_bias[j]) >> SCALE_BITS


@kernel
def judge(network: Any, layers: Any, own: int, enemy: int, kings: int) -> tuple[int, int]:
    """The mover's score, and the chance that the likeliest result is wrong, both out of CERTAIN."""
    a, b, c, d, e, f, g = active_rows(own, enemy, kings)
    rows = network.rows
    for j in range(PATTERNS):
        total = rows[a, j] + rows[b, j] + rows[c, j] + rows[d, j] + rows[e, j] + rows[f, j] + rows[g, j]
        layers.first[j] = max(np.int16(total), np.int16(0))
    run_dense_layers(network, layers)

    win, loss = _chance(layers.sums[WIN_ODDS]), _chance(layers.sums[LOSS_ODDS])
    score = win * _worth(layers.sums[WIN_LENGTH]) - loss * _worth(layers.sums[LOSS_LENGTH])
    return score // CERTAIN, CERTAIN - max(win, loss, CERTAIN - win - loss)
