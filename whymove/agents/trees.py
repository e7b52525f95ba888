"""Reading the search tree that an own agent returns: a `Node`, or one of OpenSpiel's search nodes."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

from search.decision import Candidate
from search.plain_tree import MAX_NODES, Node, copy_tree
from whymove_base.state import State

_MAX_LINE = 8


def is_tree(root: object) -> bool:
    """Whether `read_tree` takes this."""
    return isinstance(root, Node) or hasattr(root, "explore_count")


def read_tree(position: State, root: Any, limit: int = MAX_NODES) -> Node:
    """The most visited part of a tree, checked and in plain types. Proofs are left out, as nobody can check them."""
    if isinstance(root, Node):
        return copy_tree(position, root, _checked_children, limit)
    if not is_tree(root):
        raise TypeError(
            f"a tree must be a whymove.Node or a search node of OpenSpiel, not {type(root).__name__}"
        )
    from whymove.agents.openspiel.tree import convert_tree

    return convert_tree(position, root, limit, proofs=False)


def candidates_of(position: State, root: Any) -> tuple[Candidate, ...]:
    """A candidate for each legal move, from a tree. It reads only the root's moves and their main lines."""
    if not isinstance(root, Node):
        from whymove.agents.openspiel.tree import read_root

        return tuple(
            Candidate(one.move, one.visits, one.value, one.line, one.error, prior=one.prior)
            for one in read_root(position, root)[1]
        )
    given = {node.move: (node, source) for node, source in _checked_children(position, root)}
    candidates = []
    for move in position.legal_moves():
        node, source = given.get(str(move)) or (Node(), Node())
        line = _main_line(position, move, source)
        candidates.append(Candidate(move, node.visits, node.value, line, node.error, prior=node.prior))
    return tuple(candidates)


def _main_line(position: State, move: Any, node: Node) -> tuple[str, ...]:
    line = [move]
    while len(line) < _MAX_LINE and node.children:
        node = max(node.children, key=lambda child: child.visits)
        if not node.visits:
            break
        position = position.play(line[-1])
        line.append(position.parse_move(node.move))
    return tuple(map(str, line))


def _checked_children(position: State, parent: Node) -> Iterator[tuple[Node, Node]]:
    seen = set()
    for child in parent.children:
        if not isinstance(child, Node):
            raise TypeError(
                f"the children of a Node must be a list of Nodes, and one is {type(child).__name__}"
            )
        move, visits, prior = str(position.parse_move(child.move)), int(child.visits), _finite(child.prior)
        if move in seen:
            raise ValueError(f"a node of the tree has the move {move} twice")
        if visits < 0:
            raise ValueError(f"{move} has {visits} visits in the tree")
        if prior is not None and not 0 <= prior <= 1 + 1e-6:
            raise ValueError(f"a prior must be a probability from 0 to 1, and that of {move} is {prior:g}")
        seen.add(move)
        # Searches start a node's mean at 0, which is no estimate.
        value = _finite(child.value) if visits else None
        yield Node(move, visits, value, prior, error=_finite(child.error)), child


def _finite(figure: Any) -> float | None:
    return float(figure) if figure is not None and isfinite(figure) else None
