"""A user's own facts and events, which one decorated function in a file adds to any game."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mining.behaviour import Term
from mining.decisions import Decisions
from whymove.games import facts
from whymove.games.facts import Choices, Measure, Phrase, Vocabulary
from whymove.games.game import Game
from whymove.games.observer import Event, Observer
from whymove.games.registry import game_named
from whymove.games.script import Script, ScriptError
from whymove.games.traits import Traits
from whymove_base.state import Move, State

if TYPE_CHECKING:
    import pandas as pd

    from mining.views import View

MAX_VALUE = 10**9
# The columns that a study or a view adds to a move table.
_TAKEN = (
    "own",
    "outcome",
    "blunder",
    "ending",
    "agent",
    "seed",
    "iterations",
    "budget_used",
    "settled",
    "value",
)


@dataclass(frozen=True)
class Declared:
    """A function of the user's, with its words. Calling this calls the function."""

    function: Callable[..., Any]
    name: str
    of_position: bool = False
    phrase: Phrase | None = None
    measure: Measure | None = None
    event: str | None = None

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def fact(
    words: str | None = None,
    opposite: str | None = None,
    *,
    most: str | None = None,
    least: str | None = None,
) -> Callable[[Callable[..., Any]], Declared]:
    """Declare a fact, which is named after its function.

    A function `(position, move)` gives a fact of a move, and a function `(position)` one of a position. It returns
    True or False, or a whole number.

    Parameters
    ----------
    words : str, optional
        What is so where the fact is true or at least 1. It completes "a move that ..." or "when ...".
    opposite : str, optional
        What is so everywhere else.
    most, least : str, optional
        For a number by which moves can be ranked. They complete "the move that ...".

    Returns
    -------
    decorator

    Raises
    ------
    ValueError
        If it has no words, or the function takes other arguments.
    """
    _check_words("fact", words or most or least, *filter(None, (opposite, most, least)))
    if bool(most) != bool(least):
        raise ValueError("a fact that ranks moves needs both most and least")

    def declare(function: Callable[..., Any]) -> Declared:
        name, of_position = function.__name__, not _takes(function, 2)
        if of_position and (most or not _takes(function, 1)):
            raise ValueError(f"{name} must take (position, move){'' if most else ' or (position)'}")
        negated = f"it is not so that {words}" if of_position else f"is not one that {words}"
        phrase = Phrase(name, ">=", 1, words, opposite or negated) if words else None
        return Declared(
            function, name, of_position, phrase, Measure(name, most, least) if most and least else None
        )

    return declare


def event(words: str) -> Callable[[Callable[..., Any]], Declared]:
    """Declare an event, which happens whenever a move is played for which the function `(position, move)` is true.

    Parameters
    ----------
    words : str
        The activity in a log, such as `take a corner`. The enemy's is `enemy: take a corner`.

    Returns
    -------
    decorator

    Raises
    ------
    ValueError
        If it has no words, or the function takes other arguments.
    """
    _check_words("event", words)

    def declare(function: Callable[..., Any]) -> Declared:
        if not _takes(function, 2):
            raise ValueError(f"{function.__name__} must take (position, move)")
        return Declared(function, function.__name__, event=words)

    return declare


def _check_words(kind: str, *texts: object) -> None:
    if not all(isinstance(text, str) and text.strip() and text.isprintable() for text in texts):
        raise ValueError(f'give words on one line, as in @whymove.{kind}("takes a corner")')


def _takes(function: Callable[..., Any], count: int) -> bool:
    try:
        signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def with_own_facts(rules: Any, file: str | Path) -> Game:
    """Add the facts and events that a file declares to a game.

    Parameters
    ----------
    rules : str or Game
        The game.
    file : str or Path
        Python code with functions under `@whymove.fact(...)` or `@whymove.event(...)`. It is run.

    Returns
    -------
    Game
        It has the same name and another `fingerprint`, and carries the file's code. `plain` is the game without it.

    Raises
    ------
    ValueError
        If the file fails, declares nothing, or uses a name that the game has already.
    """
    game = _extended(game_named(rules), Script.read(file))
    if not game.declared:
        raise ScriptError(
            f"{game.facts_script.name} has no function under @whymove.fact(...) or @whymove.event(...)"
        )
    taken = {*_TAKEN, *game.columns, *game.base.facts([]).facts}
    if name := next((entry.name for entry in game.declared if entry.name in taken), None):
        raise ScriptError(
            f"{game.facts_script.name}: {game} has a column {name!r} already; rename the function"
        )
    return game


def _extended(base: Game, script: Script) -> _Extended:
    game: Any = object.__new__(_extended_kind(type(base)))
    vars(game).update(
        vars(base),
        base=base,
        plain=getattr(base, "plain", base),
        facts_script=script,
        fingerprint=sha256(f"{base.fingerprint} {script.fingerprint}".encode()).hexdigest()[:16],
        declared=list(
            dict.fromkeys(entry for entry in vars(script.module()).values() if isinstance(entry, Declared))
        ),
    )
    return game


@cache
def _extended_kind(kind: type) -> type:
    """A subclass, so that all else that a game can do stays as it is."""
    return kind if issubclass(kind, _Extended) else type(kind.__name__, (_Extended, kind), {})


@dataclass(frozen=True, eq=False)
class _ExtendedChoices:
    decisions: Decisions
    played: np.ndarray
    index: Callable[[int, Move], int]
    base: Choices

    def __getattr__(self, name: str) -> Any:
        return getattr(self.base, name)  # whatever else the game's observer reads from its own choices


class _Extended(Game):
    base: Game
    facts_script: Script  # a game from a file has a `script` of its own
    declared: list[Declared]

    def _value(self, entry: Declared, position: State, move: Move) -> int:
        try:
            value = entry(position) if entry.of_position else entry(position, move)
            if entry.event:
                return int(bool(value))
            if not isinstance(value, int | np.integer | np.bool_) or abs(int(value)) > MAX_VALUE:
                raise TypeError(
                    f"it must return True, False or a whole number up to {MAX_VALUE:,}, not {value!r:.40}"
                )
        except (Exception, SystemExit) as error:
            place = self.describe(position) or "the start"
            place = place if len(place) <= 120 else f"... {place[-120:]}"
            raise self.facts_script.failure(f"{entry.name} failed on {move} at {place}", error) from error
        return int(value)

    def _with_own(self, decisions: Decisions, positions: Sequence[State], places: Any) -> Decisions:
        """Add the user's facts and events. `places` says where the positions' legal moves lie in `decisions`."""
        own = {}
        for entry in self.declared:
            values: list[int] = []
            for position in positions:
                moves = position.legal_moves()
                if entry.of_position:
                    values += [self._value(entry, position, moves[0])] * len(moves)
                else:
                    values += [self._value(entry, position, move) for move in moves]
            own[entry.name] = np.zeros(len(values), np.int32)
            own[entry.name][places] = values
        return Decisions({**decisions.facts, **own}, decisions.offsets)

    def _replayed(self, moves: pd.DataFrame, start: State | None) -> tuple[list[State], list[Move]]:
        plies = facts.plies_of(moves)

        def position_at(row: int) -> State | None:
            if self.position_column != Game.position_column:  # such a column names the position in full
                return self.start(moves[self.position_column].iloc[row])
            return (start or self.initial_state()) if plies[row][1] == 1 else None

        return facts.replay_plies(plies, position_at)

    def facts(self, positions: Sequence[State]) -> Decisions:
        return self._with_own(self.base.facts(positions), positions, slice(None))

    def choices(self, moves: pd.DataFrame, start: State | None = None) -> Choices:
        choices, (positions, _) = self.base.choices(moves, start), self._replayed(moves, start)
        places = [
            choices.index(row, move)
            for row, position in enumerate(positions)
            for move in position.legal_moves()
        ]
        return _ExtendedChoices(
            self._with_own(choices.decisions, positions, places), choices.played, choices.index, choices
        )

    def add_facts(self, moves: pd.DataFrame, start: State | None = None) -> pd.DataFrame:
        table, played = (
            self.base.add_facts(moves, start),
            list(zip(*self._replayed(moves, start), strict=True)),
        )
        for entry in self.declared:
            table[entry.name] = np.array([self._value(entry, *ply) for ply in played], np.int32)
        return table

    def vocabulary(self) -> Vocabulary:
        of_moves, measures, of_positions = self.base.vocabulary()
        phrases = [(entry.phrase, entry.of_position) for entry in self.declared if entry.phrase]
        return Vocabulary(
            [*of_moves, *(phrase for phrase, of_position in phrases if not of_position)],
            [*measures, *(entry.measure for entry in self.declared if entry.measure)],
            [*of_positions, *(phrase for phrase, of_position in phrases if of_position)],
        )

    def observer(self) -> Observer:
        observer = self.base.observer()
        observer.own_events = [
            *observer.own_events,
            *(
                Event(
                    entry.name,
                    f'its event "{entry.event}" occurs',
                    f'the enemy\'s event "{entry.event}" occurs',
                )
                for entry in self.declared
                if entry.event
            ),
        ]
        return observer

    def traits(self) -> Traits:
        own = [
            Term(entry.phrase.words if entry.phrase else f'has the event "{entry.event}"', entry.name)
            for entry in self.declared
            if entry.event or (entry.phrase and not entry.of_position)
        ]
        traits = self.base.traits()
        return replace(traits, events=[*own, *traits.events])

    def events(self, moves: pd.DataFrame) -> pd.Series:
        import pandas as pd

        from whymove.games.views import by_side

        own = [
            by_side(moves, pd.Series(entry.event, moves.index[moves[entry.name] > 0], "str"))
            for entry in self.declared
            if entry.event
        ]
        return pd.concat([self.base.events(moves), *own])

    def views(self) -> Mapping[str, View]:
        from whymove.games.views import default_views

        return {**self.base.views(), "milestones": default_views(self.events)["milestones"]}

    def __reduce__(self) -> tuple:
        return _extended, (self.base, self.facts_script)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Extended) and (self.base, self.facts_script) == (
            other.base,
            other.facts_script,
        )

    def __hash__(self) -> int:
        return hash((self.name, self.fingerprint))
