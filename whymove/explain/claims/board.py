"""Claims that anyone can read off the board."""

from dataclasses import dataclass
from typing import Literal

from checkers.rules import Side
from whymove.explain.claims.base import Claim, Source
from whymove.explain.wording import listed, pieces, some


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


Aim = Literal["crown", "approach", "retreat", "centre"]


@dataclass(frozen=True, kw_only=True)
class Effect(Claim):
    """What a move does on the board. With `trade`, `line` goes on through the exchange."""

    kind = "effect"

    source: Source = "board"
    takes: tuple[str, ...] = ()  # "man" or "king" for each piece
    crowns: bool = False
    parries: str | None = None  # the capture that the enemy threatened; now it has none
    trade: Literal["forces", "offers"] | None = None
    threat: str | None = None  # the capture that the mover would have, if the enemy did not move
    aim: Aim | None = None  # of a move that does none of the above
    steps: int | None = None  # to the crowning row, or to the nearest enemy piece

    def deeds(self) -> list[str]:
        steps = some(self.steps or 1, "step")
        aims = {
            "crown": f"brings the man within {steps} of crowning",
            "approach": f"closes in, to {steps} from the nearest enemy piece",
            "retreat": f"backs away, to {steps} from the nearest enemy piece",
            "centre": "moves into the centre",
        }
        deeds = [
            self.takes and f"takes {pieces(self.takes)}",
            self.crowns and "crowns a king",
            self.parries and f"meets the threat of {self.parries}",
            self.trade and f"{self.trade} an even trade ({' '.join(self.line[1:])})",
            self.threat and f"threatens {self.threat}",
            self.aim and aims[self.aim],
        ]
        return [deed for deed in deeds if isinstance(deed, str)]

    def words(self) -> str:
        return f"{self.subject} {listed(self.deeds())}"
