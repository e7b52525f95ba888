"""A user's Python file, kept as text so that it travels to workers that do not have the file."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import cloudpickle

from whymove_base.text import decode

_QUOTED = 200


class ScriptError(ValueError):
    """A user's file could not be run, or a function in it failed."""


class Script(NamedTuple):
    name: str  # of the file, without its folder
    code: str

    @classmethod
    def read(cls, file: str | Path) -> "Script":
        path = Path(file).expanduser()
        try:
            text = decode(path.read_bytes())
        except OSError as error:
            raise ScriptError(f"{file}: {error.strerror}") from None
        return cls(path.name, text.replace("\r\n", "\n").replace("\r", "\n"))

    @property
    def fingerprint(self) -> str:
        return sha256(self.code.encode()).hexdigest()[:16]

    def module(self) -> ModuleType:
        """Run the code, once in each process."""
        return _module(self)

    @contextmanager
    def blamed(self, doing: str) -> Iterator[None]:
        """Turn what the file's code raises into a ScriptError."""
        try:
            yield
        except (Exception, SystemExit) as error:
            raise self.failure(doing, error) from error

    def failure(self, doing: str, error: BaseException) -> ScriptError:
        """One line that says what failed, and where in the file."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.name]
        where = f"{self.name}, line {lines[-1]}" if lines else self.name
        said = " ".join(str(error).split())[:_QUOTED]
        return ScriptError(f"{where}: {doing}: {type(error).__name__}: {said}".removesuffix(": "))


@cache
def _module(script: Script) -> ModuleType:
    module = ModuleType(f"_script_{sha256(repr(script).encode()).hexdigest()[:16]}")
    module.__file__ = script.name
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    cloudpickle.register_pickle_by_value(module)
    with script.blamed("could not be loaded"):
        exec(compile(script.code, script.name, "exec"), vars(module))
    return module
