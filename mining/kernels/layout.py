"""The arrays that the kernels share: a net, its memo and the current search."""

from typing import NamedTuple, cast

import numpy as np

from whymove_base.jit import view

# Numba compiles a function anew for each literal that it is passed, but not for numpy's scalars.
NONE = SILENT = LOG_MOVE = cast(int, np.int64(-1))
ZERO, ONE = cast(int, np.int64(0)), cast(int, np.int64(1))
NESTED = cast(int, np.int64(1 << 30))  # the first step of a search that is made in the middle of another
EXHAUST, FIRST = cast(bool, np.True_), cast(bool, np.False_)

INPUTS, OUTPUTS, PRODUCERS, CONSUMERS, ACHIEVERS = range(KINDS := 5)  # lists in `Space.net`
POOL, KEYS, STATES, WORK, TRACE, TARGET, LAST_MARKING = range(COUNTERS := 7)  # `Space.used`
PARENT, VIA, MARKING, STEP, SLOT = range(5)  # columns of `Space.states`
WORK_PER_CALL = 50_000_000


class Full(Exception):
    """The space must be replaced by a larger one."""


class Pause(Exception):
    """A kernel returns to Python, so that Ctrl-C is seen. The next call goes on with the same memo."""


class Space(NamedTuple):
    """A net, with the memo of its markings and the state of the current search.

    The goals are the activities, `end`, a foreign activity, and then a token from each place. After the
    net's own transitions come made-up ones, one for each goal that is no activity.
    """

    net: np.ndarray  # for `row`: a transition's sorted places, one per token; a place's or goal's transitions
    goal_of: np.ndarray  # per transition
    end: int
    en_route_below: int  # a transition may fire on the way to a goal if its own goal is below this
    needs_tokens: bool  # no transition of the net fires out of nothing
    cones: np.ndarray  # [goal, places + transitions + 1]: what can feed the goal; last, whether filled in
    pool: np.ndarray  # records, each after its length. A marking is the index of its pairs (place, tokens)
    memo: np.ndarray  # hash table of (key, index in the pool)
    states: np.ndarray  # the current search, in the order found
    visited: np.ndarray  # hash table of states; an entry counts only if the state's SLOT points back
    used: np.ndarray
    tokens: np.ndarray  # scratch, per place; zero between uses
    chosen: np.ndarray  # scratch, per place and transition; False between uses
    queue: np.ndarray  # scratch


@view
def row(net: np.ndarray, kind: int, index: int) -> np.ndarray:
    return net[net[KINDS * index + kind] : net[KINDS * index + kind + 1]]


@view
def record(pool: np.ndarray, start: int) -> np.ndarray:
    return pool[start + 1 : start + 1 + pool[start]]
