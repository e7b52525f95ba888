"""The games of a PDN file as a move table, and who played each move."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from checkers.pdn import Game, read_pdn
from checkers.pdn.reader import replayed
from whymove.games.checkers.movetable import move_table, rows_of_plies

_GAMES_AT_ONCE = 500  # rows take several times the memory of their table
_LISTED = 6  # names in a message


class Recorded(NamedTuple):
    moves: pd.DataFrame
    rules: str
    skipped: tuple[str, ...]  # why each game that is left out could not be read
    players: dict[tuple[int, str], str]  # by game and side; empty where the file does not say

    def names_of(self, wanted: str | None) -> list[str]:
        """The names of the one player who has these words in it, commonest first. By default, who is in every game.

        Names that differ only in how much of the rest they spell out, as `M Tinsley` and `MF Tinsley`, are one player.
        """
        seats = {(game, name) for (game, _), name in self.players.items() if name}
        games = Counter(name for _, name in sorted(seats))
        if not games:
            raise ValueError("these games do not name their players; choose a side with --side")
        names, words = [name for name, _ in games.most_common()], _words(wanted or "")
        if wanted is None:
            found = [name for name in names if 2 * games[name] == len(self.players)]
            if len(found) == 1:
                return found
            raise ValueError(f"say whose games to look at with --player; these have {_some(names)}")
        found = [name for name in names if words and set(words) <= set(_words(name))]
        if not found:
            raise ValueError(f"no player is called {wanted!r}; choose from {_some(names)}")
        rests = {name: "".join(word for word in _words(name) if word not in words) for name in found}
        if exact := [name for name in found if not rests[name]]:
            return exact
        if all(max(rests.values(), key=len).startswith(rest) for rest in rests.values()):
            return found
        raise ValueError(f"several players are called {wanted!r}; choose from {_some(found)}")

    def rows_of(self, names: Sequence[str]) -> np.ndarray:
        """Which rows were played under one of these names."""
        seats = zip(self.moves["game"].tolist(), self.moves["side"].tolist(), strict=True)
        return np.array([self.players[seat] in names for seat in seats], bool)


def _some(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:_LISTED])) + (" and others" if names[_LISTED:] else "")


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.casefold())


def read_recorded(path: Path) -> Recorded:
    """Read a PDN file. Raises ValueError if it has no game, or games under different rules."""
    games, problems = read_pdn(path)
    rules = {game.start.rules.name for game in games}
    if len(rules) > 1:
        raise ValueError(f"{path} mixes games under english and paper rules; split it")
    players = {
        (game.number, side): next(
            (name.strip(" ?") for key, name in game.tags.items() if key.lower() in tags), ""
        )
        for game in games
        for side, tags in (("red", ("black", "red")), ("white", ("white",)))
    }
    return Recorded(recorded_moves(games), rules.pop(), tuple(map(str, problems)), players)


def recorded_moves(games: Iterable[Game]) -> pd.DataFrame:
    waiting = iter(games)
    tables: list[pd.DataFrame] = []
    while (some := list(islice(waiting, _GAMES_AT_ONCE))) or not tables:
        tables.append(move_table(row for game in some for row in _rows(game)))
    return pd.concat(tables, ignore_index=True)


def _rows(game: Game) -> Iterable[tuple]:
    return rows_of_plies(game.number, game.start, replayed(game.start, game.moves), game.result)
