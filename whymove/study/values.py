"""The true value of each move that the endgame tables cover. They judge games under english rules only."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd

from checkers.rules import ENGLISH
from checkers.tables.bulk import probe_board_moves, probe_boards
from checkers.tables.probe import pieces_covered
from mining.files.writers import write_csv
from whymove.features import Choices
from whymove.files import replacing
from whymove.study import record
from whymove.study.jobs import Job, Made, figures_of
from whymove.study.store import Setting

VALUES = "values.csv"
COLUMNS = (
    "game",
    "ply",
    "side",
    "move",
    "before",
    "after",
    "plies_before",
    "plies_after",
    "critical",
    "blunder",
)

_RESULTS = np.array(["draw", "win", "loss"])  # for 0, 1 and -1


def value_jobs(setting: Setting) -> Iterator[Job]:
    if setting.study.plan.rules == ENGLISH.name and not tables_have_shrunk(setting):
        pieces = pieces_covered()
        yield Job(setting.folder, "values", partial(_write_values, setting, pieces), pieces)


def tables_have_shrunk(setting: Setting) -> bool:
    """As when the cache was emptied, or the study moved to another machine. What larger ones told is kept."""
    return pieces_valued(setting) > pieces_covered()


def pieces_valued(setting: Setting) -> int:
    """The most pieces in the tables that values.csv was made from, or 0 if there is none."""
    return max(figures_of(setting.folder, "values"), default=0) if (setting.folder / VALUES).exists() else 0


def read_values(setting: Setting, columns: list[str]) -> Iterator[pd.DataFrame]:
    """Some columns of values.csv, in pieces."""
    with pd.read_csv(setting.folder / VALUES, usecols=columns, chunksize=500_000) as pieces:
        yield from pieces


def with_blunders(setting: Setting, moves: pd.DataFrame) -> pd.DataFrame:
    """A move table with the column `blunder`, which is missing where the tables are silent."""
    if not pieces_valued(setting):
        return moves
    rows = record.read_games(setting.folder / VALUES, moves["game"].min(), moves["game"].max())
    judged = pd.read_csv(
        BytesIO(rows), usecols=["game", "ply", "blunder"], dtype={"game": int, "ply": int, "blunder": float}
    )
    return moves.merge(judged, how="left")


def true_values(moves: pd.DataFrame, pieces: int) -> pd.DataFrame:
    """A row for each move of a move table that was played with so many pieces or fewer, three a side at most."""
    moves = moves[moves["fen"].str.count(",") + 2 <= pieces]
    if moves.empty:
        return pd.DataFrame(columns=COLUMNS)
    choices = Choices.of(moves)
    boards = choices.boards.boards.T
    before, options = probe_boards(*boards), probe_board_moves(*boards)
    played = options.codes == choices.codes[choices.played][options.boards]
    throws_away = options.results < before.results[options.boards]
    rows = options.boards[played]
    return moves.iloc[rows][list(COLUMNS[:4])].assign(
        before=_RESULTS[before.results[rows]],
        after=_RESULTS[options.results[played]],
        plies_before=_plies(before.results[rows], before.plies[rows]),
        plies_after=_plies(options.results[played], options.plies[played]),
        critical=np.isin(rows, options.boards[throws_away]).astype(int),
        blunder=throws_away[played].astype(int),
    )


def _plies(results: np.ndarray, plies: np.ndarray) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(plies.astype(np.int64), mask=results == 0)


def _write_values(setting: Setting, pieces: int) -> Made:
    with replacing(setting.folder / VALUES) as draft:
        write_csv((true_values(moves, pieces) for moves in setting.move_tables()), draft)
    return Made([setting.folder / VALUES], pieces)
