"""Alpha-beta from Python: scores and lines, within a budget of nodes, and open to Ctrl-C."""

from collections.abc import Callable
from typing import Any

from checkers.bitboard import Board
from checkers.movegen import play
from checkers.rules import Rules
from search.interrupts import run_search
from search.minimax import DECISIVE, INFINITY, TABLE_DEPTH, WIN, move_scoring, negamax
from search.workspace import UNLIMITED, workspace


class OutOfNodesError(Exception):
    """The search would pass its budget."""


class Lookahead:
    """Searches that share one budget and one transposition table. A thread uses one at a time."""

    def __init__(self, rules: Rules, evaluation: int, nodes: int = UNLIMITED) -> None:
        self._work = workspace(rules, evaluation)
        self._budget = nodes
        self._table_is_ours = False

    @property
    def nodes(self) -> int:
        return int(self._work["nodes"])

    def score(self, board: Board, depth: int, alpha: int = -INFINITY, beta: int = INFINITY) -> int:
        """The score for the mover. Raises OutOfNodesError, unless `depth` is 0."""
        if depth >= TABLE_DEPTH and not self._table_is_ours:
            # What an earlier search left there would change how far the budget goes.
            self._work["transpositions"].view("i8").fill(0)
            self._table_is_ours = True
        self._work["node_limit"] = self._budget
        score = self._run(depth, negamax, *board, depth, alpha, beta, 0)
        self._work["node_limit"] = UNLIMITED
        if depth > 0 and self.nodes > self._budget:
            raise OutOfNodesError
        return score

    def line(self, board: Board, depth: int, score: int | None = None) -> list[int]:
        """The best play for both sides. Pass `score(board, depth)` if it is known, and no budget applies."""
        score = self.score(board, depth) if score is None else score
        moves = []
        while move := self._run(depth, move_scoring, *board, depth, score):
            moves.append(move)
            board, depth, score = play(*board, move), depth - 1, -score
        return moves

    def _run(self, depth: int, search: Callable[..., int], *arguments: Any) -> int:
        return run_search(search, self._work, depth, self._budget, *arguments)


def plies_to_end(score: int, depth: int) -> int | None:
    """How soon the game ends, if a search of that depth has proven that it does."""
    return depth - (abs(score) - WIN) if abs(score) > DECISIVE else None
