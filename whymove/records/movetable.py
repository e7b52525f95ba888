"""The move table: a row per move played. Every log, model and figure is derived from it.

Importing this does not import pandas.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING, Any

from whymove.games import Game, game_named
from whymove.games.script import Script, ScriptError

if TYPE_CHECKING:
    import pandas as pd

    from mining.log import Log
    from mining.views import Labeller, View

# A study adds these to its game's columns, since it knows how each move was chosen.
STUDY_COLUMNS = {
    "ending": "str",
    "agent": "str",
    "seed": "int64",
    "iterations": "int64",
    "budget_used": "float64",
    "settled": "float64",
    "value": "float64",
}


def move_table(game: Game, rows: Iterable[tuple]) -> pd.DataFrame:
    """The table that holds these rows from `Game.rows`."""
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(game.columns)).astype(dict(game.columns))


def parse_move_table(game: Game, csv: bytes) -> pd.DataFrame:
    """The table in a study's moves.csv. Only `value` can be missing; other empty cells are text."""
    import pandas as pd

    types = {**game.columns, **STUDY_COLUMNS}
    return pd.read_csv(BytesIO(csv), dtype=types, keep_default_na=False, na_values={"value": [""]})


def add_features(moves: pd.DataFrame, rules: Any = "english", start: str | None = None) -> pd.DataFrame:
    """Add the facts of each move to a move table.

    Parameters
    ----------
    moves : DataFrame
        Whole games, in order.
    rules : str or Game
        The game that was played.
    start : str, optional
        The moves that every game began with. Checkers needs none, since its rows hold a FEN.

    Returns
    -------
    DataFrame
        `moves` with a column for each fact of the move played, and the column `blunder`. In checkers, a blunder
        loses a piece or the game within four plies, when another move loses less. Where the table has a value
        for `blunder` already, as from a referee, that is kept.

    Raises
    ------
    ValueError
        If a column is missing or a move is illegal.
    """
    game = game_named(rules)
    return game.add_facts(moves, game.start(start))


def chosen_view(wanted: str | View | Labeller, game: Game) -> View:
    """The view that one of the game's names, a function or `FILE.py:FUNCTION` stands for. The file is run."""
    from mining.views import view_named

    if not isinstance(wanted, str) or ".py" not in wanted:
        return view_named(wanted, game.views())
    file, _, name = wanted.rpartition(":")
    if not file.endswith(".py"):
        raise ValueError(f"write your own view as FILE.py:FUNCTION, not {wanted!r}")
    script = Script.read(file)
    if not callable(function := getattr(script.module(), name, None)):
        raise ScriptError(f"{file} has no function {name!r}")
    view = view_named(function)

    def label(moves: pd.DataFrame) -> pd.Series | Log:
        with script.blamed(f"the view {name} failed"):
            return view.label(moves)

    return replace(view, label=label)


def log_of(
    moves: pd.DataFrame,
    view: str | View | Labeller = "paper",
    side: str | None = None,
    result: str | None = None,
    rules: Any = "english",
) -> Log:
    """Turn a move table into an event log with a case for each game.

    Parameters
    ----------
    moves : DataFrame
        A move table. Most views need the columns of `add_features`.
    view : str, View or function
        What an activity is.
    side : str, optional
        Whose moves to take: one of the game's sides, or `both`. By default the first side, which is red in checkers.
    result : {"win", "draw", "loss"}, optional
        Keep only the games that ended so for this side.
    rules : str or Game
        The game that was played.

    Returns
    -------
    mining.log.Log

    Raises
    ------
    ValueError
        If the view, side or result is unknown, or the view needs a column that is missing.
    """
    from mining.views import view_log, view_named

    game = game_named(rules)
    return view_log(moves, view_named(view, game.views()), side or game.sides[0], game.sides, result)
