"""Claims that anyone can read off the board."""

from dataclasses import dataclass

from checkers.rules import Side
from whymove.analysis.explain.claims.base import Claim, Source


@dataclass(frozen=True, kw_only=True)
class Illegal(Claim):
    kind = "illegal"

    source: Source = "board"
    move: str
    reason: str

    def words(self) -> str:
        return f"{'it' if self.named else self.move} is illegal, because {self.reason}"


@dataclass(frozen=True, kw_only=True)
class Forced(Claim):
    kind = "forced"

    source: Source = "board"
    capture: bool  # other moves would be legal, were there nothing to take

    def words(self) -> str:
        cause = (
            "a capture must be taken, and there is no other" if self.capture else "it is the only legal move"
        )
        return f"{self.subject} is forced: {cause}"


@dataclass(frozen=True, kw_only=True)
class Ending(Claim):
    """The game is over at the end of `line`."""

    kind = "ending"

    source: Source = "board"
    winner: Side | None
    reason: str

    def words(self) -> str:
        rule = "repetition" if self.reason == "repetition" else "the 40-move rule"
        how = f"{self.winner} has won" if self.winner else f"it is drawn by {rule}"
        return f"after {' '.join(self.line)} the game is over: {how}"
