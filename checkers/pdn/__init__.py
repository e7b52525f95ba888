"""Games as Portable Draughts Notation."""

from checkers.pdn.game import Game
from checkers.pdn.reader import InvalidPdnError, PdnFile, Problem, parse_pdn, read_pdn
from checkers.pdn.variations import with_variations
from checkers.pdn.writer import format_game

__all__ = [
    "Game",
    "InvalidPdnError",
    "PdnFile",
    "Problem",
    "format_game",
    "parse_pdn",
    "read_pdn",
    "with_variations",
]
