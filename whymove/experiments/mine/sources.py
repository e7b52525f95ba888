"""What can be mined, and how it becomes an event log."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from mining.files.readers import Columns, from_rows, naming, opening, read_episodes, read_file
from mining.log import Log
from mining.views import Labeller, View
from whymove.report import Board

Source: TypeAlias = str | Path | pd.DataFrame | Log

_TAG = re.compile(r'^\s*\[\w+ +"', re.MULTILINE)
_MOVE_TABLE = ("game", "ply", "side", "(fen|position)", "move")
_MOVE_TABLE_HEADER = re.compile("^" + "".join(rf"(?=.*\b{name}\b)" for name in _MOVE_TABLE), re.I | re.M)


@dataclass(frozen=True)
class Perspective:
    """The options that say how games become an event log."""

    view: str | View | Labeller | None = None
    side: str | None = None
    result: str | None = None
    rules: Any = None
    facts: str | Path | None = None


class Loaded(NamedTuple):
    log: Log
    name: str  # for the files that are written
    how: str
    skipped: tuple[str, ...] = ()  # games that could not be read
    noise: float | None = None  # that suits the view
    example: Board | None = None  # a move, and the activity that the view makes of it


def load_log(source: Source, columns: Columns, perspective: Perspective) -> Loaded:
    """Read a source as an event log, and refuse the options that are for games."""
    is_folder = isinstance(source, str | Path) and Path(source).is_dir()
    for option, value in vars(perspective).items():
        if value is not None and not (is_folder and option == "side"):
            raise ValueError(
                f"--{option} is for games (a study, a moves.csv, PDN or games.txt), and this is read as an event log"
            )
    if isinstance(source, Log):
        columns.refuse("this log has been read already")
        return Loaded(source, "log", "as given")
    if isinstance(source, pd.DataFrame):
        log, how = from_rows(source.astype("str").fillna("").astype(object).rename(columns=str), columns)
        return Loaded(log, "log", how)
    path = Path(source)
    if is_folder or is_games_file(path) or not path.exists() or path.suffix == ".json":
        columns.refuse(f"{path} is not one")
    log, how = read_episodes(path, perspective.side or "both") if is_folder else read_file(path, columns)
    return Loaded(log, "-".join(filter(None, [stem(path), perspective.side])), how)


def stem(path: Path) -> str:
    return path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem


def is_games_file(path: Path) -> bool:
    if path.suffix.lower() in (".csv", ".xes", ".gz") or not path.is_file():
        return False
    return path.suffix.lower() == ".pdn" or bool(_TAG.search(opening(path)[:2000]))


def holds_games(source: str | Path | pd.DataFrame) -> bool:
    if isinstance(source, pd.DataFrame):
        return all(any(re.fullmatch(name, str(column)) for column in source) for name in _MOVE_TABLE)
    path = Path(source)
    if path.is_dir():
        in_study = any((folder / "study.json").is_file() for folder in (path, path.resolve().parent))
        return in_study or (Path("logs") / path / "study.json").is_file()
    if not path.exists() or path.name == "study.json":  # the name of a study, if anything
        return True
    with naming(path):
        return is_games_file(path) or bool(_MOVE_TABLE_HEADER.search(opening(path)[:2000]))
