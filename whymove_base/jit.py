"""How the kernels of every package are compiled and cached.

A kernel takes integers and arrays, allocates nothing and releases the GIL. Without allocation numba needs no
reference counts, which would otherwise cost more than the work of a small kernel.
"""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import types
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from whymove_base.sources import sources_digest

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Files(IndexDataCacheFile):
    """One file for each signature and processor, which begins with what it was compiled from.

    numba numbers its files and lists them in an index. Two machines that save at once take the same number,
    and one of them then runs the other's code.
    """

    def load(self, key: Any) -> Any:
        path, header = self._place(key)
        with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
            if file.readline() == header:
                return pickle.load(file)
        return None

    def save(self, key: Any, data: Any) -> None:
        path, header = self._place(key)
        with self._open_for_write(path) as file:
            file.write(header + self._dump(data))

    def _place(self, key: Any) -> tuple[Path, bytes]:
        signature, processor, code = key
        target = hashlib.sha256(f"{tuple(map(str, signature))} {processor}".encode()).hexdigest()[:16]
        path = Path(self._cache_path, self._index_name).with_suffix(f".{target}.nbc")
        return path, f"{self._version} {self._source_stamp} {target} {code}\n".encode()


class _Cache(FunctionCache):
    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        super().__init__(function)
        self._allocates = allocates
        digest = _digest(inspect.getfile(function))
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, digest)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba always imports its whole compiler first. Finished code needs that only for its memory allocator.
        if self._allocates:
            context.refresh()
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk only makes the next process compile again
            self._save_overload(signature, compiled)


@cache
def _digest(file: str) -> str:
    """numba hashes only the kernel's own file, and would miss an edit to a callee or a constant in another."""
    return sources_digest(Path(file))


class _PartLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _PartCompiler(Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _PartLibrary(self.state.targetctx.codegen(), "part")
        self.state.flags.no_compile = True


class _Dispatcher(CPUDispatcher):
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # numba would compile one copy of a kernel for each constant that is passed to it.
        return super().get_call_template(tuple(map(types.unliteral, arguments)), keywords)


class _Part(_Dispatcher):
    """A kernel as other kernels call it. It stays LLVM's input, and becomes machine code only inside its callers.

    numba would optimise and assemble each callee with all that it calls, which takes most of a compile.
    """

    def add_overload(self, compiled: Any) -> None:
        compiled = self.overloads[compiled.signature.args] = compiled._replace(entry_point=object())
        self.targetctx.insert_user_function(compiled.entry_point, compiled.fndesc, [compiled.library])


class _Kernel(_Dispatcher):
    """A kernel as Python calls it."""

    @cached_property
    def _part(self) -> _Part:
        options = self.targetoptions | {"no_cpython_wrapper": True}
        return _Part(self.py_func, locals={}, targetoptions=options, pipeline_class=_PartCompiler)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self if self.is_compiling else self._part)  # a kernel may call itself


def _compile(function: Function, **options: bool | str) -> Function:
    dispatcher = _Kernel(function, locals={}, targetoptions=_OPTIONS | options)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        dispatcher._cache = _Cache(function, dispatcher.targetoptions["_nrt"])
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile on first call. A kernel that calls itself must pass variables, never constants."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """A kernel that is small or hot enough to be copied into each caller."""
    return _compile(function, forceinline=True)


def view(function: Function) -> Function:
    """A kernel that returns a slice, which needs numba to copy it into each caller before it infers types."""
    return _compile(function, inline="always")


def allocating(function: Function) -> Function:
    """A kernel that makes arrays, and so pays for reference counts."""
    return _compile(function, _nrt=True)


def approximate(function: Function) -> Function:
    """An allocating kernel that may reorder sums of floats, so their last digits depend on the processor."""
    return _compile(function, _nrt=True, fastmath=True)
