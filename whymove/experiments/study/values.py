"""The referee's verdict on each move of a setting that it covers, which is kept in values.csv."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

import pandas as pd

from mining.files.writers import write_csv
from whymove.common.files import replacing
from whymove.experiments.study.jobs import Job, Made, figures_of
from whymove.games.referee import Referee
from whymove.records import record
from whymove.records.study import Setting, Study

VALUES = "values.csv"


def why_no_verdicts(study: Study) -> str | None:
    """The reason why no move of this study can be judged, or None."""
    referee = study.game.referee
    return referee.why_silent(study.start) if referee else f"{study.game} has no referee"


def referee_of(study: Study) -> Referee | None:
    return None if why_no_verdicts(study) else study.game.referee


def value_jobs(setting: Setting) -> Iterator[Job]:
    # A referee knows less than before when its cache was emptied, or the study moved. The stored verdicts then stay.
    if (referee := referee_of(setting.study)) and referee.reach() >= (stored_reach(setting) or 0):
        basis = {"pieces": referee.reach(), "referee": referee.version}
        yield Job(setting.folder, "values", partial(_write_values, setting, referee, basis), basis)


def verdicts_basis(setting: Setting) -> dict[str, int] | None:
    """What values.csv was made from, or None if this version of the referee has not made it."""
    referee = referee_of(setting.study)
    stored = figures_of(setting.folder, "values") if (setting.folder / VALUES).exists() else []
    versioned = (basis for basis in stored if isinstance(basis, dict))  # the oldest receipts name no version
    return next((basis for basis in versioned if referee and basis["referee"] == referee.version), None)


def stored_reach(setting: Setting) -> int | None:
    """The referee's `reach` when it made values.csv."""
    return basis["pieces"] if (basis := verdicts_basis(setting)) else None


def read_values(setting: Setting, columns: list[str]) -> Iterator[pd.DataFrame]:
    """Some columns of values.csv, in pieces."""
    with pd.read_csv(
        setting.folder / VALUES,
        usecols=columns,
        dtype={"side": str},
        keep_default_na=False,
        chunksize=500_000,
    ) as pieces:
        yield from pieces


def with_blunders(setting: Setting, moves: pd.DataFrame) -> pd.DataFrame:
    """A move table with the column `blunder`, which is missing where the referee is silent."""
    types = {"game": int, "ply": int, "blunder": float}
    if verdicts_basis(setting):
        rows = record.read_games(setting.folder / VALUES, moves["game"].min(), moves["game"].max())
        judged = pd.read_csv(BytesIO(rows), usecols=list(types), dtype=types)
    elif referee := referee_of(setting.study):
        judged = referee.judge_table(moves, setting.study.start)[list(types)].astype(types)
    else:
        return moves
    return moves.merge(judged, how="left")


def _write_values(setting: Setting, referee: Referee, basis: dict[str, int]) -> Made:
    with replacing(setting.folder / VALUES) as draft:
        write_csv((referee.judge_table(moves, setting.study.start) for moves in setting.move_tables()), draft)
    return Made([setting.folder / VALUES], basis)
