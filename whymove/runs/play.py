"""Playing one game. Whatever plays whole games, in this process or on a worker, calls `play_game`."""

from search.agent import Agent
from whymove.common.seeds import LOTS, child_seed
from whymove.games import game_of
from whymove.records.record import PlayedGame, Turn
from whymove_base.state import State


def seed_of_ply(mover: Agent, game_seed: int, ply: int, side: str) -> int:
    seed = child_seed(game_seed, ply)
    return seed - seed % LOTS + child_seed(game_seed, side) % LOTS if mover.draws_lot else seed


def play_game(start: State, first: Agent, second: Agent, seed: int = 0) -> PlayedGame:
    """Play to the end, with the agents in the order of `Game.sides`.

    Each ply has a seed of its own, so any one decision can be made again alone.
    """
    players = dict(zip(game_of(start).sides, (first, second), strict=True))
    position, positions, turns = start, [start], list[Turn]()
    while not (outcome := position.outcome()):
        mover = players[position.side]
        ply_seed = seed_of_ply(mover, seed, len(positions), position.side)
        decision = mover.decide(position, ply_seed)
        position = position.play(decision.move)
        positions.append(position)
        turns.append(Turn(mover.name, ply_seed, decision))
    return PlayedGame(tuple(positions), tuple(turns), outcome)
