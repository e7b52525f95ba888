"""An OpenSpiel game as a `Game`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyspiel

from whymove.games.game import Game
from whymove.games.openspiel.position import Action, Position, without_spaces
from whymove_base.state import Outcome

if TYPE_CHECKING:
    from mining.decisions import Decisions
    from whymove.games.facts import Vocabulary
    from whymove.games.openspiel.facts import ObservedFacts
    from whymove.games.script import Script

_MOST_NAMES = 100_000
_LISTED = 8  # legal moves in a message


@contextmanager
def silenced() -> Iterator[None]:
    """Discard what C++ writes to standard error. OpenSpiel prints each error there before it raises it."""
    sys.stderr.flush()
    with Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)


@lru_cache(maxsize=64)
def _loaded(short_name: str, parameters: tuple[tuple[str, Any], ...]) -> Any:
    with silenced():
        return pyspiel.load_game(short_name, dict(parameters))


class OpenSpielGame(Game):
    """One of OpenSpiel's games. Get it from `game_named`, which checks the name and the parameters.

    A subclass may set `sides`, and override `move_name`, `why_illegal`, `outcome_of` and any member of `Game`.
    """

    short_name: str  # OpenSpiel's name for the game
    sides = ("first", "second")  # by who moves first, whichever number OpenSpiel gives that player
    family = "openspiel"

    def __init__(self, short_name: str, parameters: Mapping[str, Any] | None = None) -> None:
        self.short_name, self.parameters = short_name, dict(sorted((parameters or {}).items()))
        listed = ",".join(
            f"{name}={str(value).lower() if isinstance(value, bool) else value}"
            for name, value in self.parameters.items()
        )
        self.name = f"{short_name}({listed})" if listed else short_name

    @cached_property
    def spiel(self) -> Any:
        """The `pyspiel.Game`."""
        return _loaded(self.short_name, tuple(self.parameters.items()))

    @cached_property
    def side_of(self) -> tuple[str, str]:
        """The sides of OpenSpiel's players 0 and 1."""
        first, second = self.sides
        return (second, first) if self.spiel.new_initial_state().current_player() == 1 else (first, second)

    def initial_state(self) -> Position:
        return Position(self, self.spiel.new_initial_state())

    def move_name(self, action: int, spelling: str) -> str:
        """Our name, without spaces, for the action that OpenSpiel spells so."""
        return without_spaces(spelling).rstrip(";") or f"#{action}"  # nim ends each name with one

    def why_illegal(self, position: Position, text: str) -> str:
        """The reason to give when `text` names no legal move."""
        legal = position.legal_moves()
        more = f" and {len(legal) - _LISTED} more" if len(legal) > _LISTED else ""
        return f"the legal moves are {' '.join(legal[:_LISTED])}{more}"

    def outcome_of(self, state: Any) -> Outcome:
        """How the game has ended, in one of OpenSpiel's terminal states."""
        score = state.player_return(0)
        return Outcome(self.side_of[score < 0] if score else None, "the rules")

    @cached_property
    def _actions(self) -> dict[tuple[int, str], Action]:
        return {}

    def action(self, state: Any, number: int) -> Action:
        """The move that a legal action is in one of OpenSpiel's states."""
        key = number, state.action_to_string(number)
        if (action := self._actions.get(key)) is None:
            if len(self._actions) > _MOST_NAMES:
                self._actions.clear()
            action = self._actions[key] = Action.of(self.move_name(*key), number)
        return action

    def key(self, position: Any) -> str:
        # Some boards do not show all that decides the next move, such as the local board of ultimate tic-tac-toe.
        state = position.state
        return blake2b(f"{position.side} {state} {state.legal_actions()}".encode(), digest_size=8).hexdigest()

    @cached_property
    def _facts(self) -> ObservedFacts:
        from whymove.games.openspiel.facts import ObservedFacts

        return ObservedFacts(self)

    def facts(self, positions: Sequence[Any]) -> Decisions:
        return self._facts.of(positions)

    def vocabulary(self) -> Vocabulary:
        return self._facts.vocabulary()

    def __getstate__(self) -> dict[str, Any]:
        """All but the cached properties, which hold OpenSpiel's objects."""
        kind = type(self)
        return {
            k: v for k, v in vars(self).items() if not isinstance(getattr(kind, k, None), cached_property)
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OpenSpielGame) and (self.name, self.fingerprint) == (
            other.name,
            other.fingerprint,
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<game {self.name}>"


class PythonGame(OpenSpielGame):
    """A game in OpenSpiel's Python form, which carries the code of its file."""

    def __init__(self, script: Script, class_name: str, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__(script.name, parameters)
        self.script, self.class_name, self.fingerprint = script, class_name, script.fingerprint

    @cached_property
    def spiel(self) -> Any:
        kind = getattr(self.script.module(), self.class_name)
        with self.script.blamed("the game could not be started"):
            if not self.parameters:
                return kind()
            return kind(kind().get_type().parameter_specification | self.parameters)
