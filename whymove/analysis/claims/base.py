"""What all claims share."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal

from whymove.common.wording import sentence
from whymove.games.tactics import Phrasing
from whymove_base.verdict import Result

Source = str  # `board`, `search`, `model`, or a referee's own, such as `tables`

# What is so about the moves is kept apart from why the agent chose one, and from what a study logged.
Part = Literal["answer", "branch", "agent", "study"]


@dataclass(frozen=True, kw_only=True)
class Claim(ABC):
    """One statement. Its text is made from its fields and nothing else, so checking them checks the text."""

    kind: ClassVar[str]
    part: ClassVar[Part] = "answer"

    source: Source
    line: tuple[str, ...] = ()  # playable from the position
    material: int | None = None  # the mover's net gain in pieces at the end of `line`, if it is forced
    result: Result | None = None  # for the mover once `line[0]` is played, only where it is proven
    detail: bool = False  # the text of an answer has it only if details are asked for
    named: bool = field(default=False, repr=False)  # the question has just named the move, so it can be "it"
    phrasing: Phrasing = field(default=Phrasing(), repr=False)

    @abstractmethod
    def words(self) -> str:
        """The text, without its capital and full stop."""

    @property
    def text(self) -> str:
        words = self.words()
        # A move keeps its case, since in chess bxc3 and Bxc3 are different moves.
        return sentence(words, capital=words.split()[0].rstrip(",") not in self.opening_moves)

    @property
    def sentences(self) -> int:
        return len(re.findall(r'[.?!]"?(?: |$)', self.text))

    @property
    def opening_moves(self) -> tuple[str, ...]:
        """The moves with which the text may begin."""
        return () if self.named else self.line[:1]

    @property
    def subject(self) -> str:
        return "it" if self.named else self.name(self.line[0])

    def name(self, *moves: str, joiner: str = "and") -> str:
        return self.phrasing.name(*moves, joiner=joiner)

    def to_dict(self) -> dict[str, Any]:
        stated = {name: _plain(value) for name, value in self._stated().items() if value not in (None, ())}
        return {"kind": self.kind, "text": self.text, **stated}

    def _stated(self) -> dict[str, Any]:
        """The fields that JSON shows. The others hold only words."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.repr}


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(entry) for name, entry in value._asdict().items() if entry not in (None, ())}
    return list(map(_plain, value)) if isinstance(value, tuple) else value
