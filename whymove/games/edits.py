"""Positions that differ a little from a given one, for asking what would change a choice or a verdict."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from whymove_base.shading import Place
from whymove_base.state import AmbiguousMoveError, IllegalMoveError, InvalidMoveError, State, replay

# The sizes of edits. The first two keep every piece on the board.
MOVED, ALTERED, ADDED_OR_REMOVED = 1, 2, 3

_PLIES_BACK = 8  # an earlier change seldom leaves the later moves legal, and is costly to replay


class Edit(NamedTuple):
    """A nearby position with the same side to move."""

    position: Any
    words: str  # what differs, to follow "if": `white's man on 23 stood on 19`
    places: tuple[Place, ...] = ()  # where it differs
    size: int = MOVED
    removes: str = ""  # names the piece on `places[0]`, if this is the game's way to do without that piece


def played_otherwise(start: State, position: State) -> Iterator[Edit]:
    """The positions in which one of the last moves was another and the rest were the same, the latest first."""
    moves = list(map(str, position.moves_played))
    if not (game := _replayed(start, moves)) or game[-1] != position:
        return
    for ply in reversed(range(len(moves))[-_PLIES_BACK:]):
        before, played = game[ply], moves[ply]
        for other in map(str, before.legal_moves()):
            line = other != played and _replayed(before, [other, *moves[ply + 1 :]])
            if line and line[-1].side == position.side:
                yield Edit(
                    line[-1], f"{before.side} had played {other} in place of {played} at ply {ply + 1}"
                )


def _replayed(start: State, moves: list[str]) -> list[State] | None:
    with suppress(IllegalMoveError, InvalidMoveError, AmbiguousMoveError):
        line = replay(start, moves)
        return None if any(position.outcome() for position in line) else line
    return None
