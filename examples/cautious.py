"""An agent of your own. Try it: whymove study --agent examples/cautious.py:Cautious --opponent greedy"""

import random


class Cautious:
    def __init__(self, fear: float = 1.0):  # examples/cautious.py:Cautious:fear=2
        self.fear = fear

    def decide(self, position, seed):
        values = {move: self.value(position, move) for move in position.legal_moves()}
        best = [move for move, value in values.items() if value == max(values.values())]
        # The move alone would do. With the values, an explanation can say what the agent thought.
        return random.Random(seed).choice(best), values

    def value(self, position, move):
        """The pieces that the move takes, less those that the reply can take."""
        replies = position.play(move).legal_moves()
        at_risk = max((len(reply.captured) for reply in replies), default=0)
        return len(move.captured) - self.fear * at_risk
