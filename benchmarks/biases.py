"""Searching agents with one hidden bias each, for `benchmarks.biased`. With `strength=0`, each is its unbiased twin.

All count material, and have a random table of squares. So a twin's choices are firm too, but for no wider taste.
"""

import math
from functools import cache
from itertools import combinations
from random import Random

from whymove import Decision, Node

WON = 10.0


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


class HalfBoard(Checkers):
    start = "6v6"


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


class LooksDeeper(ShowsMove):
    """Alpha-beta to three plies."""

    def minimax(self, position, me, depth):
        return self.alphabeta(position, me, depth + 1, -math.inf, math.inf)

    def alphabeta(self, position, me, depth, alpha, beta):
        if position.outcome() or (depth <= 0 and self.is_quiet(position)):
            return self.evaluate(position, me)
        for move in position.legal_moves():
            value = self.alphabeta(position.play(move), me, depth - 1, alpha, beta)
            alpha, beta = (max(alpha, value), beta) if position.side == me else (alpha, min(beta, value))
            if alpha >= beta:
                break
        return alpha if position.side == me else beta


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


# The biases on which the explainer was developed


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
SEEN = (
    *(GuardsBackRow, HugsTheEdge, SeeksTrades, LooksAtTheCentre),
    *(Huddles, KeepsItsDistance, WantsRoom),
    *(LooksAtTheFlanks, BuildsHigh, MakesThreats),
)


# The biases that were written once the explainer was finished. None is a feature that it counts.


def because(*causes: str) -> str:
    return rf"because (it|its prior) [^.]*({'|'.join(causes)})"


def rank(square: int, me: str) -> int:
    return row_and_column(square if me == "red" else 33 - square)[0]


class PlantsOutposts(FullBoard, ShowsValues):
    named_by = because(
        "pieces on its (fourth|fifth) row", "advancing", "ends on row [45]", "backed up", "backing"
    )

    def bias(self, position, me, own, enemy):
        backed = [
            one
            for one in own
            if any(steps(one, other) == 1 and rank(other, me) < rank(one, me) for other in own)
        ]
        return 0.25 * sum(rank(square, me) in (3, 4) for square in backed)


class PicksFights(FullBoard, ShowsTree):
    named_by = (
        r"favours[^.]*(next to an enemy|nearest to an enemy|approach"
        r"|close to|closing in|closest|contact|threatens|narrows)"
    )

    def prior_bias(self, position, move):
        return 2.5 * any(
            steps(move.path[-1], square) == 1 for square in self.view(position, position.side)[1]
        )


class HoardsACorner(FullBoard, ShowsValues):
    named_by = because(
        "holding the double corners", "its double-corner side", r"a piece on square (1|5|6|9|24|27|28|32)\b"
    )

    def bias(self, position, me, own, enemy):
        return 0.25 * sum((square if me == "red" else 33 - square) in (1, 5, 6, 9) for square in own)


class HerdsToTheSide(HalfBoard, ShowsValues):
    named_by = r"stop \w+ (keeping off the edge|keeping to the centre|holding the (very )?centre)"

    def bias(self, position, me, own, enemy):
        return 0.03 * sum((row_and_column(square)[1] - 3.5) ** 2 for square in enemy)


class MarchesInLine(HalfBoard, ShowsTree):
    named_by = because(
        "having pieces side by side", "together", "advancing its last man", "leading man back", "rearmost"
    )

    def bias(self, position, me, own, enemy):
        rows = [row_and_column(square)[0] for square in own]
        return -0.2 * (max(rows) - min(rows))


class FearsThreats(HalfBoard, LooksDeeper):
    named_by = because(
        "values keeping its distance",
        "away from the enemy",
        "backs away",
        "widens",
        r"stop \w+ (closing in|keeping close)",
    )

    def bias(self, position, me, own, enemy):
        return -0.1 * sum(steps(square, other) <= 3 for square in own for other in enemy)


class IsDrawnToASquare(Ending, ShowsTree):
    named_by = because(
        "(holding|keeping to) the (very )?centre",
        "centralising",
        "(in|nearest|for) the centre",
        "a piece on square 15",
    )

    def bias(self, position, me, own, enemy):
        return -0.15 * sum(steps(square, 15) for square in own)


class LikesSymmetry(ConnectFour, ShowsValues):
    named_by = because("mirror", "symmetr")

    def bias(self, position, me, own, enemy):
        return 0.2 * sum(column != 3 and (6 - column, row) in own for column, row in own)


class LooksElsewhere(ConnectFour, ShowsTree):
    named_by = (
        r"(favours[^.]*(furthest from|other half from)"
        r"|is against[^.]*(nearest to|within one column of|same half as)) the enemy's last"
    )

    def prior_bias(self, position, move):
        return 0.7 * abs(move.number - position.moves_played[-1].number) if position.moves_played else 0.0


class PilesUp(ConnectFour, LooksDeeper):
    named_by = because(
        "few columns",
        "values stacking on its own",
        "building vertical",
        "on a disc of its own",
        "same column as its last",
    )

    def bias(self, position, me, own, enemy):
        columns = [column for column, _ in own]
        return 0.2 * max(map(columns.count, range(7)))


FRESH = (
    *(PlantsOutposts, PicksFights, HoardsACorner),
    *(HerdsToTheSide, MarchesInLine, FearsThreats, IsDrawnToASquare),
    *(LikesSymmetry, LooksElsewhere, PilesUp),
)
