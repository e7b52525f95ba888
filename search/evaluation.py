"""Judging a position without looking ahead. Scores are from the mover's side."""

from checkers.bitboard import count
from search import network, patterns
from search.hashing import claim_entry
from search.network import CERTAIN, covers
from search.workspace import FITTED, MATERIAL, PIECES, Workspace
from whymove_base.jit import inlined, kernel


@inlined
def _material(own: int, enemy: int, kings: int) -> int:
    """The lead in material, a king counting as one and a half men, squashed so that a man is worth 0.5."""
    half_men = 2 * (count(own) - count(enemy)) + count(own & kings) - count(enemy & kings)
    return int(CERTAIN * half_men / (abs(half_men) + 2))


@inlined
def _is_ending(work: Workspace, own: int, enemy: int) -> bool:
    # The network for endings learned from forced captures, and knows nothing of play without them.
    return work.must_capture and covers(own, enemy)


@kernel
def judged(work: Workspace, own: int, enemy: int, kings: int) -> tuple[int, int]:
    """The fitted score and the doubt about it, both out of CERTAIN."""
    is_ending = _is_ending(work, own, enemy)
    entry = claim_entry(work.judged, own, enemy, kings, is_ending)
    if not entry.payload:
        if is_ending:
            score, doubt = network.judge(work.network, work.layers, own, enemy, kings)
        else:
            score, doubt = patterns.judge(work.patterns, work.layers, own, enemy, kings)
        entry.payload = score << 16 | (doubt + 1)
    return entry.payload >> 16, (entry.payload & 0xFFFF) - 1


@inlined
def has_patterns(work: Workspace, own: int, enemy: int) -> bool:
    """Whether the network of patterns judges this position."""
    return work.evaluation == FITTED and not _is_ending(work, own, enemy)


@inlined
def evaluate(work: Workspace, own: int, enemy: int, kings: int) -> int:
    if work.evaluation == FITTED:
        return judged(work, own, enemy, kings)[0]
    if work.evaluation == MATERIAL:
        return _material(own, enemy, kings)
    return count(own) - count(enemy) if work.evaluation == PIECES else 0
