"""Decisions, and the file of decision rules that a behaviour model can be read from.

Rules are tried in order. Each keeps the options that it likes best among those still standing, so it never
removes them all, and a later rule only breaks the ties of the earlier ones.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

FORMAT = 1
MAX_FILE_BYTES = 1 << 20
MAX_VALUE = 10**9

_TESTS = (">=", "<=")
_RANKINGS = ("most", "least")


@dataclass(frozen=True, eq=False)
class Decisions:
    """Decision `i` is between the options `offsets[i]:offsets[i + 1]`, of which there is at least one."""

    facts: Mapping[str, np.ndarray]  # a value for each option
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def counts(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def owner(self) -> np.ndarray:
        """The decision of each option."""
        return np.repeat(np.arange(len(self)), self.counts)

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum over each decision's options."""
        return np.bincount(self.owner, values, len(self))

    def highest(self, values: np.ndarray) -> np.ndarray:
        """For each option, the highest value in its decision."""
        return np.maximum.reduceat(values, self.offsets[:-1])[self.owner]

    def chances(self, merit: np.ndarray) -> np.ndarray:
        """How likely each option is for a player who picks at random among those of the highest merit."""
        best = merit == self.highest(merit)
        return best / self.total(best)[self.owner]


@dataclass(frozen=True)
class Term:
    """A test of one fact (`>=` or `<=` the value), or a ranking by it (`most` or `least`)."""

    words: str
    fact: str
    test: str
    value: int = 0

    def __post_init__(self) -> None:
        if self.test not in (*_TESTS, *_RANKINGS):
            raise ValueError(f"a test is >=, <=, most or least, not {self.test!r}")
        if not all(isinstance(text, str) and text.isprintable() for text in (self.words, self.fact)):
            raise ValueError("a term's words and fact are text on one line")
        if not isinstance(self.value, int | float) or not abs(self.value) <= MAX_VALUE:
            raise ValueError(f"a term's value is a number up to {MAX_VALUE:,}, not {self.value!r:.40}")

    @property
    def ranks(self) -> bool:
        return self.test in _RANKINGS


@dataclass(frozen=True)
class Rule:
    """Its figures count the decisions in which it removed an option while the one played still stood."""

    action: str  # "prefer" or "avoid"
    move: tuple[Term, ...]  # tests that must all hold, or one ranking
    when: tuple[Term, ...] = ()
    support: int = 0  # how many such decisions there were
    confidence: float | None = None  # the share in which it kept the option that was played
    chance: float | None = None  # the confidence that it would have against a random player
    win_rate: float | None = None  # the score in the games in which it was followed: a draw counts half

    def __post_init__(self) -> None:
        if self.action not in ("prefer", "avoid"):
            raise ValueError(f"an action is prefer or avoid, not {self.action!r}")
        if not self.move:
            raise ValueError("a rule must name some kind of move")
        if not all(
            share is None or 0 <= share <= 1 for share in (self.confidence, self.chance, self.win_rate)
        ):
            raise ValueError("confidence, chance and win_rate lie from 0 to 1")
        if any(term.ranks for term in (*self.when, *(self.move if len(self.move) > 1 else ()))):
            raise ValueError("most and least cannot be combined with other terms, nor stand under `when`")

    @property
    def text(self) -> str:
        article = "the" if self.move[0].ranks else "a"
        advice = f"{self.action} {article} move that {' and '.join(term.words for term in self.move)}."
        if not self.when:
            return advice[0].upper() + advice[1:]
        return f"When {' and '.join(term.words for term in self.when)}, {advice}"

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Rulebook:
    """Decision rules in order. Each narrows the options that the ones before have left."""

    rules: tuple[Rule, ...]
    decisions: int = 0  # how many the figures were counted on

    def __str__(self) -> str:
        lines = [f"{number:2}. {rule}{_figures(rule)}" for number, rule in enumerate(self.rules, start=1)]
        return "\n".join(lines) or "No rule stands out from chance."

    def to_dict(self) -> dict[str, Any]:
        rules = [{"text": rule.text} | asdict(rule) for rule in self.rules]
        return {"format": FORMAT, "decisions": self.decisions, "rules": rules}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2) + "\n"

    @classmethod
    def read(cls, path: str | Path) -> "Rulebook":
        try:
            with Path(path).open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise ValueError("it is larger than 1 MB")
            saved = json.loads(data)
            if saved["format"] != FORMAT:
                raise ValueError(f"it has format {saved['format']!r}, and this release reads {FORMAT}")
            return cls(tuple(map(_rule, _listed(saved["rules"]))), int(saved.get("decisions", 0)))
        except OSError as error:
            raise ValueError(f"cannot read the rules in {path}: {error.strerror}") from None
        except KeyError as error:
            raise ValueError(f"{path} holds no rules: {error} is missing") from None
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise ValueError(f"{path} holds no rules: {error}") from None


def _listed(saved: Any) -> list[dict[str, Any]]:
    if not isinstance(saved, list) or not all(isinstance(entry, dict) for entry in saved):
        raise ValueError(f"rules and terms are lists of objects, unlike {saved!r:.40}")
    return saved


def _rule(saved: dict[str, Any]) -> Rule:
    # Passing over a misspelt `when` would make the rule hold always.
    if unknown := saved.keys() - {"text", *(entry.name for entry in fields(Rule))}:
        raise ValueError(f"a rule has no key {min(unknown)!r:.40}")
    move, when = (
        tuple(Term(**term) for term in _listed(terms)) for terms in (saved["move"], saved.get("when", []))
    )
    shares = (saved.get(name) for name in ("confidence", "chance", "win_rate"))
    figures = [None if share is None else float(share) for share in shares]
    return Rule(str(saved["action"]).strip().lower(), move, when, int(saved.get("support", 0)), *figures)


def _figures(rule: Rule) -> str:
    shares = {"confidence": rule.confidence, "by chance": rule.chance, "score": rule.win_rate}
    known = "".join(f", {name} {share:.0%}" for name, share in shares.items() if share is not None)
    return f" (support {rule.support:,}{known})" if rule.support else ""
