"""Reading a moves.csv away from its study. It may have been through a spreadsheet, or been cut short."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from mining.files.source import InvalidLogError
from mining.files.table import cells, matching, plain, read_table, whole_numbers
from whymove.games import Game, game_named
from whymove.games.facts import plies_of, replay_plies
from whymove.games.notation import RESULTS
from whymove.games.registry import CHECKERS
from whymove.records.movetable import STUDY_COLUMNS
from whymove_base.state import State, replay


def game_of_table(columns: Collection[str], given: Game | None) -> Game:
    """Return the game that was given, or checkers if the table has its columns."""
    if given is None and game_named().position_column not in columns:
        raise InvalidLogError(
            "a move table does not name its game; give it with --rules, as in --rules connect_four"
        )
    return given or game_named()


def read_move_table(path: Path, given: Game | None) -> tuple[Game, pd.DataFrame]:
    """Return the game and the table, in order and with its columns' types. Raises InvalidLogError if it is spoiled."""
    kinds = {**(given or game_named()).columns, **STUDY_COLUMNS}
    known = {plain(name): name for name in kinds}
    rows = read_table(path, lambda header: len(known.keys() & set(map(plain, header))) / len(known))
    columns = {known.get(plain(str(name)), str(name)): column for name, column in rows.items() if name}
    game = game_of_table(columns, given)
    if missing := [name for name in game.columns if name not in columns]:
        raise InvalidLogError(f"a move table of {game} has the column {missing[0]!r}, and this one lacks it")
    # A study fills in `settled` on every row, and only `value` follows it.
    if "settled" in columns and (columns["settled"].tail(2) == "").tolist() == [False, True]:
        raise InvalidLogError("it was cut short, in the middle of a row")
    moves = pd.DataFrame({name: _typed(game, name, column) for name, column in columns.items()})
    moves = moves.sort_values(["game", "ply"])
    if (twice := moves.duplicated(["game", "ply"])).any():
        raise InvalidLogError(f"row {twice.idxmax()} repeats a game and ply; each game needs its own number")
    moves = moves.reset_index(drop=True)
    if len(moves) and not game.cell_patterns:
        _check_moves(game, moves)
    if len(moves) and "ending" in moves:
        _check_last_game([given] if given else list(map(game_named, CHECKERS)), moves)
    return game, moves


def _typed(game: Game, name: str, column: pd.Series) -> pd.Series:
    if name in game.cell_patterns:
        return matching(column, game.cell_patterns[name])
    if allowed := {"side": game.sides, "result": RESULTS}.get(name):
        spellings = {word.lower(): word for word in allowed}
        return matching(column, "|".join(map(re.escape, spellings))).map(spellings)
    if name in ("move", "enemy_move"):  # the move 7 may have been saved as the number 7.0
        return cells(column).astype("str").str.replace(r"^([0-9]+)(\.0+|,00+)$", r"\1", regex=True)
    if {**game.columns, **STUDY_COLUMNS}.get(name, "str") == "str":
        return cells(column).astype("str")
    if name in game.columns:
        return whole_numbers(column)
    return pd.to_numeric(column.str.replace(",", "."), errors="coerce")  # only a user's view may read these


def _check_moves(game: Game, moves: pd.DataFrame) -> None:
    start, plies = game.initial_state(), plies_of(moves)
    if plies[0][1] == 1 and moves[game.position_column][0] != game.key(start):
        raise InvalidLogError(
            f"its games do not begin as {game} does; mine its study or its {game.games_file}"
        )
    try:
        replay_plies(plies, lambda row: start if plies[row][1] == 1 else None)
    except ValueError as error:
        raise InvalidLogError(str(error)) from None


def _check_last_game(games: Sequence[Game], moves: pd.DataFrame) -> None:
    """Refuse a last game that stops early, unless the one before does too, as when rows were left out on purpose."""
    *earlier, last = (moves[moves["game"] == number] for number in moves["game"].unique()[-2:])
    has_no_gap = last["ply"].iloc[-1] == len(last)
    if has_no_gap and not _ends(games, last) and all(_ends(games, rows) for rows in earlier):
        raise InvalidLogError(f"it was cut short, as game {last['game'].iloc[0]} stops before its end")


def _ends(games: Sequence[Game], rows: pd.DataFrame) -> bool:
    """Return whether the rows reach the end of a game, under any of the rules that they may have."""
    for game in games:
        with suppress(ValueError):
            if replay(_start(game, rows), rows["move"])[-1].outcome():
                return True
    return False


def _start(game: Game, rows: pd.DataFrame) -> State:
    is_named_in_full = game.position_column != Game.position_column
    return game.start(rows[game.position_column].iloc[0] if is_named_in_full else None)
