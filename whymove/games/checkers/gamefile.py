"""Reading the files that hold games of checkers."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from checkers import pdn
from checkers.bitboard import DIRECTIONS
from checkers.pdn.reader import replayed
from whymove.games.checkers.movetable import rows_of_plies
from whymove.games.gamefile import RecordedGame

CELL_PATTERNS = {
    "direction": "|".join(DIRECTIONS),
    "enemy_direction": "|".join(["", *DIRECTIONS]),
    "move": "[0-9]+([-x][0-9]+)+",
}

_SIDES = {"black": "red", "red": "red", "white": "white"}  # PDN calls red Black


def read_games(path: Path) -> tuple[list[RecordedGame], list[str]]:
    """Return the games that can be read, and the cause for each of the others."""
    games, problems = pdn.read_pdn(path)
    return list(map(recorded, games)), list(map(str, problems))


def recorded(game: pdn.Game) -> RecordedGame:
    tags = {_SIDES.get(name.lower(), name): value for name, value in game.tags.items()}
    return RecordedGame(game.number, game.start, game.moves, game.result, tags, partial(_rows, game))


def _rows(game: pdn.Game) -> Iterator[tuple]:
    return rows_of_plies(game.number, game.start, replayed(game.start, game.moves), game.result)
