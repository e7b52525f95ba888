"""The alpha-beta agent."""

from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar

from checkers.position import Position
from search.agent import BudgetedAgent, number
from search.decision import Candidate, Decision
from search.engine import Scored, analyse
from search.minimax import WIN
from search.network import CERTAIN
from search.selective_state import FULL_WIDTH, Selectivity
from search.tactics import holds_despite_history, search_for_result
from search.workspace import FITTED, MATERIAL, MAX_DEPTH, UNLIMITED

_FORCED_DEPTH = 7  # a move without alternative is searched only to give it a value
_PROOF_PLIES, _PROOF_NODES = 15, 50_000


@dataclass(frozen=True)
class AlphaBetaAgent(BudgetedAgent):
    """Iterative deepening until `depth`, or until `nodes` positions have been visited. Each visit is a call."""

    name = "alphabeta"
    state_type = Position

    depth: int = number(7, 1, MAX_DEPTH)
    nodes: int = number(0, 0, 10**12)  # 0 sets no limit
    textbook: bool = False  # judge by material alone, and search every move to the full depth

    selectivity: ClassVar[Selectivity] = Selectivity()

    def _decide(self, position: Position, seed: int) -> Decision:
        limit = min(self.nodes or UNLIMITED, self.budget or UNLIMITED)
        legal = position.legal_moves()
        preference = Random(seed).sample(legal, len(legal))
        selectivity = FULL_WIDTH if self.textbook else self.selectivity
        analysis = analyse(
            position,
            limit,
            self.depth if len(legal) > 1 else min(self.depth, _FORCED_DEPTH),
            moves=preference,
            exact=legal if limit == UNLIMITED else (),
            evaluation=MATERIAL if self.textbook else FITTED,
            selectivity=selectivity._replace(last_start=100) if self.budget else selectivity,
        )
        if not all(scored.depth for scored in analysis.moves):  # too few nodes for even the first ply
            unseen = tuple(Candidate(move, line=(str(move),)) for move in legal)
            return Decision(preference[0], unseen, limit, 1.0, 1.0, limit if self.budget else None)

        used, candidates = analysis.nodes, {}
        for scored in analysis.moves:
            candidates[scored.move], nodes = _candidate(position, scored, min(limit - used, _PROOF_NODES))
            used += nodes
        budget = self.budget or self.nodes or used
        ordered, calls = tuple(candidates[move] for move in legal), used if self.budget else None
        return Decision(
            analysis.moves[0].move, ordered, used, used / budget, analysis.settled / budget, calls
        )


def _candidate(position: Position, scored: Scored, nodes: int) -> tuple[Candidate, int]:
    """Pruning proves nothing, so an exhaustive search confirms an end that is in sight. Also returns its nodes."""
    candidate = Candidate(scored.move, 1, max(-1.0, min(1.0, scored.score / CERTAIN)), scored.line)
    plies = WIN - abs(scored.score)
    if plies > _PROOF_PLIES or not nodes:
        return candidate, 0
    after = position.play(scored.move)
    proof, used = search_for_result(after, nodes, plies - 1)
    if proof is None or not holds_despite_history(after, proof.plies):
        return candidate, used
    line = (str(scored.move), *proof.line)
    return replace(
        candidate, line=line, proof="win" if proof.result == "loss" else "loss", plies=len(line)
    ), used
