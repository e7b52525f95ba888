"""Tactical facts of moves: what each takes, offers, threatens and leads to within four plies."""

from checkers.facts.batch import Boards, facts_of
from checkers.facts.catalogue import INTENTS, Facts, Intent

__all__ = ["INTENTS", "Boards", "Facts", "Intent", "facts_of"]
