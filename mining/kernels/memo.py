"""The pool of markings and other records, and the hash table that finds them again."""

import numpy as np

from mining.kernels.layout import KEYS, ONE, POOL, Full, Space, record
from whymove_base.jit import kernel


@kernel
def mix(first: int, second: int) -> int:
    bits = ((first + 1 << 32) + second) * -0x61C8864680B583EB
    bits = (bits ^ (bits >> 32) & 0xFFFFFFFF) * -0x40A7B892E31B1A47
    return bits ^ (bits >> 29) & 0x7FFFFFFFF


@kernel
def find(memo: np.ndarray, key: int) -> int:
    """Return the slot for this key. It holds index 0 if the key is new."""
    slot = key & len(memo) - 1
    while memo[slot, 1] and memo[slot, 0] != key:
        slot = slot + 1 & len(memo) - 1
    return slot


@kernel
def append(pool: np.ndarray, used: np.ndarray, first: int, second: int) -> None:
    """Add a pair to the record that is being drafted at the pool's end."""
    at = used[POOL] + 1 + pool[used[POOL]]
    if at + 4 > len(pool):
        raise Full
    pool[at], pool[at + 1] = first, second
    pool[used[POOL]] += 2


@kernel
def memoize(pool: np.ndarray, memo: np.ndarray, used: np.ndarray, key: int) -> int:
    """Store the drafted record under `key`, unless the key is known. Return where the record is."""
    slot = find(memo, key)
    if not memo[slot, 1]:
        memo[slot, 0], memo[slot, 1] = key, used[POOL]
        used[POOL] += 1 + pool[used[POOL]]
        used[KEYS] += 1
        if 2 * used[KEYS] > len(memo) or used[POOL] == len(pool):
            raise Full
    pool[used[POOL]] = 0
    return memo[slot, 1]


@kernel
def memoize_marking(pool: np.ndarray, memo: np.ndarray, used: np.ndarray) -> int:
    """Store the drafted marking under a 64-bit hash, which does not depend on the order of its places."""
    key, pairs = 0, record(pool, used[POOL])
    for at in range(0, len(pairs), 2):
        key += mix(pairs[at], pairs[at + 1])
    return memoize(pool, memo, used, key)


@kernel
def add_tokens(pool: np.ndarray, marking: int, tokens: np.ndarray, times: int) -> None:
    for at in range(marking + 1, marking + 1 + pool[marking], 2):
        tokens[pool[at]] += times * pool[at + 1]


@kernel
def surplus(space: Space, marking: int, other: int) -> int:
    """Return the tokens that one marking has beyond another."""
    pairs = record(space.pool, marking)
    add_tokens(space.pool, other, space.tokens, ONE)
    for at in range(0, len(pairs), 2):
        if pairs[at + 1] > space.tokens[pairs[at]]:
            append(space.pool, space.used, pairs[at], pairs[at + 1] - space.tokens[pairs[at]])
    add_tokens(space.pool, other, space.tokens, -ONE)
    return memoize_marking(space.pool, space.memo, space.used)
