"""Judging a position without looking ahead. Scores are from the mover's side."""

from checkers.bitboard import count
from checkers.movegen import can_step, jumpers
from search.hashing import claim_entry
from search.network import CERTAIN, covers, judge
from search.terms import weigh_terms
from search.workspace import FITTED, MATERIAL, PIECES, Workspace
from whymove_base.jit import inlined, kernel

MAX_DOUBT = 700  # out of CERTAIN. Less makes rollouts longer, and the agent slower and a little stronger


@inlined
def _material(own: int, enemy: int, kings: int) -> int:
    """The lead in material, a king counting as one and a half men, squashed so that a man is worth 0.5."""
    half_men = 2 * (count(own) - count(enemy)) + count(own & kings) - count(enemy & kings)
    return int(CERTAIN * half_men / (abs(half_men) + 2))


@inlined
def _network_applies(work: Workspace, own: int, enemy: int) -> bool:
    # It learned from forced captures, and knows nothing of play without them.
    return work.must_capture and covers(own, enemy)


@kernel
def _judged(work: Workspace, own: int, enemy: int, kings: int) -> tuple[int, int]:
    entry = claim_entry(work.judged, own, enemy, kings, 0)
    if not entry.payload:
        score, doubt = judge(work.network, work.layers, own, enemy, kings)
        entry.payload = score << 16 | (doubt + 1)
    return entry.payload >> 16, (entry.payload & 0xFFFF) - 1


@inlined
def is_clear(work: Workspace, own: int, enemy: int, kings: int) -> bool:
    """Whether the fitted evaluation can be trusted here, so that playing on would add little."""
    if work.evaluation != FITTED or jumpers(own, enemy, kings) or not can_step(own, enemy, kings):
        return False
    return not _network_applies(work, own, enemy) or _judged(work, own, enemy, kings)[1] < MAX_DOUBT


@inlined
def evaluate(work: Workspace, own: int, enemy: int, kings: int) -> int:
    if work.evaluation == MATERIAL:
        return _material(own, enemy, kings)
    if work.evaluation != FITTED:
        return count(own) - count(enemy) if work.evaluation == PIECES else 0
    if _network_applies(work, own, enemy):
        return _judged(work, own, enemy, kings)[0]
    return int(CERTAIN * weigh_terms(work.terms, own, enemy, kings))
