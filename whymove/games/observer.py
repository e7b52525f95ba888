"""What a game tells a watcher of its moves, besides their facts: which piece, where to, which way."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

import numpy as np

from mining.behaviour import Habit, Record, Sample, Term
from whymove.games.facts import loses_needlessly
from whymove_base.state import State, replay

if TYPE_CHECKING:
    import pandas as pd

    from whymove.games.game import Game

JUDGED_GAMES = 100  # a solver takes far longer than mining does, and weak spots need no more


class Scale(NamedTuple):
    """The words for an attribute whose values have an order. `{}` stands for a value or for an earlier move."""

    at_most: str
    at_least: str
    lowest: str
    highest: str
    below: str = ""
    above: str = ""
    beside: str = ""


@dataclass(frozen=True)
class Attribute:
    """A whole-number property of a move. All words follow "a move that"."""

    name: str
    words: str = ""  # for having a value, which stands for `{}`
    same: str = ""  # for having the value of an earlier move, which stands for `{}`
    labels: Mapping[int, str] = field(default_factory=dict)  # by default, the number itself
    scale: Scale | None = None
    other: str = ""  # for not having an earlier move's value, where there are only two values
    parity: str = ""  # for having an "odd" or "even" value
    # For the value that the player used longest ago, and for one that it used in its last `{}` moves.
    rested: tuple[str, str] | None = None
    # For a value that it has used before in this game, the one that it has used most, and the least.
    used: tuple[str, str, str] | None = None
    used_by_enemy: str = ""  # for a value that the enemy has used in this game


class Relation(NamedTuple):
    """How an attribute of a move stands to an attribute of an earlier move, which stands for `{}` in the words."""

    name: str
    attribute: str
    earlier: str
    measure: Callable[[np.ndarray, np.ndarray], np.ndarray]  # of the two values
    words: str  # where the measure is true; for a distance, where it is least
    furthest: str = ""  # makes the measure a distance
    opposite: str = ""


class Event(NamedTuple):
    """A kind of move that may put a player into another mode, as told of its own move and of the enemy's."""

    fact: str
    own: str
    enemy: str
    test: str = ">="
    value: float | tuple[float, ...] = 1

    @property
    def either(self) -> str:
        """As told of a move by either side, if the words for its own move allow that."""
        return f"either side {self.own.removeprefix('it ')}" if self.own.startswith("it ") else ""


class BlunderMarks(NamedTuple):
    marks: np.ndarray  # for each row: 1 for a blunder, 0 for another move, and NaN if it was not judged
    meaning: str  # what a blunder does
    noun: str = "blunder"


def proven_blunders(values: pd.DataFrame, wanted: np.ndarray) -> BlunderMarks:
    """The marks of the `wanted` rows of a move table, from the referee's `VALUE_COLUMNS` for some of them.

    A lost position has nothing to throw away, and would make a weak spot of every other.
    """
    marks = values["blunder"][values["before"] != "loss"].reindex(range(len(wanted))).to_numpy(float)
    return BlunderMarks(np.where(wanted, marks, np.nan), "throws away a win or a draw")


class Observer:
    """The default reads a move's attributes from its name: the name itself, and its first two numbers."""

    identity = "name"  # the attribute that tells the legal moves of a position apart
    # Facts that the words of `Game.vocabulary` do not cover, or that `attributes_of` adds.
    of_moves: Sequence[Term] = ()
    # Facts of `of_moves` that follow from the others. They take no memory until a habit asks for them.
    derived: Mapping[str, Callable[[Sample], np.ndarray]] = MappingProxyType({})
    # Groups of `of_moves`' facts that are kinds of one danger, so that a player may heed one and miss another.
    dangers: Sequence[tuple[str, ...]] = ()
    # Situations besides those of `Game.vocabulary`.
    of_positions: Sequence[Term] = ()
    # Facts that count something in a position, each with words such as "when it has {} pieces".
    counts: Sequence[tuple[str, str]] = ()
    # Without any, the first tests of `Game.vocabulary` are the events.
    events: Sequence[Event] = ()
    own_events: Sequence[Event] = ()  # a user's, besides those
    # The situation of a player who stands badly, if the game can tell. Its words are a whole clause.
    trouble: Term | None = None
    # A kind of move that no sound player passes up. Good play that is absent has no weight, so no habit would show it.
    must: Term | None = Term("wins at once", "wins")
    # What any sound player does, each with the sign of its weight.
    good_play: Sequence[Habit] = (
        Habit((Term("wins at once", "wins"),), weight=1),
        Habit((Term("allows a win", "loses"),), weight=-1),
    )

    def __init__(self, game: Game) -> None:
        self.game = game
        self._names: dict[int, str] = {}

    @cached_property
    def attributes(self) -> Sequence[Attribute]:
        return (
            Attribute("name", "is {}", "has the same name as {}", self._names),
            _number("number", "a number"),
            _number("second_number", "a second number"),
        )

    @cached_property
    def relations(self) -> Sequence[Relation]:
        """The relations besides the same, a lower, a higher and the next value, which every attribute has by itself."""
        numbers = [_numbers(str(move))[0] for move in self.game.initial_state().legal_moves()]
        ends = min(numbers) + max(numbers)
        return (
            Relation("mirrored", "number", "number", lambda now, then: now + then == ends, "mirrors {}"),
            Relation(
                "distance",
                "number",
                "number",
                lambda now, then: abs(now - then),
                "is nearest to {}",
                "is furthest from {}",
            ),
        )

    def attributes_of(self, positions: Sequence[State]) -> dict[str, np.ndarray]:
        """A value for each legal move of each position of one game, in the order of `Game.facts`."""
        names = [str(move) for position in positions for move in position.legal_moves()]
        rows = {name: (crc32(name.encode()) >> 1, *_numbers(name)) for name in set(names)}
        self._names |= {row[0]: name for name, row in rows.items()}
        table = np.array([rows[name] for name in names], np.int32).reshape(-1, 3)
        return dict(zip(("name", "number", "second_number"), table.T.copy(), strict=True))

    def attributes_of_table(self, moves: pd.DataFrame, choices: Any) -> dict[str, np.ndarray]:
        """Return `attributes_of` for the rows of a move table, given its `Game.choices`."""
        return self.attributes_of(choices.positions)

    def blunders(self, record: Record, wanted: np.ndarray, moves: pd.DataFrame, start: State) -> BlunderMarks:
        """Judge the `wanted` rows of a move table."""
        if (referee := self.game.referee) and referee.covers(start):
            first = moves[record.game < record.game[0] + JUDGED_GAMES].reset_index(drop=True)
            found = proven_blunders(referee.judge_table(first, start), wanted)
            scope = f" (in the first {JUDGED_GAMES} games)" if len(first) < len(moves) else ""
            return found._replace(meaning=found.meaning + scope)
        blunder = loses_needlessly(record.options, record.played)
        return BlunderMarks(
            np.where(wanted, blunder, np.nan), "lets the enemy win at once, when another would not"
        )

    def history(self, position: State) -> list[State]:
        """Every position of the game so far, this one last."""
        return replay(self.game.initial_state(), position.moves_played)

    def first_position(self, moves: pd.DataFrame, start: State | None) -> State:
        """Where the game of these rows began."""
        return start or self.game.initial_state()


def _numbers(name: str) -> list[int]:
    return [*map(int, re.findall("[0-9]{1,6}", name)), 0, 0][:2]


def _number(name: str, words: str) -> Attribute:
    noun = words[2:]
    return Attribute(
        name,
        f"has the {noun} {{}}",
        f"has the same {noun} as {{}}",
        scale=Scale(
            f"has {words} up to {{}}",
            f"has {words} from {{}} up",
            f"has the lowest {noun}",
            f"has the highest {noun}",
            f"has a lower {noun} than {{}}",
            f"has a higher {noun} than {{}}",
            f"has {words} next to that of {{}}",
        ),
        parity=f"has an {{}} {noun}",
        rested=(
            f"has the {noun} that it used longest ago",
            f"has {words} that it used in its last {{}} moves",
        ),
        used=(
            f"has {words} that it used before",
            f"has the {noun} that it used most",
            f"has the {noun} that it used least",
        ),
        used_by_enemy=f"has {words} that the enemy used before",
    )
