"""Varied starts for a match, so that its games do not all repeat one opening."""

from itertools import cycle, islice
from random import Random

from checkers.movegen import jumpers, pass_turn
from checkers.position import Position
from search.lookahead import Lookahead
from search.workspace import MATERIAL, UNLIMITED
from whymove.common.seeds import child_seed

_DEPTH = 6  # of the search that rejects an opening which gives material away
_MISSES_PER_MOVE = 20  # so many failures in a row make the openings a move longer
_MOST_MOVES = 8  # for each side
_MOST_MISSES = 500


def varied_starts(start: Position, count: int, seed: int = 0) -> list[Position]:
    """Different positions, each a few random moves from `start`, with the same side to move and no history.

    In each, no capture is pending, and a short search by material finds the balance that it finds in `start`.
    The endgame tables are never read. Asking for more gives the same ones first. If `start` leads to too few,
    they repeat.
    """
    rng, judge = Random(child_seed(seed, "starts")), Lookahead(start.rules, MATERIAL, UNLIMITED)
    balance = judge.score(start.board, _DEPTH)
    found: list[Position] = []
    tried, moves, misses = set(), 2, 0
    while len(found) < count and misses < _MOST_MISSES:
        reached = _wander(start, 2 * rng.randint(1, moves), rng)
        misses += 1
        if reached.board not in tried and is_quiet(reached):
            tried.add(reached.board)
            if judge.score(reached.board, _DEPTH) == balance:
                found.append(Position.from_fen(reached.fen(), start.rules))
                misses = 0
        if misses == _MISSES_PER_MOVE and moves < _MOST_MOVES:
            moves, misses = moves + 1, 0
    return list(islice(cycle(found or [start]), count))


def _wander(start: Position, plies: int, rng: Random) -> Position:
    position = start
    for _ in range(plies):
        if position.outcome():
            return start
        position = position.play(rng.choice(position.legal_moves()))
    return position


def is_quiet(position: Position) -> bool:
    """Whether the game goes on, and neither side could capture."""
    return not (position.outcome() or jumpers(*position.board) or jumpers(*pass_turn(*position.board)))
