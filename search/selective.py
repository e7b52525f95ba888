"""Principal variation search with reductions and forward pruning. Its scores are estimates, and never proofs.

Scores are from the mover's side. A loss `n` plies from the root scores `n - WIN`. `here` is a place in the path,
and `top` the first free slot of the move stack. Past the node limit a score means nothing.
"""

from typing import Any

import numpy as np

from checkers.bitboard import Board
from checkers.movegen import DRAW_PLIES, add_moves, can_move, can_step, captured, is_reversible, jumpers, play
from search.evaluation import evaluate, judged
from search.hashing import key_of
from search.minimax import INFINITY, WIN, negamax
from search.network import CERTAIN
from search.ordering import forget_history, next_place, rank_moves, reward_refutation, step_of
from search.selective_state import EXACT, LOWER, MAX_PLY, UPPER, State
from search.workspace import Workspace
from whymove_base.jit import inlined, kernel

_LOGS = np.log(np.maximum(np.arange(64), 1))
_LATENESS = np.rint(64 * np.outer(_LOGS, _LOGS)).astype(np.int16)  # by depth and by the number of the move
_LAST_SEARCH = 0xFFFF


@inlined
def _further(score: int, plies: int) -> int:
    """The same score, for an end of the game that lies so many plies further away."""
    return score - plies if score > CERTAIN else score + plies if score < -CERTAIN else score


@inlined
def _step_to(state: State, here: int, own: int, enemy: int, kings: int, move: int) -> Board:
    """Play a move, and extend the path by it."""
    frame, board = state.path[here + 1], play(own, enemy, kings, move)
    frame.key, frame.step = key_of(*board), step_of(move)
    frame.clock = state.path[here].clock + 1 if is_reversible(kings, move) else 0
    return board


@inlined
def _is_drawn(state: State, here: int) -> bool:
    """One repetition is enough, because whoever chose it can choose it again."""
    frame = state.path[here]
    for earlier in range(here - 4, here - frame.clock - 1, -2):
        if state.path[earlier].key == frame.key:
            return True
    return frame.clock >= DRAW_PLIES


@inlined
def _entry_at(state: State, here: int) -> Any:
    return state.table[state.path[here].key & state.mask]


@inlined
def _is_known(state: State, here: int) -> bool:
    """Whether this search has filled the position's entry of the table."""
    entry = _entry_at(state, here)
    return entry.key == state.path[here].key and entry.search == state.search


@inlined
def _reduction(state: State, depth: int, tried: int, is_principal: bool) -> int:
    """The plies by which a late move is searched less deeply, unless it then turns out to be good."""
    lateness = _LATENESS[min(depth, 63), min(tried + 1, 63)] * state.tuning.reduction // 100
    return max((lateness + 32 - 48 * is_principal) >> 6, 0)


@inlined
def _margin(margin: int, beta: int) -> int:
    """Scores draw together as a game is decided, and so do margins."""
    return margin * (1024 - 900 * beta * beta // (CERTAIN * CERTAIN)) >> 10


@kernel
def pvs(
    work: Workspace, own: int, enemy: int, kings: int, depth: int, alpha: int, beta: int, here: int, top: int
) -> int:
    """The score at about `depth` plies and the captures that follow; only a bound if outside the window."""
    state = work.selective
    tuning = state.tuning
    ply, is_principal = here - state.root, beta - alpha > 1
    if _is_drawn(state, here) and can_move(own, enemy, kings):
        return 0
    is_quiet = not jumpers(own, enemy, kings) and can_step(own, enemy, kings)
    if depth <= 0 or ply >= MAX_PLY:
        if is_quiet:
            return evaluate(work, own, enemy, kings)
        work.nodes -= 1  # `negamax` counts this position again
        return _further(negamax(work, own, enemy, kings, 0, alpha, beta, top), ply)

    entry = _entry_at(state, here)
    is_known = _is_known(state, here)
    best_place, known = entry.move if is_known else -1, _further(entry.score, ply)
    if (
        is_known
        and not is_principal
        and entry.depth >= depth
        and entry.kind & (LOWER if known >= beta else UPPER)
    ):
        return known

    if tuning.prunes and is_quiet and not is_principal and abs(beta) < CERTAIN:
        static, doubt = judged(work, own, enemy, kings)
        # Reverse futility: so far ahead that a short search will hardly bring the score down to beta.
        floor = static - _margin(tuning.futility * depth, beta) - 2 * doubt
        if depth <= tuning.futility_depth and floor >= beta:
            return floor
        # ProbCut: a shallow search that clears a higher bar stands for the deep one.
        if depth >= tuning.probcut_depth and static >= beta:
            margin = _margin(tuning.probcut + tuning.probcut_growth * depth, beta)
            score = pvs(work, own, enemy, kings, 2 * depth // 5, beta + margin - 1, beta + margin, here, top)
            if score >= beta + margin:
                return score - margin if score < CERTAIN else score

    end = add_moves(own, enemy, kings, work.must_capture, work.moves, top)
    rank_moves(work, here, top, end, best_place)
    best, kind = ply - WIN, UPPER
    deeper = depth - 1 + (tuning.forced_extension and end - top == 1)
    for tried in range(end - top):
        place = next_place(state, ply, tried, end - top)
        mover, waiter, crowned = _step_to(state, here, own, enemy, kings, work.moves[top + place])
        work.nodes += 1
        score, needs_more = 0, True
        if tried:  # a later move is first asked only whether it beats alpha
            less = _reduction(state, depth, tried, is_principal) if is_quiet else 0
            score = -pvs(work, mover, waiter, crowned, deeper - less, -alpha - 1, -alpha, here + 1, end)
            needs_more = score > alpha and (is_principal or less > 0)
        if needs_more:
            score = -pvs(work, mover, waiter, crowned, deeper, -beta, -alpha, here + 1, end)
        if work.nodes > work.node_limit:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_place, kind = score, place, EXACT
        if score >= beta:
            kind = LOWER
            if is_quiet:
                reward_refutation(work, here, top, tried, depth)
            break

    if is_known or entry.search != state.search or entry.depth <= depth + 2:
        entry.key, entry.search, entry.depth = state.path[here].key, state.search, depth
        entry.score, entry.kind, entry.move = _further(best, -ply), kind, best_place
    return best


@inlined
def _score_root(work: Workspace, board: Board, place: int, depth: int, bar: int) -> int:
    """The score of the root's move at `place`, or an upper bound if that is no more than `bar`."""
    state = work.selective
    root = state.roots[place]
    here, guess = state.root + 1, root.score
    own, enemy, kings = _step_to(state, state.root, board[0], board[1], board[2], root.move)
    work.nodes += 1
    if bar > -INFINITY:
        less = _reduction(state, depth, place, True)
        guess = -pvs(work, own, enemy, kings, depth - 1 - less, -bar - 1, -bar, here, 0)
        if guess <= bar:
            return guess
    # Aspiration: a narrow window around the guess, which widens on the side where it fails.
    width = state.tuning.aspiration if depth > 3 else INFINITY
    alpha, beta = max(guess - width, bar), min(guess + width, INFINITY)
    while True:
        score = -pvs(work, own, enemy, kings, depth - 1, -beta, -alpha, here, 0)
        if work.nodes > work.node_limit or score <= bar or alpha < score < beta:
            return score
        width *= 2
        alpha, beta = (
            (max(score - width, bar), beta) if score <= alpha else (alpha, min(score + width, INFINITY))
        )


@inlined
def _promote(roots: np.ndarray, place: int) -> int:
    """Move a root past those with a lower score, and return its new place."""
    move, score, depth, exact = roots[place].move, roots[place].score, roots[place].depth, roots[place].exact
    while place and roots[place - 1].score < score:
        roots[place] = roots[place - 1]
        place -= 1
    roots[place].move, roots[place].score, roots[place].depth, roots[place].exact = move, score, depth, exact
    return place


@inlined
def _begin(state: State) -> None:
    """Forget all earlier searches, so that none has a part in the result."""
    state.search, state.settled = state.search % _LAST_SEARCH + 1, 0
    if state.search == 1:  # the numbers start again
        for index in range(state.used):
            state.table[index].search = 0
    state.used = max(state.used, state.mask + 1)
    forget_history(state)


@kernel
def deepen(work: Workspace, own: int, enemy: int, kings: int, moves: int, max_depth: int) -> None:
    """Search the first `moves` of the roots ever deeper, and leave the best in front."""
    state = work.selective
    roots = state.roots
    _begin(state)
    for depth in range(1, max_depth + 1):
        for place in range(moves):
            is_exact = place == 0 or roots[place].exact or depth <= state.tuning.exact_depth
            score = _score_root(
                work, (own, enemy, kings), place, depth, -INFINITY if is_exact else roots[0].score
            )
            if work.nodes > work.node_limit:
                return
            if not is_exact and score <= roots[0].score:
                score = min(score, roots[place].score)
            roots[place].score, roots[place].depth = score, depth
            if _promote(roots, place) == 0 and place:
                state.settled = work.nodes
        if depth == 1:
            state.settled = work.nodes  # no choice stands before every move has been looked at
        if WIN - abs(roots[0].score) <= depth or work.nodes > work.node_limit * (
            state.tuning.last_start / 100
        ):
            return


@kernel
def remember(work: Workspace, own: int, enemy: int, kings: int, clock: int) -> None:
    """Make this the root, `clock` plies after the last irreversible move. Call it for each of those in turn."""
    state = work.selective
    state.root, state.path[clock].clock, state.path[clock].step = clock, clock, 0
    state.path[clock].key = key_of(own, enemy, kings)


@kernel
def expected_line(work: Workspace, own: int, enemy: int, kings: int, move: int, line: np.ndarray) -> int:
    """Write `move` and the best play that the last search knows after it, and return the length."""
    state = work.selective
    for ply in range(len(line)):
        line[ply], here = move, state.root + ply + 1
        own, enemy, kings = _step_to(state, here - 1, own, enemy, kings, move)
        moves = add_moves(own, enemy, kings, work.must_capture, work.moves, 0)
        entry = _entry_at(state, here)
        is_known = _is_known(state, here)
        is_forced = moves == 1 and captured(work.moves[0]) != 0
        if _is_drawn(state, here) or not (is_forced or (is_known and entry.move >= 0)):
            break
        move = work.moves[0 if is_forced else entry.move]
    return ply + 1
