"""The record of one game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from checkers.position import Position

RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
FORCED = "*"  # the mark of the only good move, which PDN 3.0 writes as $7
DERIVED_TAGS = frozenset({"gametype", "rules", "setup", "fen", "result"})


def move_number(start: Position, ply: int) -> int:
    """The number that PDN gives to a ply: red's move and white's reply share one."""
    return (ply + 1 + (start.side == "white")) // 2


@dataclass(frozen=True)
class Game:
    """Plies count from 1. The result is as recorded: games are resigned and agreed drawn too."""

    start: Position
    moves: tuple[str, ...] = ()  # with their full paths
    result: str = "*"
    tags: Mapping[str, str] = field(default_factory=dict)  # all but DERIVED_TAGS
    comments: Mapping[int, str] = field(default_factory=dict)  # after each ply; 0 is before the first
    marks: Mapping[int, str] = field(
        default_factory=dict
    )  # of each ply: "!", "?", "??"..., and then FORCED or not
    number: int = field(default=1, compare=False)  # its place in the file that it was read from
    # Side lines, each with all its moves from the start. The reader leaves them in `comments`: see `with_variations`.
    variations: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        if self.result not in RESULTS:
            raise ValueError(f"a result is one of {', '.join(RESULTS)}, not {self.result!r}")

    def positions(self) -> list[Position]:
        """The position before each move, and then the last one."""
        return list(accumulate(self.moves, Position.play, initial=self.start))
