"""OpenSpiel's C++ MCTSBot with random rollouts, as an opponent and as a yardstick."""

import time

import pyspiel

from benchmarks.positions import result_for
from checkers.bitboard import SQUARES, row_and_column
from checkers.move import Move
from checkers.position import Position
from search.agent import Agent

GAME = pyspiel.load_game("checkers")
_NAMES = {
    square: "abcdefgh"[row_and_column(square)[1]] + str(row_and_column(square)[0] + 1) for square in SQUARES
}
_SQUARES = {name: square for square, name in _NAMES.items()}


def bot(simulations: int, seed: int) -> pyspiel.MCTSBot:
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(GAME, evaluator, 2.0, simulations, 1000, True, seed, False)


def follow(state: pyspiel.State, move: Move) -> None:
    """Play our move in OpenSpiel, where each jump is an action of its own."""
    for start, finish in zip(move.path, move.path[1:], strict=False):
        state.apply_action(state.string_to_action(_NAMES[start] + _NAMES[finish]))


def bots_move(player: pyspiel.MCTSBot, state: pyspiel.State) -> str:
    """Let the bot finish its turn in `state`, and return the move in our notation."""
    mover, path = state.current_player(), list[int]()
    while not state.is_terminal() and state.current_player() == mover:
        action = player.step(state)
        name = state.action_to_string(action)
        path += [_SQUARES[name[2:]]] if path else [_SQUARES[name[:2]], _SQUARES[name[2:]]]
        state.apply_action(action)
    return "-".join(map(str, path))


def play_bot(agent: Agent, side: str, simulations: int, seed: int, clocks: dict[bool, list[float]]) -> str:
    """The agent's result in one game from the full board. OpenSpiel's own, earlier draw rule applies as well."""
    position, state, player = Position.start("12v12"), GAME.new_initial_state(), bot(simulations, seed)
    while not position.outcome() and not state.is_terminal():
        ours, start = position.side == side, time.process_time()
        move = (
            agent.decide(position, seed * 1000 + len(state.history())).move
            if ours
            else bots_move(player, state)
        )
        clocks[ours].append(time.process_time() - start)
        if ours:
            follow(state, position.parse_move(move))
        position = position.play(move)
    outcome = position.outcome()
    return result_for(side, outcome) if outcome else "draw"
