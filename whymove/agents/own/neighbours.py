"""Letting an agent import a neighbour that has the name of one of our packages, such as search.py."""

import builtins
import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

from whymove.agents.own.reads import is_users
from whymove_base import PACKAGES

_PREFIX = "own_"  # under which a neighbour is loaded, since our package keeps the plain name


class Neighbours:
    def __init__(self, folder: str) -> None:
        found = {name: PathFinder.find_spec(name, [folder]) for name in PACKAGES if name != "whymove"}
        self._files = {
            name: spec.origin
            for name, spec in found.items()
            if spec and spec.origin and is_users(spec.origin)
        }
        self._import = builtins.__import__

    def install(self) -> None:
        if not self._files:
            return
        sys.meta_path.insert(0, self)
        builtins.__import__ = self._importing
        for name in self._files:
            # A pickle of the neighbour's classes, and `import_module`, look for them in our package.
            vars(import_module(name))["__getattr__"] = partial(_attribute, name)

    def name_of(self, module: str) -> str:
        """The name to import. `search.agent` stays ours, unless the neighbour is a package that has it too."""
        top, _, rest = module.partition(".")
        if top not in self._files:
            return module
        file = Path(self._files[top])
        has_it = not rest or (
            file.stem == "__init__" and PathFinder.find_spec(rest.partition(".")[0], [str(file.parent)])
        )
        return _PREFIX + module if has_it else module

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        file = self._files.get(name.removeprefix(_PREFIX)) if name.startswith(_PREFIX) else None
        return spec_from_file_location(name, file) if file else None

    def _importing(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        importer = (globals or {}).get("__file__")
        if not level and importer and is_users(importer):
            name = self.name_of(name)
        return self._import(name, globals, locals, fromlist, level)


def _attribute(package: str, name: str) -> Any:
    # `from search import minimax` in our own code asks here before it imports our module.
    if name.startswith("__") or PathFinder.find_spec(name, sys.modules[package].__path__):
        raise AttributeError(name)
    return getattr(import_module(_PREFIX + package), name)
