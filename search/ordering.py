"""The order in which the selective search tries moves: the table's, then the longest jump, then by history."""

from checkers.bitboard import count
from checkers.movegen import captured, direction_of, origin
from search.selective_state import State
from search.workspace import Workspace
from whymove_base.jit import inlined

_HISTORY_BITS = 13  # a history stays within plus or minus 2 to this power
_PLACE_BITS = 8  # a rank ends in the move's place, so sorting needs one array
_PLACES = (1 << _PLACE_BITS) - 1
_FIRST = 1 << 24


@inlined
def step_of(move: int) -> int:
    return 4 * origin(move) + direction_of(move, 0)


@inlined
def forget_history(state: State) -> None:
    state.history[:] = 0
    if state.tuning.replies:
        state.replies[:] = 0


@inlined
def rank_moves(work: Workspace, here: int, top: int, end: int, first: int) -> None:
    """Rank the moves from `top` to `end`. The one whose place among them is `first` leads."""
    state = work.selective
    ply, last = here - state.root, state.path[here].step
    for place in range(end - top):
        move = work.moves[top + place]
        rank = (
            state.history[ply & 1, step_of(move)] + state.replies[last, step_of(move)] * state.tuning.replies
        )
        rank += count(captured(move)) << (_HISTORY_BITS + 2)
        state.ranks[ply, place] = (_FIRST if place == first else rank) << _PLACE_BITS | place


@inlined
def next_place(state: State, ply: int, tried: int, moves: int) -> int:
    """The place of the best move not yet tried. Most nodes try only one, so sorting them all would be a waste."""
    best = state.ranks[ply, tried]
    for later in range(tried + 1, moves):
        other = state.ranks[ply, later]
        state.ranks[ply, later], best = min(best, other), max(best, other)
    state.ranks[ply, tried] = best
    return best & _PLACES


@inlined
def _nudged(history: int, bonus: int) -> int:
    return history + bonus - (history * abs(bonus) >> _HISTORY_BITS)


@inlined
def reward_refutation(work: Workspace, here: int, top: int, tried: int, depth: int) -> None:
    """Raise the history of the move just tried, and lower that of each before it."""
    state = work.selective
    ply, last = here - state.root, state.path[here].step
    size = min(64 * depth * depth + 128, 2048) * state.tuning.history
    for number in range(tried + 1):
        step = step_of(work.moves[top + (state.ranks[ply, number] & _PLACES)])
        bonus = size if number == tried else -size
        state.history[ply & 1, step] = _nudged(state.history[ply & 1, step], bonus)
        if state.tuning.replies:
            state.replies[last, step] = _nudged(state.replies[last, step], bonus)
