"""Games as an event log: a study, a move table or PDN, seen through a view."""

import re
import runpy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from checkers.bitboard import DIRECTIONS
from checkers.pdn.game import RESULTS
from mining.files.readers import naming
from mining.files.source import InvalidLogError
from mining.files.table import cells, matching, plain, read_table, whole_numbers
from mining.views import Labeller, View, view_named
from whymove.experiments.mine.sources import Loaded, Perspective, is_pdn, stem
from whymove.games import game_named
from whymove.games.checkers.features import add_features
from whymove.games.checkers.movetable import COLUMNS
from whymove.records.games import read_games_file
from whymove.records.movetable import STUDY_COLUMNS, log_of

if TYPE_CHECKING:
    from whymove.records.study import Setting

# What a spreadsheet is apt to spoil, as when it takes 11-15 or 1-0 for a date.
_PATTERNS = {
    "direction": "|".join(DIRECTIONS),
    "enemy_direction": "|".join(["", *DIRECTIONS]),
    "side": "red|white",
    "move": "[0-9]+([-x][0-9]+)+",
    "result": "|".join(map(re.escape, RESULTS)),
}


class Games(NamedTuple):
    moves: pd.DataFrame
    name: str
    rules: str | None = None  # if the source names them
    skipped: tuple[str, ...] = ()
    side: str = "red"  # the one to look at, unless another is asked for


def load_games(source: str | Path | pd.DataFrame, perspective: Perspective) -> Loaded:
    view = chosen_view(perspective.view or "paper")
    games = Games(source, "games") if isinstance(source, pd.DataFrame) else _games(Path(source))
    if games.rules and perspective.rules not in (None, games.rules):
        raise ValueError(f"these games name their rules, {games.rules}; leave out --rules")
    rules, side = games.rules or perspective.rules or "english", perspective.side or games.side
    if games.moves.empty:
        raise ValueError(f"the games of {games.name} have no moves to mine")
    moves = add_features(games.moves, rules) if view.needs_facts else games.moves
    log = log_of(moves, view, side, perspective.result)

    parts = [games.name, side, perspective.result, view.name.strip("<>")]
    whose = "both sides" if side == "both" else side
    only = f", only games that end in a {perspective.result} for {side}" if perspective.result else ""
    how = f"a case per game; view {view.name}, {whose}{only.replace('both', 'red')}"
    return Loaded(log, "-".join(filter(None, parts)), how, games.skipped, view.noise)


def chosen_view(wanted: str | View | Labeller) -> View:
    """A view by its name, as a function, or as `FILE.py:FUNCTION`."""
    if not isinstance(wanted, str) or ".py" not in wanted:
        return view_named(wanted, game_named().views())
    file, _, name = wanted.rpartition(":")
    if not file.endswith(".py"):
        raise ValueError(f"write your own view as FILE.py:FUNCTION, not {wanted!r}")

    def explained(action: Any, *arguments: Any) -> Any:
        try:
            return action(*arguments)
        except Exception as error:
            raise ValueError(f"the view {wanted} failed: {type(error).__name__}: {error}") from error

    function = explained(runpy.run_path, file).get(name)
    if not callable(function):
        raise ValueError(f"{file} has no function {name!r}")
    view = view_named(function)
    return replace(view, label=lambda moves: explained(view.label, moves))


def _games(path: Path) -> Games:
    if is_pdn(path):
        return _from_pdn(path)
    from whymove.records.study import find_study, open_setting, study_folders  # slow to import

    if path.is_file() and path.name != "study.json":
        if path.name == "moves.csv" and find_study(folder := path.resolve().parent.parent):
            return _from_setting(open_setting(folder / path.resolve().parent.name))
        with naming(path):
            return Games(_read_move_table(path), stem(path))
    if not (path.exists() or find_study(path) or (path.parent.name and find_study(path.parent))):
        studies = ", ".join(folder.name for folder in study_folders())
        raise ValueError(
            f"there is no file, folder or study {str(path)!r}{studies and f'; studies: {studies}'}"
        )
    return _from_setting(open_setting(path.resolve() if path.name in ("", "..") else path))


def _from_setting(setting: "Setting") -> Games:
    plan = setting.study.plan
    return Games(setting.move_table(), f"{setting.study.name}-{setting.name}", plan.rules, side=plan.sides[0])


def _from_pdn(path: Path) -> Games:
    file = read_games_file(path)
    return Games(file.move_table(), stem(path), file.game.name, tuple(file.skipped))


def _read_move_table(path: Path) -> pd.DataFrame:
    """A moves.csv away from its study, which may have been through a spreadsheet."""
    kinds = COLUMNS | STUDY_COLUMNS
    known = {plain(name): name for name in kinds}
    rows = read_table(path, lambda header: len(known.keys() & set(map(plain, header))) / len(known))
    moves = {known.get(plain(str(name)), str(name)): column for name, column in rows.items() if name}
    if missing := [name for name in COLUMNS if name not in moves]:
        raise InvalidLogError(f"a move table has the column {missing[0]!r}, and this one lacks it")
    for name, column in moves.items():
        moves[name] = _typed(column, name, kinds.get(name, "str"))
    table = pd.DataFrame(moves).sort_values(["game", "ply"])
    if (twice := table.duplicated(["game", "ply"])).any():
        raise InvalidLogError(f"row {twice.idxmax()} repeats a game and ply; each game needs its own number")
    return table.reset_index(drop=True)


def _typed(column: pd.Series, name: str, kind: str) -> pd.Series:
    if name in _PATTERNS:
        return matching(column, _PATTERNS[name])
    if kind == "str":
        return cells(column).astype("str")
    if name in COLUMNS:
        return whole_numbers(column)
    return pd.to_numeric(column.str.replace(",", "."), errors="coerce")  # only a user's view may read these
