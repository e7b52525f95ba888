"""Giving a result its two folders, OUT/logs/NAME and OUT/figures/NAME: to one run at a time, and losing nothing."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from filelock import FileLock, Timeout

import whymove
from whymove.common.ledger import OccupiedError, foreign_files, save_files

if TYPE_CHECKING:
    import pandas as pd

Claimed = TypeVar("Claimed")

FORMAT = 1
RECORD = "result.json"  # where a study has study.json
LOCK = ".lock"
NAME = re.compile(r"\w[\w .+-]{0,79}(?<![ .])")


@dataclass(frozen=True)
class Folders:
    logs: Path
    figures: Path
    identity: str  # a digest of all that decides the result, this version of whymove included
    version: str  # of the whymove that began it
    journal: Path  # the games of an unfinished run
    was_finished: bool  # by an earlier run, whose files a part of this one must not replace

    @property
    def name(self) -> str:
        return self.logs.name

    @property
    def report(self) -> Path:
        return self.figures / "report.html"

    @property
    def is_inherited(self) -> bool:
        """Whether another version of whymove left this result unfinished."""
        return self.version != whymove.__version__

    @property
    def has_games(self) -> bool:
        shown = _contents(self.logs, self.figures)
        return self.journal.exists() or self.archive.exists() or any(path.name != RECORD for path in shown)

    @property
    def archive(self) -> Path:
        """The file that keeps a finished run's games, so that they are not played again."""
        return self.logs / f".finished-{self.identity}.gz"

    @property
    def provenance(self) -> Path:
        return self.logs / f".agents-{self.identity}.json"

    def to_dict(self) -> dict[str, str]:
        return {"logs": str(self.logs), "figures": str(self.figures), "report": str(self.report)}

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
    check: Callable[[Folders], None] = lambda _: None,
) -> Iterator[Folders]:
    """Hold the folders of one result. `settings` is all that decides it, as plain JSON values.

    Without a name they are the first of COMMAND, COMMAND-2... that are empty or hold this very result, unedited.
    `check` may turn folders down by raising OccupiedError.
    The record says `"finished": true` only once the block has ended without an error.
    """
    record = {"format": FORMAT, "version": whymove.__version__, "command": command, "settings": settings}
    record = json.loads(json.dumps(record))

    def accept(logs: Path) -> Folders:
        stored = _stored_record(logs, record)
        journal = logs / f".unfinished-{_identity(record | {'version': stored['version']})}.sqlite"
        found = Folders(
            logs, figures_of(logs), _identity(record), stored["version"], journal, stored["finished"]
        )
        check(found)
        return found

    choices = candidates(out, command, name)
    with claim_first(choices, partial(_stored_record, record=record), accept) as folders:
        folders.save({RECORD: _described(record | {"version": folders.version}, folders.was_finished)})
        try:
            yield folders
        except BaseException:
            if not folders.has_games:
                (folders.logs / RECORD).unlink()  # the name stays free
            raise
        folders.save({RECORD: _described(record, finished=True)})


def candidates(out: str | Path, stem: str, name: str | None) -> Iterable[Path]:
    """The folder with this name, or else STEM, STEM-2 and so on without end, those that hold something first."""
    logs = Path(out).expanduser() / "logs"
    if name is not None:
        if not NAME.fullmatch(name):
            raise ValueError(f"a name has up to 80 letters, digits, spaces or _.+-, unlike {name[:90]!r}")
        return [logs / name]
    numbered = (one for one in logs.glob(f"{stem}*") if re.fullmatch(r"(-[0-9]+)?", one.name[len(stem) :]))
    used = sorted(filter(_contents, numbered), key=lambda one: (len(one.name), one.name))
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return chain(used, (logs / one for one in names if logs / one not in used))


@contextmanager
def claim_first(
    choices: Iterable[Path],
    check: Callable[[Path], object],
    accept: Callable[[Path], Claimed],
    in_use: type[ValueError] = OccupiedError,
) -> Iterator[Claimed]:
    """Lock the first of these folders that a run may use, and yield what `accept` makes of it.

    `check` only reads, and `accept` runs under the lock. Either passes a folder over by raising OccupiedError, and
    the last folder's error is raised. A folder that another run holds raises `in_use`.
    """
    for folder in choices:
        with ExitStack() as held:
            try:
                check(folder)
                folder.mkdir(parents=True, exist_ok=True)
                held.enter_context(_lock(folder, in_use))
                check(folder)  # another run may have begun and ended since the first look
                claimed = accept(folder)
            except OccupiedError as error:
                refusal = error
                continue
            for draft in (*folder.rglob(".*.part"), *figures_of(folder).rglob(".*.part")):
                draft.unlink()  # a killed run was writing it
            yield claimed
            return
    raise refusal


def figures_of(logs: Path) -> Path:
    """Return figures/NAME for logs/NAME."""
    return logs.parent.parent / "figures" / logs.name


def _lock(folder: Path, in_use: type[ValueError]) -> AbstractContextManager:
    try:
        return FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise in_use(f"{folder} is in use by another run; wait for it, or choose another name") from None


def _stored_record(logs: Path, record: dict[str, Any]) -> dict[str, Any]:
    """Return the record that a folder holds, or a new one. Raise OccupiedError if it holds anything else."""
    if not (contents := _contents(logs, figures_of(logs))):
        return record | {"finished": False}
    try:
        stored = json.loads((logs / RECORD).read_bytes())
        differing = [key for key, value in record.items() if stored[key] != value]
        finished = stored["finished"]
    except (OSError, ValueError, KeyError, TypeError):
        holder = "a study" if (logs / "study.json").exists() else contents[0].name
        raise OccupiedError(f"{contents[0].parent} already holds {holder}; choose another name") from None
    if differing not in ([], ["version"]):
        raise OccupiedError(f"{logs} holds a different result; choose another name")
    if differing and finished:
        raise OccupiedError(f"{logs} holds this result from whymove {stored['version']}; choose another name")
    if foreign := foreign_files(logs) + foreign_files(figures_of(logs)):
        raise OccupiedError(f"{foreign[0]} was added or edited since; move it, or choose another name")
    return stored


def _contents(*folders: Path) -> list[Path]:
    """List what the folders show. A file that has a folder's name counts too."""
    return [path for one in folders for path in ([one] if one.is_file() else sorted(one.glob("[!.]*")))]


def _identity(record: dict[str, Any]) -> str:
    return sha256(json.dumps(record).encode()).hexdigest()[:16]


def _described(record: dict[str, Any], finished: bool) -> str:
    return json.dumps({**record, "finished": finished}, indent=2) + "\n"


def _encoded(content: str | pd.DataFrame) -> bytes:
    if isinstance(content, str):
        return content.encode()
    from mining.files.writers import csv_text

    return csv_text(content).encode()
