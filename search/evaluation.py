"""Judging a position without looking ahead. Scores are from the mover's side."""

from checkers.bitboard import count
from checkers.jit import inlined
from search.workspace import NOTHING, PIECES, Workspace

CERTAIN = 10_000  # the score that stands for a value of 1; every evaluation stays below it


@inlined
def material(own: int, enemy: int, kings: int) -> int:
    """The lead in material, a king counting as one and a half men, squashed so that a man is worth 0.5."""
    half_men = 2 * (count(own) - count(enemy)) + count(own & kings) - count(enemy & kings)
    return int(CERTAIN * half_men / (abs(half_men) + 2))


@inlined
def evaluate(work: Workspace, own: int, enemy: int, kings: int) -> int:
    if work.evaluation == NOTHING:
        return 0
    if work.evaluation == PIECES:
        return count(own) - count(enemy)
    return material(own, enemy, kings)
