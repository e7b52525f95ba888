"""The two sides, the rule sets and the named starts."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from checkers.errors import UnknownRulesError

Side = Literal["red", "white"]

STARTS = {
    "3v3": "B:W30,31,32:B10,11,12",
    "6v6": "B:W26,27,29,30,31,32:B1,2,3,4,6,7",
    "12v12": "B:W21-32:B1-12",
}


class Tariff(NamedTuple):
    """All that a move's reward depends on besides the move."""

    kings_score: bool
    capture: int
    crown: int


@dataclass(frozen=True)
class Rules:
    name: str
    must_capture: bool
    kings_score: bool  # a king earns the crowning reward whenever it lands on a back row
    # For playtests. Other points make the same moves legal, so the rules still count as the same.
    capture_points: int = field(default=7, compare=False)
    crown_points: int = field(default=7, compare=False)

    @cached_property
    def tariff(self) -> Tariff:
        return Tariff(self.kings_score, self.capture_points, self.crown_points)

    def __str__(self) -> str:
        return self.name


ENGLISH = Rules("english", must_capture=True, kings_score=False)
PAPER = Rules("paper", must_capture=False, kings_score=True)


def rules_named(name: str | Rules) -> Rules:
    if isinstance(name, Rules):
        return name
    for rules in ENGLISH, PAPER:
        if rules.name == str(name).strip().lower():
            return rules
    raise UnknownRulesError(f"unknown rules {name!r}; choose english or paper")


def other(side: Side) -> Side:
    return "white" if side == "red" else "red"
