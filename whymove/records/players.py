"""Who played the moves of a file of games."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from whymove.records.games import GamesFile

_LISTED = 6  # names in a message


class Players:
    def __init__(self, file: GamesFile) -> None:
        # By game and side; empty where the file does not say.
        self.players = {
            (one.number, side): one.tags.get(side, "").strip(" ?")
            for one in file.games
            for side in file.game.sides
        }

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

    def rows_of(self, names: Sequence[str], moves: pd.DataFrame) -> np.ndarray:
        """Which rows were played under one of these names."""
        seats = zip(moves["game"].tolist(), moves["side"].tolist(), strict=True)
        return np.array([self.players[seat] in names for seat in seats], bool)


def _some(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:_LISTED])) + (" and others" if names[_LISTED:] else "")


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.casefold())
