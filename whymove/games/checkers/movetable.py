"""The rows of a checkers move table. Importing this does not import pandas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, cast

from checkers import movegen
from checkers.bitboard import Board, turn
from checkers.fen import Setup, format_fen
from checkers.move import Move, route_of
from checkers.position import Position
from checkers.rules import Side

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = {
    "game": "int64",
    "ply": "int64",
    "side": "str",
    "fen": "str",  # before the move
    "move": "str",
    "piece": "int64",
    "direction": "str",
    "captured": "str",  # piece ids, separated by spaces
    "crowned": "int64",
    "reward": "int64",
    "enemy_piece": "int64",  # of the move before; 0 at the first ply
    "enemy_direction": "str",
    "result": "str",  # of the game
}


def move_rows(game: int, positions: Sequence[Position], result: str | None = None) -> Iterator[tuple]:
    """The rows of one game, given all its positions. By default the last one tells the result."""
    if result is None:
        result = outcome.result if (outcome := positions[-1].outcome()) else "*"
    plies = ((at.board, at.side, cast(Move, after.last_move).code) for at, after in pairwise(positions))
    return rows_of_plies(game, positions[0], plies, result)


def rows_of_plies(
    game: int, start: Position, plies: Iterable[tuple[Board, Side, int]], result: str
) -> Iterator[tuple]:
    """Yield a game's rows from each ply's board, mover and move as kernels take them, which spares making Positions."""
    ids, kings_score = list(start.ids), start.rules.kings_score
    before = (start.last_move.piece, start.last_move.direction) if start.last_move else (0, "")
    for ply, (board, side, code) in enumerate(plies, start=1):
        path, captured, direction, notation = route_of(code, side)
        piece = ids[path[-1]] = ids[path[0]]
        victims = " ".join([str(ids[square]) for square in captured])
        gains = int(movegen.crowns(board[2], code)), movegen.reward(board[2], code, kings_score)
        yield game, ply, side, _fen(board, side), notation, piece, direction, victims, *gains, *before, result
        before = piece, direction


def _fen(board: Board, side: Side) -> str:
    own, enemy, kings = board
    movers, others = _listed(own, own & kings, side), _listed(enemy, enemy & kings, side)
    return f"B:W{others}:B{movers}" if side == "red" else f"W:W{movers}:B{others}"


@lru_cache(maxsize=1 << 17)
def _listed(pieces: int, kings: int, seen_by: Side) -> str:
    """Write one side's part of a FEN. Halves are cached, as they recur far more often than whole boards."""
    if seen_by == "white":
        pieces, kings = turn(pieces), turn(kings)
    return format_fen(Setup("red", pieces, 0, kings)).rpartition("B")[2]


def move_table(rows: Iterable[tuple]) -> pd.DataFrame:
    """The table that holds these `move_rows`."""
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(COLUMNS)).astype(COLUMNS)
