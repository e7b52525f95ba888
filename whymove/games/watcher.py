"""All that a watcher of a game sees, as a record of facts and as the terms that habits are made of.

The same code serves a whole move table and one position. Importing this needs no pandas.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from mining.behaviour import Record, Sample, Term
from mining.behaviour.language import Language
from mining.behaviour.repertoire import SET_MOVE, move_codes
from mining.decisions import Decisions
from whymove.games.facts import Phrase
from whymove.games.game import Game
from whymove.games.observer import Attribute, Event, Relation
from whymove_base.state import State

if TYPE_CHECKING:
    import pandas as pd

# The earlier moves that a move is related to: whose, how many moves back, and the words.
_EARLIER = (
    ("enemy", 1, "the enemy's last move"),
    ("own", 1, "its own last move"),
    ("own", 2, "its own last move but one"),
    ("enemy", 2, "the enemy's last move but one"),
    ("own", 0, "its own first move"),
    ("enemy", 0, "the enemy's first move"),
    ("own", 3, "its own last move but two"),
    ("enemy", 3, "the enemy's last move but two"),
)
_COPIES = ("same", "mirrored", "opposite")  # the relations that also reach past the last moves
_PLIES = (*range(1, 21), 22, 24, 25, 26, 28, 30, 35, 40, 45, 50, 60, 70, 80, 100, 150)
_CYCLES = {
    2: "second",
    3: "third",
    4: "fourth",
    5: "fifth",
    6: "sixth",
    7: "seventh",
    8: "eighth",
    10: "tenth",
}
_SPELLS = (2, 3, 4, 5, 10)  # of own moves, that alternate
_RECENT = (2, 3, 4, 5)  # own moves
_MOST_VALUES = 64  # of an attribute; the commonest are used
_FEW_VALUES = 12  # an earlier move's value is a situation only if the attribute has no more
_FEWEST_VALUES = 8  # the same, for a move before the last
_MOST_EVENTS = 10
_COMPARISONS = ("==", ">=", "<=", "in")
_NEGATION = re.compile(r"\b(no|not|nothing|never|avoids|lacks)\b")


class Watcher:
    def __init__(self, game: Game) -> None:
        self.game, self.observer = game, game.observer()
        self._options: Callable[..., Any] = lru_cache(maxsize=4096)(self._options_of)

    def table(self, moves: pd.DataFrame, start: State | None = None) -> Record:
        """The record of a move table's whole games. Raises ValueError at a move that does not follow."""
        choices = self.game.choices(moves, start)
        facts = {**choices.decisions.facts, **self.observer.attributes_of_table(moves, choices)}
        first = moves["game"].ne(moves["game"].shift()).to_numpy()
        side = moves["side"].ne(self.game.sides[0]).to_numpy(np.int8)
        return Record(
            Decisions(facts, choices.decisions.offsets),
            choices.played,
            first,
            side,
            _numbered(moves[self.game.position_column].tolist()),
            moves["move"].to_numpy(),
            self._derived,
        )

    def position(self, position: State, skipped: int = 0) -> Sample:
        """The decision in one position, after the game so far. Its first `skipped` plies only led to the start."""
        positions = self.observer.history(position)[min(skipped, len(position.moves_played)) :]
        known = list(map(self._options, positions))
        names, tables = known[-1][0], [table for _, table, _ in known]
        offsets = np.cumsum([0, *map(len, tables)])
        moves = position.moves_played[len(position.moves_played) - len(positions) + 1 :]
        places = [earlier.legal_moves().index(move) for earlier, move in zip(positions, moves, strict=False)]
        record = Record(
            Decisions(dict(zip(names, np.concatenate(tables).T, strict=True)), offsets),
            offsets[:-1] + np.array([*places, 0]),
            np.arange(len(positions)) == 0,
            np.array([earlier.side != self.game.sides[0] for earlier in positions], np.int8),
            _numbered([key for _, _, key in known]),
            np.array([*map(str, moves), ""]),
            self._derived,
        )
        return Sample(record, np.array([len(positions) - 1]))

    def identities(self, position: State) -> np.ndarray:
        """For each legal move, the value that tells it from the others in a record."""
        names, table, _ = self._options(position)
        return table[:, names.index(self.observer.identity)]

    def _options_of(self, position: State) -> tuple[tuple[str, ...], np.ndarray, str]:
        facts = {**self.game.facts([position]).facts, **self.observer.attributes_of([position])}
        return tuple(facts), np.array(list(facts.values()), np.int32).T, self.game.key(position)

    @cached_property
    def _relations(self) -> list[Relation]:
        relations = [
            relation for attribute in self.observer.attributes for relation in _relations_of(attribute)
        ]
        return [*relations, *self.observer.relations]

    @cached_property
    def _derived(self) -> dict[str, Callable[[Sample], np.ndarray]]:
        derived: dict[str, Callable[[Sample], np.ndarray]] = {
            _related(relation, whose, back): partial(_relate, relation, whose, back)
            for relation in self._relations
            for whose, back, _ in _EARLIER
        }
        derived |= self.observer.derived
        derived[SET_MOVE] = partial(move_codes, self.observer.identity)
        return derived | {
            f"{attribute.name}:{fact}": partial(derive, attribute.name)
            for attribute in self.observer.attributes
            for fact, derive in (
                ("rested", _rested),
                ("used", _used),
                ("enemy_used", partial(_used, whose="enemy")),
            )
        }

    def language(self, record: Record) -> Language:
        """The terms that habits may be made of, with the values that occur in this record."""
        vocabulary = self.game.vocabulary()
        tests = [*map(_stated, vocabulary.of_moves), *self.observer.of_moves]
        values = {attribute.name: _values(record, attribute.name) for attribute in self.observer.attributes}
        named = {
            attribute.name: list(_attribute_terms(attribute, values[attribute.name]))
            for attribute in self.observer.attributes
        }
        moves = [
            *tests,
            *(term for terms in named.values() for term in terms),
            *self._relation_terms(),
            *(term for measure in vocabulary.measures for term in _measures(*measure)),
        ]
        states = [
            term
            for name, terms in named.items()
            if len(values[name]) <= _FEW_VALUES
            for term in terms
            if term.test in _COMPARISONS
        ]
        tests = [term for term in tests if term.test in _COMPARISONS]
        repeats = [
            Term(
                relation.words.format("the one before"),
                _related(relation, "own", 1),
                opposite=relation.opposite.format("the one before"),
            )
            for relation in self._relations
            if relation.name == "same"
        ]
        events = self._events([*tests, *(term for term in states if term.test == "==")])
        situations = [
            *self._times(),
            *self.observer.of_positions,
            *(_stated(phrase, "position") for phrase in vocabulary.of_positions),
            *(
                term
                for fact, words in self.observer.counts
                for term in _counts(fact, words, _values(record, fact))
            ),
            *_counts("choices", "with {} legal moves", range(2, 13)),
            *(replace(event, words=f"right after {event.words}") for event in events if event.of != "either"),
            *_remembered(
                [*tests, *states, *repeats],
                1,
                "right after an enemy move that",
                "right after its own move that",
            ),
            *_remembered(
                telling := [term for term in states if len(values[term.fact]) <= _FEWEST_VALUES],
                2,
                "two moves after an enemy move that",
                "two moves after its own move that",
            ),
            *_remembered(
                telling, 0, "when the enemy began with a move that", "when it began with a move that"
            ),
        ]
        return Language(moves, situations, events, self.observer.good_play)

    def _events(self, tests: Sequence[Term]) -> list[Term]:
        """The game's events or, if it names none, the first of these tests: by the enemy, the player, or either."""
        events = self.observer.events or [
            Event(
                term.fact,
                f"it plays a move that {term.words}",
                f"the enemy plays a move that {term.words}",
                term.test,
                term.value,
            )
            for term in tests[:_MOST_EVENTS]
        ]
        events = [*self.observer.own_events, *events]
        stated = [
            (event, whose, words)
            for event in events
            for whose, words in (("enemy", event.enemy), ("own", event.own))
        ]
        stated += [(event, "either", event.either) for event in events if event.either]
        return [Term(words, event.fact, event.test, event.value, whose) for event, whose, words in stated]

    def _times(self) -> Iterator[Term]:
        first, second = self.game.sides
        yield Term(f"as {first}", "side", "==", 0, "position", f"as {second}")
        for ply in sorted(_PLIES, key=lambda ply: ply % 2):  # to one side, 9 plies and 10 are the same
            words = f"in the first {ply} plies" if ply > 1 else "on the first ply"
            yield Term(words, "ply", "<=", ply, "position", f"from ply {ply + 1} on", span="in plies {}")
        yield Term("on its odd-numbered moves", "turn%2", "==", 1, "position", "on its even-numbered moves")
        for length, ordinal in _CYCLES.items():
            for turn in range(length, 0, -1):
                turns = ", ".join(str(turn + length * times) for times in range(3))
                words = f"on every {ordinal} move of its own ({turns}, ...)"
                yield Term(words, f"turn%{length}", "==", turn % length, "position")
        for length in _SPELLS:
            odd, even = (
                f"in every other run of {length} moves of its own ({done + 1} to {done + length}, "
                f"{done + 2 * length + 1} to {done + 3 * length}, ...)"
                for done in (0, length)
            )
            yield Term(odd, f"turn%{2 * length}", "in", tuple(range(1, length + 1)), "position", even)

    def _relation_terms(self) -> Iterator[Term]:
        for whose, back, earlier in _EARLIER:
            for relation in self._relations:
                fact, words = _related(relation, whose, back), relation.words.format(earlier)
                if back != 1 and relation.name not in _COPIES:
                    continue
                if relation.furthest:
                    yield from _measures(fact, relation.furthest.format(earlier), words)
                else:
                    yield Term(words, fact, opposite=relation.opposite.format(earlier))
        for attribute in self.observer.attributes:
            if attribute.rested:
                longest, lately = attribute.rested
                yield Term(longest, f"{attribute.name}:rested", "highest")
                yield from (
                    Term(lately.format(moves), f"{attribute.name}:rested", "<=", moves) for moves in _RECENT
                )
            if attribute.used:
                again, most, least = attribute.used
                yield Term(again, f"{attribute.name}:used")
                yield from _measures(f"{attribute.name}:used", most, least)
            if attribute.used_by_enemy:
                yield Term(attribute.used_by_enemy, f"{attribute.name}:enemy_used")


def _numbered(keys: Sequence[str]) -> np.ndarray:
    return np.array([crc32(key.encode()) for key in keys], np.uint32)


def _relations_of(attribute: Attribute) -> Iterator[Relation]:
    name, scale = attribute.name, attribute.scale
    if attribute.same:
        yield Relation("same", name, name, np.equal, attribute.same, opposite=attribute.other)
    if scale and scale.below:
        yield Relation("below", name, name, np.less, scale.below)
        yield Relation("above", name, name, np.greater, scale.above)
        yield Relation("beside", name, name, lambda now, then: abs(now - then) == 1, scale.beside)


def _related(relation: Relation, whose: str, back: int) -> str:
    return f"{relation.attribute}:{relation.name}:{whose}{back}"


def _relate(relation: Relation, whose: str, back: int, sample: Sample) -> np.ndarray:
    plies = sample.last_move(whose, back)
    then = sample.record.fact(relation.earlier)[sample.record.played[plies]]
    measured = relation.measure(sample.of_moves(relation.attribute), sample.spread(then))
    return measured * sample.spread(plies >= 0)


def _uses(name: str, sample: Sample, whose: str = "own") -> tuple[np.ndarray, np.ndarray]:
    """How often that side has used each option's value in this game, and the last ply at which it did."""
    record = sample.record
    seats, plies = 2 * record.game + record.side, np.arange(len(record)) - record.start
    played, offered = (values.astype(np.int64) for values in (record.of_played(name), sample.of_moves(name)))
    width, length = 1 + max(played.max(), offered.max()), 1 + plies.max()
    # Sorted by game, side, value and ply, an option's earlier uses lie together.
    order = np.argsort(keys := (seats * width + played) * length + plies)
    wanted = (sample.spread(2 * record.game[sample.rows] + sample.seat(whose)) * width + offered) * length
    first, end = np.searchsorted(keys[order], [wanted, wanted + sample.spread(plies[sample.rows])])
    return end - first, order[end - 1]


def _used(name: str, sample: Sample, whose: str = "own") -> np.ndarray:
    return _uses(name, sample, whose)[0].clip(max=127).astype(np.int8)


def _rested(name: str, sample: Sample) -> np.ndarray:
    """How many of its own moves ago the player last used each option's value, or 127 if longer ago or never."""
    record, (count, latest) = sample.record, _uses(name, sample)
    turns = record.moves_made[record.side, np.arange(len(record))]
    return (
        np.where(count, sample.spread(turns[sample.rows]) - turns[latest], 127).clip(max=127).astype(np.int8)
    )


def _remembered(terms: Sequence[Term], back: int, enemy: str, own: str) -> Iterator[Term]:
    """The situations in which an earlier move of either side passed these terms."""
    for whose, words in ("enemy", enemy), ("own", own):
        for term in terms:
            opposite = term.opposite and f"{words} {term.opposite}"
            yield replace(term, words=f"{words} {term.words}", opposite=opposite, of=whose, back=back)


def _stated(phrase: Phrase, of: str = "move") -> Term:
    """Make a term of a phrase, or of its opposite if only that has no negation, so that no sentence gets two."""
    fact, test, value, words, opposite = phrase
    if _NEGATION.search(words) and not _NEGATION.search(opposite):
        test, value = ("<=", value - 1) if test == ">=" else (">=", value + 1)
        words, opposite = opposite, words
    words, opposite = (
        text.replace("you have", "it has").replace("you still have", "it still has").replace("your", "its")
        for text in (words, opposite)
    )
    if of == "position":
        return Term(
            f"when {words}", fact, test, value, of, "" if _NEGATION.search(opposite) else f"when {opposite}"
        )
    return Term(words, fact, test, value, of, "" if _NEGATION.search(opposite) else opposite)


def _measures(fact: str, most: str, least: str) -> Iterator[Term]:
    yield Term(most, fact, "highest")
    yield Term(least, fact, "lowest")
    yield Term(most, fact, "most", opposite=least)


def _values(record: Record, name: str) -> list[int]:
    values, counts = np.unique(record.of_played(name), return_counts=True)
    # A value that is never played can be the habit, so the options of the first plies count as well.
    offered = np.setdiff1d(record.fact(name)[:100_000], values)
    return sorted([*values[np.argsort(-counts, kind="stable")].tolist(), *offered.tolist()][:_MOST_VALUES])


def _attribute_terms(attribute: Attribute, values: Sequence[int]) -> Iterator[Term]:
    def worded(words: str, value: int) -> str:
        return words.format(attribute.labels.get(value, value))

    name, scale = attribute.name, attribute.scale
    if attribute.words and len(values) == 2:
        yield Term(
            worded(attribute.words, values[0]),
            name,
            "==",
            values[0],
            opposite=worded(attribute.words, values[1]),
        )
    elif attribute.words:
        span = "" if attribute.labels else attribute.words
        yield from (Term(worded(attribute.words, value), name, "==", value, span=span) for value in values)
    if attribute.parity and len(values) > 3:
        even, odd = (attribute.parity.format(parity) for parity in ("even", "odd"))
        yield Term(even, name, "in", tuple(value for value in values if value % 2 == 0), opposite=odd)
    if scale:
        yield from _measures(name, scale.highest, scale.lowest)
        if scale.at_most:
            for low, high in pairwise(values):
                yield Term(worded(scale.at_most, low), name, "<=", low, opposite=worded(scale.at_least, high))


def _counts(fact: str, words: str, values: Sequence[int]) -> Iterator[Term]:
    """The situations that a count of the position makes. Its `words` have `{}` where the number goes."""

    def worded(bound: str, count: int) -> str:
        text = words.format(f"{bound} {count}")
        return re.sub(r"(\b1 [a-z ]*?)s\b", r"\1", text) if count == 1 else text

    for value in filter(None, values[:-1]):
        yield Term(
            worded("at most", value), fact, "<=", value, "position", worded("at least", value + 1), span=words
        )
    if len(values) > 3:
        even, odd = (words.format(f"an {parity} number of") for parity in ("even", "odd"))
        yield Term(even, fact, "in", tuple(range(0, values[-1] + 1, 2)), "position", odd)
