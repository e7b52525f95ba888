"""The referee of Connect Four on the usual board."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from whymove.games import facts
from whymove.games.connect_four.board import Board, discs_of
from whymove.games.openspiel import Position
from whymove.games.referee import Idea, Referee, value_table
from whymove_base.state import Move
from whymove_base.verdict import RESULTS, Result, Verdict

if TYPE_CHECKING:
    import pandas as pd

_SLOW_PLIES = range(12, 17)  # the book has ended, and much of the board is still empty
_FILLED = 32  # the row of a threat decides only a game that lasts so many plies, until safe moves run out


class Solver(Referee):
    """BitBully, with its opening book of 12 plies. A score is 22 less the winner's discs, and negative for a loss."""

    source = "solver"
    title = "the solver"

    def why_not_covered(self, position: Position) -> str | None:
        game: Any = position.rules
        if not game.is_standard:
            return "the solver knows only four in a row on 7 columns and 6 rows"
        if not _installed():
            return "the solver is not installed; add it with pip install bitbully"
        return None

    def why_silent(self, start: Position) -> str | None:
        return self.why_not_covered(start)

    def judge(self, position: Position) -> dict[Move, Verdict]:
        if position.outcome() or not self.covers(position):
            return {}
        scores, verdicts = _scores(_columns(position)), {}
        for move in position.legal_moves():
            if (score := scores[move.number]) > 0:
                verdicts[move] = Verdict("win", 2 * (22 - score - position.ply // 2) - 1)
            elif score < 0:
                verdicts[move] = Verdict("loss", 2 * (22 + score - (position.ply + 1) // 2))
            else:
                verdicts[move] = Verdict("draw")
        return verdicts

    def result(self, position: Position, move: Move) -> Result:
        return RESULTS[-_result((*_columns(position), move.number))]

    def is_quick(self, position: Position) -> bool:
        return position.ply not in _SLOW_PLIES

    def ideas(self, position: Position, move: Move) -> Iterator[Idea]:
        """The threat for later that wins with best play, if it lies on an odd row for red or an even one for yellow."""
        game: Any = position.rules
        verdict, end = self.judge(position)[move], position.play(move)
        if not verdict.plies or position.ply + verdict.plies < _FILLED:
            return
        board = Board(game, end.moves_played)
        winner = position.side if verdict.result == "win" else end.side
        threats = board.enemy_threats if winner == position.side else board.own_threats
        parity, rows = ("odd", game.odd_rows) if winner == "red" else ("even", ~game.odd_rows)
        if not (waiting := threats & rows & ~board.playable):
            return
        while verdicts := self.judge(end):
            end = end.play(max(verdicts, key=lambda one: verdicts[one].merit))
        column, row = list(discs_of(game, end.moves_played))[-1]
        if game.cell(column, row) & waiting:
            words = f"wins after column {move}, with its {parity}-row threat in column {column + 1} (row {row + 1})"
            line = tuple(map(str, end.moves_played[position.ply :]))
            yield Idea(f"{parity}-threat", winner, words, line, (column + 1, row + 1))

    def judge_table(self, moves: pd.DataFrame, start: Any) -> pd.DataFrame:
        """Leave out the plies to the end, which take over ten times as long to find as the results."""
        import numpy as np

        plies, options, after = facts.plies_of(moves) if self.covers(start) else (), [], 0
        positions, played = facts.replay_plies(plies, lambda row: start if plies[row][1] == 1 else None)
        for row, (position, move) in enumerate(zip(positions, played, strict=True)):
            before = _columns(position)
            best = _result(before) if position is start else -after
            after = -_result((*before, move.number), at_least=-best)
            options += [(row, True, after, after, 0), (row, False, best, best, 0)]
            if after == best > -1 and _can_err(before, best):
                options.append((row, False, -1, -1, 0))
        table = value_table(moves, *np.array(options, np.int64).reshape(-1, 5).T)
        table[["plies_before", "plies_after"]] = None
        return table


@cache
def _installed() -> bool:
    return find_spec("bitbully") is not None


@cache
def _engine() -> Any:
    from bitbully import bitbully_core
    from bitbully_databases import BitBullyDatabases

    return bitbully_core.BitBullyCore(BitBullyDatabases.get_database_path("12-ply-dist"))


def _columns(position: Any) -> tuple[int, ...]:
    return tuple(position.state.history())


def _board(columns: Sequence[int]) -> Any:
    from bitbully import bitbully_core

    board = bitbully_core.BoardCore()
    board.play(list(columns))
    return board


@lru_cache(maxsize=4096)
def _scores(columns: tuple[int, ...]) -> list[int]:
    return _engine().scoreMoves(_board(columns))


@lru_cache(maxsize=4096)
def _reaches(columns: tuple[int, ...], result: int) -> bool:
    """Whether the side to move gets at least a draw (0) or a win (1). Such a test is far faster than a score."""
    board = _board(columns)
    if board.hasWin() or not board.movesLeft():
        return result == 0 and not board.hasWin()
    return board.canWin() or _engine().negamax(board, result - 1, result, 0) >= result


def _result(columns: tuple[int, ...], at_least: int = -1) -> int:
    return next((result for result in range(1, at_least, -1) if _reaches(columns, result)), at_least)


def _can_err(columns: tuple[int, ...], best: int) -> bool:
    """Whether some move has a worse result than the best. Those that are quickest to refute are tried first."""
    safe = _board(columns).legalMoves(True, False)
    moves = sorted((c for c in range(7) if columns.count(c) < 6), key=lambda c: (c in safe, -abs(c - 3)))
    return any(_reaches((*columns, column), 1 - best) for column in moves)
