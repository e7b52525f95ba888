"""A move as it is marked on a picture of any game's board."""

from typing import Literal, NamedTuple

ArrowStyle = Literal["move", "reply", "doubted"]


class Arrow(NamedTuple):
    move: str
    style: ArrowStyle = "move"
    label: str = ""  # a character or two, such as the move's place in a line
