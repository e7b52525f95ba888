"""The blocks that `review` prints for one game."""

from collections import Counter
from collections.abc import Sequence

from whymove.analysis.review.grading import GRADES, GradedMove
from whymove.common.terminal import folded
from whymove.report import Block, Code, Table


def grade_counts(moves: Sequence[GradedMove], side: str) -> dict[str, int]:
    counts = Counter(move.grade for move in moves if move.position.side == side)
    return {grade: counts[grade] for grade in GRADES}


def move_blocks(moves: Sequence[GradedMove], caption: str = "") -> list[Block]:
    """The moves, how many got each grade, and the reasons for those with a mark."""
    if not moves:
        return []
    given = [grade for grade in GRADES if any(move.grade == grade for move in moves)]
    counts = {side: grade_counts(moves, side) for side in ("red", "white")}
    blocks: list[Block] = [
        Code("\n".join(folded([" ".join(map(_listed, moves))])).replace("_", " ")),
        Table(["", *given], [[side, *(counts[side][grade] for grade in given)] for side in counts], caption),
    ]
    if not any(move.is_turning_point for move in moves):
        blocks.append("No turning point was found.")
    return [*blocks, *(f"{move.label} {move.note}" for move in moves if move.explanation)]


def _listed(move: GradedMove) -> str:
    """Write a move for the list. An underscore ties it to its number, so that no line ends between them."""
    number, written = move.label.split()
    return f"{number}_{written}" if move.position.side == "red" or move.ply == 1 else written
