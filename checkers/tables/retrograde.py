"""Retrograde analysis of one placement of the men: its two grids, one for each side to move.

Captures and men's moves are *exits*: they lead to grids that are solved already, so a position's best exit
can be looked up. What is left is a game of kings' steps, solved backward from its ends, one ply at a time.
A position is won as soon as one option leads to a loss, and lost once its last option leads to a win. Its
options are its kings' steps and its best exit. Whatever is never settled is a draw.
"""

from typing import NamedTuple

import numpy as np

from checkers import movegen
from checkers.bitboard import ALL, count, turn
from checkers.tables.layout import (
    DRAWN,
    PER_SIDE,
    VOID,
    Index,
    Material,
    address,
    choose,
    grid_address,
    plies_through,
    rank,
    square_sets,
    worth_of,
)
from whymove_base.jit import inlined, kernel

_MUST_CAPTURE = -1  # in place of a number of options: no king's step is legal
_MAX_STEPS = 4 * PER_SIDE
_NEVER = 255  # the length of an exit that draws

_at = np.uint64  # an unsigned subscript spares numba's test for a negative one


class Side(NamedTuple):
    """Working memory for one side: its sets of kings, and the grid in which it is to move."""

    all_kings: np.ndarray  # every set of as many kings, on an empty board
    kings: np.ndarray  # [column]: the sets that the men leave room for
    steps: np.ndarray  # [column, step]: the column after each king's step, and so also before it
    step_counts: np.ndarray  # [column]
    worth: np.ndarray  # [cell]: first of the best exit, and in the end of the position
    options: np.ndarray  # [cell]: those not yet known to lose; 0 once settled
    exits: np.ndarray  # cells, ordered by the length of their best exit
    exit_starts: np.ndarray  # [plies]: where its cells start in `exits`
    exit_range: np.ndarray  # the plies of the shortest and the longest exit that does not draw
    settled: np.ndarray  # cells, in the order in which they were settled
    columns: np.ndarray  # [2, n]: scratch for lists of columns or rows
    moves: np.ndarray
    stop: np.ndarray  # [0]: set by another thread to end the work early

    @classmethod
    def allocate(cls, material: Material, stop: np.ndarray) -> "Side":
        rows, columns = material.grid
        cells = rows * columns
        return cls(
            all_kings=square_sets(material.own_kings),
            kings=np.empty(columns, np.int64),
            steps=np.empty((columns, _MAX_STEPS), np.uint16),
            step_counts=np.empty(columns, np.uint8),
            worth=np.empty(cells, np.uint8),
            options=np.empty(cells, np.int8),
            exits=np.empty(cells, np.uint32),
            exit_starts=np.empty(_NEVER + 1, np.uint32),
            exit_range=np.empty(2, np.int64),
            settled=np.empty(cells + 1, np.uint32),
            columns=np.empty((2, max(rows, columns)), np.uint32),
            moves=np.empty(movegen.MAX_MOVES, np.int64),
            stop=stop,
        )


@inlined
def _list_kings(side: Side, men: int) -> None:
    column = 0
    for kings in side.all_kings:
        if kings & men:
            continue
        side.kings[column] = kings
        side.step_counts[column] = steps = movegen.add_steps(kings, men, kings, side.moves, 0)
        for step in range(steps):
            side.steps[column, step] = rank(
                movegen.apply_move(kings, men, kings, side.moves[step])[0], ~men & ALL
            )
        column += 1


@inlined
def _try_mens_steps(
    table: np.ndarray, index: Index, side: Side, other: Side, own_men: int, enemy_men: int
) -> None:
    """Give each cell the worth of its best man's step. One step maps rows to rows and columns to columns."""
    worth, width = side.worth, len(side.kings)
    rows, next_columns = side.columns[0], side.columns[1]
    worth[:] = VOID
    for step in range(movegen.add_steps(own_men, enemy_men, 0, side.moves, 0)):
        moved, _, crowned = movegen.apply_move(own_men, enemy_men, 0, side.moves[step])
        arrival, men = moved & ~own_men, moved & ~crowned
        free = ALL & ~(men | enemy_men)
        own_kings, enemy_kings = count(side.kings[0]) + count(crowned), count(other.kings[0])
        start = grid_address(index, turn(enemy_men), enemy_kings, turn(men), own_kings)

        unblocked = 0
        for row, kings in enumerate(other.kings):
            if not kings & turn(arrival):
                rows[unblocked], next_columns[unblocked] = row * width, rank(kings, turn(free))
                unblocked += 1
        for column, kings in enumerate(side.kings):
            if not kings & arrival:
                next_row = start + rank(kings | crowned, free) * choose(free, enemy_kings)
                for row in range(unblocked):
                    cell = _at(rows[row] + column)
                    worth[cell] = max(worth[cell], table[_at(next_row + next_columns[row])])


@inlined
def _count_options(
    table: np.ndarray, index: Index, side: Side, other: Side, own_men: int, enemy_men: int
) -> None:
    """Count each cell's options, and where a capture is forced make the best one its exit."""
    own_kings, width, capturing = side.kings, len(side.kings), side.columns[0]
    for row in range(len(other.kings)):
        if side.stop[0]:
            return
        enemy_kings = turn(other.kings[row])
        enemy = enemy_men | enemy_kings
        options, worth = side.options[row * width :], side.worth[row * width :]
        for column in range(width):  # without branches, so that it is vectorised
            kings = own_kings[column]
            steps = movegen.count_steps(kings, own_men | enemy, kings)
            choices = _MUST_CAPTURE if movegen.jumpers(own_men | kings, enemy, kings) else steps + 1
            options[column] = 0 if kings & enemy_kings else choices
            worth[column] = DRAWN if kings & enemy_kings else worth[column]

        captures = 0
        for column in range(width):
            capturing[_at(captures)] = column
            captures += options[column] == _MUST_CAPTURE
        for column in capturing[:captures]:
            own, kings = own_men | own_kings[column], own_kings[column] | enemy_kings
            best = VOID
            for jump in range(movegen.add_jumps(own, enemy, kings, side.moves, 0)):
                after = movegen.play(own, enemy, kings, side.moves[jump])
                best = max(best, table[_at(address(index, after[0], after[1], after[2]))])
            worth[column] = best


@inlined
def _sort_exits(side: Side) -> None:
    """Order the cells by the length of their exits, by counting, and start each as a draw."""
    lengths, starts = side.worth, side.exit_starts
    shortest, longest = _NEVER, 0
    for cell in range(len(lengths)):
        drawn = lengths[cell] == DRAWN
        lengths[cell] = plies = _NEVER if drawn else plies_through(lengths[cell])
        shortest, longest = min(shortest, plies), max(longest, 0 if drawn else plies)

    for plies in range(shortest, longest + 2):
        starts[_at(plies)] = 0
    for plies in lengths:
        starts[plies] += 1
    for plies in range(shortest, longest + 1):
        starts[_at(plies + 1)] += starts[_at(plies)]
    starts[_NEVER] = len(lengths)
    for cell in range(len(lengths)):
        starts[lengths[cell]] = place = starts[lengths[cell]] - 1
        side.exits[_at(place)] = cell

    for cell in range(len(lengths)):
        side.worth[cell] = DRAWN if side.options[cell] else VOID
    side.exit_range[0], side.exit_range[1] = shortest, longest


@inlined
def _learn(side: Side, cell: int, wins: int, end: int) -> int:
    """One of a cell's options wins, or loses. Queue the cell if that settles it; return the queue's end."""
    options = side.options[_at(cell)]
    is_open = options > 0
    settles = is_open & ((options == 1) | (wins == 1))
    side.options[_at(cell)] = 0 if settles else options - is_open
    side.settled[_at(end)] = cell
    return end + settles


@inlined
def _settle(side: Side, other: Side, plies: int, first: int, last: int, end: int) -> int:
    """Queue the cells that end in `plies`, given `other.settled[first:last]`, which end one ply sooner."""
    start, wins = end, plies & 1
    width, height = np.uint32(len(side.kings)), np.uint32(len(other.kings))
    for at in range(first, last):
        later = other.settled[_at(at)]
        column, row = np.uint32(later // height), np.uint32(later % height)
        for step in range(side.step_counts[column]):
            end = _learn(side, row * width + side.steps[column, step], wins, end)

    if side.exit_range[0] <= plies <= side.exit_range[1]:
        for at in range(side.exit_starts[_at(plies)], side.exit_starts[_at(plies + 1)]):
            cell = side.exits[_at(at)]
            side.options[cell] = abs(side.options[cell])
            end = _learn(side, cell, wins, end)

    for at in range(start, end):
        side.worth[side.settled[_at(at)]] = worth_of(plies)
    return end


@inlined
def _prepare(table: np.ndarray, index: Index, side: Side, other: Side, own_men: int, enemy_men: int) -> None:
    _try_mens_steps(table, index, side, other, own_men, enemy_men)
    _count_options(table, index, side, other, own_men, enemy_men)
    _sort_exits(side)


@inlined
def _work_backward(side: Side, twin: Side, alone: bool) -> None:
    """Settle both grids ply by ply. `first` and `last` bound the cells that the ply before has settled."""
    plies, longest = min(side.exit_range[0], twin.exit_range[0]), max(side.exit_range[1], twin.exit_range[1])
    first = last = twin_first = twin_last = 0
    while (plies <= longest or first < last or twin_first < twin_last) and not side.stop[0]:
        end = _settle(side, twin, plies, twin_first, twin_last, last)
        twin_end = end if alone else _settle(twin, side, plies, first, last, twin_last)
        first, last, twin_first, twin_last = last, end, twin_last, twin_end
        plies += 1


@inlined
def _store(table: np.ndarray, index: Index, side: Side, other: Side, own_men: int, enemy_men: int) -> None:
    grid = table[grid_address(index, own_men, count(side.kings[0]), enemy_men, count(other.kings[0])) :]
    for cell in range(len(side.worth)):
        grid[cell] = side.worth[cell]


@kernel
def solve_placements(
    table: np.ndarray, index: Index, side: Side, other: Side, placements: np.ndarray
) -> None:
    """Solve both grids of each placement: a row of two sets of men, each as its owner sees it.

    Only final bytes reach `table`, so others may read it meanwhile.
    """
    for at in range(len(placements)):
        men, other_men = placements[at, 0], placements[at, 1]
        _list_kings(side, men | turn(other_men))
        _list_kings(other, other_men | turn(men))
        # A grid that is its own twin is solved against itself.
        alone = men == other_men and count(side.kings[0]) == count(other.kings[0])
        twin = side if alone else other
        _prepare(table, index, side, other, men, turn(other_men))
        if not alone:
            _prepare(table, index, other, side, other_men, turn(men))
        _work_backward(side, twin, alone)
        if side.stop[0]:
            return
        _store(table, index, side, twin, men, turn(other_men))
        _store(table, index, twin, side, other_men, turn(men))
