"""Walking over bare boards, which is many times quicker than making a Position of each."""

from collections.abc import Iterator

import numpy as np

from checkers import movegen
from checkers.bitboard import Board
from checkers.rules import Rules


def successors(board: Board, rules: Rules) -> Iterator[tuple[int, Board]]:
    """Yield each legal move's code, and the board after it as the next player sees it."""
    codes = np.empty(movegen.MAX_MOVES, np.int64)
    end = movegen.add_moves(*board, rules.must_capture, codes, 0)
    return ((code, movegen.play(*board, code)) for code in codes[:end].tolist())
