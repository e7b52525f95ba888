"""Hash tables keyed by whole positions, and random numbers.

An entry holds its full key, so a table can forget a position but never mistake it for another.
"""

from typing import Any

import numpy as np

from checkers.bitboard import WIDTH
from whymove_base.jit import inlined

ENTRY = np.dtype([("key_low", np.int64), ("key_high", np.int64), ("move", np.int64), ("payload", np.int64)])

_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
_SCRAMBLE = 0x2545F4914F6CDD1D
_LOW_HALF = (1 << 32) - 1


@inlined
def hash_of(own: int, enemy: int, kings: int) -> int:
    """32 well-mixed bits."""
    mixed = (own + (kings << 29)) * _GOLDEN + (enemy + (kings << 17)) * _SCRAMBLE
    return ((mixed ^ (mixed >> 29)) * _GOLDEN >> 32) & _LOW_HALF


@inlined
def key_of(own: int, enemy: int, kings: int) -> int:
    """64 well-mixed bits. Two positions of one search share them about once in 10**19 pairs."""
    mixed = (own | kings << WIDTH) * _GOLDEN
    mixed = ((mixed >> 32 & _LOW_HALF ^ mixed) + (enemy | kings >> 6 << WIDTH)) * _SCRAMBLE
    return mixed >> 32 & _LOW_HALF ^ mixed


@inlined
def claim_entry(table: np.ndarray, own: int, enemy: int, kings: int, tag: int) -> Any:
    """The entry of a position under the settings `tag` (22 bits). A new one has move and payload 0."""
    key_low = own | kings << WIDTH
    key_high = enemy | (kings >> (64 - WIDTH)) << WIDTH | tag << (WIDTH + 6)
    entry = table[(hash_of(own, enemy, kings) ^ tag) & (len(table) - 1)]
    if entry.key_low != key_low or entry.key_high != key_high:
        entry.key_low, entry.key_high, entry.move, entry.payload = key_low, key_high, 0, 0
    return entry


@inlined
def scaled(bits: int, limit: int) -> int:
    """Map 32 random bits to `range(limit)` without a division."""
    return bits * limit >> 32


@inlined
def random_below(work: Any, limit: int) -> int:
    work.random_state += _GOLDEN
    mixed = (work.random_state ^ (work.random_state >> 31)) * _SCRAMBLE
    return scaled(((mixed ^ (mixed >> 29)) * _SCRAMBLE >> 32) & _LOW_HALF, limit)
