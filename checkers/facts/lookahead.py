"""Kernels that look a few plies past a move. Captures are not played out beyond the last ply."""

import numpy as np

from checkers.bitboard import count
from checkers.jit import inlined, kernel
from checkers.movegen import add_jumps, add_moves, captured, jumpers, play

PLIES = 4  # the move itself included
PIECE = 32  # a king counts one more, so all the kings together weigh less than a piece
WON = 1 << 12


@inlined
def balance(own: int, enemy: int, kings: int) -> int:
    return PIECE * (count(own) - count(enemy)) + count(own & kings) - count(enemy & kings)


@inlined
def biggest_capture(own: int, enemy: int, kings: int, moves: np.ndarray, top: int) -> int:
    """The most pieces that the mover can take in one move."""
    most = 0
    if jumpers(own, enemy, kings):
        for slot in range(top, add_jumps(own, enemy, kings, moves, top)):
            most = max(most, count(captured(moves[slot])))
    return most


@kernel
def best_balance(
    own: int,
    enemy: int,
    kings: int,
    must_capture: bool,
    plies: int,
    alpha: int,
    beta: int,
    moves: np.ndarray,
    top: int,
) -> int:
    """The mover's `balance` after the best play of both sides, less WON if it is then left without a move."""
    end = add_moves(own, enemy, kings, must_capture, moves, top)
    if end == top:
        return balance(own, enemy, kings) - WON
    if plies == 0:
        return balance(own, enemy, kings)
    for slot in range(top, end):
        mover, waiter, crowned = play(own, enemy, kings, moves[slot])
        alpha = max(
            alpha, -best_balance(mover, waiter, crowned, must_capture, plies - 1, -beta, -alpha, moves, end)
        )
        if alpha >= beta:
            break
    return alpha
