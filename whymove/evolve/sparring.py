"""Two opponents with one goal, to win pieces. The hunter shows it, and the feinter hides it."""

import numpy as np

from checkers.facts import INTENTS
from whymove.evolve.policy import AIMS, CONTROLLER, GOALS, Policy

_HUNTING = ("capture", "bait", "escape", "lure", "crown", "approach", "wait", "threaten", "trade")


def _in_turn(*aims: str) -> Policy:
    """A controller that goes round these aims, unless it has a threat to answer."""
    table = np.empty((len(aims), len(INTENTS), len(GOALS), 2), np.int64)
    for state, aim in enumerate(aims):
        table[state] = AIMS.index(aim), (state + 1) % len(aims)
    table[:, INTENTS.index("threaten"), :, 0] = AIMS.index(_HUNTING[0])
    return Policy(CONTROLLER, table, np.array([_HUNTING.index(aim) for aim in AIMS]), keeps_open=False)


HUNTER = _in_turn("capture")
FEINTER = _in_turn("wait", "wait", "capture")
