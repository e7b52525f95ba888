"""Alpha-beta search, for rollouts, the `alphabeta` agent and tactical proofs.

Scores are from the mover's side. A lost position scores `-(WIN + depth)`, where `depth` is the depth left, so a
faster win scores more, and a score depends on nothing but the position and the depth.
"""

from checkers.movegen import add_jumps, add_moves, can_crown, can_step, jumpers, play
from search.evaluation import evaluate
from search.hashing import claim_entry, hash_of, scaled
from search.workspace import MATERIAL, MAX_DEPTH, Workspace
from whymove_base.jit import inlined, kernel

WIN = 20_000
INFINITY = 30_000
DECISIVE = WIN - 2 * MAX_DEPTH  # scores beyond this are proofs

TABLE_DEPTH = 3  # a shallower search is quicker than a look-up


@inlined
def _pack(depth: int, lower: int, upper: int) -> int:
    return depth << 32 | (lower + INFINITY) << 16 | (upper + INFINITY)


@inlined
def _unpack(payload: int) -> tuple[int, int, int]:
    return payload >> 32, (payload >> 16 & 0xFFFF) - INFINITY, (payload & 0xFFFF) - INFINITY


@inlined
def _try_first(work: Workspace, move: int, top: int, end: int) -> None:
    for slot in range(top, end):
        if work.moves[slot] == move:
            work.moves[slot], work.moves[top] = work.moves[top], move


@inlined
def _settings_tag(work: Workspace) -> int:
    return work.evaluation << 1 | work.must_capture


@inlined
def _is_quiet_leaf(work: Workspace, own: int, enemy: int, kings: int, depth: int) -> bool:
    """Whether the evaluation may stand for the search. A last step changes no material, unless it crowns."""
    if depth > 1 or (depth == 1 and (work.evaluation != MATERIAL or can_crown(own, enemy, kings))):
        return False
    return (jumpers(own, enemy, kings) == 0) & can_step(own, enemy, kings)


@inlined
def _options(work: Workspace, own: int, enemy: int, kings: int, depth: int, top: int) -> tuple[int, int]:
    """The score of making no move, and the end of the moves to search. Past the horizon those are captures."""
    lost = -(WIN + depth)
    if depth > 0:
        return lost, add_moves(own, enemy, kings, work.must_capture, work.moves, top)
    end = add_jumps(own, enemy, kings, work.moves, top) if jumpers(own, enemy, kings) else top
    if (end == top or not work.must_capture) and can_step(own, enemy, kings):
        return evaluate(work, own, enemy, kings), end
    return lost, end


@kernel
def negamax(
    work: Workspace, own: int, enemy: int, kings: int, depth: int, alpha: int, beta: int, top: int
) -> int:
    """The score after `depth` plies and the captures that follow; only a bound if outside the window.

    `top` is the first free slot of the move stack. Past the node limit the score means nothing.
    """
    work.nodes += 1
    if _is_quiet_leaf(work, own, enemy, kings, depth):
        return evaluate(work, own, enemy, kings)
    best, end = _options(work, own, enemy, kings, depth, top)

    if depth >= TABLE_DEPTH and not work.metered:
        if work.nodes > work.node_limit:
            return 0
        entry = claim_entry(work.transpositions, own, enemy, kings, _settings_tag(work))
        known_depth, lower, upper = _unpack(entry.payload)
        if known_depth == depth and (lower >= beta or lower == upper):
            return lower
        if known_depth == depth and upper <= alpha:
            return upper
        _try_first(work, entry.move, top, end)

    best_move = 0
    for slot in range(top, end):
        if best >= beta:
            break
        mover, waiter, crowned = play(own, enemy, kings, work.moves[slot])
        if _is_quiet_leaf(work, mover, waiter, crowned, depth - 1):
            work.nodes += 1  # most nodes are quiet leaves like this one, and not worth a call
            score = -evaluate(work, mover, waiter, crowned)
        else:
            score = -negamax(work, mover, waiter, crowned, depth - 1, -beta, -max(alpha, best), end)
        if score > best:
            best, best_move = score, work.moves[slot]

    if depth >= TABLE_DEPTH and not work.metered and work.nodes <= work.node_limit:
        entry = claim_entry(work.transpositions, own, enemy, kings, _settings_tag(work))
        entry.move = best_move
        entry.payload = _pack(depth, best if best > alpha else -INFINITY, best if best < beta else INFINITY)
    return best


@inlined
def static_score(work: Workspace, own: int, enemy: int, kings: int) -> int:
    """The evaluation, once any captures have been played out."""
    if _is_quiet_leaf(work, own, enemy, kings, 0):
        work.nodes += 1
        return evaluate(work, own, enemy, kings)
    return negamax(work, own, enemy, kings, 0, -INFINITY, INFINITY, 0)


@kernel
def best_move(work: Workspace, own: int, enemy: int, kings: int, depth: int) -> int:
    """The move with the best score, or 0 where the search ends. A hash of the position breaks ties."""
    best, end = _options(work, own, enemy, kings, depth, 0)
    if end == 1 and best < -DECISIVE:
        return work.moves[0]
    choice = 0
    slot = scaled(hash_of(own, enemy, kings), end)
    for _ in range(end):
        mover, waiter, crowned = play(own, enemy, kings, work.moves[slot])
        score = -negamax(work, mover, waiter, crowned, depth - 1, -INFINITY, -best, end)
        if score > best:
            best, choice = score, work.moves[slot]
        slot = slot + 1 if slot + 1 < end else 0
    return choice


@kernel
def move_scoring(work: Workspace, own: int, enemy: int, kings: int, depth: int, score: int) -> int:
    """A move that earns the position's known `score`, or 0 where the search ends.

    Knowing the score makes this cheaper than the search that found it, which `best_move` need not be.
    """
    standing, end = _options(work, own, enemy, kings, depth, 0)
    if standing >= score:
        return 0
    if depth >= TABLE_DEPTH:
        _try_first(
            work, claim_entry(work.transpositions, own, enemy, kings, _settings_tag(work)).move, 0, end
        )
    for slot in range(end):
        mover, waiter, crowned = play(own, enemy, kings, work.moves[slot])
        if -negamax(work, mover, waiter, crowned, depth - 1, -score, 1 - score, end) >= score:
            return work.moves[slot]
    return 0
