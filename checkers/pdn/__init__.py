"""Games as Portable Draughts Notation."""

from checkers.pdn.game import Game
from checkers.pdn.writer import format_game

__all__ = ["Game", "format_game"]
