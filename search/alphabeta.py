"""The full-width agent."""

from dataclasses import dataclass, replace
from random import Random

from checkers.move import Move, line_of
from checkers.position import Position
from search.agent import BudgetedAgent, number
from search.decision import Candidate, Decision
from search.lookahead import Lookahead, OutOfNodesError, plies_to_end
from search.minimax import WIN
from search.network import CERTAIN
from search.tactics import holds_despite_history
from search.workspace import FITTED, MATERIAL, MAX_DEPTH, UNLIMITED


@dataclass(frozen=True)
class AlphaBetaAgent(BudgetedAgent):
    """Iterative deepening until `depth`, or until `nodes` positions have been visited. Each visit is a call."""

    name = "alphabeta"
    state_type = Position

    depth: int = number(7, 1, MAX_DEPTH)
    nodes: int = number(0, 0, 10**12)  # 0 sets no limit
    textbook: bool = False  # judge by material alone

    def _decide(self, position: Position, seed: int) -> Decision:
        limit = min(self.nodes or UNLIMITED, self.budget or UNLIMITED)
        search = Lookahead(position.rules, MATERIAL if self.textbook else FITTED, limit)
        after = {move: position.play(move) for move in position.legal_moves()}
        preference = Random(seed).sample(list(after), len(after))
        choices: list[tuple[Move, int]] = []
        try:
            for depth in range(1, self.depth + 1):
                scores = {
                    move: 0 if _draws(reached) else -search.score(reached.board, depth - 1)
                    for move, reached in after.items()
                }
                choices.append((max(preference, key=scores.__getitem__), search.nodes))
                if max(scores.values()) >= WIN:  # a win inside the horizon: none is faster
                    break
        except OutOfNodesError:
            pass

        if 0 < self.budget < choices[0][1]:  # too little for even the first ply
            unseen = tuple(Candidate(move, line=(str(move),)) for move in after)
            return Decision(preference[0], unseen, self.budget, 1.0, 1.0, self.budget)

        nodes, depth, choice = search.nodes, len(choices), choices[-1][0]
        last_change = max((index + 1 for index, (move, _) in enumerate(choices) if move != choice), default=0)
        budget = self.budget or max(self.nodes, nodes, 1)
        used = min(nodes, budget)
        candidates = tuple(_candidate(search, position, move, scores[move], depth) for move in after)
        settled, calls = choices[last_change][1] / budget, used if self.budget else None
        return Decision(choice, candidates, used, used / budget, settled, calls)


def _draws(position: Position) -> bool:
    outcome = position.outcome()
    return outcome is not None and outcome.winner is None


def _candidate(search: Lookahead, position: Position, move: Move, score: int, depth: int) -> Candidate:
    reached = position.play(move)
    codes = [] if _draws(reached) else search.line(reached.board, depth - 1, -score)
    value = max(-1.0, min(1.0, score / CERTAIN))
    candidate = Candidate(move, 1, value, line_of([move.code, *codes], position.side))
    plies = plies_to_end(score, depth)
    if plies is None or not holds_despite_history(reached, plies - 1):
        return candidate
    return replace(candidate, proof="win" if score > 0 else "loss", plies=plies)
