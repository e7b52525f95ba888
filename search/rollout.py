"""Playing on from a leaf of the tree.

Minimax rollouts are deterministic and know nothing of the game's history. So both the move in each position and
the outcome of each rollout can be memoised, and the memo never changes a result.

A metered search memoises each move with what it cost to find, and is charged that again on every hit.
"""

from checkers.movegen import DRAW_PLIES, add_moves, can_move, can_step, is_reversible, jumpers, play, reward
from search.evaluation import evaluate, has_patterns, judged
from search.hashing import claim_entry, random_below
from search.minimax import INFINITY, best_move, negamax
from search.network import CERTAIN
from search.workspace import FITTED, Workspace
from whymove_base.jit import inlined, kernel

MAX_SIMULATION_DEPTH = 1000
MAX_MINIMAX_DEPTH = 8

FULL_POINTS = 25  # the points that count as a value of 1 when exploration is weighed against them
POINT = CERTAIN // FULL_POINTS
# Less than any reward: it only makes a points-seeker prefer living to dying when neither earns anything.
LOSING_COST = POINT

# A rollout stops where the evaluation's doubt is below these, out of CERTAIN.
MAX_ENDING_DOUBT, MAX_PATTERN_DOUBT = 700, 1000
# A full board is never sure, and a rollout costs as much as ten iterations. So the deeper a leaf lies, the more
# doubt it takes to start one.
DOUBT_PER_LEVEL = 250
# There a shallow player soon errs, so each position on the way takes this share of the weight that is left.
_SHARE_PER_PLY, _WHOLE = 300, 1024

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
def _is_quiet(own: int, enemy: int, kings: int) -> bool:
    return not jumpers(own, enemy, kings) and can_step(own, enemy, kings)


@inlined
def is_clear(work: Workspace, own: int, enemy: int, kings: int) -> bool:
    """Whether the fitted evaluation can be trusted here, so that playing on would add little."""
    if work.evaluation != FITTED or not _is_quiet(own, enemy, kings):
        return False
    limit = MAX_PATTERN_DOUBT if has_patterns(work, own, enemy) else MAX_ENDING_DOUBT
    return judged(work, own, enemy, kings)[1] < limit


@inlined
def deserves_rollout(work: Workspace, own: int, enemy: int, kings: int, level: int) -> bool:
    """Whether to play on from a leaf that lies `level` plies below the root."""
    if not has_patterns(work, own, enemy):
        return not is_clear(work, own, enemy, kings)
    doubt = judged(work, own, enemy, kings)[1] if _is_quiet(own, enemy, kings) else MAX_PATTERN_DOUBT
    return doubt >= level * DOUBT_PER_LEVEL


@inlined
def leaf_score(work: Workspace, own: int, enemy: int, kings: int, depth: int) -> int:
    """The value without a rollout. On a full board, the score that a search of `depth` gives the move here."""
    if has_patterns(work, own, enemy):
        score = negamax(work, own, enemy, kings, depth - 1, -INFINITY, INFINITY, 0)
        work.nodes -= 1  # the move here is paid for already
        return min(max(score, -CERTAIN), CERTAIN)
    return evaluate(work, own, enemy, kings)


@inlined
def _memoised_move(work: Workspace, own: int, enemy: int, kings: int, depth: int, tag: int) -> int:
    entry = claim_entry(work.memo, own, enemy, kings, tag)
    if not entry.move:
        before = work.nodes
        entry.move = best_move(work, own, enemy, kings, depth)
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
    if work.metered:
        tag |= _METERED
    else:
        known = claim_entry(work.memo, own, enemy, kings, tag).payload
        if known:
            return _unpack(known)

    mover, waiter, crowned = own, enemy, kings
    movers_share = waiters_share = played = 0
    is_averaged, weight, average = has_patterns(work, own, enemy), _WHOLE, 0
    while played < plies and work.nodes + played <= work.node_limit:
        if played and is_clear(work, mover, waiter, crowned):
            break
        if played and is_averaged and _is_quiet(mover, waiter, crowned):
            part, score = weight * _SHARE_PER_PLY // _WHOLE, leaf_score(work, mover, waiter, crowned, depth)
            weight, average = weight - part, average + part * (-score if played & 1 else score)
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
        movers_share = leaf_score(work, mover, waiter, crowned, depth)
        waiters_share = -movers_share
    mine, theirs = (waiters_share, movers_share) if played & 1 else (movers_share, waiters_share)
    if is_averaged:
        mine = (average + weight * mine) // _WHOLE
        theirs = -mine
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
