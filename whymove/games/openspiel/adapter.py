"""Any `State` as one of OpenSpiel's, so that its searches also play a game that is not written for it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import pyspiel

from whymove.games.openspiel.position import Position
from whymove_base.state import Move, State

_TYPE = pyspiel.GameType(
    short_name="whymove",
    long_name="A game of whymove",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)
_INFO = pyspiel.GameInfo(
    num_distinct_actions=10_000,
    max_chance_outcomes=0,
    num_players=2,
    min_utility=-1.0,
    max_utility=1.0,
    utility_sum=0.0,
    max_game_length=100_000,
)


def spiel_of(position: State) -> tuple[Any, Any]:
    """OpenSpiel's game and state for a position of any game. `clone()` the state before you change it."""
    if isinstance(position, Position):
        return position.rules.spiel, position.state
    state = _game().new_initial_state()
    state.now = _Shared(position, position.side)
    return _game(), state


def action_numbers(position: State) -> list[int]:
    """OpenSpiel's action for each legal move. In a game that is not OpenSpiel's, that is the move's place."""
    moves = position.legal_moves()
    return [move.number for move in moves] if isinstance(position, Position) else list(range(len(moves)))


def line_of(position: State, move: Move, numbers: Sequence[int]) -> tuple[str, ...]:
    """The names of a legal move and of OpenSpiel's actions that follow it."""
    line = [str(move)]
    if numbers and isinstance(position, Position):
        # Each decision names a line for every move, so no more is played than the names need.
        state, action = position.state.child(move.number), position.rules.action
        for number in numbers[:-1]:
            line.append(str(action(state, number)))
            state.apply_action(number)
        return *line, str(action(state, numbers[-1]))
    for number in numbers:
        position = position.play(move)
        move = position.legal_moves()[number]
        line.append(str(move))
    return tuple(line)


class _Shared:
    """Holds an immutable position, and spares it the deep copy that OpenSpiel makes of a state."""

    def __init__(self, position: State, player_0: str) -> None:
        self.position, self.player_0, self.outcome = position, player_0, position.outcome()

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self


class _State(pyspiel.State):
    now: _Shared

    def current_player(self) -> int:
        return int(
            pyspiel.PlayerId.TERMINAL if self.now.outcome else self.now.position.side != self.now.player_0
        )

    def _legal_actions(self, player: int) -> list[int]:
        return action_numbers(self.now.position)

    def _apply_action(self, action: int) -> None:
        position = self.now.position
        self.now = _Shared(position.play(position.legal_moves()[action]), self.now.player_0)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self.now.position.legal_moves()[action])

    def is_terminal(self) -> bool:
        return self.now.outcome is not None

    def returns(self) -> list[float]:
        if not (self.now.outcome and self.now.outcome.winner):
            return [0.0, 0.0]
        return [1.0, -1.0] if self.now.outcome.winner == self.now.player_0 else [-1.0, 1.0]

    def __str__(self) -> str:
        return str(self.now.position)


class _Game(pyspiel.Game):
    def new_initial_state(self) -> _State:
        return _State(self)


@cache
def _game() -> _Game:
    return _Game(_TYPE, _INFO, {})
