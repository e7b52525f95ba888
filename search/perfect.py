"""The agent that reads the endgame tables. No other agent does: the tables are their referee."""

from dataclasses import dataclass
from random import Random

from checkers.position import Position
from checkers.tables.probe import probe_moves
from search.agent import Agent
from search.decision import Candidate, Decision

_VALUES = {"win": 1.0, "draw": 0.0, "loss": -1.0}


@dataclass(frozen=True)
class PerfectAgent(Agent):
    """The fastest win, else a draw, else the slowest loss. The seed chooses among equal moves."""

    name = "perfect"

    def _decide(self, position: Position, seed: int) -> Decision:
        verdicts = probe_moves(position)
        best = max(verdict.merit for verdict in verdicts.values())
        choice = Random(seed).choice([move for move, verdict in verdicts.items() if verdict.merit == best])
        candidates = tuple(
            Candidate(move, 1, _VALUES[result], (str(move),), proof=result, plies=plies)
            for move, (result, plies) in verdicts.items()
        )
        return Decision(choice, candidates, len(candidates), budget_used=1.0, settled=1.0)
