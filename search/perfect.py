"""The agent that reads the endgame tables. No other agent does: the tables are their referee."""

from dataclasses import dataclass, replace
from random import Random

from checkers.move import Move
from checkers.position import Position
from checkers.tables.probe import Verdict, probe_moves
from search.agent import Agent
from search.decision import Candidate, Decision
from search.tactics import holds_despite_history

_VALUES = {"win": 1.0, "draw": 0.0, "loss": -1.0}


@dataclass(frozen=True)
class PerfectAgent(Agent):
    """The fastest win, else a draw, else the slowest loss. The seed chooses among equal moves."""

    name = "perfect"

    def _decide(self, position: Position, seed: int) -> Decision:
        verdicts = probe_moves(position)
        best = max(verdict.merit for verdict in verdicts.values())
        choice = Random(seed).choice([move for move, verdict in verdicts.items() if verdict.merit == best])
        candidates = tuple(_candidate(position, move, verdict) for move, verdict in verdicts.items())
        return Decision(choice, candidates, len(candidates), budget_used=1.0, settled=1.0)


def _candidate(position: Position, move: Move, verdict: Verdict) -> Candidate:
    """The tables know no draw by rule, so their win or loss is a proof only where none can come first."""
    candidate = Candidate(move, 1, _VALUES[verdict.result], (str(move),))
    if verdict.plies and not holds_despite_history(position.play(move), verdict.plies - 1):
        return candidate
    return replace(candidate, proof=verdict.result, plies=verdict.plies)
