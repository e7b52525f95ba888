"""Saving results in a folder that may hold other files, none of which may be lost."""

import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from whymove.common.files import replacing

LEDGER = ".whymove-written"


class OccupiedError(ValueError):
    """A result would take the place of a file that whymove did not write, or that was edited since."""


def save_texts(folder: Path, name: str, endings: Mapping[str, str]) -> list[Path]:
    """Write each text to `name-ending`, as `save_files` does."""
    return save_files(folder, {prefixed(name, ending): text.encode() for ending, text in endings.items()})


def prefixed(name: str, ending: str) -> str:
    prefix = re.sub(r"[^\w.+-]+", "_", name).lstrip(".")[:80]
    return f"{prefix}-{ending}"


def save_files(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write each file, or none if that would lose anything but an earlier result.

    The folder's ledger holds the digest of every file that was written there.
    """
    entries, known = {_entry(name, content) for name, content in files.items()}, _ledger(folder)
    paths = [folder / name for name in files]
    for path in paths:
        if path.exists() and not _is_among(known | entries, folder, path):
            raise OccupiedError(
                f"{path} is in the way: whymove did not write it, or it was edited; "
                "move it, or choose another folder"
            )
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / LEDGER).open("a", encoding="ascii") as lines:
        lines.writelines(f"\n{entry}" for entry in sorted(entries - known))  # the last line may be torn
    for path, content in zip(paths, files.values(), strict=True):
        with replacing(path) as draft:
            draft.write_bytes(content)
    return paths


def foreign_files(folder: Path) -> list[Path]:
    """The files under `folder` that whymove did not write, or that were edited since. Hidden ones do not count."""
    known = _ledger(folder)
    shown = (path for path in sorted(folder.rglob("[!.]*")) if not path.is_dir())
    return [path for path in shown if not _is_among(known, folder, path)]


def _ledger(folder: Path) -> set[str]:
    ledger = folder / LEDGER
    return set(ledger.read_text("ascii", "replace").split()) if ledger.is_file() else set()


def _is_among(entries: set[str], folder: Path, path: Path) -> bool:
    return path.is_file() and _entry(path.relative_to(folder).as_posix(), path.read_bytes()) in entries


def _entry(name: str, content: bytes) -> str:
    return sha256(name.encode(errors="replace") + b"/" + content).hexdigest()
