"""The facts that are known of every legal move, and their names in players' words."""

from enum import IntEnum
from typing import NamedTuple


class Facts(NamedTuple):
    """One move, seen by the side that makes it. Yes and no are 1 and 0."""

    intent: int  # an `Intent`
    captures: int  # pieces taken
    crowns: int
    king_move: int
    offers: int  # the most pieces that the enemy can take in reply
    threatens: int  # the most pieces that the mover could take next, if the enemy did not move
    escapes: int  # the enemy threatened a capture, and now has none
    trades: int  # the enemy can capture in reply, and yet `gain` is 0
    gain: int  # pieces won less pieces lost within four plies, with the best play of both sides
    king_gain: int  # the same for kings, where both sides put pieces first
    wins: int  # by force, within four plies
    loses: int
    distance: int  # steps between the closest pieces of the two sides afterwards; 0 if no enemy is left
    distance_change: int
    approach: int  # how many steps nearer the moved piece gets to the closest enemy
    repeats: int  # how often the position after the move has occurred before
    # The position before the move, so alike for all its moves.
    pieces: int
    lead: int
    in_danger: int  # the most pieces that the enemy threatens to take


class Intent(IntEnum):
    """What a move is for: the first of these that is true of it."""

    CAPTURE = 0
    CROWN = 1
    ESCAPE = 2
    TRADE = 3
    THREATEN = 4
    APPROACH = 5
    WAIT = 6


INTENTS = tuple(intent.name.lower() for intent in Intent)
