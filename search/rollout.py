"""Playing on from a leaf of the tree.

Minimax rollouts are deterministic and know nothing of the game's history. So both the move in each position and
the outcome of each rollout can be memoised, and the memo never changes a result.

A metered search memoises each move with what it cost to find, and is charged that again on every hit.
"""

from checkers.movegen import (
    DRAW_PLIES,
    add_moves,
    can_move,
    is_reversible,
    play,
    reward,
)
from search.evaluation import evaluate, is_clear
from search.hashing import claim_entry, random_below
from search.minimax import best_move
from search.network import CERTAIN
from search.workspace import Workspace
from whymove_base.jit import inlined, kernel

MAX_SIMULATION_DEPTH = 1000
MAX_MINIMAX_DEPTH = 8

FULL_POINTS = 25  # the points that count as a value of 1 when exploration is weighed against them
POINT = CERTAIN // FULL_POINTS
# Less than any reward: it only makes a points-seeker prefer living to dying when neither earns anything.
LOSING_COST = POINT

_KNOWN = 1 << 62
_BIAS = 1 << 30
_METERED = 1 << 20  # in a tag: the entry's payload is the cost of its move, not the outcome of a rollout


@inlined
def _pack(mine: int, theirs: int) -> int:
    return _KNOWN | (mine + _BIAS) << 31 | (theirs + _BIAS)


@inlined
def _unpack(payload: int) -> tuple[int, int]:
    return (payload >> 31 & (2 * _BIAS - 1)) - _BIAS, (payload & (2 * _BIAS - 1)) - _BIAS


@inlined
def lost(for_points: bool) -> tuple[int, int]:
    """What the loser and the winner get when the game ends."""
    return (-LOSING_COST, 0) if for_points else (-CERTAIN, CERTAIN)


@inlined
def rollout_move(work: Workspace, own: int, enemy: int, kings: int, depth: int) -> int:
    """The move that a rollout plays here, or 0 if it stops."""
    return 0 if is_clear(work, own, enemy, kings) else best_move(work, own, enemy, kings, depth)


@inlined
def _memoised_move(work: Workspace, own: int, enemy: int, kings: int, depth: int, tag: int) -> int:
    entry = claim_entry(work.memo, own, enemy, kings, tag)
    if not entry.move:
        before = work.nodes
        entry.move = rollout_move(work, own, enemy, kings, depth)
        if work.metered:
            entry.payload = work.nodes - before
    elif work.metered:
        work.nodes += entry.payload
    return entry.move


@kernel
def minimax_rollout(
    work: Workspace, own: int, enemy: int, kings: int, plies: int, depth: int, for_points: bool
) -> tuple[int, int]:
    """What the mover and the enemy get from up to `plies` moves, each chosen by a search of `depth`.

    Past the node limit the scores mean nothing.
    """
    tag = plies << 8 | depth << 4 | work.evaluation << 2 | for_points << 1 | work.must_capture
    if is_clear(work, own, enemy, kings):
        score = evaluate(work, own, enemy, kings)
        return score, -score
    if work.metered:
        tag |= _METERED
    else:
        known = claim_entry(work.memo, own, enemy, kings, tag).payload
        if known:
            return _unpack(known)

    mover, waiter, crowned = own, enemy, kings
    movers_share = waiters_share = played = 0
    while played < plies and work.nodes + played <= work.node_limit:
        move = _memoised_move(work, mover, waiter, crowned, depth, tag)
        if not move:
            break
        if for_points:
            movers_share += POINT * reward(crowned, move, work.kings_score)
        mover, waiter, crowned = play(mover, waiter, crowned, move)
        movers_share, waiters_share = waiters_share, movers_share
        played += 1
    work.nodes += played

    if not can_move(mover, waiter, crowned):
        losers, winners = lost(for_points)
        movers_share, waiters_share = movers_share + losers, waiters_share + winners
    elif not for_points:
        movers_share = evaluate(work, mover, waiter, crowned)
        waiters_share = -movers_share
    mine, theirs = (waiters_share, movers_share) if played & 1 else (movers_share, waiters_share)
    if not work.metered:
        claim_entry(work.memo, own, enemy, kings, tag).payload = _pack(mine, theirs)
    return mine, theirs


@inlined
def _random_move(work: Workspace, own: int, enemy: int, kings: int) -> int:
    """Any legal move with equal chance, or 0 if there is none."""
    end = add_moves(own, enemy, kings, work.must_capture, work.moves, 0)
    return work.moves[random_below(work, end)] if end else 0


@kernel
def random_rollout(work: Workspace, own: int, enemy: int, kings: int, clock: int) -> int:
    """The mover's score after random play to a win or to the 40-move draw."""
    sign, plies = -1, 0
    while clock < DRAW_PLIES:
        move = _random_move(work, own, enemy, kings)
        if not move:
            return sign * (CERTAIN - plies)  # when every move loses, losing at once is still the worst
        work.nodes += 1
        clock = clock + 1 if is_reversible(kings, move) else 0
        own, enemy, kings = play(own, enemy, kings, move)
        sign, plies = -sign, plies + 1
    return 0
