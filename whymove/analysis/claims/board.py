"""Claims that anyone can read off the board."""

from dataclasses import dataclass, field
from typing import Any

from whymove.analysis.claims.base import Claim, Source
from whymove.games.remarks import Remark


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
    winner: str | None
    reason: str
    rule: str = field(repr=False)  # the reason, in words

    def words(self) -> str:
        how = f"{self.winner} has won" if self.winner else f"it is drawn by {self.rule}"
        return f"after {' '.join(self.line)} the game is over: {how}"


@dataclass(frozen=True, kw_only=True)
class Observation(Claim):
    """One of `Game.remarks` on the move `line[0]`. The remark gives its kind and its further fields."""

    source: Source = "board"
    remark: Remark = field(repr=False, hash=False)

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.remark.kind

    def words(self) -> str:
        return f"{self.subject} {self.remark.text}"

    def _stated(self) -> dict[str, Any]:
        return {**super()._stated(), **self.remark.details}
