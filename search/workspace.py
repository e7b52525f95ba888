"""The memory that search kernels work in: one numpy record per thread, passed around as a single pointer."""

import threading
from typing import Any

import numpy as np

from checkers.movegen import MAX_MOVES
from checkers.rules import Rules
from search import network, patterns, selective_state
from search.hashing import ENTRY

Workspace = Any  # a numpy record of dtype LAYOUT

MAX_DEPTH = 60  # of an alpha-beta search
MEMO_SIZE = 1 << 19
TRANSPOSITIONS_SIZE = 1 << 16
UNLIMITED = 1 << 62
_CACHE_LINE = 64

# What a position is judged by.
NOTHING, PIECES, MATERIAL, FITTED = range(4)


def _in_whole_lines(fields: np.dtype) -> np.dtype:
    """The same fields, padded so that the next one starts on a cache line."""
    size = fields.itemsize + -fields.itemsize % _CACHE_LINE
    names = list(fields.names or ())
    return np.dtype({"names": names, "formats": [fields[name] for name in names], "itemsize": size})


LAYOUT = np.dtype(
    [
        ("memo", ENTRY, MEMO_SIZE),  # position -> the rollout's move, and the outcome of a rollout from there
        ("transpositions", ENTRY, TRANSPOSITIONS_SIZE),  # position -> alpha-beta's best move and score
        ("judged", ENTRY, 1 << 14),  # position -> a network's score and doubt
        ("layers", _in_whole_lines(network.LAYERS)),
        ("network", _in_whole_lines(network.NETWORK)),
        ("patterns", _in_whole_lines(patterns.NETWORK)),
        ("selective", selective_state.STATE),
        ("moves", np.int64, MAX_MOVES * (MAX_DEPTH + 26)),  # a stack; up to 24 captures follow the horizon
        ("must_capture", np.bool_),
        ("kings_score", np.bool_),
        ("metered", np.bool_),  # `nodes` must not depend on what the memo or the transpositions hold
        ("evaluation", np.int64),
        ("nodes", np.int64),  # positions visited so far: one for each call of the forward model
        ("node_limit", np.int64),
        ("random_state", np.int64),
    ],
    align=True,
)

_per_thread = threading.local()


def _allocate() -> Workspace:
    memory = np.zeros(LAYOUT.itemsize + _CACHE_LINE, np.uint8)
    work = np.ndarray(1, LAYOUT, memory.data, offset=-memory.ctypes.data % _CACHE_LINE)[0]
    work["network"] = np.load(network.WEIGHTS_FILE)
    work["patterns"] = np.load(patterns.WEIGHTS_FILE)
    return work


def workspace(rules: Rules, evaluation: int, seed: int = 0) -> Workspace:
    """This thread's workspace, made ready for a new search. Only the memo carries over."""
    if not hasattr(_per_thread, "work"):
        _per_thread.work = _allocate()
    work = _per_thread.work
    work["must_capture"], work["kings_score"] = rules.must_capture, rules.kings_score
    work["evaluation"], work["random_state"] = evaluation, seed
    work["nodes"], work["node_limit"], work["metered"] = 0, UNLIMITED, False
    return work


def forget() -> None:
    """Empty this thread's memo. That changes how long decisions take, and nothing else."""
    vars(_per_thread).clear()
