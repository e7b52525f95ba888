"""The referee's verdict on each move that the endgame tables cover, which is under english rules only."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd

from checkers import referee
from checkers.rules import ENGLISH
from checkers.tables.layout import MAX_PIECES
from checkers.tables.probe import pieces_covered
from mining.files.writers import write_csv
from whymove.common.files import replacing
from whymove.experiments.study.jobs import Job, Made, figures_of
from whymove.games.checkers.features import Choices
from whymove.records import record
from whymove.records.study import Setting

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

# For the sum of a result's two bounds, from -2 to 2.
_RESULTS = np.array(["loss", "draw or loss", "draw", "win or draw", "win"])


def value_jobs(setting: Setting) -> Iterator[Job]:
    if setting.study.plan.rules == ENGLISH.name and not tables_have_shrunk(setting):
        pieces = pieces_covered()
        yield Job(setting.folder, "values", partial(_write_values, setting, pieces), _basis(pieces))


def tables_have_shrunk(setting: Setting) -> bool:
    """As when the cache was emptied, or the study moved to another machine. What larger ones told is kept."""
    return pieces_valued(setting) > pieces_covered()


def pieces_valued(setting: Setting) -> int:
    """The most pieces in the tables that values.csv was made from, or 0 if this referee has made none."""
    stored = figures_of(setting.folder, "values") if (setting.folder / VALUES).exists() else []
    return next((pieces for pieces in range(MAX_PIECES + 1) if _basis(pieces) in stored), 0)


def verdicts_basis(setting: Setting) -> dict[str, int]:
    """What anything that is made from the verdicts depends on."""
    return _basis(pieces_valued(setting))


def _basis(pieces: int) -> dict[str, int]:
    return {"pieces": pieces, "referee": referee.VERSION}


def read_values(setting: Setting, columns: list[str]) -> Iterator[pd.DataFrame]:
    """Some columns of values.csv, in pieces."""
    with pd.read_csv(setting.folder / VALUES, usecols=columns, chunksize=500_000) as pieces:
        yield from pieces


def with_blunders(setting: Setting, moves: pd.DataFrame) -> pd.DataFrame:
    """A move table with the column `blunder`, which is missing where the tables are silent."""
    types = {"game": int, "ply": int, "blunder": float}
    if pieces_valued(setting):
        rows = record.read_games(setting.folder / VALUES, moves["game"].min(), moves["game"].max())
        judged = pd.read_csv(BytesIO(rows), usecols=list(types), dtype=types)
    elif setting.study.plan.rules == ENGLISH.name:
        judged = true_values(moves, pieces_covered())[list(types)].astype(types)
    else:
        return moves
    return moves.merge(judged, how="left")


def true_values(moves: pd.DataFrame, pieces: int) -> pd.DataFrame:
    """A row for each move of whole games that was played with so many pieces or fewer, three a side at most."""
    # Only a capture brings a game within reach, so no history is cut off.
    moves = moves[moves["fen"].str.count(",") + 2 <= pieces]
    if moves.empty:
        return pd.DataFrame(columns=COLUMNS)
    choices = Choices.of(moves)
    found = referee.judge_rows(choices.boards, np.arange(len(moves)))
    rows = np.flatnonzero(found.covered[choices.played])
    played, blunders, worth = choices.played[rows], found.blunders, found.at_least + found.at_most
    best = found.highest(worth)
    # The winner hurries and the loser delays, so each takes the highest of the plies with this sign.
    pace = found.highest(np.where(worth == best, -np.sign(worth) * found.plies, np.iinfo(np.int64).min))
    return moves.iloc[rows][list(COLUMNS[:4])].assign(
        before=_RESULTS[best[played] + 2],
        after=_RESULTS[worth[played] + 2],
        plies_before=_plies(best[played], abs(pace[played])),
        plies_after=_plies(worth[played], found.plies[played]),
        critical=found.highest(blunders)[played].astype(int),
        blunder=blunders[played].astype(int),
    )


def _plies(worth: np.ndarray, plies: np.ndarray) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(plies, mask=abs(worth) < 2)


def _write_values(setting: Setting, pieces: int) -> Made:
    with replacing(setting.folder / VALUES) as draft:
        write_csv((true_values(moves, pieces) for moves in setting.move_tables()), draft)
    return Made([setting.folder / VALUES], _basis(pieces))
