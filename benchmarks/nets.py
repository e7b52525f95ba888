"""Connect Four agents that follow a random net of three to five modes."""

from random import Random

from benchmarks.planted import Planted

_TASTES = ((1, 2, 3), (5, 6, 7), (3, 4, 5), (1, 7), (2, 4, 6), (1, 3, 5, 7), (1, 2), (6, 7))


class NetAgent:
    """Its modes form a ring with one shortcut. A side's move in some column fires each transition."""

    def __init__(self, seed):
        rng, self.seed = Random(seed), seed
        self.places = 3 + seed % 3
        self.tastes = rng.sample(_TASTES, self.places)
        arcs = [(place, (place + 1) % self.places) for place in range(self.places)]
        arcs.append((source := rng.randrange(self.places), (source + 2) % self.places))
        self.steps = {}
        for source, target in arcs:
            # Its own move must be one that it likes to play there.
            events = [(False, column) for column in range(1, 8)] + [
                (True, column) for column in self.tastes[source]
            ]
            self.steps[source, *rng.choice([one for one in events if (source, *one) not in self.steps])] = (
                target
            )

    def place(self, columns):
        """The mode of the side that moves after these columns."""
        place = 0
        for ply, column in enumerate(columns):
            place = self.steps.get((place, (len(columns) - ply) % 2 == 0, column), place)
        return place

    def allows(self, position, move):
        return move.number + 1 in self.tastes[self.place([one.number + 1 for one in position.moves_played])]

    @property
    def planted(self):
        return Planted(f"net {self.seed}", "", "random", self.allows, obeys=0.7, rules="connect_four")
