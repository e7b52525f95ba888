"""Kernels that recognise bait, and the quiet moves that prepare it."""

import numpy as np

from checkers.bitboard import count
from checkers.facts.geometry import EDGE, neighbours
from checkers.facts.lookahead import PIECE, PLIES, balance, best_score
from checkers.movegen import add_jumps, add_moves, captured, jumpers, play, target
from whymove_base.jit import inlined, kernel


@kernel
def is_bait(
    own: int, enemy: int, kings: int, must_capture: bool, move: int, stack: np.ndarray, top: int
) -> bool:
    """Whether a move takes nothing and offers a piece, and every capture loses a piece or the game to a recapture."""
    if captured(move):
        return False
    replier, waiter, crowned = play(own, enemy, kings, move)
    if not jumpers(replier, waiter, crowned):
        return False
    winning = balance(own, enemy, kings) + PIECE // 2
    end = add_jumps(replier, waiter, crowned, stack, top)
    for slot in range(top, end):
        ours, theirs, all_kings = play(replier, waiter, crowned, stack[slot])
        if not jumpers(ours, theirs, all_kings):
            return False
        if best_score(ours, theirs, all_kings, must_capture, PLIES - 2, winning, stack, end) < winning:
            return False
    return True


@inlined
def _has_bait(own: int, enemy: int, kings: int, must_capture: bool, stack: np.ndarray, top: int) -> bool:
    exposed = neighbours(enemy) & ~EDGE
    if not (own | neighbours(own)) & exposed:
        return False
    end = add_moves(own, enemy, kings, must_capture, stack, top)
    for slot in range(top, end):
        may_offer = (own | 1 << target(stack[slot])) & exposed
        if may_offer and is_bait(own, enemy, kings, must_capture, stack[slot], stack, end):
            return True
    return False


@kernel
def lured_share(own: int, enemy: int, kings: int, must_capture: bool, stack: np.ndarray) -> float:
    """The share of the mover's moves after which the other side could offer bait."""
    if count(enemy) < 2 or not neighbours(own | neighbours(own)) & (enemy | neighbours(enemy)):
        return 0.0
    lured, end = 0, add_moves(own, enemy, kings, must_capture, stack, 0)
    for slot in range(end):
        mover, waiter, crowned = play(own, enemy, kings, stack[slot])
        lured += _has_bait(mover, waiter, crowned, must_capture, stack, end)
    return lured / max(end, 1)
