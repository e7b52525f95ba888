"""The one later move on which an agent's preference hangs: the reply to the rival, or its own move's follow-up.

Such a move must part the two logs of futures. And without it, the next best move in the agent's own trees must close
most of the gap in value, under the odd seeds and again under the even ones.
"""

from collections import defaultdict
from typing import Any, NamedTuple

from whymove.analysis.explain.futures import PLIES, tried
from whymove.analysis.explain.inquiry import FAINT, MOST, Inquiry
from whymove.analysis.features import Moves

PARTED = 0.4  # the least difference between the shares of two logs that have the move
NECESSITY = 4


class Key(NamedTuple):
    line: Moves  # from the move or the rival to the key move
    margin: float  # by which its player's next best move is valued lower, over all seeds
    held: tuple[int, int]  # the futures after the move and after the rival in which it is played by then


def key_move_of(inquiry: Inquiry, move: str, rival: str) -> Key | None:
    gap, own = inquiry.gap(move, rival, "value"), inquiry.features.at(()).side
    trees = {trial: decision.tree for trial, decision in inquiry.repeats.items() if decision.tree}
    if not gap or gap < 0 or len(trees) < 2:
        return None
    odd, even = ([tree for trial, tree in trees.items() if trial % 2 == half] for half in (1, 0))
    logs = inquiry.log(move), inquiry.log(rival)
    for start, side, sign in (rival, inquiry.features.game.other(own), -1), (move, own, 1):
        line = _first_choice(inquiry, odd, (start,), side)
        if not line or min(_margin(odd, line), _margin(even, line)) < max(MOST * gap, FAINT):
            continue
        # A move that is worth many times the gap is a mere necessity, such as a recapture, which any line has.
        if (margin := _margin([*odd, *even], line)) > NECESSITY * gap:
            continue
        first, second = (sum(has_key_move(inquiry, future, line) for future in log) for log in logs)
        if sign * (first / len(logs[0]) - second / len(logs[1])) >= PARTED:
            return Key(line, margin, (first, second))
    return None


def has_key_move(inquiry: Inquiry, future: Moves, line: Moves) -> bool:
    """Whether the same side plays the last move of a line in a future, by the same ply."""
    side = inquiry.features.at(line[:-1]).side
    plies = range(1, min(len(line), len(future)))
    return any(future[ply] == line[-1] and inquiry.features.at(future[:ply]).side == side for ply in plies)


def _first_choice(inquiry: Inquiry, trees: list[Any], line: Moves, side: str) -> Moves | None:
    """The most visited line, up to the first move in which a side has a choice."""
    while len(line) < PLIES and (options := _options(trees, line)):
        position, line = inquiry.features.at(line), (*line, max(options, key=lambda move: options[move][0]))
        if position.side == side and position.legal_moves()[1:]:
            return line
    return None


def _margin(trees: list[Any], line: Moves) -> float:
    """How far the last move of a line is valued above the best other that was tried. 0 if either is missing."""
    values = {move: value for move, (_, value) in _options(trees, line[:-1]).items()}
    own = values.pop(line[-1], None)
    return own - max(values.values()) if own is not None and values else 0.0


def _options(trees: list[Any], line: Moves) -> dict[str, tuple[int, float]]:
    """The visits and the mean value of each move that some trees tried after a line."""
    nodes = trees
    for move in line:
        nodes = [child for node in nodes for child in tried(node) if child.move == move]
    visits, totals = defaultdict[str, int](int), defaultdict[str, float](float)
    for child in (child for node in nodes for child in tried(node) if child.value is not None):
        visits[child.move] += child.visits
        totals[child.move] += child.visits * child.value
    return {move: (visits[move], totals[move] / visits[move]) for move in sorted(visits)}
