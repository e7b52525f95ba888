"""What an agent returns."""

from dataclasses import dataclass
from typing import Literal

from whymove_base.state import Move


@dataclass(frozen=True, slots=True)
class Candidate:
    """What the agent learned about one legal move. Everything is from the mover's side."""

    move: Move
    visits: int = 0
    # From -1 (lost) to 1 (won), or the points to come under `objective=points`. None if never looked at.
    value: float | None = None
    line: tuple[str, ...] = ()  # the play that the agent expects, starting with the move itself
    error: float | None = None  # the standard error of a sampled `value`
    proof: Literal["win", "draw", "loss"] | None = None  # set only when the result is certain
    plies: int | None = None  # a proven win or loss takes at most this many, the move itself included


@dataclass(frozen=True, slots=True)
class Decision:
    """An agent's move, and what it learned about each legal one."""

    move: Move
    candidates: tuple[Candidate, ...]  # one per legal move, in the order of `legal_moves`
    iterations: int = 0  # the number really run
    budget_used: float = 0.0  # as a share of the budget
    settled: float = 0.0  # the share of the budget after which the choice no longer changed
    calls: int | None = None  # of the forward model, if the agent counts them

    def candidate(self, move: Move | str) -> Candidate:
        """The candidate for a legal move, written in full."""
        return {str(candidate.move): candidate for candidate in self.candidates}[str(move)]

    @property
    def chosen(self) -> Candidate:
        return self.candidate(self.move)
