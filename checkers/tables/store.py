"""The tables on disk: one file of bytes, and one with a checksum for each block of it.

Both only ever grow, in the order of `layout().slices`. A checksum is written after its block is final, so the
checksums alone say what is finished, and a block is believed only once it matches its own.
"""

import os
import shutil
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import numpy as np
from platformdirs import user_cache_path

from checkers.tables.layout import BLOCK

FORMAT = 1

_CHECKSUM = np.dtype("<u4")
_SPARE_BYTES = 1 << 24


def tables_folder() -> Path:
    cache = os.environ.get("WHYMOVE_CACHE") or user_cache_path("whymove", appauthor=False)
    return Path(cache).expanduser().absolute() / f"endgames-v{FORMAT}"


def blocks_of(span: slice) -> range:
    return range(span.start // BLOCK, span.stop // BLOCK)


class Store:
    """The files as they were when it was made."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._values_path, self._checksums_path = folder / "values.bin", folder / "checksums.bin"
        blocks = self._finished_blocks()
        self.values = self._map("r", blocks * BLOCK) if blocks else np.empty(0, np.uint8)
        self._checksums = np.fromfile(self._checksums_path, _CHECKSUM, blocks) if blocks else np.empty(0)

    def has_grown(self) -> bool:
        return self._finished_blocks() > len(self._checksums)

    def intact(self, blocks: Iterable[int]) -> bool:
        """Whether all these blocks are there, and as they were written."""
        return all(
            block < len(self._checksums) and _checksum(self.values, block) == self._checksums[block]
            for block in blocks
        )

    def require_room(self, size: int) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        missing, free = size - _size(self._values_path), shutil.disk_usage(self.folder).free
        if missing > 0 and missing + _SPARE_BYTES > free:
            raise OSError(
                f"the tables need {(missing + _SPARE_BYTES) / 1e6:,.0f} MB more in {self.folder}, which has "
                f"{free / 1e6:,.0f} MB free; make room, or set WHYMOVE_CACHE to another folder"
            )

    def open_for_writing(self, size: int) -> np.ndarray:
        # Real zeros claim the disk now: a full disk would kill a process that writes to a sparse map.
        with self._values_path.open("ab") as file:
            while (missing := size - file.tell()) > 0:
                file.write(bytes(min(missing, 1 << 22)))
        return self._map("r+", size)

    def seal(self, values: np.ndarray, span: slice) -> None:
        """Declare a span finished."""
        checksums = np.array([_checksum(values, block) for block in blocks_of(span)], _CHECKSUM)
        self._checksums_path.touch()
        with self._checksums_path.open("r+b") as file:
            file.seek(blocks_of(span).start * _CHECKSUM.itemsize)
            file.write(checksums.tobytes())

    def _finished_blocks(self) -> int:
        return min(_size(self._values_path) // BLOCK, _size(self._checksums_path) // _CHECKSUM.itemsize)

    def _map(self, mode: Literal["r", "r+"], size: int) -> np.ndarray:
        return np.asarray(np.memmap(self._values_path, np.uint8, mode, shape=size))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _checksum(values: np.ndarray, block: int) -> int:
    # Starting from the format and the block's number, a block from elsewhere does not pass.
    return zlib.crc32(values[block * BLOCK : (block + 1) * BLOCK].data, FORMAT << 24 | block)
