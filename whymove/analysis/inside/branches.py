"""The search tree as plain rows, and the part of it that a table or a picture has room for."""

from collections.abc import Sequence
from typing import NamedTuple

from search.plain_tree import Node
from whymove.common.wording import estimate

_SHOWN = 24  # besides the moves at the root
_SHOWN_DEPTH = 6
_SHOWN_REPLIES = 3  # to one move
_WIDE, _SHOWN_OF_WIDE = 48, 12  # of more tried moves than the first at the root, only so many are shown
_SHOWN_UNTRIED = 5


class Branch(NamedTuple):
    """A move in the tree. Its figures are from the side that makes it."""

    id: int  # its place in the list, from 1
    parent: int  # 0 for a move at the root
    depth: int
    side: str
    move: str
    visits: int
    value: float | None
    error: float | None
    proof: str | None
    plies: int | None
    drawn: bool  # the search counts it as a draw, and looks no further
    expected: bool  # on the line that the agent expects, which starts with the move that it plays
    rollout: int | None  # the number of the first rollout that started here
    rollouts: int | None  # how many did
    prior: float | None

    def outlook(self) -> str:
        if self.proof:
            return f"{'wins' if self.proof == 'win' else 'loses'} in {self.plies}"
        if self.drawn:
            return "draws"
        return "" if self.value is None else estimate(self.value, None)

    def prior_text(self) -> str:
        return "" if self.prior is None else f"{self.prior:.1%}"


def branches_of(root: Node, line: Sequence[str], numbered: bool) -> list[Branch]:
    """Every move, each before its replies. The move on `line` comes first, then the most visited.

    Rollouts can be `numbered` only in a tree that holds every move that was tried.
    """
    branches, rollout = list[Branch](), 1
    pending: list[tuple[Node, int, int, bool]] = [(root, 0, 0, True)]
    while pending:
        node, parent, depth, expected = pending.pop()
        own_id = 0
        if depth:
            own_id, drawn = len(branches) + 1, node.proof == "draw"
            started = node.visits - sum(child.visits for child in node.children)
            has_number = numbered and node.visits > 0
            branches.append(
                Branch(
                    own_id,
                    parent,
                    depth,
                    node.side,
                    str(node.move),
                    node.visits,
                    node.value,
                    node.error,
                    None if drawn else node.proof,
                    node.plies,
                    drawn,
                    expected,
                    rollout if has_number else None,
                    started if has_number else None,
                    node.prior,
                )
            )
            rollout += started
        if not node.children:
            continue
        ahead = line[depth : depth + 1] if expected else ()
        children = sorted(
            node.children, key=lambda child: (child.move in ahead, child.visits, child.prior or 0)
        )
        pending += [(child, own_id, depth + 1, child.move in ahead) for child in children]
    return branches


def path_to(branch: Branch, branches: Sequence[Branch]) -> tuple[str, ...]:
    moves = [branch.move]
    while branch.parent:
        branch = branches[branch.parent - 1]
        moves.append(branch.move)
    return tuple(reversed(moves))


def first_moves(branches: Sequence[Branch]) -> tuple[list[Branch], list[Branch]]:
    """The tried moves at the root that there is room for, and the untried ones."""
    tried = [branch for branch in branches if branch.depth == 1 and branch.visits]
    untried = [branch for branch in branches if not branch.visits]
    return tried[:_SHOWN_OF_WIDE] if len(tried) > _WIDE else tried, untried[:_SHOWN_UNTRIED]


def pruned(branches: Sequence[Branch]) -> list[Branch]:
    """The moves at the root with their main replies, the expected line, and then the most visited moves."""

    def priority(branch: Branch) -> tuple[bool, bool, int, int]:
        main_reply = branch.depth == 2 and branch.parent == branch.id - 1
        return not branch.expected, not main_reply, -branch.visits, branch.depth

    kept = {branch.id for moves in first_moves(branches) for branch in moves}
    deeper, room = [], dict.fromkeys(kept, _SHOWN_REPLIES)
    for branch in branches:
        if room.get(branch.parent) and branch.depth <= _SHOWN_DEPTH:
            room[branch.parent] -= 1
            room[branch.id] = _SHOWN_REPLIES
            deeper.append(branch)
    for branch in sorted(sorted(deeper, key=priority)[:_SHOWN]):
        if branch.parent in kept:  # an own agent may give a move more visits than the one before it
            kept.add(branch.id)
    return [branch for branch in branches if branch.id in kept]
