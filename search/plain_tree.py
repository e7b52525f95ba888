"""How an agent of any game shows its search: the tree in plain objects, and the rollouts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import Any, Literal, Protocol, runtime_checkable

from whymove_base.state import Move, State

MAX_NODES = 50_000
MAX_DEPTH = 100  # of a limited copy, so that it can be pickled, which recurses


@dataclass(slots=True)
class Node:
    """One move in a search tree. The root stands for the position, and only its `children` are read.

    Parameters
    ----------
    move : Move or str
        The move that leads here.
    visits : int
        How many simulations went through it. 0 means that it was never tried.
    value : float, optional
        Its mean result, from -1 to 1, for the side that makes the move.
    prior : float, optional
        The probability that the agent's policy gave it before the search.
    children : sequence of Node
        The moves that can follow. They need not be all of them.
    error, proof, plies
        As in `Candidate`. Only the built-in agents' proofs are kept.
    side : str
        Who makes the move. whymove fills it in.
    """

    move: Move | str | None = None
    visits: int = 0
    value: float | None = None
    prior: float | None = None
    children: Sequence["Node"] = field(default=(), repr=False)
    error: float | None = field(default=None, kw_only=True)
    proof: Literal["win", "draw", "loss"] | None = field(default=None, kw_only=True)
    plies: int | None = field(default=None, kw_only=True)
    side: str = field(default="", kw_only=True)


def copy_tree(
    position: State,
    root: Any,
    children_of: Callable[[State, Any], Iterable[tuple[Node, Any]]],
    limit: int | None = MAX_NODES,
) -> Node:
    """Copy the most visited part of a tree of any kind, of about `limit` nodes. With None, copy all of it.

    `children_of(position, node)` pairs each child of a node with a childless Node whose move is legal there.
    The copy has every legal move at the root and only tried moves below, all written as text.
    """
    top, size, order = Node(), 0, count()
    pending: list[tuple[int, int, int, State, Node, Any]] = [(0, next(order), 0, position, top, root)]
    while pending and (limit is None or size < limit):
        _, _, depth, before, node, source = heappop(pending)
        here, children = before.play(node.move) if depth else before, list[Node]()
        for child, below in children_of(here, source):
            child.side = here.side
            if child.visits or not depth:
                children.append(child)
            if child.visits and (limit is None or depth + 1 < MAX_DEPTH) and len(below.children):
                heappush(pending, (-child.visits, next(order), depth + 1, here, child, below))
        node.children, size = children, size + len(children)
    named = {child.move for child in top.children}
    top.children = [
        *top.children,
        *(Node(name, side=position.side) for name in map(str, position.legal_moves()) if name not in named),
    ]
    top.visits = sum(child.visits for child in top.children)
    return top


class RolloutMove(Protocol):
    """One move of a rollout. `str` gives the reason with its evidence."""

    @property
    def position(self) -> State: ...

    @property
    def move(self) -> str: ...

    @property
    def reason(self) -> str:
        """One of a few phrases, which an event log uses as activities."""

    @property
    def score(self) -> float:
        """What minimax made of the move, for the mover."""

    def to_dict(self) -> dict[str, Any]: ...


# Takes the positions from the root to a node, and whether the search counts that node as drawn.
# Returns the moves of the rollout that started there, and a few words on how it ended.
PlayOut = Callable[[Sequence[Any], bool], tuple[tuple[RolloutMove, ...], str]]


@runtime_checkable
class ShowsRollouts(Protocol):
    """An agent whose rollouts can be shown. All that start at one node of its tree are the same."""

    @property
    def simulation_depth(self) -> int:
        """The most moves that a rollout shows."""

    def replay_rollouts(self, position: Any, seed: int) -> PlayOut:
        """The rollouts behind `decide_with_tree(position, seed)`."""
