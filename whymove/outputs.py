"""Saving results in a folder that may hold other files, none of which may be lost."""

import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from whymove.files import write_text

LEDGER = ".whymove-written"


class OccupiedError(ValueError):
    """A result would take the place of a file that whymove did not write, or that was edited since."""


def save_texts(folder: Path, name: str, endings: Mapping[str, str]) -> list[Path]:
    """Write each text to `name-ending`, or none if that would lose anything but an earlier result.

    The folder's ledger holds the digest of every file that was written there.
    """
    prefix = re.sub(r"[^\w.+-]+", "_", name).lstrip(".")[:80]
    texts = {f"{prefix}-{ending}": text for ending, text in endings.items()}
    ledger = folder / LEDGER
    entries = {_entry(file, text.encode()) for file, text in texts.items()}
    known = set(ledger.read_text("ascii", "replace").split()) if ledger.is_file() else set()
    paths = [folder / name for name in texts]
    for path in paths:
        if path.exists() and not (path.is_file() and _entry(path.name, path.read_bytes()) in known | entries):
            raise OccupiedError(
                f"{path} is in the way: whymove did not write it, or it was edited; "
                "move it, or give --out another folder"
            )
    folder.mkdir(parents=True, exist_ok=True)
    with ledger.open("a", encoding="ascii") as lines:
        lines.writelines(f"{entry}\n" for entry in sorted(entries - known))
    for path, text in zip(paths, texts.values(), strict=True):
        write_text(path, text)
    return paths


def _entry(name: str, content: bytes) -> str:
    return sha256(name.encode(errors="replace") + b"/" + content).hexdigest()
