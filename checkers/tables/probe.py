"""Asking the tables about one position. They know no draw by rule: `checkers.referee` does."""

from typing import Literal, NamedTuple

import numpy as np

from checkers import movegen
from checkers.bitboard import Board
from checkers.move import Move
from checkers.position import Position
from checkers.rules import ENGLISH
from checkers.tables.bulk import probe_boards
from checkers.tables.layout import PER_SIDE
from checkers.tables.reader import reader

_LONGER_THAN_ANY_WIN = 1000


class NotCoveredError(ValueError):
    """No table holds this position."""


class Verdict(NamedTuple):
    """The result for the mover, and the plies to the end if the winner hurries and the loser delays."""

    result: Literal["win", "draw", "loss"]
    plies: int | None  # None for a draw

    def __str__(self) -> str:
        if self.plies is None:
            return self.result
        return f"{self.result} in {self.plies} {'ply' if self.plies == 1 else 'plies'}"

    @property
    def merit(self) -> int:
        """Higher is better for the mover: a faster win, or a slower loss. A draw is 0."""
        if self.plies is None:
            return 0
        return (_LONGER_THAN_ANY_WIN - self.plies) * (1 if self.result == "win" else -1)


def pieces_covered() -> int:
    """The most pieces in all for which the tables have an answer now: 4, 5 or 6."""
    return reader().reach()


def covers(position: Position) -> bool:
    """Whether `probe` has an answer. It then has one for every position that can follow."""
    return why_not_covered(position) is None


def why_not_covered(position: Position) -> str | None:
    own, enemy = (pieces.bit_count() for pieces in position.board[:2])
    if position.rules != ENGLISH:
        return f"the endgame tables hold for english rules only, not for {position.rules} rules"
    if max(own, enemy) > PER_SIDE:
        if enemy and movegen.can_move(*position.board):
            return f"the endgame tables end at three pieces a side, and this is {own} against {enemy}"
    elif reader().reach(own + enemy) < own + enemy:
        return f"the endgame tables for {own + enemy} pieces are not built yet; run `whymove solve`"
    return None


def probe(position: Position | str) -> Verdict:
    """Look up the true result of a position.

    Parameters
    ----------
    position : Position or str
        A position under English rules, or a FEN.

    Returns
    -------
    Verdict
        `result` is for the side to move. `plies` counts to the end with best play, and is None for a draw.

    Raises
    ------
    ValueError
        If the FEN is invalid, or no table that has been built holds the position.
    """
    return _verdicts([_covered(position).board], 0)[0]


def probe_moves(position: Position | str) -> dict[Move, Verdict]:
    """Look up the true result of each legal move.

    Parameters
    ----------
    position : Position or str
        A position under English rules, or a FEN.

    Returns
    -------
    dict
        The `Verdict` on each legal `Move`, for its player. The plies include the move itself.

    Raises
    ------
    ValueError
        If the FEN is invalid, or no table that has been built holds the position.
    """
    position = _covered(position)
    moves = position.legal_moves()
    boards = [movegen.play(*position.board, move.code) for move in moves]
    return dict(zip(moves, _verdicts(boards, 1), strict=True))


def best_line(position: Position | str, plies: int = _LONGER_THAN_ANY_WIN) -> tuple[str, ...]:
    """Perfect play to the end of a won or lost game, or its first `plies`. A draw has no end, and no line."""
    position = _covered(position)
    line = []
    for _ in range(min(plies, probe(position).plies or 0)):
        verdicts = probe_moves(position)
        line.append(max(verdicts, key=lambda move: verdicts[move].merit))
        position = position.play(line[-1])
    return tuple(map(str, line))


def _covered(position: Position | str) -> Position:
    position = position if isinstance(position, Position) else Position.from_fen(position)
    if cause := why_not_covered(position):
        raise NotCoveredError(cause)
    return position


def _verdicts(boards: list[Board], plies_before: int) -> list[Verdict]:
    """The verdicts for whoever was to move so many plies before these boards."""
    found = probe_boards(*np.array(boards, np.int64).reshape(-1, 3).T)
    verdicts = []
    for board, decided, plies, stored in zip(boards, *(column.tolist() for column in found), strict=True):
        if not stored:  # beyond three pieces, only a game that is over or has no enemy left is covered
            decided, plies = True, int(movegen.can_move(*board))
        plies += plies_before
        verdicts.append(Verdict("win" if plies & 1 else "loss", plies) if decided else Verdict("draw", None))
    return verdicts
