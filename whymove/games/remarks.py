"""What a game says of one move, in players' words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from whymove_base.state import Move, State


class Remark(NamedTuple):
    """Something that a move does on the board, which anyone can check there."""

    kind: str  # the claim's `kind` in JSON
    text: str  # what the move does, without a subject: `threatens to win at d4`
    details: Mapping[str, Any] = {}  # the claim's fields in JSON, from which `text` is made
    replies: tuple[str, ...] = ()  # the moves after this one that the remark speaks of
    slight: bool = False  # it is too little for an answer


def turn_remarks(position: State, move: Move) -> list[Remark]:
    """That a move keeps the turn, or leaves the enemy no choice."""
    after = position.play(move)
    if after.outcome():
        return []
    if after.side == position.side:
        return [Remark("another-turn", "earns another turn")]
    if len(replies := after.legal_moves()) == 1:
        text = f"leaves {after.side} only one legal move, {replies[0]}"
        return [Remark("only-reply", text, replies=(str(replies[0]),))]
    return []
