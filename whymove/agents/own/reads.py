"""Noticing which files an agent reads, from inside its own process."""

import os
import site
import sysconfig
import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from hashlib import file_digest
from pathlib import Path
from typing import Any

from whymove_base import PACKAGES

# A file, and the digest that it had. A file in the agent's folder is named from there, so that both can move.
Read = tuple[str, str]
ABSENT = "absent"  # an agent may look for weights, and do without them
WRITTEN = "written"  # a log or a cache is the agent's output, whether or not it also reads it

_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/")
_COMPILED = (".nbi", ".nbc")  # numba's cache
_CACHES = ("__pycache__", "endgames-v")  # folders; the endgame tables grow, but their values never change


def is_users(file: str) -> bool:
    """Whether a file of code is neither Python's, nor an installed library's, nor ours."""
    return not (file.startswith(_other_code()) or file.endswith(".pyx"))  # compiled libraries give no folder


def is_library(file: str) -> bool:
    return file.startswith(_libraries()) and not file.startswith(_ours())


@cache
def _ours() -> tuple[str, ...]:
    return tuple(f"{Path(__file__).parents[3] / package}{os.sep}" for package in PACKAGES)


@cache
def _libraries() -> tuple[str, ...]:
    return tuple(f"{folder}{os.sep}" for folder in (*site.getsitepackages(), site.getusersitepackages()))


@cache
def _other_code() -> tuple[str, ...]:
    return "<frozen", f"{sysconfig.get_path('stdlib')}{os.sep}", *_ours(), *_libraries()


def digest_of_file(path: Path) -> str:
    try:
        if not path.is_file():
            return ABSENT
        stat = path.stat()
        return _digest(path, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    except OSError:
        return ABSENT


@lru_cache(maxsize=4096)  # some agents open their weights for every move
def _digest(path: Path, version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:16]


def inputs(reads: Iterable[Read]) -> list[Read]:
    """The reads of files that the agent never wrote."""
    ordered = sorted(set(reads))
    written = {file for file, digest in ordered if digest == WRITTEN}
    return [(file, digest) for file, digest in ordered if file not in written]


def changed_file(reads: Iterable[Read]) -> str | None:
    """A file that was read with two contents."""
    first: dict[str, str] = {}
    return next((file for file, digest in inputs(reads) if first.setdefault(file, digest) != digest), None)


class Recorder:
    """An audit hook. Files that C code or a child process opens by itself raise no event."""

    def __init__(self, folder: str, package: str, ignored: Iterable[str]) -> None:
        """The files of the agent's own `package` count even if it is installed as a library."""
        self._folder, self._ignored = folder.rstrip(os.sep) + os.sep, (*_SYSTEM, *ignored)
        self._package = tuple(
            f"{library}{package}{end}" for library in _libraries() for end in (os.sep, ".py") if package
        )
        self._known: set[Read] = set()
        self._new: list[Read] = []
        self._busy = threading.local()

    def take(self) -> list[Read]:
        """What was read since the last call."""
        new, self._new = self._new, []
        return new

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._note(arguments[0], written=bool(arguments[2] & (os.O_WRONLY | os.O_CREAT)))
        elif event == "os.rename":
            self._note(arguments[1], written=True)
        elif event == "import":  # only a compiled module comes with its file
            self._note(arguments[1])
        elif event in ("ctypes.dlopen", "sqlite3.connect"):
            self._note(arguments[0])

    def _note(self, file: object, written: bool = False) -> None:
        if not isinstance(file, str | bytes | os.PathLike) or getattr(self._busy, "hashing", False):
            return
        path = Path(os.path.normpath(Path(os.fsdecode(file)).absolute()))
        name = str(path)
        if name.startswith(self._ignored) or not (is_users(name) or name.startswith(self._package)):
            return
        if path.parent.name == "__pycache__" and path.suffix == ".pyc" and not written:
            # Python trusts its bytecode after an edit that keeps a file's size and second. Now it reads the source.
            raise FileNotFoundError(name)
        if path.parent.name.startswith(_CACHES) or path.suffix in _COMPILED or path.is_dir():
            return
        self._busy.hashing = True
        try:
            read = name.removeprefix(self._folder), WRITTEN if written else digest_of_file(path)
        finally:
            self._busy.hashing = False
        if read not in self._known:
            self._known.add(read)
            self._new.append(read)
