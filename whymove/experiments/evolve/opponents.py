"""Two fixed opponents that play to win pieces. The hunter shows that goal, and the feinter hides it."""

import numpy as np

from checkers.facts import INTENTS
from whymove.agents.evolved.policy import AIMS, CONTROLLER, GOALS, Policy

_HUNTING = ("capture", "bait", "escape", "lure", "crown", "approach", "wait", "threaten", "trade")


def _cycling(*aims: str) -> Policy:
    """Make a controller that cycles through these aims, unless it has a threat to answer."""
    table = np.empty((len(aims), len(INTENTS), len(GOALS), 2), np.int64)
    for state, aim in enumerate(aims):
        table[state] = AIMS.index(aim), (state + 1) % len(aims)
    table[:, INTENTS.index("threaten"), :, 0] = AIMS.index(_HUNTING[0])
    return Policy(CONTROLLER, table, np.array([_HUNTING.index(aim) for aim in AIMS]), keeps_open=False)


HUNTER = _cycling("capture")
FEINTER = _cycling("wait", "wait", "capture")
