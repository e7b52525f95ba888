"""The game runner. Whatever plays whole games, in this process or on a worker, calls `play_game`."""

from dataclasses import dataclass
from typing import NamedTuple

from checkers.position import Outcome, Position
from checkers.rules import Side
from search.agent import Agent
from search.decision import Decision
from whymove.common.seeds import LOTS, child_seed


class Turn(NamedTuple):
    agent: str  # the short name
    seed: int
    decision: Decision


@dataclass(frozen=True)
class Game:
    positions: tuple[Position, ...]  # the start, and the position after each turn
    turns: tuple[Turn, ...]
    outcome: Outcome


def seed_of_ply(mover: Agent, game_seed: int, ply: int, side: Side) -> int:
    seed = child_seed(game_seed, ply)
    return seed - seed % LOTS + child_seed(game_seed, side) % LOTS if mover.draws_lot else seed


def play_game(start: Position, red: Agent, white: Agent, seed: int = 0) -> Game:
    """Play to the end. Each ply has a seed of its own, so any one decision can be made again alone."""
    position, positions, turns = start, [start], list[Turn]()
    while not (outcome := position.outcome()):
        mover = red if position.side == "red" else white
        ply_seed = seed_of_ply(mover, seed, len(positions), position.side)
        decision = mover.decide(position, ply_seed)
        position = position.play(decision.move)
        positions.append(position)
        turns.append(Turn(mover.name, ply_seed, decision))
    return Game(tuple(positions), tuple(turns), outcome)
