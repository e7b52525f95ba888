"""Carrying what a script has set in an agent's modules and classes to the process that imports them anew.

A pickle holds only the name of a class that can be imported, and so loses `Mine.depth = 5` and `config.FEAR = 2`.
"""

import inspect
import sys
from collections.abc import Callable, Iterator
from functools import cached_property, reduce
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from whymove.agents.own.payload import Digester, digest_of
from whymove.agents.own.reads import is_library, is_users

# Locks, pools and open files cannot be sent, and those that the import makes again do as well.
_PLUMBING = ("_thread", "threading", "concurrent", "multiprocessing", "queue", "_queue", "_io")
_BOOKKEEPING = ("_abc_impl", "_is_protocol")
_MISSING = object()


class StateError(Exception):
    """The state cannot be carried over. The message names the attribute."""


class Attribute(NamedTuple):
    module: str
    path: tuple[str, ...]  # the classes that it lies in, and its own name
    value: Any
    code: str = ""  # a digest, in place of the value, of a function that was defined here

    def __str__(self) -> str:
        return ".".join((self.module, *self.path))


def attributes_used_by(thing: Any, module: str) -> list[Attribute]:
    """The globals and class attributes of the user's modules that the thing's code names, directly or not."""
    search = _Search(module.partition(".")[0])
    search.look_into(thing)
    while waiting := [key for key in search.places() if key not in search.found]:
        for place in waiting:
            search.add(*place)
    return [attribute for _, attribute in sorted(search.found.items()) if attribute]


def restore(attributes: list[Attribute]) -> None:
    """Set the attributes that the import left different. The others keep their identity, as a sentinel must."""
    for attribute in attributes:
        *classes, name = attribute.path
        owner = reduce(getattr, classes, import_module(attribute.module))
        imported = vars(owner).get(name, _MISSING)
        if attribute.code:
            if _code_digest(imported) != attribute.code:
                raise StateError(f"{attribute} is not as its file now has it; reload the module")
        elif imported is _MISSING or not _is_same(imported, attribute.value):
            setattr(owner, name, attribute.value)


def _is_same(one: Any, other: Any) -> bool:
    try:
        return one is other or digest_of(one) == digest_of(other)
    except Exception:  # it cannot be pickled, so it is not what was sent
        return False


class _Noting(cloudpickle.Pickler):
    def __init__(self, note: Callable[[Any], None]) -> None:
        super().__init__(Digester())
        self._note = note

    def reducer_override(self, thing: Any) -> Any:
        self._note(thing)
        return super().reducer_override(thing)


class _Search:
    def __init__(self, package: str) -> None:
        self._package = package  # the agent's own, which counts even if it is installed as a library
        self._names: set[str] = set()
        self._modules: set[str] = set()
        self._classes: set[type] = set()
        self.found: dict[tuple[str, tuple[str, ...]], Attribute | None] = {}

    def look_into(self, thing: Any) -> None:
        _Noting(self._note).dump(thing)

    def places(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        for name in list(sys.modules):  # those that a function imports when it runs
            if (name in self._names or name.rpartition(".")[2] in self._names) and self._is_users(name):
                self._modules.add(name)
        for module in self._modules:
            for name in self._names & vars(sys.modules[module]).keys():
                if not name.startswith("__"):
                    yield module, (name,)
        for kind in self._classes:
            for name, value in vars(kind).items():
                is_python = name.startswith("__") and not _functions(value)
                if not (is_python or name in _BOOKKEEPING or _is_slot(value)):
                    yield kind.__module__, (*kind.__qualname__.split("."), name)

    def add(self, module: str, path: tuple[str, ...]) -> None:
        value = vars(reduce(getattr, path[:-1], sys.modules[module]))[path[-1]]
        attribute, functions = Attribute(module, path, value), _functions(value)
        self.found[module, path] = None
        for function in functions:
            self._note(function)
        if functions and (functions[0].__module__, functions[0].__qualname__) == (module, ".".join(path)):
            self.found[module, path] = attribute._replace(value=None, code=_code_digest(value))
        elif type(value).__module__.partition(".")[0] not in _PLUMBING:
            try:
                self.look_into(value)
            except Exception as error:
                raise StateError(f"{attribute}: {error}") from None
            self.found[module, path] = attribute

    def _note(self, thing: Any) -> None:
        if isinstance(thing, ModuleType):
            if self._is_users(thing.__name__):
                self._modules.add(thing.__name__)
        elif isinstance(thing, FunctionType):
            if self._is_users(thing.__module__):
                self._modules.add(thing.__module__)
            if thing.__module__ in self._modules or is_users(thing.__code__.co_filename):
                self._names.update(_names_in(thing.__code__))
        elif isinstance(thing, type):
            self._classes.update(kind for kind in thing.__mro__ if self._is_importable(kind))

    def _is_users(self, module: str) -> bool:
        file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
        if not file or module in ("__main__", "__mp_main__"):  # what a script defines is pickled whole
            return False
        return is_users(file) or (module.partition(".")[0] == self._package and is_library(file))

    def _is_importable(self, kind: type) -> bool:
        found: Any = sys.modules.get(kind.__module__)
        for name in kind.__qualname__.split("."):
            found = getattr(found, name, None)
        return found is kind and self._is_users(kind.__module__)


def _is_slot(value: Any) -> bool:
    """Whether Python made it for a field of the instances."""
    return inspect.isdatadescriptor(value) and not isinstance(value, property)


def _functions(value: Any) -> list[FunctionType]:
    """The functions behind a method, a property or a decorator."""
    if isinstance(value, property):
        parts = [value.fget, value.fset]
    elif isinstance(value, cached_property):
        parts = [value.func]
    else:
        parts = [value] if callable(value) or isinstance(value, classmethod) else []
    return [found for part in parts if isinstance(found := inspect.unwrap(part), FunctionType)]  # type: ignore[arg-type]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
        elif isinstance(constant, str):  # for `getattr`
            yield constant


def _code_digest(value: Any) -> str:
    return digest_of(repr([(_described(one.__code__), _plain_defaults(one)) for one in _functions(value)]))


def _plain_defaults(function: FunctionType) -> list[Any]:
    """The defaults whose text is the same in every process."""
    defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
    return [default for default in defaults if isinstance(default, int | float | str | None)]


def _described(constant: Any) -> Any:
    if isinstance(constant, CodeType):
        return constant.co_code, constant.co_names, [_described(one) for one in constant.co_consts]
    return sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant
