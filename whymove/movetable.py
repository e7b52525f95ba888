"""The move table: a row per move played. Every log, model and figure is derived from it.

Importing this does not import pandas.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from checkers.move import Move
from checkers.position import Position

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

# What a study adds, since it knows how each move was chosen.
STUDY_COLUMNS = {
    "ending": "str",
    "agent": "str",
    "seed": "int64",
    "iterations": "int64",
    "budget_used": "float64",
    "settled": "float64",
    "value": "float64",
}


def replay(start: Position, moves: Iterable[Move | str]) -> list[Position]:
    """The start, and the position after each move."""
    return list(accumulate(moves, Position.play, initial=start))


def move_rows(game: int, positions: Sequence[Position], result: str | None = None) -> Iterator[tuple]:
    """The rows of one game, given all its positions. By default the last one tells the result."""
    if result is None:
        result = outcome.result if (outcome := positions[-1].outcome()) else "*"
    for ply, (position, after) in enumerate(pairwise(positions), start=1):
        move, enemy = after.last_move, position.last_move
        assert move is not None
        yield (
            game,
            ply,
            position.side,
            position.fen(),
            str(move),
            move.piece,
            move.direction,
            " ".join(map(str, move.captured_pieces)),
            int(move.crowns),
            move.reward,
            enemy.piece if enemy else 0,
            enemy.direction if enemy else "",
            result,
        )


def move_table(rows: Iterable[tuple]) -> pd.DataFrame:
    """The table that holds these `move_rows`."""
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(COLUMNS)).astype(COLUMNS)


def parse_move_table(csv: bytes) -> pd.DataFrame:
    """The table in a study's moves.csv. Only `value` can be missing; other empty cells are text."""
    import pandas as pd

    return pd.read_csv(
        BytesIO(csv), dtype=COLUMNS | STUDY_COLUMNS, keep_default_na=False, na_values={"value": [""]}
    )
