"""Reading the tables: each block is checked on first touch, and what is damaged is rebuilt."""

import logging
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from checkers.tables.layout import BLOCK, MAX_PIECES, VOID, find_addresses, layout
from checkers.tables.store import Store, tables_folder

ON_NEED = 4  # tables up to so many pieces are built without being asked for


class Reader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sizes = [layout().size(pieces) for pieces in range(MAX_PIECES + 1)]
        self._open()

    def _open(self) -> None:
        # One attribute, so that other threads never see one store beside the checked blocks of another.
        self._opened = Store(self._folder), np.zeros(self._sizes[-1] // BLOCK, np.bool_)

    def reach(self, wanted: int = MAX_PIECES) -> int:
        """The most pieces, up to `wanted`, for which there is an answer."""
        store = self._opened[0]
        if wanted > ON_NEED and len(store.values) < self._sizes[wanted] and store.has_grown():
            self._open()
        return min(wanted, max(ON_NEED, self._pieces_at(len(self._opened[0].values)) - 1))

    def read(self, own: np.ndarray, enemy: np.ndarray, kings: np.ndarray) -> np.ndarray:
        """Each board's byte, or `VOID` where the tables do not reach."""
        addresses = np.empty(len(own), np.int64)
        pieces = self.reach(self._pieces_at(find_addresses(layout().lookup, own, enemy, kings, addresses)))
        covered = (addresses >= 0) & (addresses < self._sizes[pieces])
        addresses = addresses[covered]
        worth = np.full(len(own), VOID, np.uint8)
        worth[covered] = self._checked(addresses // BLOCK, pieces)[addresses]
        return worth

    def lend(self, work: Callable[[np.ndarray, np.ndarray], None]) -> None:
        """Let a kernel read the bytes and mark the blocks that it read. It runs again if any was damaged."""
        store, checked = self._opened
        values, touched = store.values.view(), np.zeros_like(checked)
        values.flags.writeable = False  # as a mapped file is, so that one compiled kernel serves
        work(values, touched)
        blocks = np.flatnonzero(touched)
        if len(blocks) and self._checked(blocks, self._pieces_at(blocks[-1] * BLOCK)) is not store.values:
            self.lend(work)

    def _pieces_at(self, address: int) -> int:
        return bisect_right(self._sizes, address)

    def _checked(self, blocks: np.ndarray, pieces: int) -> np.ndarray:
        """The tables' bytes, once these blocks of them can be believed."""
        store, checked = self._opened
        if (known := checked[blocks]).all():
            return store.values
        if store.intact(set(blocks[~known].tolist())):
            checked[blocks] = True
            return store.values
        from checkers.tables.solve import solve  # seldom needed, and slow to import

        if len(store.values) >= self._sizes[pieces]:
            logging.getLogger(__name__).warning("Rebuilding damaged endgame tables in %s", self._folder)
        solve(max(pieces, ON_NEED))
        self._open()
        return self._checked(blocks, pieces)


_reader_of = lru_cache(maxsize=1)(Reader)


def reader() -> Reader:
    return _reader_of(tables_folder())
