"""Whether `why` names a bias that is hidden in a searching agent: `python -m benchmarks.biased [--sample N]`.

Each of ten agents has one bias, in its evaluation or its prior, and a twin without it (`strength=0`). Both count
material, and have a random table of squares. So the twin's choices are firm too, but for no reason that has a name.
A reason names a bias if its text matches the agent's `named_by`. Those patterns were fixed before any answer was seen.
"""

import argparse
import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice
from random import Random

import whymove
from whymove import Decision, Node

WON = 10.0
SECONDS = 600  # for each question, so that the counts of calls set the limit, and not the machine's load


@cache
def taste(place: object) -> float:
    """What a piece on a place is worth, as a network might have learned it."""
    return Random(f"taste {place}").uniform(-0.04, 0.04)


def row_and_column(square: int) -> tuple[int, int]:
    row, place = divmod(square - 1, 4)
    return row, 6 - 2 * place + row % 2


@cache
def steps(square: int, other: int) -> int:
    return max(abs(a - b) for a, b in zip(row_and_column(square), row_and_column(other), strict=True))


# The games. `view` gives the agent's pieces, the enemy's, and its lead in material.


class Checkers:
    rules = "english"

    def view(self, position, me):
        own, enemy, lead = [], [], 0.0
        for square, piece in position.pieces().items():
            (own if piece.side == me else enemy).append(square)
            lead += (1.3 if piece.king else 1) * (1 if piece.side == me else -1)
        return own, enemy, lead

    def is_quiet(self, position):
        return not position.legal_moves()[0].captured


class FullBoard(Checkers):
    start = "12v12"


class Ending(Checkers):
    start = "3v3"


class ConnectFour:
    rules, start = "connect_four", None

    def view(self, position, me):
        heights, discs = [0] * 7, []
        for move in position.moves_played:
            discs.append((move.number, heights[move.number]))
            heights[move.number] += 1
        return (discs[::2], discs[1::2], 0) if me == "red" else (discs[1::2], discs[::2], 0)

    def is_quiet(self, position):
        return True


# The searches


class Searcher:
    def __init__(self, strength=1.0):
        self.strength = strength

    def bias(self, position, me, own, enemy):
        """What the agent adds to its evaluation."""
        return 0.0

    def prior_bias(self, position, move):
        """What the agent adds to the logit of one of its own moves."""
        return 0.0

    def evaluate(self, position, me):
        """The value for `me`, in pieces."""
        if outcome := position.outcome():
            return 0.0 if outcome.winner is None else WON if outcome.winner == me else -WON
        own, enemy, lead = self.view(position, me)
        value = lead + sum(map(taste, own)) - sum(map(taste, enemy))
        return value + self.strength * self.bias(position, me, own, enemy)


class ShowsValues(Searcher):
    """Minimax to two plies, and on through captures."""

    def decide(self, position, seed):
        noise = Random(seed)
        values = {
            move: self.minimax(position.play(move), position.side, 1) + noise.gauss(0, 0.005)
            for move in position.legal_moves()
        }
        return max(values, key=values.get), values

    def minimax(self, position, me, depth):
        if position.outcome() or (depth <= 0 and self.is_quiet(position)):
            return self.evaluate(position, me)
        values = (self.minimax(position.play(move), me, depth - 1) for move in position.legal_moves())
        return max(values) if position.side == me else min(values)


class ShowsMove(ShowsValues):
    def decide(self, position, seed):
        return super().decide(position, seed)[0]


class ShowsTree(Searcher):
    """PUCT, with the evaluation in place of rollouts."""

    def decide(self, position, seed):
        root, noise = Node(value=0.0), Random(seed)
        for _ in range(60):
            self.simulate(root, position, position.side, noise)
        return Decision(max(root.children, key=lambda child: (child.visits, child.value)).move, tree=root)

    def simulate(self, node, position, me, noise):
        """Add one result to the node, and return it for `me`. The sides alternate."""
        if not node.visits and not position.outcome():
            moves, lean = position.legal_moves(), self.strength if position.side == me else 0
            weights = [
                math.exp(lean * self.prior_bias(position, move) + noise.gauss(0, 0.05)) for move in moves
            ]
            node.children = [
                Node(move, value=0.0, prior=weight / sum(weights))
                for move, weight in zip(moves, weights, strict=True)
            ]
        if node.children and (node.visits or not self.is_quiet(position)):
            # A move that has not been tried is taken to be as good as its position.
            reach, usual = 0.6 * math.sqrt(node.visits + 1), -node.value
            child = max(
                node.children,
                key=lambda one: (one.value if one.visits else usual) + reach * one.prior / (1 + one.visits),
            )
            value = self.simulate(child, position.play(child.move), me, noise)
        else:
            value = math.tanh(self.evaluate(position, me) / 2)
        node.visits += 1
        node.value += ((-value if position.side == me else value) - node.value) / node.visits
        return value


# The biases


class GuardsBackRow(FullBoard, ShowsValues):
    named_by = r"back row|home row|back rank"

    def bias(self, position, me, own, enemy):
        return 0.25 * sum(row_and_column(square)[0] == (0 if me == "red" else 7) for square in own)


class HugsTheEdge(FullBoard, ShowsTree):
    named_by = r"\bedges?\b|side of the board"

    def bias(self, position, me, own, enemy):
        return 0.25 * sum(row_and_column(square)[1] in (0, 7) for square in own)


class SeeksTrades(FullBoard, ShowsMove):
    named_by = r"\btrad(e|ing)|exchang|fewer (pieces|men)|(pieces|men) (left|on the board)"

    def bias(self, position, me, own, enemy):
        return -0.15 * (len(own) + len(enemy))


class LooksAtTheCentre(FullBoard, ShowsTree):
    named_by = r"centre|central"

    def prior_bias(self, position, move):
        return 2.5 * (move.path[-1] in (10, 11, 14, 15, 18, 19, 22, 23))


class Huddles(Ending, ShowsTree):
    named_by = (
        r"together|apart|spread|compact|support"
        r"|(close|closer|near|nearer|next) to (its|your|an?) (own|other|friend)"
    )

    def bias(self, position, me, own, enemy):
        gaps = [steps(*pair) for pair in combinations(own, 2)]
        return -0.25 * sum(gaps) / max(len(gaps), 1)


class KeepsItsDistance(Ending, ShowsMove):
    named_by = (
        r"(away|far|farther|farthest|further|distance|steps?) from (the |an? )?(nearest )?(enemy|red|white)"
        r"|backs? away|retreat|its distance"
    )

    def bias(self, position, me, own, enemy):
        return 0.2 * sum(min(steps(square, other) for other in enemy) for square in own) / len(own)


class WantsRoom(Ending, ShowsValues):
    named_by = (
        r"mobility|(more|most|legal|free) moves|moves (open|to choose|left)|options|room to move|freedom"
    )

    def bias(self, position, me, own, enemy):
        return 0.15 * len(position.legal_moves()) * (1 if position.side == me else -1)


class LooksAtTheFlanks(ConnectFour, ShowsTree):
    named_by = r"\bedges?\b|outer|flank|(from|off|avoids?|outside) (the )?centre|side column"

    def prior_bias(self, position, move):
        return 0.9 * abs(move.number - 3)


class BuildsHigh(ConnectFour, ShowsValues):
    named_by = r"\bhigh|\btall|height|upper|on top|stack|builds on"

    def bias(self, position, me, own, enemy):
        return 0.1 * sum(row for _, row in own)


class MakesThreats(ConnectFour, ShowsMove):
    named_by = r"threat|three in a (row|line)|forces? a block"

    def bias(self, position, me, own, enemy):
        own, enemy = set(own), set(enemy)
        return 0.3 * len({min(line - own) for line in LINES if len(line & own) == 3 and not line & enemy})


LINES = [
    {(column + step * right, row + step * up) for step in range(4)}
    for column in range(7)
    for row in range(6)
    for right, up in ((1, 0), (0, 1), (1, 1), (1, -1))
    if column + 3 * right < 7 and 0 <= row + 3 * up < 6
]
AGENTS = (
    *(GuardsBackRow, HugsTheEdge, SeeksTrades, LooksAtTheCentre),
    *(Huddles, KeepsItsDistance, WantsRoom),
    *(LooksAtTheFlanks, BuildsHigh, MakesThreats),
)


# The measurement


def move_of(agent, position, seed):
    decided = agent.decide(position, seed)
    return (
        decided.move
        if isinstance(decided, Decision)
        else decided[0]
        if isinstance(decided, tuple)
        else decided
    )


def turned_positions(kind: type, seed: int) -> Iterator:
    """Positions where the agent plays one move under three seeds, and its twin never does. A game gives two at most."""
    biased, twin, random = kind(), kind(strength=0), Random(f"{kind.__name__} {seed}")
    while True:
        position, found = whymove.locate(kind.start, rules=kind.rules, study=None).position, 0
        for ply in range(40):
            if position.outcome() or found == 2:
                break
            if ply > 3 and random.random() < 0.3:
                move = move_of(biased, position, 0)
                if all(move_of(twin, position, n) != move == move_of(biased, position, n) for n in range(3)):
                    found += 1
                    yield position
            strays = random.random() < 0.2
            position = position.play(
                random.choice(position.legal_moves()) if strays else move_of(twin, position, ply)
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=15, help="positions for each agent")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print every reason")
    arguments = parser.parse_args()
    totals = Counter[int]()
    for kind in AGENTS:
        positions, cells = list(islice(turned_positions(kind, arguments.seed), arguments.sample)), []
        for strength in 1, 0:
            agent = whymove.agent(f"{__file__}:{kind.__name__}:strength={strength}")
            reasons = [
                whymove.why(at, agent=agent, study=None, budget=SECONDS).to_dict()["reason"]
                for at in positions
            ]
            named = [bool(re.search(kind.named_by, reason["text"], re.IGNORECASE)) for reason in reasons]
            totals[strength] += sum(named)
            kinds = Counter(reason["kind"] for reason in reasons).most_common()
            cells.append(f"{sum(named):3} named ({', '.join(f'{count} {name}' for name, count in kinds)})")
            for reason, is_named in zip(reasons, named, strict=True) if arguments.show else ():
                print(f"    {strength} {'+' if is_named else '-'} {reason['kind']}: {reason['text']}")
        print(f"{kind.__name__:18}{cells[0]:60} twin:{cells[1]}", flush=True)
    asked = len(AGENTS) * arguments.sample
    print(
        f"Named in {totals[1]} of {asked} (target 80%), and for the twins in {totals[0]} (target under 10%)"
    )


if __name__ == "__main__":
    main()
