"""The facts of one position's moves, or of millions of moves at once."""

from dataclasses import dataclass

import numpy as np

from checkers.facts import kernels
from checkers.facts.catalogue import Facts
from checkers.facts.lookahead import PLIES
from checkers.move import Move
from checkers.movegen import MAX_MOVES
from checkers.position import Position
from checkers.rules import Rules

_MOVES_PER_CALL = 20_000  # between calls, Python hears Ctrl-C


def scratch() -> np.ndarray:
    return np.empty(MAX_MOVES * PLIES, np.int64)


@dataclass(frozen=True, eq=False)
class Boards:
    """Many positions. The `clocks[i]` rows before row `i` are its history."""

    boards: np.ndarray  # int64, a row of (own, enemy, kings) for each position
    clocks: np.ndarray  # int64
    rules: Rules

    def legal_moves(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every legal move of these positions, as its position's row and its code."""
        boards, counts = self.boards[rows], np.empty(len(rows), np.int64)
        kernels.count_moves(boards, self.rules.must_capture, scratch(), counts)
        moves = np.empty(counts.sum(), np.int64)
        kernels.write_moves(boards, self.rules.must_capture, moves)
        return np.repeat(rows, counts), moves

    def facts(self, rows: np.ndarray, moves: np.ndarray) -> np.ndarray:
        """An int8 row for each legal move `moves[i]` of position `rows[i]`, with the columns of `Facts`."""
        table = np.empty((len(moves), len(Facts._fields)), np.int8)
        stack = scratch()
        for first in range(0, len(moves), _MOVES_PER_CALL):
            part = slice(first, first + _MOVES_PER_CALL)
            kernels.write_facts(
                self.boards, self.clocks, rows[part], moves[part], self.rules.must_capture, stack, table[part]
            )
        return table


def facts_of(position: Position) -> dict[Move, Facts]:
    """Work out the tactical facts of a checkers position's moves.

    Parameters
    ----------
    position : Position
        Any material, under either rule set.

    Returns
    -------
    dict
        The `Facts` of each legal `Move`, in the order of `legal_moves`.
    """
    moves = position.legal_moves()
    boards = Boards(
        np.array([*position.history, position.board]), np.arange(position.clock + 1), position.rules
    )
    table = boards.facts(
        np.full(len(moves), position.clock), np.array([move.code for move in moves], np.int64)
    )
    return dict(zip(moves, map(Facts._make, table.tolist()), strict=True))
