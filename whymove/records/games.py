"""A file of games, such as PDN or a study's games.txt, as a move table."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from mining.files.readers import opening
from whymove.games import Game, game_named, game_of
from whymove.games.gamefile import TAG, RecordedGame
from whymove.records.movetable import move_table

_GAMES_AT_ONCE = 500  # rows take several times the memory of their table


class GamesFile(NamedTuple):
    game: Game
    games: Sequence[RecordedGame]
    skipped: Sequence[str] = ()  # why each other game could not be read

    def move_table(self) -> pd.DataFrame:
        """Return a row for each move. The column `game` holds the game's place in the file."""
        batches = (self.games[at : at + _GAMES_AT_ONCE] for at in range(0, len(self.games), _GAMES_AT_ONCE))
        tables = [move_table(self.game, (row for one in some for row in one.rows())) for some in batches]
        return pd.concat(tables, ignore_index=True)

    def with_facts(self) -> pd.DataFrame:
        """Return the move table with the columns of `Game.add_facts`, whichever start each game had."""
        moves = self.move_table()
        # A column of the game's own, such as `fen`, names each position in full.
        if moves.empty or self.game.position_column != Game.position_column:
            return self.game.add_facts(moves)
        by_start = defaultdict(list)
        for one in filter(lambda one: one.moves, self.games):
            by_start[self.game.describe(one.start)].append(one.number)
        tables = []
        for start, numbers in by_start.items():
            some = moves[moves["game"].isin(numbers)].reset_index(drop=True)
            tables.append(self.game.add_facts(some, self.game.start(start)))
        return pd.concat(tables).sort_values(["game", "ply"], ignore_index=True)


def read_games_file(path: str | Path, rules: Any = None) -> GamesFile:
    """Read the games of a file. One that cannot be read is skipped.

    Parameters
    ----------
    path : str or Path
    rules : str or Game, optional
        The game that was played. By default it is the one that the file's first Rules tag names, or else checkers.

    Returns
    -------
    GamesFile

    Raises
    ------
    ValueError
        If no game can be read, or the games are not all under the same rules, or not under `rules`.
    """
    path, given = Path(path), game_named(rules) if rules else None
    tagged = next((value for name, value in TAG.findall(opening(path)) if name.lower() == "rules"), None)
    if path.suffix.lower() == ".pdn":
        reader = game_named()
    else:
        reader = game_named(tagged, trusted=False) if tagged else given or game_named()
    games, skipped = reader.read_games(path)
    found = {game.name: game for game in (game_of(one.start) for one in games)}
    if len(found) > 1:
        raise ValueError(f"{path} mixes games under {' and '.join(sorted(found))} rules; split it")
    return GamesFile(agreed_game(*found.values(), given=given), games, skipped)


def agreed_game(named: Game, *, given: Game | None) -> Game:
    """Return the game that the user gave, which may have their own facts, or else the one that a record names."""
    if given and given.name != named.name:
        raise ValueError(f"these games name their rules, {named}; leave out --rules")
    return given or named
