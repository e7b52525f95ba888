"""Positions that come up again and again, such as those of an opening.

A move that is played a hundred times on one board is one fact about a player, and any accident of that board would
pass for a habit. So the search sees only a few copies of each position, and one habit holds the set moves.
"""

import numpy as np

from mining.behaviour.habit import Habit, Term
from mining.behaviour.record import Record, Sample

SET_MOVE = "board and move"  # the fact that names both
COPIES = 5

_FEWEST = 3  # times that a set move was played
_SURE = 2.5  # standard errors
_MOST_MOVES = 2000
_OPENING_PLIES = 8


def move_codes(name: str, sample: Sample) -> np.ndarray:
    """The fact `SET_MOVE`, made from a fact that tells the legal moves of a position apart."""
    codes = _mixed(sample.spread(sample.record.boards[sample.rows]), sample.of_moves(name))
    return (codes >> np.uint64(33)).astype(np.int32)


def _mixed(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    mixed = (first.astype(np.uint64) << np.uint64(32)) + second.astype(np.uint64)
    for _ in range(2):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return mixed


def game_groups(record: Record) -> np.ndarray:
    """For each ply, a number that its game shares with its exact repeats alone. They rise from 0 as games come."""
    plies = _mixed(record.boards, record.played - record.options.offsets[:-1])
    codes = np.add.reduceat(plies, np.flatnonzero(record.first))
    _, first, group = np.unique(codes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[group][record.game]


def is_fresh(record: Record, rows: np.ndarray, player: np.ndarray) -> np.ndarray:
    """Whether each of these plies is among the first `COPIES` at which its player met the same board."""
    codes = _mixed(record.boards[rows], player[rows])
    order = np.argsort(codes, kind="stable")
    fresh = np.empty(len(rows), bool)
    fresh[order] = np.arange(len(rows)) - np.searchsorted(codes[order], codes[order]) < COPIES
    return fresh


def set_moves(sample: Sample, chances: np.ndarray, variances: np.ndarray) -> Habit | None:
    """The habit of the moves that are played far more often on their board than their chances say, if any are."""
    codes, which = np.unique(sample.of_moves(SET_MOVE), return_inverse=True)
    seen = np.bincount(which[sample.played], minlength=len(codes))
    excess = seen - np.bincount(which, chances)
    sure = np.flatnonzero((seen >= _FEWEST) & (excess > _SURE * np.sqrt(np.bincount(which, variances) + 0.1)))
    if not len(sure):
        return None
    sure = sure[np.argsort(-excess[sure], kind="stable")[:_MOST_MOVES]]
    words = "is its usual one in a familiar position"
    if opening := _opening(sample, sure[2 * excess[sure] >= excess[sure[0]]], which[sample.played]):
        words += f", as in games that begin {opening}"
    return Habit((Term(words, SET_MOVE, "in", tuple(sorted(codes[sure].tolist()))),), weight=1.0)


def _opening(sample: Sample, marked: np.ndarray, played: np.ndarray) -> str:
    """The longest opening that ends in one of the marked moves."""
    record, rows = sample.record, sample.rows[np.isin(played, marked)]
    rows = rows[rows - record.start[rows] < _OPENING_PLIES]
    if not len(rows):
        return ""
    last = rows[np.argmax(rows - record.start[rows])]
    return ", ".join(map(str, record.names[record.start[last] : last + 1]))
