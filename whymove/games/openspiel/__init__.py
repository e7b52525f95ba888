"""OpenSpiel's games. Only this package and `whymove.agents.openspiel` import pyspiel."""

from whymove.games.openspiel.game import OpenSpielGame
from whymove.games.openspiel.position import Action, Position

__all__ = ["Action", "OpenSpielGame", "Position"]
