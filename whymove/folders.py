"""Giving a result its two folders, OUT/logs/NAME and OUT/figures/NAME: to one run at a time, and losing nothing."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

import whymove
from whymove.outputs import OccupiedError, foreign_files, save_files

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
RECORD = "result.json"  # where a study has study.json
LOCK = ".lock"
NAME = re.compile(r"\w[\w .+-]{0,79}(?<![ .])")


@dataclass(frozen=True)
class Folders:
    logs: Path
    figures: Path

    @property
    def name(self) -> str:
        return self.logs.name

    def save(
        self,
        logs: Mapping[str, str | pd.DataFrame] | None = None,
        figures: Mapping[str, str] | None = None,
    ) -> None:
        """Write files by name, each in one step. A data frame is saved as CSV. A later call may replace them."""
        for folder, files in ((self.logs, logs), (self.figures, figures)):
            if files:
                save_files(folder, {name: _encoded(content) for name, content in files.items()})


@contextmanager
def claim_folders(
    out: str | Path, command: str, settings: Mapping[str, Any], name: str | None = None
) -> Iterator[Folders]:
    """Hold the folders of one result. `settings` is all that decides it, as plain JSON values.

    Without a name they are the first of COMMAND, COMMAND-2... that are empty or hold this very result, unedited.
    The record says `"finished": true` only once the block has ended without an error.
    """
    if name is not None and not NAME.fullmatch(name):
        raise ValueError(f"a name has up to 80 letters, digits, spaces or _.+-, unlike {name[:90]!r}")
    root = Path(out).expanduser()
    record = {"format": FORMAT, "version": whymove.__version__, "command": command, "settings": settings}
    record = json.loads(json.dumps(record))
    with ExitStack() as held:
        for chosen in [name] if name else chain([command], (f"{command}-{number}" for number in count(2))):
            folders = Folders(root / "logs" / chosen, root / "figures" / chosen)
            try:
                held.enter_context(_locked(folders, record))
                break
            except OccupiedError:
                if name:
                    raise
        for draft in chain(folders.logs.rglob(".*.part"), folders.figures.rglob(".*.part")):
            draft.unlink()
        folders.save({RECORD: _described(record, finished=False)})
        try:
            yield folders
        except BaseException:
            if _contents(folders) == [folders.logs / RECORD]:
                (folders.logs / RECORD).unlink()  # nothing was saved, so the name stays free
            raise
        folders.save({RECORD: _described(record, finished=True)})


@contextmanager
def _locked(folders: Folders, record: dict[str, Any]) -> Iterator[None]:
    _check_may_use(folders, record)
    folders.logs.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folders.logs / LOCK).acquire(blocking=False)
    except Timeout:
        raise OccupiedError(
            f"{folders.logs} is in use by another run; wait for it, or choose another name"
        ) from None
    with lock:
        _check_may_use(folders, record)  # another run may have begun and ended since the first look
        yield


def _check_may_use(folders: Folders, record: dict[str, Any]) -> None:
    if not (contents := _contents(folders)):
        return
    try:
        stored = json.loads((folders.logs / RECORD).read_bytes())
        is_same = all(stored[key] == value for key, value in record.items())
    except (OSError, ValueError, KeyError, TypeError):
        holder = "a study" if (folders.logs / "study.json").exists() else contents[0].name
        raise OccupiedError(f"{contents[0].parent} already holds {holder}; choose another name") from None
    if not is_same:
        raise OccupiedError(f"{folders.logs} holds a different result; choose another name")
    if foreign := foreign_files(folders.logs) + foreign_files(folders.figures):
        raise OccupiedError(f"{foreign[0]} was added or edited since; move it, or choose another name")


def _contents(folders: Folders) -> list[Path]:
    """What the two folders show. A file that has a folder's name counts too."""
    both = folders.logs, folders.figures
    return [path for one in both for path in ([one] if one.is_file() else sorted(one.glob("[!.]*")))]


def _described(record: dict[str, Any], finished: bool) -> str:
    return json.dumps({**record, "finished": finished}, indent=2) + "\n"


def _encoded(content: str | pd.DataFrame) -> bytes:
    if isinstance(content, str):
        return content.encode()
    from mining.files.writers import csv_text

    return csv_text(content).encode()
