"""A pickle in a temporary file, so that an agent with large weights is held once in each process that plays it."""

import os
import pickle
import re
import tempfile
import weakref
from hashlib import sha256
from pathlib import Path
from typing import IO, Any

import cloudpickle

from whymove.executor.worker import leaving_machine

_CLASS_ID = re.compile(rb"\x8c [0-9a-f]{32}")  # cloudpickle gives a class a new one in each process
_FRAME = 1 << 20  # bytes; a pickler writes anything larger than this by itself, as raw data


class Digester:
    """A file for a pickler to write to. Its digest is the same in every process."""

    def __init__(self, copy: IO[bytes] | None = None) -> None:
        self._hash, self._copy = sha256(), copy

    def write(self, content: Any) -> None:
        raw = pickle.PickleBuffer(content).raw()
        self._hash.update(_CLASS_ID.sub(b"", raw) if len(raw) < _FRAME else raw)
        if self._copy:
            self._copy.write(raw)

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()[:16]


def digest_of(thing: Any, copy: IO[bytes] | None = None) -> str:
    """The digest of the thing's pickle, which is also written to `copy`."""
    digester = Digester(copy)
    cloudpickle.dump(thing, digester)
    return digester.digest


class Payload:
    def __init__(self, path: str, digest: str) -> None:
        self.path, self.digest = path, digest

    @classmethod
    def of(cls, thing: Any) -> "Payload":
        payload = _temporary()
        with Path(payload.path).open("wb") as file:
            payload.digest = digest_of(thing, file)
        return payload

    def load(self) -> Any:
        with Path(self.path).open("rb") as file:
            return pickle.load(file)

    def __reduce__(self) -> tuple:
        if leaving_machine.get():
            return _arrived, (Path(self.path).read_bytes(), self.digest)
        return Payload, (self.path, self.digest)


def _temporary() -> Payload:
    """An empty payload, whose file is deleted with it."""
    handle, path = tempfile.mkstemp(prefix="whymove-agent-", suffix=".pickle")
    os.close(handle)
    payload = Payload(path, "")
    weakref.finalize(payload, _delete, path, os.getpid())
    return payload


def _delete(path: str, owner: int) -> None:
    if os.getpid() == owner:  # A forked child must leave the file alone.
        Path(path).unlink(missing_ok=True)


def _arrived(content: bytes, digest: str) -> Payload:
    payload = _temporary()
    Path(payload.path).write_bytes(content)
    payload.digest = digest
    return payload
