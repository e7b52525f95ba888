"""The futures that an agent expects: drawn from its search trees, or played on by the agent itself."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from search.decision import Decision
from search.plain_tree import Node
from whymove.analysis.explain.experiments import Experimenter
from whymove.analysis.features import Features, Moves

PLIES = 6  # of a future that is played on, its first move included
LONGEST = 12  # plies of one that is drawn from a tree


class Future(NamedTuple):
    """A line of play that the agent expects."""

    line: Moves
    value: float | None = (
        None  # the agent's, of the position at its end, for the side that made the last move
    )


def spaced(count: int, shift: float = 0.5) -> list[float]:
    """Evenly spaced points from 0 to 1, which stand for a tree's simulations."""
    return [(index + shift) / count for index in range(count)]


def expected(
    features: Features, decision: Decision, root: Moves, move: str | None, points: list[float]
) -> list[Future]:
    """The futures after one move, or after any, that a decision at the end of `root` shows.

    They are a path of its tree for each point, and so in proportion to the visits, or else its candidates' lines.
    """
    if not decision.tree:
        lines = [
            ((*root, *one.line), one.value) for one in decision.candidates if move in (None, str(one.move))
        ]
        side = features.at(root).side
        return [
            Future(line, value and (value if features.at(line[:-1]).side == side else -value))
            for line, value in lines
            if line != root
        ]
    line, node = root, decision.tree
    if move:
        line, node = (*root, move), next((one for one in node.children if one.move == move), Node())
    futures = list[Future]()
    pending = [(line, node, points)]
    while pending:
        line, node, points = pending.pop()
        if len(line) < len(root) + LONGEST and (children := tried(node)):
            pending += [((*line, child.move), child, part) for child, part in _shared(children, points)]
        else:
            futures += [Future(line, node.value)] * len(points)
    return futures


def tried(node: Any) -> list[Any]:
    """The children that have visits."""
    return node.tried if hasattr(type(node), "tried") else [child for child in node.children if child.visits]


def _shared(children: list[Any], points: list[float]) -> Iterator[tuple[Any, list[float]]]:
    """Lay the children end to end by their visits, and give each the sorted points that fall on it, rescaled."""
    total, low = sum(child.visits for child in children), 0
    scaled, first = [point * total for point in points], 0
    for child in children:
        last = bisect_left(scaled, low + child.visits)
        if last > first:
            yield child, [(point - low) / child.visits for point in scaled[first:last]]
        low, first = low + child.visits, last


def played_on(experimenter: Experimenter, features: Features, line: Moves, trial: int) -> Future:
    """The future in which the agent plays both sides."""
    for _ in range(PLIES - 1):
        if (position := features.at(line)).outcome():
            break
        moves = position.legal_moves()
        line = (*line, str(experimenter.ask(position, trial).move if moves[1:] else moves[0]))
    return Future(line)


def next_moves(futures: Sequence[Moves], line: Moves) -> Counter[str]:
    """How many of the futures go on from a line with each move."""
    return Counter(one[len(line)] for one in sorted(futures) if one[: len(line)] == line and one != line)


def likeliest(futures: Sequence[Moves], line: Moves) -> Moves:
    """The line, followed by the commonest move at each turn."""
    while following := next_moves(futures, line):
        line = (*line, following.most_common(1)[0][0])
    return line
