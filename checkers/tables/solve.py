"""Building the tables, slice by slice, on every core."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock, Timeout
from numba import config

from checkers.bitboard import SQUARES, bits_of, row_and_column, turn
from checkers.tables.layout import MAX_PIECES, VOID, Material, layout, men_sets
from checkers.tables.retrograde import Side, solve_placements
from checkers.tables.store import Store, blocks_of, tables_folder

Progress = Callable[[str, int, int], None]

_CELLS_PER_TASK = 1 << 19
_PLACEMENTS_PER_TASK = 1 << 12


class Solved(NamedTuple):
    folder: Path
    pieces: int
    positions: int
    size: int  # in bytes
    built: int  # the positions that were missing or damaged


def solve(pieces: int = MAX_PIECES, progress: Progress = lambda stage, done, total: None) -> Solved:
    """Check the endgame tables, and build whatever is missing or damaged.

    Parameters
    ----------
    pieces : int
        The most pieces on the board, of which at most three are one side's.
    progress : function, optional
        It is called with the stage, the steps done and the steps in all.

    Returns
    -------
    Solved
        What the tables hold, and where they lie.

    Raises
    ------
    ValueError
        If `pieces` is out of range.
    OSError
        If the cache cannot be written.
    """
    if pieces not in range(2, MAX_PIECES + 1):
        raise ValueError(f"tables hold from 2 to {MAX_PIECES} pieces, at most three a side, not {pieces!r}")
    folder, slices, size = tables_folder(), layout().slices, layout().size(pieces)
    Store(folder).require_room(size)
    materials = [material for material in slices if material.pieces <= pieces and material <= material.twin]
    total = sum(map(_positions_with_twin, materials))
    done = built = 0

    def report(share: float) -> None:
        progress("Positions", done + int(share * positions), total)

    for material in materials:
        positions = _positions_with_twin(material)
        span = slice(slices[material].start, slices[material.twin].stop)
        # Waiting in short turns lets a second process go on as soon as the first has finished this slice.
        while not Store(folder).intact(blocks_of(span)):
            with suppress(Timeout), FileLock(folder / "lock", timeout=0.2):
                if not (store := Store(folder)).intact(blocks_of(span)):
                    values = store.open_for_writing(span.stop)
                    _solve_slice(values, material, report)
                    store.seal(values, span)
                    built += positions
        report(1.0)
        done += positions
    return Solved(folder, pieces, total, size, built)


def _positions_with_twin(material: Material) -> int:
    """Only positions in which both sides have a piece are counted."""
    if not (any(material[:2]) and any(material[2:])):
        return 0
    return layout().positions(material) * len({material, material.twin})


def _solve_slice(values: np.ndarray, material: Material, report: Callable[[float], None]) -> None:
    """Solve a slice and its twin."""
    values[layout().padding(material)] = values[layout().padding(material.twin)] = VOID
    stop = np.zeros(1, np.bool_)

    def work(placements: np.ndarray) -> int:
        sides = Side.allocate(material, stop), Side.allocate(material.twin, stop)
        solve_placements(values, layout().lookup, *sides, placements)
        return len(placements)

    rows, columns = material.grid
    per_task = min(_PLACEMENTS_PER_TASK, _CELLS_PER_TASK // (rows * columns) + 1)
    waves = _waves(material)
    done, total = 0, sum(map(len, waves))
    work(waves[0][:0])  # compile here, where Ctrl-C is heard
    with ThreadPoolExecutor(config.NUMBA_NUM_THREADS) as pool:
        try:
            for wave in waves:
                for solved in pool.map(work, np.split(wave, range(per_task, len(wave), per_task))):
                    done += solved
                    report(done / total)
        finally:
            stop[0] = True


def _waves(material: Material) -> list[np.ndarray]:
    """Every placement of the men, the most advanced first. A man's step leads to the wave before."""
    own, enemy = men_sets(material.own_men), men_sets(material.enemy_men)
    possible = own[:, None] & np.array([turn(men) for men in enemy]) == 0
    if material == material.twin:
        possible &= own[:, None] <= enemy
    advance = _advance(own)[:, None] + _advance(enemy)
    waves = []
    for rows_gone in range(advance.max(), -1, -1):
        mine, theirs = np.nonzero(possible & (advance == rows_gone))
        waves.append(np.column_stack((own[mine], enemy[theirs])))
    return waves


def _advance(men: np.ndarray) -> np.ndarray:
    rows = [(men & bits_of([square]) != 0) * row_and_column(square)[0] for square in SQUARES]
    return np.array(sum(rows), np.int8)
