"""The search tree as plain rows, and the part of it that a picture has room for."""

from collections.abc import Sequence
from typing import NamedTuple

from checkers.rules import Side
from search.nodes import DRAWN
from search.tree import Node, SearchTree
from whymove.common.wording import estimate

_SHOWN = 24  # besides the moves at the root
_SHOWN_DEPTH = 6
_SHOWN_REPLIES = 3  # to one move


class Branch(NamedTuple):
    """A move that the search tried. Its figures are from the side that makes it."""

    id: int  # its place in the list, from 1
    parent: int  # 0 for a move at the root
    depth: int
    side: Side
    move: str
    visits: int
    value: float
    error: float | None
    proof: str | None
    plies: int | None
    drawn: bool  # by repetition or the 40-move rule, so the search looks no further
    expected: bool  # on the line that the agent expects, which starts with the move that it plays
    rollout: int  # the number of the first rollout that started here
    rollouts: int  # how many did

    def outlook(self) -> str:
        if self.proof:
            return f"{'wins' if self.proof == 'win' else 'loses'} in {self.plies}"
        return "draws" if self.drawn else estimate(self.value, None)


def branches_of(tree: SearchTree) -> list[Branch]:
    """Every tried move, each before its replies. The expected move comes first, then the most visited."""
    line, branches, rollout = tree.decision().chosen.line, list[Branch](), 1
    pending: list[tuple[Node, int, int, bool]] = [(tree.root, 0, 0, True)]
    while pending:
        node, parent, depth, expected = pending.pop()
        children, own_id = [child for child in node.children if child.visits], 0
        if depth:
            own_id, rollouts = len(branches) + 1, node.visits - sum(child.visits for child in children)
            drawn = bool(tree.nodes[node.index]["ending"] == DRAWN)
            figures = node.visits, node.value or 0.0, node.error, node.proof, node.plies, drawn, expected
            branches.append(
                Branch(own_id, parent, depth, node.side, str(node.move), *figures, rollout, rollouts)
            )
            rollout += rollouts
        ahead = line[depth : depth + 1] if expected else ()
        children.sort(key=lambda child: (child.move in ahead, child.visits))
        pending += [(child, own_id, depth + 1, child.move in ahead) for child in children]
    return branches


def path_to(branch: Branch, branches: Sequence[Branch]) -> tuple[str, ...]:
    moves = [branch.move]
    while branch.parent:
        branch = branches[branch.parent - 1]
        moves.append(branch.move)
    return tuple(reversed(moves))


def pruned(branches: Sequence[Branch]) -> list[Branch]:
    """Each move at the root with its main reply, the expected line, and then the most visited moves."""

    def priority(branch: Branch) -> tuple[bool, bool, int, int]:
        main_reply = branch.depth == 2 and branch.parent == branch.id - 1
        return not branch.expected, not main_reply, -branch.visits, branch.depth

    deeper, room = [], {branch.id: _SHOWN_REPLIES for branch in branches if branch.depth == 1}
    for branch in branches:
        if room.get(branch.parent) and branch.depth <= _SHOWN_DEPTH:
            room[branch.parent] -= 1
            room[branch.id] = _SHOWN_REPLIES
            deeper.append(branch)
    # A move never outranks the one before it, so what is kept hangs together.
    kept = {branch.id for branch in sorted(deeper, key=priority)[:_SHOWN]}
    return [branch for branch in branches if branch.depth == 1 or branch.id in kept]
