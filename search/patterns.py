"""The evaluation of positions with any material: a small network over tables of local patterns.

The board is cut into eight regions of four squares. What stands in a region picks one row of weights, and the
material picks a ninth. So the first layer costs the same with any number of pieces, and needs no state to update.
All arithmetic is in integers, so every machine gets the same scores. `fitting/patterns.py` makes the weights.
"""

from pathlib import Path
from typing import Any

import numpy as np

from checkers.bitboard import count
from search.network import CERTAIN, SCALE_BITS, has_opposition, network_dtype, run_dense_layers
from search.simd import paired_products
from whymove_base.jit import inlined

WEIGHTS_FILE = Path(__file__).with_name("patterns.npy")
WIDTH = 256  # of a row. Its halves are multiplied, so that a feature can ask for two patterns at once
VALUE, DOUBT = range(OUTPUTS := 2)

# A square is empty, or holds an own man, an enemy man, an own king or an enemy king. That is one digit of base 5.
KINDS, REGIONS, REGION_SQUARES = 5, 8, 4
REGION_ROWS = KINDS**REGION_SQUARES
_COUNTS = 13
ROWS = REGIONS * REGION_ROWS + 2 * _COUNTS**2
NETWORK = network_dtype((ROWS, WIDTH), WIDTH // 2, OUTPUTS)

# Two rows of the board are one byte. This maps it to a digit 1 for each bit, with a region in each half of the result.
_PLACES = [
    KINDS**digit << half for digit, half in zip((0, 1, 0, 1, 2, 3, 2, 3), (0, 0, 16, 16) * 2, strict=True)
]
_DIGITS = np.array(
    [sum(place for bit, place in enumerate(_PLACES) if byte >> bit & 1) for byte in range(256)], np.int32
)

_STEP_BITS, _STEPS = 1, 1024  # the table of tanh has a step of 1/256, and ends at 4
_TANH = np.rint(CERTAIN * np.tanh(np.arange(-_STEPS, _STEPS + 1) * 2.0 ** (_STEP_BITS - SCALE_BITS)))
_TANH = _TANH.astype(np.int16)


@inlined
def _band_rows(own: int, enemy: int, kings: int, band: int) -> tuple[int, int]:
    """The rows of the two regions that share a pair of the board's rows."""
    shift, first = 9 * band, 2 * band * REGION_ROWS
    digits = _DIGITS[own >> shift & 255] + 2 * (_DIGITS[enemy >> shift & 255] + _DIGITS[kings >> shift & 255])
    return first + (digits & 0xFFFF), first + REGION_ROWS + (digits >> 16)


@inlined
def active_rows(own: int, enemy: int, kings: int) -> tuple[int, ...]:
    a, b = _band_rows(own, enemy, kings, 0)
    c, d = _band_rows(own, enemy, kings, 1)
    e, f = _band_rows(own, enemy, kings, 2)
    g, h = _band_rows(own, enemy, kings, 3)
    material = 2 * (_COUNTS * count(own) + count(enemy)) + has_opposition(own, enemy)
    return a, b, c, d, e, f, g, h, REGIONS * REGION_ROWS + material


@inlined
def _tanh(output: int) -> int:
    return _TANH[min(max((output >> _STEP_BITS) + _STEPS, 0), 2 * _STEPS)]


@inlined
def judge(network: Any, layers: Any, own: int, enemy: int, kings: int) -> tuple[int, int]:
    """The mover's score, and by how much a search is expected to change it, both out of CERTAIN."""
    paired_products(network.rows, active_rows(own, enemy, kings), layers.first)
    run_dense_layers(network, layers)
    return _tanh(layers.sums[VALUE]), (CERTAIN + _tanh(layers.sums[DOUBT])) >> 1
