"""OpenSpiel's C++ MCTSBot as an agent, for any game, checkers too. It needs the extra `games`.

whymove study --agent examples/openspiel_mcts.py:OpenSpielMcts:simulations=50 --opponent greedy --games 10
"""

import pyspiel


def OpenSpielMcts(game, seed, simulations=100, exploration=2.0):
    """Any function that returns a bot is an agent. whymove gives it `game` and `seed`."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, rollouts, exploration, simulations, 1000, True, seed, False)
