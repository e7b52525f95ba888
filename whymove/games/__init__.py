"""The games. Everything above this package knows a game only as a `Game`, and a position as a `State`."""

from whymove.games.game import Game
from whymove.games.registry import game_named, game_of
from whymove_base.arrow import Arrow

__all__ = ["Arrow", "Game", "game_named", "game_of"]
