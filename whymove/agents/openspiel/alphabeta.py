"""`alphabeta`: OpenSpiel's alpha-beta search, deepened a ply at a time."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from open_spiel.python.algorithms.minimax import alpha_beta_search

from search.agent import BudgetedAgent, number
from search.decision import Candidate, Decision
from whymove.agents.openspiel.rollouts import Meter, OutOfCallsError
from whymove.agents.openspiel.tree import proof_of
from whymove.games.openspiel.adapter import action_numbers, line_of, spiel_of
from whymove_base.state import State


class _Counted:
    """As much of a state as the search uses. It pays for each move that is played."""

    __slots__ = ("meter", "state")

    def __init__(self, state: Any, meter: Meter) -> None:
        self.state, self.meter = state, meter

    def clone(self) -> "_Counted":
        return _Counted(self.state, self.meter)

    def apply_action(self, action: int) -> None:
        self.meter.pay(1)
        self.state = self.state.child(action)

    def is_terminal(self) -> bool:
        return self.state.is_terminal()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.state, name)


@dataclass(frozen=True)
class AlphaBetaAgent(BudgetedAgent):
    """Iterative deepening until `depth`, or until `nodes` positions have been visited. Each visit is a call.

    It knows only won and lost games, and chooses at random among the moves that it cannot tell apart.
    """

    name = "alphabeta"

    depth: int = number(7, 1, 64)
    nodes: int = number(20_000, 0, 10**12)  # 0 sets no limit

    def _decide(self, position: State, seed: int) -> Decision:
        game, state = spiel_of(position)
        moves = dict(zip(action_numbers(position), position.legal_moves(), strict=True))
        limit = min(filter(None, (self.nodes, self.budget)), default=0)
        meter, preference = Meter(limit), Random(seed).sample(list(moves), len(moves))
        proven: dict[int, tuple[float, int]] = {}  # the score of an action, and the depth that proved it
        choice, settled, searched = preference[0], 0, False

        def merit(action: int) -> tuple[float, int]:
            score, plies = proven.get(action, (0.0, 0))
            return score, plies if score < 0 else 0

        with suppress(OutOfCallsError):
            for depth in range(1, self.depth + 1):
                scores = {a: _score(game, _Counted(state, meter), a, depth) for a in moves if a not in proven}
                proven |= {action: (score, depth) for action, score in scores.items() if score is not None}
                searched = True
                if (best := max(preference, key=merit)) != choice:
                    choice, settled = best, meter.calls
                if len(proven) == len(moves) or merit(choice)[0] > 0:
                    break

        candidates = []
        for action, move in moves.items():
            if action not in proven:
                candidates.append(Candidate(move, int(searched), 0.0 if searched else None, (str(move),)))
                continue
            score, plies = proven[action]
            line = line_of(position, move, _proving_line(game, state, action, plies)[1:] if score else ())
            value = score / game.max_utility()
            candidates.append(
                Candidate(move, 1, value, line, None, proof_of(score), plies if score else None)
            )
        whole, calls = self.budget or limit or meter.calls, meter.calls
        return Decision(moves[choice], tuple(candidates), calls, calls / whole, settled / whole, calls)


def _score(game: Any, state: _Counted, action: int, depth: int) -> float | None:
    """What an action is sure to earn its player, or None if that lies beyond `depth`."""
    player, beyond = state.current_player(), False

    def horizon(state: object) -> float:
        nonlocal beyond
        beyond = True
        return 0.0

    state.apply_action(action)
    score, _ = alpha_beta_search(game, state, horizon, depth - 1, player)
    return score if score or not beyond else None


def _proving_line(game: Any, state: Any, action: int, depth: int) -> list[int]:
    """Play from an action that is proven to win or lose within `depth`, to the end of the game."""
    line, state = [action], state.child(action)
    while not state.is_terminal():
        line.append(alpha_beta_search(game, state, lambda _: 0.0, depth - len(line))[1])
        state.apply_action(line[-1])
    return line
