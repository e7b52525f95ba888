"""How kernels are compiled and cached.

A kernel takes integers and arrays, allocates nothing and releases the GIL. Without allocation numba needs no
reference counts, which would otherwise cost more than the work of a small kernel.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import types
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def _sources_digest(package: str) -> str:
    """Hash every kernel file in a package: numba alone would miss an edit to a callee in another file."""
    folder = Path(__file__).parent.parent / package
    sources = [path.read_bytes() for path in sorted(folder.rglob("*.py"))]
    return hashlib.sha256(
        b"".join(text for text in sources if b"numba" in text or b".jit " in text)
    ).hexdigest()


class _Cache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        package = function.__module__.partition(".")[0]
        self._cache_file._source_stamp = _sources_digest("checkers"), _sources_digest(package)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, which finished machine code does not need.
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class _Kernel(CPUDispatcher):
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # numba would compile one copy of a kernel for each constant that is passed to it.
        return super().get_call_template(tuple(map(types.unliteral, arguments)), keywords)


def _compile(function: Function, **options: bool) -> Function:
    dispatcher = _Kernel(function, locals={}, targetoptions=_OPTIONS | options)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile on first call. A kernel that calls itself must pass variables, never constants."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """A kernel that is small or hot enough to be copied into each caller."""
    return _compile(function, forceinline=True)
