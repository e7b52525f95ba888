"""The facts that are known of every legal move."""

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
    sound_replies: int  # replies that lose neither a piece nor the game within those four plies
    traps: int  # the other replies
    allows_crown: int  # a sound reply crowns
    allows_threat: int  # a sound reply threatens a capture
    repeats: int  # how often the position after the move has occurred before

    # The piece that moves. Distances are in diagonal steps, and 0 where there is nothing to measure to.
    row: int  # where it ends: 1 is its own back row
    centre: int  # its steps from the edge afterwards
    centring: int  # how many steps further from the edge it gets
    approach: int  # how many steps nearer it gets to the closest enemy
    chase: int  # the same for the closest enemy man
    support: int  # its steps from the closest friend afterwards
    gathering: int  # how many steps nearer it gets to the closest friend
    cornering: int  # the same for the closest double corner
    leaves_back_row: int  # a man does

    # The board after the move.
    distance: int  # between the closest pieces of the two sides
    distance_change: int  # 0 if no enemy is left
    safe_moves: int  # the mover's steps that end where the piece cannot be jumped
    enemy_safe_moves: int
    trapped: int  # the mover's pieces that have no such step
    enemy_trapped: int
    runaways: int  # the mover's men that reach every square of some way to the last row before any enemy
    enemy_runaways: int
    space: int  # squares that the mover reaches sooner than the enemy, less those it reaches later
    opposition: int  # with equal numbers, the mover would make the last step if the pieces met in pairs

    # The board before the move, so alike for all its moves.
    pieces: int
    lead: int
    kings: int
    enemy_kings: int
    men: int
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
