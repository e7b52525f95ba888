"""Whether a win of the tables can be forced before repetition or the 40-move rule draws the game.

A draw rule can only turn a win into a draw, so the search follows only moves that keep the tables' win. It stops
where the fastest win fits the clock. The winner never needs to visit a position twice, so of the game's history
only the positions that have already occurred twice matter: they are `barred`.
"""

from typing import NamedTuple

import numpy as np

from checkers.movegen import DRAW_PLIES, MAX_MOVES, add_moves, can_move, is_reversible, play
from checkers.tables.layout import BEST, BLOCK, DRAWN, Index, address
from whymove_base.jit import inlined, kernel

NODES = 2_000  # for each move
FRESH_NODES = 200_000  # for a position without a history, of which a study has few

FORCED, DRAWN_BY_RULE, UNSETTLED = 1, 0, -1

_MEMO_BITS = 17
_STACK = 16 * MAX_MOVES
_NEVER = 1000  # more plies than any win takes


class Search(NamedTuple):
    lookup: Index
    values: np.ndarray  # the tables' bytes
    touched: np.ndarray  # [block]: whether it was read
    barred: np.ndarray  # [n]: own, enemy, kings, clock
    moves: np.ndarray  # a stack
    options: np.ndarray  # [place in `moves`]: the address after the move, and its priority
    memo: np.ndarray  # [slot]: key, highest clock at which the win is forced, lowest at which it is not
    state: np.ndarray  # nodes left, the position's number, the shortest win from a barred board

    @classmethod
    def over(cls, lookup: Index, values: np.ndarray, touched: np.ndarray) -> "Search":
        shapes = (DRAW_PLIES, 4), _STACK, (_STACK, 2), (1 << _MEMO_BITS, 3), 3
        return cls(lookup, values, touched, *(np.zeros(shape, np.int64) for shape in shapes))


@inlined
def _plies(search: Search, at: int) -> int:
    """The tables' plies to the end from an address: odd if the mover wins, and -1 for a draw."""
    search.touched[at // BLOCK] = True
    worth = search.values[at] + 0  # widens the byte
    return -1 if worth == DRAWN else 2 * worth - 1 if worth < DRAWN else 2 * (BEST - worth)


@inlined
def _is_barred(search: Search, barred: int, own: int, enemy: int, kings: int, clock: int) -> bool:
    for one in range(barred):
        same = search.barred[one, 0] == own and search.barred[one, 1] == enemy
        if same and search.barred[one, 2] == kings and (search.barred[one, 3] - clock) & 1 == 0:
            return True
    return False


@kernel
def _forced(
    search: Search, own: int, enemy: int, kings: int, at: int, clock: int, barred: int, top: int
) -> int:
    """Settle a board that the tables give to either side. `barred` counts the rows of `search.barred` that apply."""
    plies = _plies(search, at)
    if plies == 0:
        return FORCED
    if clock >= DRAW_PLIES or _is_barred(search, barred, own, enemy, kings, clock):
        return DRAWN_BY_RULE
    if clock + plies <= DRAW_PLIES and (barred == 0 or plies <= search.state[2]):
        return FORCED

    key = at << 2 | (2 + (clock & 1) if barred else 0)
    slot = (key * 0x1E3779B97F4A7C15 >> 40) & ((1 << _MEMO_BITS) - 1)
    # What one position's search found is hidden from the next, so no verdict depends on the others asked for.
    key |= search.state[1] << 32
    if search.memo[slot, 0] == key:
        if clock <= search.memo[slot, 1]:
            return FORCED
        if clock >= search.memo[slot, 2]:
            return DRAWN_BY_RULE
    search.state[0] -= 1
    if search.state[0] < 0 or top + MAX_MOVES > _STACK:
        return UNSETTLED

    winning, end = plies & 1 == 1, top
    for place in range(top, add_moves(own, enemy, kings, True, search.moves, top)):
        move = search.moves[place]
        mover, waiter, crowned = play(own, enemy, kings, move)
        next_at = address(search.lookup, mover, waiter, crowned)
        rest = _plies(search, next_at)
        if rest >= 0 and (rest & 1 == 0) == winning:
            # The winner first tries the move that ends earliest on the clock, and the loser the latest.
            finish = rest + (clock + 1 if is_reversible(kings, move) else 0)
            search.moves[end], search.options[end, 0] = move, next_at
            search.options[end, 1] = _NEVER - finish if winning else finish
            end += 1

    usual = found = DRAWN_BY_RULE if winning else FORCED
    for _ in range(top, end):
        best = top
        for place in range(top, end):
            if search.options[place, 1] > search.options[best, 1]:
                best = place
        move, search.options[best, 1] = search.moves[best], -1
        runs_on = int(is_reversible(kings, move))
        mover, waiter, crowned = play(own, enemy, kings, move)
        found = _forced(
            search,
            mover,
            waiter,
            crowned,
            search.options[best, 0],
            (clock + 1) * runs_on,
            barred * runs_on,
            end,
        )
        if found != usual:
            break
    if found != UNSETTLED:
        if search.memo[slot, 0] != key:
            search.memo[slot, 0], search.memo[slot, 1], search.memo[slot, 2] = key, -1, _NEVER
        search.memo[slot, 1 if found == FORCED else 2] = clock
    return found


@inlined
def _bar_repeated(search: Search, boards: np.ndarray, row: int, clock: int) -> int:
    """List the boards that have occurred twice in the rows up to this one, and count them."""
    barred = 0
    for later in range(row - clock + 4, row + 1):
        own, enemy, kings = boards[later, 0], boards[later, 1], boards[later, 2]
        for earlier in range(later - 4, row - clock - 1, -2):
            if boards[earlier, 0] == own and boards[earlier, 1] == enemy and boards[earlier, 2] == kings:
                search.barred[barred, 0], search.barred[barred, 1] = own, enemy
                search.barred[barred, 2], search.barred[barred, 3] = kings, clock - (row - later)
                barred += 1
                break
    return barred


@kernel
def settle(
    search: Search,
    boards: np.ndarray,
    clocks: np.ndarray,
    rows: np.ndarray,
    codes: np.ndarray,
    covered: np.ndarray,
    found: np.ndarray,
) -> None:
    """Write the fate of each move's win or loss. Where the tables are silent, only a move that ends the game has one.

    Move `codes[i]` is made on `boards[rows[i]]`, whose history is the `clocks[rows[i]]` boards before it.
    """
    barred = top = 0
    for entry, row in enumerate(rows):
        clock, move = min(clocks[row], DRAW_PLIES), codes[entry]
        if entry == 0 or row != rows[entry - 1]:
            barred = _bar_repeated(search, boards, row, clock)
            search.state[1], search.state[2] = row + 1, _NEVER
            for one in range(barred if covered[entry] else 0):
                twice = search.barred[one]
                plies = _plies(search, address(search.lookup, twice[0], twice[1], twice[2]))
                if plies >= 0:
                    search.state[2] = min(search.state[2], plies)
        search.state[0] = NODES if clock else FRESH_NODES
        runs_on = int(is_reversible(boards[row, 2], move))
        own, enemy, kings = play(boards[row, 0], boards[row, 1], boards[row, 2], move)
        clock, applying = (clock + 1) * runs_on, barred * runs_on
        if covered[entry]:
            at = address(search.lookup, own, enemy, kings)
            found[entry] = _forced(search, own, enemy, kings, at, clock, applying, top)
        elif not can_move(own, enemy, kings):
            found[entry] = FORCED
        elif clock >= DRAW_PLIES or _is_barred(search, applying, own, enemy, kings, clock):
            found[entry] = DRAWN_BY_RULE
        else:
            found[entry] = UNSETTLED
