"""Counting the leaves of the move tree, which checks the move generator against published figures."""

from numbers import Integral

import numpy as np

from checkers.bitboard import Board
from checkers.movegen import MAX_MOVES, add_moves, count_steps, jumpers, play
from checkers.position import Position
from whymove_base.jit import kernel

MAX_DEPTH = 30
_KERNEL_DEPTH = 7  # deeper trees are split in Python, where Ctrl-C is heard


@kernel
def _leaves(
    own: int, enemy: int, kings: int, must_capture: bool, depth: int, moves: np.ndarray, top: int
) -> int:
    if depth == 0:
        return 1
    if depth == 1 and not jumpers(own, enemy, kings):
        return count_steps(own, enemy, kings)
    end = add_moves(own, enemy, kings, must_capture, moves, top)
    total = 0
    for slot in range(top, end):
        mover, waiter, crowned = play(own, enemy, kings, moves[slot])
        total += _leaves(mover, waiter, crowned, must_capture, depth - 1, moves, end)
    return total


def perft(position: Position, depth: int) -> int:
    """Count the move sequences of a given length. Draws do not end a sequence.

    Parameters
    ----------
    position : Position
        Where the sequences start.
    depth : int
        Their length in plies.

    Returns
    -------
    int

    Raises
    ------
    ValueError
        If `depth` is negative or too large.
    """
    if not isinstance(depth, Integral) or not 0 <= depth <= MAX_DEPTH:
        raise ValueError(f"depth must be a whole number from 0 to {MAX_DEPTH}, not {depth!r}")
    must_capture = position.rules.must_capture
    moves = np.empty(MAX_MOVES * _KERNEL_DEPTH, np.int64)

    def leaves(board: Board, depth: int) -> int:
        if depth <= _KERNEL_DEPTH:
            return _leaves(*board, must_capture, depth, moves, 0)
        legal = moves[: add_moves(*board, must_capture, moves, 0)].tolist()
        return sum(leaves(play(*board, move), depth - 1) for move in legal)

    return leaves(position.board, int(depth))
