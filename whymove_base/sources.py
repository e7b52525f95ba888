"""The source files that a module depends on, found without importing or parsing them, which would be slow."""

import hashlib
import re
from functools import cache
from pathlib import Path

from whymove_base import PACKAGES

_ROOT = Path(__file__).parent.parent
# An indented import is a lazy one or a type's, so it gives a kernel no constant and no callee.
_IMPORT = re.compile(rb"\n(?:from ([\w.]+) import (\([^)]*|.*)|import ([\w.]+))")


def sources_digest(path: Path) -> str:
    """A hash of a module and of all that it imports from this project, directly or not."""
    return hashlib.sha256(b"".join(sorted(_read(source)[0] for source in sources(path)))).hexdigest()


def sources(path: Path) -> set[Path]:
    """A module's file, and those of this project that it imports, directly or not."""
    found, pending = {path}, [path]
    while pending:
        new = _read(pending.pop())[1] - found
        found |= new
        pending += new
    return found


@cache
def _read(path: Path) -> tuple[bytes, set[Path]]:
    """A file's hash, and the files that it imports."""
    text = path.read_bytes()
    files = set()
    for package, names, module in _IMPORT.findall(b"\n" + text):
        name = (package or module).decode()
        if name.partition(".")[0] in (*PACKAGES, path.parent.name) and (file := _file(name)):
            files.add(file)
            if file.name == "__init__.py":
                files.update(filter(None, (_file(f"{name}.{n}") for n in re.findall(r"\w+", names.decode()))))
    return hashlib.sha256(text).digest(), files


@cache
def _file(module: str) -> Path | None:
    stem = module.replace(".", "/")
    return next(filter(Path.is_file, (_ROOT / f"{stem}.py", _ROOT / stem / "__init__.py")), None)
