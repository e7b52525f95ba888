"""The move table of recorded games.

It equals what `movetable.move_rows` gives, and is several times quicker because it makes no Positions.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import pandas as pd

from checkers import movegen
from checkers.bitboard import Board, turn
from checkers.fen import Setup, format_fen
from checkers.move import route_of
from checkers.pdn import Game
from checkers.pdn.reader import replayed
from checkers.rules import Side
from whymove.movetable import move_table


def recorded_moves(games: Iterable[Game]) -> pd.DataFrame:
    return move_table(row for game in games for row in _rows(game))


def _rows(game: Game) -> Iterator[tuple]:
    ids, kings_score, before = list(game.start.ids), game.start.rules.kings_score, (0, "")
    for ply, (board, side, code) in enumerate(replayed(game.start, game.moves), start=1):
        path, captured, direction, notation = route_of(code, side)
        piece = ids[path[-1]] = ids[path[0]]
        victims = " ".join([str(ids[square]) for square in captured])
        gains = int(movegen.crowns(board[2], code)), movegen.reward(board[2], code, kings_score)
        fen = _fen(board, side)
        yield game.number, ply, side, fen, notation, piece, direction, victims, *gains, *before, game.result
        before = piece, direction


def _fen(board: Board, side: Side) -> str:
    own, enemy, kings = board
    movers, others = _listed(own, own & kings, side), _listed(enemy, enemy & kings, side)
    return f"B:W{others}:B{movers}" if side == "red" else f"W:W{movers}:B{others}"


@lru_cache(maxsize=1 << 17)
def _listed(pieces: int, kings: int, seen_by: Side) -> str:
    """One side's part of a FEN. Half a board recurs far more often than a whole one."""
    if seen_by == "white":
        pieces, kings = turn(pieces), turn(kings)
    return format_fen(Setup("red", pieces, 0, kings)).rpartition("B")[2]
