"""An immutable position over OpenSpiel's mutable state."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Iterable
from numbers import Integral
from typing import TYPE_CHECKING, Any

from whymove_base.state import AmbiguousMoveError, IllegalMoveError, InvalidMoveError, Move, Outcome

if TYPE_CHECKING:
    from whymove.games.openspiel.game import OpenSpielGame

_BETWEEN_WORDS = re.compile(r"(?<=\w)\s+(?=\w)")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")

# Each of OpenSpiel's states holds its whole history, so keeping all of a long game's would take quadratic memory.
# Only the latest keep theirs, and 32 for each doubling of the game's length. The others make theirs again.
_RECENT, _KEPT_BITS = 1024, 6
_recent: deque[Position] = deque()


def without_spaces(name: str) -> str:
    """Write a name such as `Move 3 -> 10` as `Move_3->10`."""
    return "".join(_BETWEEN_WORDS.sub("_", name).split())


class Action(str):
    """A move. It is the text of its name, and `number` is OpenSpiel's action."""

    number: int

    @classmethod
    def of(cls, name: str, number: int) -> Action:
        action = cls(name)
        action.number = number
        return action


class Position:
    """A `State` of an OpenSpiel game. Two are equal if the same moves led to them."""

    __slots__ = ("_hash", "_moves", "_outcome", "_previous", "_state", "last_move", "ply", "rules", "side")

    def __init__(
        self, rules: OpenSpielGame, state: Any, previous: Position | None = None, move: Action | None = None
    ) -> None:
        self.rules, self._previous, self.last_move = rules, previous, move
        self.ply: int = previous.ply + 1 if previous else 0
        self._hash: int = hash((previous._hash, move.number)) if previous and move else 0
        self._moves: tuple[Action, ...] | None = None
        self._outcome: Outcome | None = None
        self._hold(state)
        if (player := state.current_player()) >= 0:
            self.side: str = rules.side_of[player]
        else:
            self.side = rules.other(previous.side) if previous else rules.sides[0]
            self._outcome = rules.outcome_of(state)

    def _hold(self, state: Any) -> None:
        self._state = state
        if self.ply % (1 << max(self.ply.bit_length() - _KEPT_BITS, 0)):
            _recent.append(self)
            if len(_recent) > _RECENT:
                _recent.popleft()._state = None

    @property
    def state(self) -> Any:
        """OpenSpiel's state. It is shared, so `clone()` it before you change it."""
        if (state := self._state) is not None:
            return state
        position: Any = self
        numbers = []
        while (state := position._state) is None:
            numbers.append(position.last_move.number)
            position = position._previous
        state = state.clone()
        for number in reversed(numbers):
            state.apply_action(number)
        self._hold(state)
        return state

    def _since(self, ply: int) -> tuple[Position, tuple[Action, ...]]:
        """The position at an earlier ply, and the moves from there."""
        position: Any = self
        moves = []
        while position.ply > ply:
            moves.append(position.last_move)
            position = position._previous
        return position, tuple(reversed(moves))

    @property
    def moves_played(self) -> tuple[Action, ...]:
        return self._since(0)[1]

    def outcome(self) -> Outcome | None:
        return self._outcome

    def legal_moves(self) -> list[Action]:
        return list(self._legal())

    def _legal(self) -> tuple[Action, ...]:
        if self._moves is None:
            state = self.state
            moves = [self.rules.action(state, number) for number in state.legal_actions()]
            if len(set(moves)) < len(moves):
                uses = Counter(moves)
                moves = [Action.of(f"{m}#{m.number}", m.number) if uses[m] > 1 else m for m in moves]
            self._moves = tuple(moves)
        return self._moves

    def parse_move(self, move: Move | str) -> Action:
        """The legal move with this name, in our spelling or OpenSpiel's, or with this action number.

        Other letter case is taken where only one move fits. Where moves are named by numbers, write an action
        number as `#3`.
        """
        legal = self._legal()
        if isinstance(move, str) and move in legal:
            return legal[legal.index(move)]
        text = f"#{move}" if isinstance(move, Integral) else without_spaces(str(move))
        if not text:
            raise InvalidMoveError("a move cannot be empty")
        if self._outcome:
            raise IllegalMoveError(text[:40], "the game is over")
        state = self.state
        spellings = [(option, str(option)) for option in legal]
        spellings += [(option, without_spaces(state.action_to_string(option.number))) for option in legal]
        numbered = any(map(str.isdecimal, legal))
        if numbered and isinstance(move, Integral) and any(option != str(option.number) for option in legal):
            raise AmbiguousMoveError(f"write {move} as text: '{move}' names a move, and '#{move}' an action")
        number = text if numbered else f"#{text.removeprefix('#')}"
        fitting = (
            {option for option, name in spellings if name == text}
            or {option for option, name in spellings if name.casefold() == text.casefold()}
            or {option for option in legal if f"#{option.number}" == number}
        )
        if len(fitting) > 1:
            raise AmbiguousMoveError(f"{text} could be {' or '.join(sorted(fitting))}")
        if not fitting:
            raise IllegalMoveError(text[:40], self.rules.why_illegal(self, text))
        return fitting.pop()

    def play(self, move: Move | str) -> Position:
        return self.after(self.parse_move(move))

    def after(self, move: Action) -> Position:
        """Play a move that is known to be legal."""
        return Position(self.rules, self.state.child(move.number), self, move)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position) or (self._hash, self.ply) != (other._hash, other.ply):
            return False
        return self is other or (self.rules == other.rules and self.moves_played == other.moves_played)

    def __reduce__(self) -> tuple:
        if not self.ply:
            return _initial, (self.rules,)
        # Clearing the lowest bit lets the positions of one game share their past, with shallow recursion.
        return _after, self._since(self.ply & (self.ply - 1))

    def __str__(self) -> str:
        board = str(self.state)
        return _COLOURS.sub("", board) if "\x1b" in board else board

    def __repr__(self) -> str:
        return f"<{self.rules} after {' '.join(self.moves_played) or 'no move'}>"

    def _repr_svg_(self) -> str:
        return self.rules.svg(self)


def _initial(game: OpenSpielGame) -> Position:
    return game.initial_state()


def _after(position: Position, moves: Iterable[Action]) -> Position:
    for move in moves:
        position = position.after(move)
    return position
