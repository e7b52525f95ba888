"""Giving a result its two folders, OUT/logs/NAME and OUT/figures/NAME: to one run at a time, and losing nothing."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

import whymove
from whymove.common.ledger import OccupiedError, foreign_files, save_files

if TYPE_CHECKING:
    import pandas as pd

    from search.agent import Agent

FORMAT = 1
RECORD = "result.json"  # where a study has study.json
LOCK = ".lock"
NAME = re.compile(r"\w[\w .+-]{0,79}(?<![ .])")


@dataclass(frozen=True)
class Folders:
    logs: Path
    figures: Path
    identity: str  # a digest of all that decides the result
    was_finished: bool  # by an earlier run, whose files a part of this one must not replace

    @property
    def name(self) -> str:
        return self.logs.name

    @property
    def report(self) -> Path:
        return self.figures / "report.html"

    @property
    def journal(self) -> Path:
        return self.logs / f".unfinished-{self.identity}.sqlite"

    @property
    def provenance(self) -> Path:
        return self.logs / f".agents-{self.identity}.json"

    def to_dict(self) -> dict[str, str]:
        return {"logs": str(self.logs), "figures": str(self.figures), "report": str(self.report)}

    def lines(self) -> list[str]:
        """With which a command's output ends."""
        return ["", f"Tables: {self.logs}", f"Report: {self.report}"]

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
    out: str | Path,
    command: str,
    settings: Mapping[str, Any],
    name: str | None = None,
    players: Iterable[Agent] = (),
) -> Iterator[Folders]:
    """Hold the folders of one result. `settings` is all that decides it, as plain JSON values.

    Without a name they are the first of COMMAND, COMMAND-2... that are empty or hold this very result, unedited.
    Stored games must also be those of `players` as they are now.
    The record says `"finished": true` only once the block has ended without an error.
    """
    players = list(players)
    names = numbered(command) if name is None else [checked_name(name)]
    root = Path(out).expanduser()
    record = {"format": FORMAT, "version": whymove.__version__, "command": command, "settings": settings}
    record = json.loads(json.dumps(record))
    identity = sha256(json.dumps(record).encode()).hexdigest()[:16]
    with ExitStack() as held:
        for chosen in names:
            folders = Folders(root / "logs" / chosen, root / "figures" / chosen, identity, was_finished=False)
            try:
                held.enter_context(locked(folders.logs, partial(_check_may_use, folders, record)))
                _check_players(folders, players)
                break
            except OccupiedError:
                held.close()
                if name:
                    raise
        clear_drafts(folders.logs, folders.figures)
        if _contents(folders) and json.loads((folders.logs / RECORD).read_bytes())["finished"]:
            folders = replace(folders, was_finished=True)
        folders.save({RECORD: _described(record, folders.was_finished)})
        try:
            yield folders
        except BaseException:
            if _contents(folders) == [folders.logs / RECORD]:
                (folders.logs / RECORD).unlink()  # nothing was saved, so the name stays free
            raise
        folders.save({RECORD: _described(record, finished=True)})


def checked_name(name: str, error: type[ValueError] = ValueError) -> str:
    if not NAME.fullmatch(name):
        raise error(f"a name has up to 80 letters, digits, spaces or _.+-, unlike {name[:90]!r}")
    return name


def numbered(stem: str) -> Iterator[str]:
    return chain([stem], (f"{stem}-{number}" for number in count(2)))


@contextmanager
def locked(
    folder: Path, check: Callable[[], None], error: type[ValueError] = OccupiedError
) -> Iterator[None]:
    """Keep other runs out of the folder. `check` raises if this run may not use it."""
    check()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise error(f"{folder} is in use by another run; wait for it, or choose another name") from None
    with lock:
        check()  # another run may have begun and ended since the first look
        yield


def clear_drafts(*folders: Path) -> None:
    """Delete the files that a killed run was writing."""
    for folder in folders:
        for draft in folder.rglob(".*.part"):
            draft.unlink()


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


def _check_players(folders: Folders, players: list[Agent]) -> None:
    if not players:
        return
    from whymove.agents.own.provenance import difference, read_provenance

    has_result = any(path.name != RECORD for path in _contents(folders))
    if not (has_result or (folders.journal.exists() and folders.provenance.exists())):
        folders.provenance.unlink(missing_ok=True)
    elif cause := difference(read_provenance(folders.provenance), players):
        raise OccupiedError(f"{folders.logs} holds games of these agents, but {cause}; choose another name")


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
