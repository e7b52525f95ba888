"""Generating and playing moves, always for the side at the bottom of the board.

A move is one int64:

    bits  0-29  the captured pieces (they never stand on the last row)
    bits 30-35  the bit index of the first square
    bits 36-41  the bit index of the last square
    bits 42-59  two bits for the direction of each step or jump; no move has more than nine
"""

import numpy as np

from checkers.bitboard import (
    ALL,
    CROWN_ROW,
    DOWN_LEFT,
    DOWN_RIGHT,
    HOME_ROW,
    OFFSETS,
    UP_LEFT,
    UP_RIGHT,
    Board,
    count,
    lowest,
    step,
    step_back,
    turn,
)
from whymove_base.jit import inlined, kernel

MAX_MOVES = 256  # in one position; twelve kings have 48 steps, and the rest is room for branching jumps
REWARD = 7
DRAW_PLIES = 80

_ORIGIN, _TARGET, _ROUTE = 30, 36, 42


@inlined
def captured(move: int) -> int:
    return move & ((1 << _ORIGIN) - 1)


@inlined
def origin(move: int) -> int:
    return (move >> _ORIGIN) & 63


@inlined
def target(move: int) -> int:
    return (move >> _TARGET) & 63


@inlined
def direction_of(move: int, leg: int) -> int:
    return (move >> (_ROUTE + 2 * leg)) & 3


@inlined
def _movers(own: int, kings: int, direction: int) -> int:
    return own if direction < DOWN_RIGHT else own & kings


@inlined
def step_targets(own: int, enemy: int, kings: int, direction: int) -> int:
    return step(_movers(own, kings, direction), direction) & ALL & ~(own | enemy)


@inlined
def jumpers(own: int, enemy: int, kings: int) -> int:
    """The mover's pieces that can capture."""
    empty = ALL & ~(own | enemy)
    found = 0
    for direction in range(4):
        found |= step_back(step_back(empty, direction) & enemy, direction) & _movers(own, kings, direction)
    return found


@inlined
def count_steps(own: int, enemy: int, kings: int) -> int:
    total = 0
    for direction in range(4):
        total += count(step_targets(own, enemy, kings, direction))
    return total


@inlined
def can_step(own: int, enemy: int, kings: int) -> bool:
    arrivals = 0
    for direction in range(4):
        arrivals |= step_targets(own, enemy, kings, direction)
    return arrivals != 0


@inlined
def can_move(own: int, enemy: int, kings: int) -> bool:
    return can_step(own, enemy, kings) or jumpers(own, enemy, kings) != 0


@inlined
def can_crown(own: int, enemy: int, kings: int) -> bool:
    """Whether a man can step onto the last row."""
    men = own & ~kings
    return (step(men, UP_RIGHT) | step(men, UP_LEFT)) & CROWN_ROW & ~(own | enemy) != 0


# Every step has a number: 32 per direction, by where it ends. The squares that steps up can reach start at bit 4.
_LOWEST_UP = 4
_STEPS = np.array(
    [
        (end - OFFSETS[direction]) << _ORIGIN | end << _TARGET | direction << _ROUTE
        for direction in range(4)
        for end in (range(_LOWEST_UP, _LOWEST_UP + 32) if direction < DOWN_RIGHT else range(32))
    ]
)


@inlined
def add_steps(own: int, enemy: int, kings: int, moves: np.ndarray, end: int) -> int:
    """One loop serves all directions, because the end of each loop is a branch that cannot be predicted."""
    up = step_targets(own, enemy, kings, UP_RIGHT) >> _LOWEST_UP
    up |= step_targets(own, enemy, kings, UP_LEFT) << (32 - _LOWEST_UP)
    down = step_targets(own, enemy, kings, DOWN_RIGHT) | step_targets(own, enemy, kings, DOWN_LEFT) << 32
    while up | down:
        going_down = up == 0
        moves[end] = _STEPS[(lowest(up) + lowest(down) * going_down) & 127]  # `lowest(0)` is 64
        end += 1
        down &= down - going_down
        up &= up - 1
    return end


@kernel
def add_jumps(own: int, enemy: int, kings: int, moves: np.ndarray, end: int) -> int:
    """Write every finished jump from `moves[end]` on. The list is its own queue of jumps that may go on."""
    unfinished = end
    pieces = jumpers(own, enemy, kings)
    while pieces:
        moves[end] = lowest(pieces) << _ORIGIN | lowest(pieces) << _TARGET
        end += 1
        pieces &= pieces - 1

    while unfinished < end:
        move = moves[unfinished]
        piece, taken = 1 << origin(move), captured(move)
        empty = ALL & ~(own | enemy) | piece
        finished = True
        # A man that reaches the last row has no jump up, so crowning ends the move by itself.
        for direction in range(4 if piece & kings else 2):
            victim = step(1 << target(move), direction) & enemy & ~taken
            landing = step(victim, direction) & empty
            if landing:
                longer = move & ~(63 << _TARGET) | lowest(landing) << _TARGET | victim
                longer |= direction << (_ROUTE + 2 * count(taken))
                moves[unfinished if finished else end] = longer
                end += not finished
                finished = False
        unfinished += finished
    return end


@inlined
def add_moves(own: int, enemy: int, kings: int, must_capture: bool, moves: np.ndarray, end: int) -> int:
    """Write the legal moves from `moves[end]` on, captures first, and return the new end."""
    if jumpers(own, enemy, kings):
        end = add_jumps(own, enemy, kings, moves, end)
        if must_capture:
            return end
    return add_steps(own, enemy, kings, moves, end)


@inlined
def apply_move(own: int, enemy: int, kings: int, move: int) -> Board:
    """The board after a move, still from the side of the player who made it."""
    start, finish, taken = 1 << origin(move), 1 << target(move), captured(move)
    crown = finish if kings & start else finish & CROWN_ROW
    return own & ~start | finish, enemy & ~taken, kings & ~(start | taken) | crown


@inlined
def pass_turn(own: int, enemy: int, kings: int) -> Board:
    return turn(enemy), turn(own), turn(kings)


@inlined
def play(own: int, enemy: int, kings: int, move: int) -> Board:
    """The board after a move, from the side of the next player."""
    own, enemy, kings = apply_move(own, enemy, kings, move)
    return pass_turn(own, enemy, kings)


@inlined
def is_reversible(kings: int, move: int) -> bool:
    """Whether the move is a king's step: only those run the draw clock and can repeat a position."""
    return captured(move) == 0 and (kings >> origin(move)) & 1 == 1


@inlined
def crowns(kings: int, move: int) -> bool:
    return (~kings >> origin(move)) & (CROWN_ROW >> target(move)) & 1 == 1


@inlined
def reward(kings: int, move: int, kings_score: bool) -> int:
    """Points for captures and crowning. With `kings_score`, a king also earns on either back row."""
    on_back_row = ((CROWN_ROW | HOME_ROW) >> target(move)) & 1 == 1
    return REWARD * (count(captured(move)) + (on_back_row if kings_score else crowns(kings, move)))
