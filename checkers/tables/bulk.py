"""Asking the tables about many boards at once, under english rules.

Boards come as three flat arrays of one length, `own`, `enemy` and `kings`, as in `Position.board`.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from checkers import movegen
from checkers.tables.layout import BEST, DRAWN, VOID
from checkers.tables.reader import reader
from whymove_base.jit import kernel

_BOARDS_AT_ONCE = 1 << 16


class Verdicts(NamedTuple):
    results: np.ndarray  # 1, 0 or -1: the mover wins, draws or loses
    plies: np.ndarray  # to the end of the game; 0 for a draw
    covered: np.ndarray  # where False, the others hold 0


class MoveVerdicts(NamedTuple):
    """One entry for each legal move of each covered board, in the order of the boards."""

    boards: np.ndarray  # the number of the move's board
    codes: np.ndarray  # as `Move.code`
    results: np.ndarray  # for the player who makes the move
    plies: np.ndarray  # the move itself included; 0 for a draw


def probe_boards(own: ArrayLike, enemy: ArrayLike, kings: ArrayLike) -> Verdicts:
    """The true result of each board."""
    boards, read = _as_boards(own, enemy, kings), reader().read
    worth = np.empty(len(boards[0]), np.uint8)
    for start in range(0, len(worth), _BOARDS_AT_ONCE):
        part = slice(start, start + _BOARDS_AT_ONCE)
        worth[part] = read(*(bits[part] for bits in boards))
    return Verdicts(*(meaning[worth] for meaning in _meanings()))


def probe_board_moves(own: ArrayLike, enemy: ArrayLike, kings: ArrayLike) -> MoveVerdicts:
    """The true result of every legal move of each board."""
    own, enemy, kings = _as_boards(own, enemy, kings)
    covered = np.flatnonzero(probe_boards(own, enemy, kings).covered)
    moves = np.empty(movegen.MAX_MOVES, np.int64)
    played = np.empty((5, _BOARDS_AT_ONCE), np.int64)
    parts: list[tuple[np.ndarray, ...]] = []
    while not parts or len(covered):
        done, end = _play_every_move(own, enemy, kings, covered, moves, played)
        results, plies, _ = probe_boards(*played[2:, :end])
        parts.append((*played[:2, :end].copy(), -results, plies + (results != 0)))
        covered = covered[done:]
    return MoveVerdicts(*map(np.concatenate, zip(*parts, strict=True)))


@kernel
def _play_every_move(
    own: np.ndarray,
    enemy: np.ndarray,
    kings: np.ndarray,
    chosen: np.ndarray,
    moves: np.ndarray,
    played: np.ndarray,
) -> tuple[int, int]:
    """Fill columns of (board number, move, next board) while there is room; count the boards and columns."""
    end = 0
    for done, at in enumerate(chosen):
        if end + len(moves) > played.shape[1]:
            return done, end
        for move in moves[: movegen.add_moves(own[at], enemy[at], kings[at], True, moves, 0)]:
            played[0, end], played[1, end] = at, move
            played[2, end], played[3, end], played[4, end] = movegen.play(own[at], enemy[at], kings[at], move)
            end += 1
    return len(chosen), end


def _as_boards(*columns: ArrayLike) -> list[np.ndarray]:
    boards = [np.ascontiguousarray(bits, np.int64) for bits in columns]
    if any(bits.shape != (boards[0].size,) for bits in boards):
        raise ValueError("own, enemy and kings must be flat arrays of one length")
    return boards


@cache
def _meanings() -> Verdicts:
    """What each byte says."""
    worth = np.arange(BEST + 1)
    won, lost = (worth > VOID) & (worth < DRAWN), worth > DRAWN
    plies = np.select([won, lost], [2 * worth - 1, 2 * (BEST - worth)])
    return Verdicts(won.astype(np.int8) - lost, plies.astype(np.int16), worth != VOID)
