"""The entries of a result: a habit, a weak spot, a difference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mining.behaviour import Tally
from whymove.analysis.habits.games import Example
from whymove.games import Game


class Blunders(NamedTuple):
    """Among the moves that the referee judged: those of some kind, and the others."""

    blunders: int
    moves: int
    other_blunders: int
    other_moves: int

    @property
    def is_high(self) -> bool:
        """Whether the rate is half as high again as among the other moves, on more than a handful of blunders."""
        return (
            self.blunders >= 5 and self.blunders * self.other_moves > 1.5 * self.other_blunders * self.moves
        )

    def rates(self, others: str = "the others") -> str:
        here, elsewhere = rate(self.blunders, self.moves), rate(self.other_blunders, self.other_moves)
        return f"{here} of {self.moves:,} moves, against {elsewhere} of {others}"


@dataclass(frozen=True)
class Finding:
    """A sentence, the figures behind it in words and as data, and moves that show it."""

    text: str
    evidence: str
    figures: dict[str, Any]
    examples: Sequence[Example]

    def to_dict(self, game: Game) -> dict[str, Any]:
        examples = [example.to_dict(game) for example in self.examples]
        return {"text": self.text, "evidence": self.evidence, **self.figures, "examples": examples}

    def __str__(self) -> str:
        return f"{self.text} {self.evidence}"


def counts(tally: Tally) -> str:
    """`1 of 500 chances (0.2%)`."""
    return f"{tally.played:,} of {tally.occasions:,} chances ({rate(tally.played, tally.occasions)})"


def expectation(tally: Tally) -> str:
    """`243 (49%)`."""
    return f"{tally.expected:,.0f} ({rate(tally.expected, tally.occasions)})"


def rate(part: float, whole: int) -> str:
    share = part / max(whole, 1)
    if 0 < share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def leading(text: str) -> str:
    """Text that begins a sentence. A name keeps its case."""
    return f"T{text[1:]}" if text.startswith("the ") else text
