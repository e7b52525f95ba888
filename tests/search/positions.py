from random import Random

from checkers.position import Position


def played_positions(start, rules, games):
    random = Random(games)
    for _ in range(games):
        position = Position.start(start, rules)
        while not position.outcome():
            if random.random() < 0.15:
                yield position
            position = position.play(random.choice(position.legal_moves()))
