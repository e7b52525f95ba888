"""What all claims share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal

from whymove.common.wording import sentence
from whymove_base.verdict import Result

Source = Literal["board", "search", "model", "tables"]

# What is so about the moves is kept apart from why the agent chose one, and from what a study logged.
Part = Literal["answer", "branch", "agent", "study"]


@dataclass(frozen=True, kw_only=True)
class Claim(ABC):
    """One statement. Its text is made from its fields and nothing else, so checking them checks the text."""

    kind: ClassVar[str]
    part: ClassVar[Part] = "answer"

    source: Source
    line: tuple[str, ...] = ()  # playable from the position
    material: int | None = (
        None  # the mover's net gain in pieces at the end of `line`, only where it is forced
    )
    result: Result | None = None  # for the mover once `line[0]` is played, only where it is proven
    named: bool = field(default=False, repr=False)  # the question has just named the move, so it can be "it"

    @abstractmethod
    def words(self) -> str:
        """The text, without its capital and full stop."""

    @property
    def text(self) -> str:
        return sentence(self.words())

    @property
    def subject(self) -> str:
        return "it" if self.named else self.line[0]

    def to_dict(self) -> dict[str, Any]:
        values = {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.repr}
        stated = {name: _plain(value) for name, value in values.items() if value not in (None, ())}
        return {"kind": self.kind, "text": self.text, **stated}


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(entry) for name, entry in value._asdict().items() if entry not in (None, ())}
    return list(map(_plain, value)) if isinstance(value, tuple) else value
