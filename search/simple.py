"""Agents that do not search."""

from dataclasses import dataclass
from random import Random

from checkers.movegen import REWARD
from checkers.position import Position
from search.agent import Agent
from search.decision import Candidate, Decision


@dataclass(frozen=True)
class RandomAgent(Agent):
    """Any legal move."""

    name = "random"

    def _decide(self, position: Position, seed: int) -> Decision:
        moves = position.legal_moves()
        candidates = tuple(Candidate(move, line=(str(move),)) for move in moves)
        return Decision(Random(seed).choice(moves), candidates, calls=0)


@dataclass(frozen=True)
class GreedyAgent(Agent):
    """A move that wins at once, or else one that earns the most points now."""

    name = "greedy"
    state_type = Position

    def _decide(self, position: Position, seed: int) -> Decision:
        candidates = []
        most = _MOST_POINTS * max(REWARD, position.rules.capture_points, position.rules.crown_points) / REWARD
        for move in position.legal_moves():
            if position.play(move).legal_moves():
                candidates.append(Candidate(move, 1, move.reward / most, (str(move),)))
            else:
                candidates.append(Candidate(move, 1, 1.0, (str(move),), proof="win", plies=1))
        best = max(candidate.value or 0.0 for candidate in candidates)
        choice = Random(seed).choice([candidate for candidate in candidates if candidate.value == best])
        tried = len(candidates)
        return Decision(choice.move, tuple(candidates), tried, budget_used=1.0, settled=1.0, calls=tried)


_MOST_POINTS = 80  # above any move's reward, so that only a win is worth 1
