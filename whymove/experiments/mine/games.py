"""Games as an event log: a study, a move table or a file of games, seen through a view."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mining.files.readers import naming
from mining.views import View, events_of, view_log
from whymove.experiments.mine.copies import game_of_table, read_move_table
from whymove.experiments.mine.sources import Loaded, Perspective, is_games_file, stem
from whymove.games import Arrow, Game, game_named
from whymove.games.extension import with_own_facts
from whymove.records.games import agreed_game, read_games_file
from whymove.records.movetable import chosen_view
from whymove.records.study import Setting, find_study, open_setting, study_folders
from whymove.report import Board


class Games(NamedTuple):
    name: str
    game: Game
    moves: Callable[[], pd.DataFrame]
    with_facts: Callable[[Game], pd.DataFrame]  # takes the game, which may have the user's own facts
    skipped: Sequence[str] = ()
    side: str | None = None  # the one that a study's agent played
    start: str | None = None  # of a study's games


def load_games(source: str | Path | pd.DataFrame, perspective: Perspective) -> Loaded:
    """Make an event log with a case for each game."""
    games = _games(source, game_named(perspective.rules) if perspective.rules else None)
    game = with_own_facts(games.game, perspective.facts) if perspective.facts else games.game
    view = chosen_view(perspective.view or "paper", game)
    if perspective.facts and not view.needs_facts:
        raise ValueError(f"--facts would have no effect on the view {view.name}; try --view milestones")
    wanted = perspective.side or games.side or game.sides[0]
    side = next((side for side in (*game.sides, "both") if side.lower() == wanted.lower()), wanted)
    moves = games.with_facts(game) if view.needs_facts else games.moves()
    if moves.empty:
        raise ValueError(f"the games of {games.name} have no moves to mine")
    log = view_log(moves, view, side, game.sides, perspective.result)

    how = f"a case per game; view {view.name}, {'both sides' if side == 'both' else side}"
    if perspective.result:
        how += f", only games that end in a {perspective.result} for {game.sides[side == game.sides[1]]}"
    parts = [games.name, side, perspective.result, view.name.strip("<>")]
    eventful = [case for case, length in zip(log.cases, log.lengths, strict=True) if length][:1]
    first = moves[
        moves["game"].isin([number for number in moves["game"].unique() if str(number) in eventful])
    ]
    example = _example(game, games.start, first, view, side) if len(first) else None
    return Loaded(log, "-".join(filter(None, parts)), how, tuple(games.skipped), view.noise, example)


def _example(game: Game, start: str | None, moves: pd.DataFrame, view: View, side: str) -> Board | None:
    """The middle event of one game on its board, unless the table does not tell the position."""
    labels = events_of(moves, view, side, game.sides)
    if not isinstance(labels, pd.Series) or labels.empty:
        return None
    place, activity = labels.index[(len(labels) - 1) // 2], labels.iloc[(len(labels) - 1) // 2]
    row = moves.iloc[place]
    try:
        if "fen" in moves:
            position = game.start(row["fen"])
        else:
            position = game.read_moves(game.start(start), moves["move"].iloc[:place].tolist())[-1]
            if game.key(position) != row[game.position_column]:
                return None
        move = position.parse_move(row["move"])
    except ValueError:  # the games began elsewhere, or the table was edited
        return None
    caption = (
        f"In game {row['game']}, {row['side']} plays {move}. The log has this as \u201c{activity}\u201d."
    )
    return Board(position, [Arrow(str(move))], caption, "What an activity is")


def _games(source: str | Path | pd.DataFrame, given: Game | None) -> Games:
    if isinstance(source, pd.DataFrame):
        return _of_table("games", game_of_table(source.columns, given), source)
    path = Path(source)
    if is_games_file(path):
        file = read_games_file(path, given)
        return Games(
            stem(path),
            file.game,
            file.move_table,
            lambda game: file._replace(game=game).with_facts(),
            file.skipped,
        )
    if path.is_file() and path.name != "study.json":
        if path.name == "moves.csv" and find_study(folder := path.resolve().parent.parent):
            return _of_setting(open_setting(folder / path.resolve().parent.name), given)
        with naming(path):
            return _of_table(stem(path), *read_move_table(path, given))
    if not (path.exists() or find_study(path) or (path.parent.name and find_study(path.parent))):
        studies = ", ".join(folder.name for folder in study_folders())
        advice = f"; studies: {studies}" if studies else ""
        raise ValueError(f"there is no file, folder or study {str(path)!r}{advice}")
    return _of_setting(open_setting(path.resolve() if path.name in ("", "..") else path), given)


def _of_table(name: str, game: Game, moves: pd.DataFrame) -> Games:
    return Games(name, game, lambda: moves, lambda game: game.add_facts(moves))


def _of_setting(setting: Setting, given: Game | None) -> Games:
    study = setting.study
    return Games(
        f"{study.name}-{setting.name}",
        agreed_game(study.game, given=given),
        setting.move_table,
        lambda game: game.add_facts(setting.move_table(), study.start),
        side=study.plan.sides[0],
        start=study.plan.start,
    )
