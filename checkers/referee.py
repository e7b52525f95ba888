"""The one source of verdicts on moves: the endgame tables, under the draw rules and the game's history."""

from typing import NamedTuple

import numpy as np

from checkers.facts import Boards
from checkers.move import Move
from checkers.position import Position
from checkers.rules import ENGLISH
from checkers.tables.bulk import probe_board_moves
from checkers.tables.draws import DRAWN_BY_RULE, FORCED, UNSETTLED, Search, settle
from checkers.tables.layout import layout
from checkers.tables.reader import reader
from whymove_base.verdict import RESULTS, Verdict

_MOVES_AT_ONCE = 1 << 11  # compiled code does not hear Ctrl-C


class Verdicts(NamedTuple):
    """The verdicts on many positions' moves. Each array has an entry per legal move, position by position."""

    rows: np.ndarray  # of the move's position
    codes: np.ndarray  # as `Move.code`
    at_least: np.ndarray  # as in `Verdict`; -1 without a verdict
    at_most: np.ndarray  # 1 without a verdict
    plies: np.ndarray  # 0 for a draw
    by_rule: np.ndarray
    covered: np.ndarray  # whether the tables hold the position

    def highest(self, values: np.ndarray) -> np.ndarray:
        """For each move, the highest of these values among the moves of its position."""
        starts = np.flatnonzero(np.diff(self.rows, prepend=-1))
        return np.repeat(np.maximum.reduceat(values, starts), np.diff(starts, append=len(values)))

    @property
    def blunders(self) -> np.ndarray:
        """`Verdict.is_blunder` for each move."""
        return self.highest(self.at_least) > self.at_most


def judge(position: Position, tables: bool = True) -> dict[Move, Verdict]:
    """Give the result of each legal move with best play, repetition and the 40-move rule included.

    Parameters
    ----------
    position : Position
        With its history. One that was read from a FEN has none, so its draw clock is at 0.
    tables : bool
        Whether to use the endgame tables.

    Returns
    -------
    dict of Move to Verdict
        Every legal move if the tables cover the position, and otherwise only those that end the game. A win or
        loss is not `proven` if a bounded search could not tell whether a draw rule comes first.
    """
    boards = np.array([*position.history, position.board], np.int64)
    game = Boards(boards, np.arange(len(boards)), position.rules)
    found = judge_rows(game, np.array([position.clock]), tables)
    columns = found.codes, found.at_least, found.at_most, found.plies, found.by_rule
    verdicts = {
        code: Verdict(RESULTS[low or high], plies or None, low == high, by_rule)
        for code, low, high, plies, by_rule in zip(*(column.tolist() for column in columns), strict=True)
        if high - low < 2
    }
    return {move: verdicts[move.code] for move in position.legal_moves() if move.code in verdicts}


def judge_rows(games: Boards, wanted: np.ndarray, tables: bool = True) -> Verdicts:
    """Do what `judge` does for many positions at once.

    Parameters
    ----------
    games : Boards
        The positions of games in the order of play, so that each one's history is the rows before it.
    wanted : numpy.ndarray
        The numbers of the rows to judge, in rising order.
    tables : bool
        Whether to use the endgame tables.

    Returns
    -------
    Verdicts
        In the order of `Boards.legal_moves`.
    """
    rows, codes = games.legal_moves(wanted)
    results, plies = np.zeros((2, len(rows)), np.int64)
    covered = np.zeros(len(rows), bool)
    if tables and games.rules == ENGLISH:
        probed = probe_board_moves(*games.boards[wanted].T)
        covered = np.isin(rows, wanted[probed.boards])
        results[covered], plies[covered] = probed.results, probed.plies

    fates = np.full(len(rows), FORCED)
    doubtful = np.flatnonzero(~covered | (results != 0))
    fates[doubtful] = _fates(games, rows[doubtful], codes[doubtful], covered[doubtful])
    ends_game = ~covered & (fates == FORCED)
    results[ends_game] = plies[ends_game] = 1
    drawn, unsettled = fates == DRAWN_BY_RULE, fates == UNSETTLED
    results[drawn] = plies[drawn] = 0
    at_least = np.where(unsettled, np.where(results > 0, 0, -1), results)
    at_most = np.where(unsettled, np.where(results < 0, 0, 1), results)
    return Verdicts(rows, codes, at_least, at_most, plies, drawn, covered)


def _fates(games: Boards, rows: np.ndarray, codes: np.ndarray, covered: np.ndarray) -> np.ndarray:
    fates = np.empty(len(rows), np.int64)
    # The moves of one position share what their searches find, so they stay together.
    cuts = np.searchsorted(rows, rows[_MOVES_AT_ONCE::_MOVES_AT_ONCE])
    parts = list(zip(*(np.split(column, cuts) for column in (rows, codes, covered, fates)), strict=True))

    def run(values: np.ndarray, touched: np.ndarray) -> None:
        search = Search.over(layout().lookup, values, touched)
        for part in parts:
            settle(search, games.boards, games.clocks, *part)

    reader().lend(run)
    return fates
