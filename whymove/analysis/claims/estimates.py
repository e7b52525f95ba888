"""Claims that rest on the referee's selective search. They are worded as the estimates that they are."""

from dataclasses import dataclass, field
from typing import Literal

from whymove.analysis.claims.base import Claim
from whymove.common.wording import estimated_percent
from whymove.games.estimates import HOPELESS, LOSING, Fault


@dataclass(frozen=True, kw_only=True)
class Chances(Claim):
    """The mover's winning chances after `line[0]`, and after the best move that the search found."""

    kind = "estimate"
    source: str = "search"

    chances: float
    best: str
    best_chances: float
    depth: int
    fault: Fault | None = None
    stance: Literal["agent is wrong", "better", "advice"] | None = None
    follows: bool = field(default=False, repr=False)  # the claim before this one has told what the move loses

    def words(self) -> str:
        own, top = estimated_percent(self.chances), estimated_percent(self.best_chances)
        if self.fault:
            opening = {
                "agent is wrong": "the agent seems to be wrong here: ",
                "better": "you seem to be right: ",
            }
            fall = f"winning chances fall from {top} (with {self.name(self.best)}) to {own}"
            if self.stance in opening:
                return f"{opening[self.stance]}{self.subject} {self._harm()}, as {fall}"
            return f"{'that' if self.follows else self.subject} {self._harm()}: {fall}"
        figures = f"winning chances are estimated at {own}"
        if own != top:
            figures += f", and at {top} with {self.name(self.best)}"
        if self.stance == "advice":
            return f"{self.subject} looks best: {figures}"
        if self.best_chances < HOPELESS:
            return f"the game is probably lost with or without {self.subject}: {figures}"
        return f"the referee finds no fault with {self.subject}: {figures}"

    def _harm(self) -> str:
        if self.fault == "doubtful":
            return "looks doubtful"
        if self.chances < LOSING:
            return "probably loses"
        return (
            "probably lets a win slip"
            if self.chances < 1 - LOSING <= self.best_chances
            else "looks like a mistake"
        )


@dataclass(frozen=True, kw_only=True)
class LikelyLine(Claim):
    """What has gone wrong at the end of `line`, which the search expects but does not prove."""

    kind = "setback"
    source: str = "search"

    motif: str  # such as `bind`
    squares: tuple[int, ...] = ()
    amount: int | None = None
    story: str = field(repr=False)

    def words(self) -> str:
        if not self.line[1:]:
            return f"after {self.subject}, {self.story}"
        return f"the likely line is {' '.join(self.line)}, after which {self.story}"
