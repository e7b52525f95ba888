"""The compiled search behind token replay, enabled activities and alignments.

All three walk states (step in a list of goals, marking). A goal is an activity to fire, a marking to end in,
or a token to fetch. From each state only a stubborn set of transitions is tried: those that the goal needs,
and those that compete with them for tokens. Every other one can as well fire later, so nothing is lost, and
branches that run side by side are not interleaved.

Searches are capped by effort, a count of array entries looked at. It is charged whether or not the memo
spares the work, so no result depends on what was asked before.
"""

from mining.kernels.layout import (
    COUNTERS,
    KEYS,
    LAST_MARKING,
    LOG_MOVE,
    NONE,
    PARENT,
    POOL,
    STEP,
    TRACE,
    VIA,
    WORK,
    Full,
    Pause,
    Space,
)
from mining.kernels.search import align
from mining.kernels.tokens import MISSING, REMAINING, UNSETTLED, ReplayArrays, replay

__all__ = [
    "COUNTERS",
    "KEYS",
    "LAST_MARKING",
    "LOG_MOVE",
    "MISSING",
    "NONE",
    "PARENT",
    "POOL",
    "REMAINING",
    "STEP",
    "TRACE",
    "UNSETTLED",
    "VIA",
    "WORK",
    "Full",
    "Pause",
    "ReplayArrays",
    "Space",
    "align",
    "replay",
]
