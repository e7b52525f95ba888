"""Derived work that is done once. Each job leaves a receipt, and runs again only when that no longer holds."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import whymove
from whymove.common.files import write_text
from whymove.common.progress import Progress
from whymove.executor import Executor
from whymove.records.receipts import RECEIPTS, read_receipt
from whymove.records.study import Study


class Made(NamedTuple):
    files: list[Path]
    figures: Any = None  # as JSON holds them


@dataclass(frozen=True)
class Job:
    folder: Path
    name: str
    make: Callable[[], Made]
    depends_on: Any = ""  # what the result depends on besides the record; None if that cannot be known

    @property
    def _receipt(self) -> Path:
        return self.folder / RECEIPTS / f"{self.name}.json"

    @property
    def _stamp(self) -> str:
        return sha256(json.dumps([whymove.__version__, self.depends_on]).encode()).hexdigest()

    def has_files(self) -> bool:
        """Whether it has run, perhaps in another version or with other inputs, and its files are all there."""
        receipt = read_receipt(self._receipt)
        return "files" in receipt and all(
            (self.folder / file).resolve().exists() for file in receipt["files"]
        )

    def is_done(self) -> bool:
        is_current = self.depends_on is not None and read_receipt(self._receipt).get("stamp") == self._stamp
        return is_current and self.has_files()

    def __call__(self) -> None:
        self._receipt.unlink(missing_ok=True)  # it would vouch for a mix of old and new files
        made = self.make()
        files = [
            Path(os.path.relpath(file.resolve(), self.folder.resolve())).as_posix() for file in made.files
        ]
        receipt = {"stamp": self._stamp, "files": files, "figures": made.figures}
        write_text(self._receipt, json.dumps(receipt, indent=1, allow_nan=False) + "\n")


def run_jobs(stage: str, jobs: Iterable[Job], executor: Executor, progress: Progress) -> None:
    if due := [job for job in jobs if not job.is_done()]:
        progress(stage, 0, len(due))
        for done, _ in enumerate(executor.run(due), start=1):
            progress(stage, done, len(due))


def forget_other_facts(study: Study) -> None:
    """Discard every receipt if the user's facts are not those with which the files were derived."""
    marker = study.folder / ".facts"
    facts = study.game.fingerprint if hasattr(study.game, "plain") else ""
    if facts != (marker.read_text("ascii", "replace") if marker.exists() else ""):
        for receipt in study.folder.rglob(f"{RECEIPTS}/*.json"):
            receipt.unlink()
        write_text(marker, facts)
