"""The verdict on a move beyond the endgame tables. It depends on the position, its history and the move alone.

A move is rated by a search of the position that it leads to, so one search serves two plies of a game. A verdict that
is in doubt gets a longer look.
"""

from functools import lru_cache
from typing import NamedTuple

from checkers.move import Move
from checkers.position import Position
from search.engine import analyse
from search.network import CERTAIN
from whymove.games.estimates import Estimate, Rating

NODES = 60_000  # of the first look


class _Look(NamedTuple):
    """A look settles the verdict if the move loses less than `clear`, or `plain` more than a mistake takes."""

    times: int  # the nodes of the first look
    clear: float
    plain: float


_LOOKS = (_Look(1, 0.02, 0.12), _Look(5, 0.045, 0.06), _Look(16, 0, 0))


class _Outlook(NamedTuple):
    best: Rating
    worst: float  # the chances after the worst move, at most
    depth: int


def estimate(position: Position, move: Move, nodes: int = NODES) -> Estimate:
    for look in _LOOKS:
        before = _outlook(position, nodes * look.times)
        found = Estimate(_rated(position, str(move), nodes * look.times), *before)
        if not look.clear < found.loss < found.margin + look.plain or len(position.legal_moves()) == 1:
            break
    # The search's own choice can seem to lose too, as the search after it sees further. That calls for a longer look,
    # but shows no better move.
    return found._replace(best=found.played) if found.best.move == str(move) or found.loss < 0 else found


def is_plain_mistake(position: Position, move: Move, nodes: int = NODES) -> bool:
    """Whether the first look settles that `estimate` calls the move a mistake."""
    found = Estimate(_rated(position, str(move), nodes), *_outlook(position, nodes))
    return found.best.move != str(move) and found.loss >= found.margin + _LOOKS[0].plain


def best_move(position: Position, nodes: int = NODES) -> Estimate:
    """The move that the longest look puts first."""
    found = _outlook(position, nodes * _LOOKS[-1].times)
    return Estimate(found.best, *found)


def _rated(position: Position, move: str, nodes: int) -> Rating:
    after = position.play(move)
    if outcome := after.outcome():
        return Rating(1.0 if outcome.winner else 0.5, (move,))
    reply = _outlook(after, nodes).best
    return Rating(1 - reply.chances, (move, *reply.line))


@lru_cache(maxsize=8192)
def _outlook(position: Position, nodes: int) -> _Outlook:
    moves = analyse(position, nodes).moves
    return _Outlook(
        Rating(_chances(moves[0].score), moves[0].line), _chances(moves[-1].score), moves[0].depth
    )


def _chances(score: int) -> float:
    return (1 + max(-1, min(score / CERTAIN, 1))) / 2
