"""The source of a game's verdicts. Study, compare, review, explanations and the page all ask the same one."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from whymove_base.state import Move
from whymove_base.verdict import Verdict


class Referee(ABC):
    """Knows the true result of moves. Agents never ask it while they play."""

    source: ClassVar[str]  # the `source` of its claims, such as `tables`
    title: ClassVar[str]  # its name in a sentence, such as `the endgame tables`

    @abstractmethod
    def judge(self, position: Any) -> dict[Move, Verdict]:
        """The verdict on every legal move of a position that is covered, and otherwise on those that it knows."""

    def why_not_covered(self, position: Any) -> str | None:
        """The reason why some legal move has no verdict, or None if all have one."""
        return None

    def covers(self, position: Any) -> bool:
        """Whether every legal move has a verdict. That then holds in every position that can follow."""
        return self.why_not_covered(position) is None
