"""The agent that reads the endgame tables. No other agent does: the tables are their referee."""

from dataclasses import dataclass
from random import Random

from checkers.move import Move
from checkers.position import Position
from checkers.referee import judge
from checkers.tables.probe import probe_moves
from search.agent import Agent
from search.decision import Candidate, Decision
from whymove_base.verdict import Verdict

_VALUES = {"win": 1.0, "draw": 0.0, "loss": -1.0}


@dataclass(frozen=True)
class PerfectAgent(Agent):
    """The fastest win, else a draw, else the slowest loss. The seed chooses among equal moves."""

    name = "perfect"
    state_type = Position

    def _decide(self, position: Position, seed: int) -> Decision:
        on_board, verdicts = probe_moves(position), judge(position)
        # Among draws by rule, the tables still tell which move leaves the enemy the most to go wrong.
        merits = {move: (verdict.merit, on_board[move].merit) for move, verdict in verdicts.items()}
        best = max(merits.values())
        choice = Random(seed).choice([move for move, merit in merits.items() if merit == best])
        candidates = tuple(_candidate(move, verdict) for move, verdict in verdicts.items())
        return Decision(choice, candidates, len(candidates), budget_used=1.0, settled=1.0)


def _candidate(move: Move, verdict: Verdict) -> Candidate:
    proof, plies = (verdict.result, verdict.plies) if verdict.proven else (None, None)
    return Candidate(move, 1, _VALUES[verdict.result], (str(move),), proof=proof, plies=plies)
