"""A random game that shows whether a game can be played at all.

OpenSpiel does not check most parameters, and crashes on some, so this also runs as a script, in its own process.
"""

import json
import sys
from random import Random
from typing import Any

import pyspiel

PLIES = 2000


def play_at_random(game: Any) -> None:
    """Raise if the game cannot be played."""
    state, rng = game.new_initial_state(), Random(0)
    if state.is_terminal():
        raise ValueError("the game is over before its first move")
    for _ in range(PLIES):
        if state.is_chance_node():
            raise ValueError("it has chance")
        if not (actions := state.legal_actions()):
            raise ValueError("a side has no legal move, though the game is not over")
        action = rng.choice(actions)
        str(state), state.action_to_string(action)
        state = state.child(action)
        if state.is_terminal():
            state.returns()
            return


if __name__ == "__main__":
    try:
        play_at_random(pyspiel.load_game(*json.loads(sys.argv[1])))
    except Exception as error:
        print(str(error).strip().partition("\n")[0])
        sys.exit(1)
