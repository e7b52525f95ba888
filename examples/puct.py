"""AlphaZero's search for any game. Put your network into `evaluate`.

whymove inside --rules connect_four --agent examples/puct.py:Puct
whymove study --rules connect_four --agent examples/puct.py:Puct:temperature=1 --opponent greedy --games 10
"""

import math
import random

from whymove import Decision, Node


class Puct:
    def __init__(self, iterations=100, exploration=1.5, temperature=0.0):
        self.iterations, self.exploration, self.temperature = iterations, exploration, temperature

    def decide(self, position, seed):
        root = Node(value=0.0)
        for _ in range(self.iterations + 1):  # the first only expands the root
            self.simulate(root, position, position.side)
        best = max(root.children, key=lambda child: (child.visits, child.value))
        if self.temperature:
            weights = [(child.visits / best.visits) ** (1 / self.temperature) for child in root.children]
            [best] = random.choices(root.children, weights)
        return Decision(best.move, tree=root, sampled=self.temperature > 0)

    def simulate(self, node, position, mover):
        """Add one result to `node`, and return it. Results are for `mover`, who made the node's move."""
        if outcome := position.outcome():
            value = score(outcome, position.side)
        elif not node.children:
            priors, value = self.evaluate(position)
            node.children = [Node(move, value=0.0, prior=prior) for move, prior in priors.items()]
        else:
            reach = self.exploration * math.sqrt(node.visits)
            child = max(
                node.children, key=lambda child: child.value + reach * child.prior / (1 + child.visits)
            )
            value = self.simulate(child, position.play(child.move), position.side)
        if position.side != mover:  # in some games a side moves twice running
            value = -value
        node.visits += 1
        node.value += (value - node.value) / node.visits
        return value

    def evaluate(self, position):
        """A prior for each move, and the value for the side to move.

        In place of a network, this likes moves that leave the enemy few replies, and plays one random game.
        """
        side, weights = position.side, {}
        for move in position.legal_moves():
            after = position.play(move)
            weights[move] = 1 / (1 + len(after.legal_moves())) if after.side != side else 1
        while not (outcome := position.outcome()):
            position = position.play(random.choice(position.legal_moves()))  # whymove seeds `random`
        return {move: weight / sum(weights.values()) for move, weight in weights.items()}, score(
            outcome, side
        )


def score(outcome, side):
    return 0.0 if outcome.winner is None else 1.0 if outcome.winner == side else -1.0
