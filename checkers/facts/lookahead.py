"""Kernels that look a few plies past a move. Captures are not played out beyond the last ply."""

from typing import NamedTuple

import numpy as np

from checkers.bitboard import count
from checkers.movegen import add_jumps, add_moves, can_move, captured, crowns, jumpers, pass_turn, play
from whymove_base.jit import inlined, kernel

PLIES = 4  # the move itself included
PIECE = 32  # a king counts one more, so all the kings together weigh less than half a piece
WON = 1 << 12


class Replies(NamedTuple):
    """What the enemy can do after a move."""

    score: int  # for the side that made the move, after the best of them
    sound: int  # how many lose neither a piece nor the game
    losing: int
    can_crown: int  # with a sound reply
    can_threaten: int


@inlined
def balance(own: int, enemy: int, kings: int) -> int:
    return PIECE * (count(own) - count(enemy)) + count(own & kings) - count(enemy & kings)


@kernel
def biggest_capture(own: int, enemy: int, kings: int, stack: np.ndarray) -> int:
    """The most pieces that the mover can take in one move."""
    most = 0
    for slot in range(add_jumps(own, enemy, kings, stack, 0)):
        most = max(most, count(captured(stack[slot])))
    return most


@kernel
def best_score(
    own: int, enemy: int, kings: int, must_capture: bool, plies: int, enough: int, stack: np.ndarray, top: int
) -> int:
    """The mover's `balance` after best play, WON more for a win and WON less for a loss.

    The search stops at the first move that scores `enough`.
    """
    if not can_move(own, enemy, kings):
        return balance(own, enemy, kings) - WON
    if plies == 0:
        return balance(own, enemy, kings)
    best, end = -2 * WON, add_moves(own, enemy, kings, must_capture, stack, top)
    for slot in range(top, end):
        mover, waiter, crowned = play(own, enemy, kings, stack[slot])
        best = max(best, -best_score(mover, waiter, crowned, must_capture, plies - 1, -best, stack, end))
        if best >= enough:
            break
    return best


@kernel
def replies(own: int, enemy: int, kings: int, must_capture: bool, stack: np.ndarray) -> Replies:
    """Search every move of the side that must reply, which is at the bottom of this board."""
    before = -balance(own, enemy, kings)
    worst, end = before + WON, add_moves(own, enemy, kings, must_capture, stack, 0)
    sound = can_crown = can_threaten = 0
    for slot in range(end):
        mover, waiter, crowned = play(own, enemy, kings, stack[slot])
        score = best_score(mover, waiter, crowned, must_capture, PLIES - 2, 2 * WON, stack, end)
        worst = min(worst, score) if slot else score
        if score - before < PIECE // 2:
            sound += 1
            can_crown |= crowns(kings, stack[slot])
            attacker, defender, attack_kings = pass_turn(mover, waiter, crowned)
            can_threaten |= jumpers(attacker, defender, attack_kings) != 0
    return Replies(worst, sound, end - sound, can_crown, can_threaten)
