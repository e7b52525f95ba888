"""What a referee says of a move. Nothing here depends on the game."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Result = Literal["win", "draw", "loss"]

RESULTS: dict[int, Result] = {1: "win", 0: "draw", -1: "loss"}

_VALUES = {result: value for value, result in RESULTS.items()}


class Verdict(NamedTuple):
    """What a move leads to with best play, for the player who makes it."""

    result: Result
    plies: int | None = None  # the move included, or None for a draw; avoiding a draw rule can take longer
    proven: bool = True  # if not, a draw rule may yet turn the win or loss into a draw
    by_rule: bool = False  # it is a draw only because a draw rule comes before the win or loss

    def __str__(self) -> str:
        if self.plies is None:
            return "draw by rule" if self.by_rule else "draw"
        decided = f"{self.result} in {self.plies} {'ply' if self.plies == 1 else 'plies'}"
        return decided if self.proven else f"{decided} or a draw by rule"

    @property
    def at_least(self) -> int:
        """The worst that the result can be: 1, 0 or -1."""
        return _VALUES[self.result] if self.proven else min(_VALUES[self.result], 0)

    @property
    def at_most(self) -> int:
        """The best that the result can be."""
        return _VALUES[self.result] if self.proven else max(_VALUES[self.result], 0)

    @property
    def merit(self) -> tuple[int, int]:
        """A key by which better moves sort higher: by result, and then the faster win or the slower loss."""
        return self.at_least + self.at_most, -_VALUES[self.result] * (self.plies or 0)

    def is_blunder(self, rivals: Iterable["Verdict"]) -> bool:
        """Whether one of the position's other moves is proven to have a better result."""
        return any(rival.at_least > self.at_most for rival in rivals)
