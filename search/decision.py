"""What an agent returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from whymove_base.state import Move

if TYPE_CHECKING:
    from search.plain_tree import Node


# These classes are not frozen, because a frozen one takes three times as long to make. Nothing changes them.
@dataclass(slots=True, unsafe_hash=True)
class Candidate:
    """What the agent learned about one legal move. Everything is from the mover's side.

    Parameters
    ----------
    move : Move
    visits : int
        How many simulations the move got.
    value : float, optional
        From -1 (lost) to 1 (won), or the points to come under `objective=points`. None if never looked at.
    line : tuple of str
        The play that the agent expects, starting with the move itself.
    error : float, optional
        The standard error of a sampled `value`.
    proof : {"win", "draw", "loss"}, optional
        Set only when the result is certain.
    plies : int, optional
        A proven win or loss takes at most this many, the move itself included.
    prior : float, optional
        The probability that the agent's policy gave the move before any search.
    """

    move: Move
    visits: int = 0
    value: float | None = None
    line: tuple[str, ...] = ()
    error: float | None = None
    proof: Literal["win", "draw", "loss"] | None = None
    plies: int | None = None
    prior: float | None = None


@dataclass(slots=True, unsafe_hash=True)
class Decision:
    """An agent's move, and what it learned about each legal one.

    Parameters
    ----------
    move : Move
    candidates : tuple of Candidate
        One for each legal move, in the order of `legal_moves`. An own agent may leave out any.
    iterations : int
        The number really run.
    budget_used : float
        As a share of the budget.
    settled : float
        The share of the budget after which the choice no longer changed.
    calls : int, optional
        Of the forward model, if the agent counts them.
    sampled : bool
        The move was drawn at random by its visits or its prior, as at a temperature, so it need not be the best.
    tree : Node, optional
        The root of the search tree. An own agent may give one of OpenSpiel's search nodes.
    """

    move: Move
    candidates: tuple[Candidate, ...] = ()
    iterations: int = 0
    budget_used: float = 0.0
    settled: float = 0.0
    calls: int | None = None
    sampled: bool = False
    tree: Node | None = field(default=None, repr=False, compare=False)

    def candidate(self, move: Move | str) -> Candidate:
        """The candidate for a legal move, written in full."""
        return {str(candidate.move): candidate for candidate in self.candidates}[str(move)]

    @property
    def chosen(self) -> Candidate:
        return self.candidate(self.move)
