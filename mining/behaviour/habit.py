"""A habit: in some situation, a weight on some kind of move. And the sentence that states it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any, NamedTuple, Protocol, Self, cast

import numpy as np

from mining.behaviour.record import Record, Sample

MAX_WEIGHT = 1000

_COMPARISONS: dict[str, Any] = {">=": np.greater_equal, "<=": np.less_equal, "==": np.equal, "in": np.isin}
_EXTREMES = {"highest": 1, "lowest": -1}
_SCALES = {"most": 1, "least": -1}
_SUBJECTS = ("move", "position", "own", "enemy", "either")
_FURTHEST_BACK = 100


class Situation(Protocol):
    """Something that holds at some decisions."""

    @property
    def negated(self) -> bool: ...

    @property
    def text(self) -> str: ...

    def holds(self, sample: Sample) -> np.ndarray: ...

    def __invert__(self) -> Self: ...


@dataclass(frozen=True)
class Term:
    """A test of one fact of a legal `move`, of the `position`, or of an earlier move by the `own` or `enemy` side.

    An event, which any move of the game so far may be, can also be of `either` side.

    `>=`, `<=`, `==` and `in` compare the fact with `value`. `highest` and `lowest` pass the legal moves that have the
    extreme value. `most` and `least` do not pass or fail: a habit's weight counts once for each unit of the fact.
    """

    words: str  # "captures", after "a move that"; for a situation, a clause such as "when ahead"
    fact: str
    test: str = ">="
    value: float | tuple[float, ...] = 1
    of: str = "move"
    opposite: str = ""  # the words for failing the test, where there are some without a "no" or "not"
    negated: bool = False
    back: int = 1  # which earlier move: 1 is that side's last, 2 the one before, and 0 its first
    span: str = ""  # the words for a range or a list of values, which stands for `{}`, as in "in plies {}"

    def __post_init__(self) -> None:
        if self.test not in (*_COMPARISONS, *((*_EXTREMES, *_SCALES) if self.of == "move" else ())):
            raise ValueError(f"a term of {self.of!r:.40} has no test {self.test!r:.40}")
        if self.of not in _SUBJECTS:
            raise ValueError(f"a term is of {', '.join(_SUBJECTS)}, not {self.of!r:.40}")
        if self.back not in range(_FURTHEST_BACK):
            raise ValueError(f"a term looks up to {_FURTHEST_BACK - 1} moves back, not {self.back!r:.40}")
        texts = self.words, self.fact, self.opposite, self.span
        if not all(isinstance(text, str) and text.isprintable() for text in texts):
            raise ValueError("a term's words and fact are text on one line")
        numbers = self.value if isinstance(self.value, tuple) and self.test == "in" else [self.value]
        if not all(isinstance(number, int | float) and isfinite(number) for number in numbers):
            raise ValueError(
                f"a term's value is a number, or for `in` a list of them, not {self.value!r:.40}"
            )

    def __invert__(self) -> Self:
        return replace(self, negated=not self.negated)

    @property
    def graded(self) -> bool:
        return self.test in _SCALES

    @property
    def is_denial(self) -> bool:
        """Whether only "unless" or "except" can put it in words."""
        return self.negated and not self.opposite

    @property
    def text(self) -> str:
        return (self.opposite or f"except {self.words}") if self.negated else self.words

    def values(self, sample: Sample) -> np.ndarray:
        """For each option, whether it passes, or how far it lies above the worst if the term is graded."""
        values = sample.of_moves(self.fact)
        if self.test in _COMPARISONS:
            return self._passes(values)
        signed = values.astype(np.int32) * (_EXTREMES | _SCALES)[self.test]
        if self.graded:
            return (signed + sample.decisions.highest(-signed)).clip(max=2**15 - 1).astype(np.int16)
        return (signed == sample.decisions.highest(signed)) != self.negated

    def holds(self, sample: Sample) -> np.ndarray:
        """For each decision, whether the situation is so."""
        if self.of == "position":
            return self._passes(sample.of_positions(self.fact))
        plies = sample.last_move(self.of, self.back)
        if (key := (self.of, self.back, self.fact)) not in sample.memo:
            sample.memo[key] = sample.record.of_played(self.fact)[plies]
        return np.where(plies >= 0, self._passes(sample.memo[key]), self.negated)

    def happens(self, record: Record) -> np.ndarray:
        """By side and ply: whether the move is this event, as that side sees it."""
        return self._passes(record.of_played(self.fact)) & record.made_by(self.of)

    def _passes(self, values: np.ndarray) -> np.ndarray:
        return _COMPARISONS[self.test](values, self.value) != self.negated


def any_of(terms: Sequence[Term]) -> Term:
    """The term that passes wherever one of these does. Each tests for one value of the same fact."""
    *firsts, last = values = sorted(cast(float, term.value) for term in terms)
    words = terms[0].span.replace("{}", f"{', '.join(map(str, firsts))} or {last}")
    return replace(terms[0], words=words, test="in", value=tuple(values))


def _is_exception(situation: Situation) -> bool:
    return situation.text.startswith("except")


def situation_text(parts: Sequence[Situation]) -> str:
    """Situations that all hold, with any exception last. Two thresholds of one fact make a range."""
    match parts:
        case [Term(test="<=") as one, Term(test="<=") as other] if (
            one.span and one.span == other.span and one.negated != other.negated
        ):
            low, high = sorted(cast(float, term.value) for term in (one, other))
            return one.span.replace("{}", f"{low + 1} to {high}" if low + 1 < high else str(high))
    text = ""
    for words in sorted(
        (part.text for part in parts),
        key=lambda words: (words.startswith("except"), words.startswith("when")),
    ):
        joiner = ", " if words.startswith("except") else " and "
        text = f"{text}{joiner}{words}" if text else words
    return text


class Tally(NamedTuple):
    """How often a kind of move was played, where some legal moves were of that kind and some were not."""

    occasions: int
    played: int
    expected: float  # from good play and the stronger habits
    by_chance: float  # from a uniform choice
    explains: float  # the log-likelihood that the habit adds, as a share of what a uniform choice leaves open


@dataclass(frozen=True)
class Habit:
    """Where all of `when` holds, `weight` is added to the log-odds of the moves that pass all of `move`."""

    move: tuple[Term, ...]
    when: tuple[Situation, ...] = ()
    weight: float = 0.0
    strict: bool = False  # it removes every move that it likes less than another, as a decision rule does
    good_play: bool = False  # any sound player has it
    tally: Tally | None = None

    def __post_init__(self) -> None:
        if not self.move or any(term.of != "move" for term in self.move):
            raise ValueError("a habit must name some kind of move")
        if any(isinstance(term, Term) and term.of in ("move", "either") for term in self.when):
            raise ValueError("a term under `when` is of the position, or of a side's last move")
        if len(self.move) > 1 and any(term.graded for term in self.move):
            raise ValueError("most and least cannot be combined with other terms")
        if not isinstance(self.weight, int | float) or not abs(self.weight) <= MAX_WEIGHT:
            raise ValueError(f"a weight is a number up to {MAX_WEIGHT:,}, not {self.weight!r:.40}")

    def values(self, sample: Sample) -> np.ndarray:
        """What the weight is multiplied by, for each option."""
        values = self.move[0].values(sample)
        for term in self.move[1:]:
            values = values & term.values(sample)
        for situation in self.when:
            values = values * sample.spread(situation.holds(sample))
        return values

    def matches(self, sample: Sample) -> np.ndarray:
        """Whether each option is of the kind that the sentence names, in a decision where another is not."""
        values, decisions = self.values(sample), sample.decisions
        best = values == decisions.highest(values)
        return best & sample.spread(decisions.total(best) < decisions.counts)

    @property
    def kind(self) -> str:
        """The kind of move in words, such as `a move that captures, unless it crowns`."""
        stated = " and ".join(term.text for term in self.move if not term.is_denial)
        denied = " or ".join(term.words for term in self.move if term.is_denial)
        return (f"a move that {stated}" if stated else "any move") + (
            f", unless it {denied}" if denied else ""
        )

    def sentence(self, predicate: str) -> str:
        """The situation, then `predicate`, then any exception. A predicate that comes first keeps its case."""
        exceptions = [part for part in self.when if _is_exception(part)]
        opening = situation_text([part for part in self.when if part not in exceptions])
        parts = opening[:1].upper() + opening[1:], predicate, situation_text(exceptions)
        return ", ".join(filter(None, parts)) + "."

    @property
    def has_exception(self) -> bool:
        """Whether its words need "unless" or "except"."""
        return any(term.is_denial for term in self.move) or any(map(_is_exception, self.when))

    @property
    def is_reversed(self) -> bool:
        """Whether `text` speaks of the exceptions, since "avoids ... except" would be a double negative."""
        return self.has_exception and (
            self.tally.played < self.tally.expected if self.tally else self.weight < 0
        )

    @property
    def text(self) -> str:
        text = self._reversed() if self.is_reversed else self.sentence(f"it {self._verb} {self.kind}")
        return text[0].upper() + text[1:]

    def _reversed(self) -> str:
        stated = tuple(term for term in self.move if not term.is_denial) or (Term("is legal", ""),)
        rest = Habit(stated, tuple(part for part in self.when if not _is_exception(part)))
        exceptions = " or ".join(
            [
                *(f"if that move {term.words}" for term in self.move if term.is_denial),
                *((~part).text for part in self.when if _is_exception(part)),
            ]
        )
        if only := {"never plays": "only", "almost never plays": "almost only"}.get(self._verb):
            return rest.sentence(f"it plays {rest.kind} {only} {exceptions}")
        return rest.sentence(f"it is more willing than otherwise to play {rest.kind} {exceptions}")

    @property
    def _verb(self) -> str:
        if not self.tally or not self.tally.occasions:
            return "prefers" if self.weight > 0 else "avoids"
        occasions, played, expected, by_chance, _ = self.tally
        if played < expected:
            if played <= 0.03 * occasions and played < expected / 5:
                return "almost never plays" if played else "never plays"
            return "avoids" if played < by_chance else "is unusually slow to play"
        if played >= 0.9 * occasions and occasions - played < (occasions - expected) / 3:
            return "nearly always plays" if played < occasions else "always plays"
        return "prefers" if played > 1.04 * by_chance else "is unusually willing to play"

    def __str__(self) -> str:
        return self.text
