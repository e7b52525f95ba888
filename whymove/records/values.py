"""Reading the referee's verdicts on the moves of a setting, which are kept in values.csv."""

from collections.abc import Iterator
from io import BytesIO

import pandas as pd

from whymove.games.referee import Referee
from whymove.records import record
from whymove.records.receipts import figures_of
from whymove.records.study import Setting, Study

VALUES = "values.csv"


def why_no_verdicts(study: Study) -> str | None:
    """The reason why no move of this study can be judged, or None."""
    referee = study.game.referee
    return referee.why_silent(study.start) if referee else f"{study.game} has no referee"


def referee_of(study: Study) -> Referee | None:
    return None if why_no_verdicts(study) else study.game.referee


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


def stored_values(setting: Setting, moves: pd.DataFrame) -> pd.DataFrame:
    """What values.csv says of the games of a move table."""
    rows = record.read_games(setting.folder / VALUES, moves["game"].min(), moves["game"].max())
    types = {"game": int, "ply": int, "before": str, "blunder": int, "proven": int}
    return pd.read_csv(BytesIO(rows), usecols=list(types), dtype=types)


def with_blunders(setting: Setting, moves: pd.DataFrame) -> pd.DataFrame:
    """A move table with the column `blunder`, which is missing where the referee is silent."""
    types = {"game": int, "ply": int, "blunder": float}
    if verdicts_basis(setting):
        judged = stored_values(setting, moves)
    elif referee := referee_of(setting.study):
        judged = referee.judge_table(moves, setting.study.start)
    else:
        return moves
    return moves.merge(judged[list(types)].astype(types), how="left")
