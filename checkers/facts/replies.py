"""Further facts of a move, which only a watcher of habits needs: above all, the kinds of capture that it allows."""

import numpy as np

from checkers.bitboard import DOWN_RIGHT, count, lowest, turn
from checkers.facts.geometry import EDGE, steps_between
from checkers.movegen import (
    MAX_MOVES,
    add_jumps,
    add_moves,
    apply_move,
    captured,
    direction_of,
    origin,
    pass_turn,
    target,
)
from whymove_base.jit import kernel

REPLY_FACTS = (
    # Some capture in reply is of this kind. Left and right are the mover's.
    "offers_backward",
    "offers_forward",
    "offers_to_king",
    "offers_to_man",
    "offers_left",
    "offers_right",
    "exposes_king",
    "exposes_man",
    "exposes_mover",
    "exposes_other",
    "takes_king",
    "from_edge",
    "enemy_steps",  # from where the piece ends to the closest enemy
    "from_enemy_steps",
    "enemy_king_steps",  # 0 without such a king
    "king_approach",  # how many steps nearer the piece gets to it
    "own_king_steps",
    "from_danger",  # the enemy threatens to take this piece
    "victim",  # the bit of the nearest piece to home that it takes, or -1
    "enemy_moves",  # legal in reply
    "own_moves",  # legal next, if the enemy did not move
    # The board before the move.
    "enemy_pieces",
    "all_pieces",
    "gap",
    "king_lead",
)


def reply_facts(boards: np.ndarray, rows: np.ndarray, moves: np.ndarray, must_capture: bool) -> np.ndarray:
    """An int8 row for each of `REPLY_FACTS`, with a column for each legal move `moves[i]` of `boards[rows[i]]`."""
    table = np.empty((len(REPLY_FACTS), len(moves)), np.int8)
    _write(boards, rows, moves, must_capture, np.empty(MAX_MOVES, np.int64), table)
    return table


@kernel
def _write(
    boards: np.ndarray,
    rows: np.ndarray,
    moves: np.ndarray,
    must_capture: bool,
    stack: np.ndarray,
    table: np.ndarray,
) -> None:
    for index in range(len(moves)):
        own, enemy, kings = boards[rows[index], 0], boards[rows[index], 1], boards[rows[index], 2]
        move = moves[index]
        start, finish = 1 << origin(move), 1 << target(move)
        ours, theirs, crowned = apply_move(own, enemy, kings, move)
        replier, waiter, reply_kings = pass_turn(ours, theirs, crowned)
        backward = forward = left = right = captors = exposed = 0
        for slot in range(add_jumps(replier, waiter, reply_kings, stack, 0)):
            heading = direction_of(stack[slot], 0)
            backward |= heading >= DOWN_RIGHT
            forward |= heading < DOWN_RIGHT
            left |= ~heading & 1
            right |= heading & 1
            captors |= 1 << origin(stack[slot])
            exposed |= turn(captured(stack[slot]))
        threatened = 0
        attacker, defender, turned_kings = pass_turn(own, enemy, kings)
        for slot in range(add_jumps(attacker, defender, turned_kings, stack, 0)):
            threatened |= turn(captured(stack[slot]))
        facts = (
            backward,
            forward,
            int(captors & reply_kings != 0),
            int(captors & ~reply_kings != 0),
            left,
            right,
            int(exposed & crowned != 0),
            int(exposed & ~crowned != 0),
            int(exposed & finish != 0),
            int(exposed & ~finish != 0),
            count(captured(move) & kings),
            count(start & EDGE),
            steps_between(finish, theirs),
            steps_between(start, enemy),
            steps_between(finish, theirs & crowned),
            steps_between(start, theirs & crowned) - steps_between(finish, theirs & crowned),
            steps_between(finish, ours & crowned & ~finish),
            int(threatened & start != 0),
            lowest(captured(move)) if captured(move) else -1,
            add_moves(replier, waiter, reply_kings, must_capture, stack, 0),
            add_moves(ours, theirs, crowned, must_capture, stack, 0),
            count(enemy),
            count(own | enemy),
            steps_between(own, enemy),
            count(own & kings) - count(enemy & kings),
        )
        for column, fact in enumerate(facts):
            table[column, index] = fact
