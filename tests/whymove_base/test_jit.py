import ast
import os
import subprocess
import sys
from pathlib import Path
from shutil import copytree, ignore_patterns

import numpy as np
import pytest

import whymove_base
from whymove_base import PACKAGES, jit
from whymove_base.sources import sources

ROOT = Path(whymove_base.__file__).parent.parent
MODULES = [path for package in (*PACKAGES, "fitting") for path in (ROOT / package).rglob("*.py")]
WITH_KERNELS = [path for path in MODULES if "whymove_base.jit import" in path.read_text("utf-8")]

CALLER = """
from search import (
    callee,
)
from whymove_base.jit import kernel

@kernel
def total(depth):
    return callee.unit() if depth == 0 else total(depth - 1) + total(depth - 1)
"""
CALLEE = """
from search.constants import UNIT
from whymove_base.jit import kernel

@kernel
def unit():
    return {} * UNIT
"""
ALLOCATING = """
import numpy as np
from whymove_base.jit import allocating

@allocating
def total(size):
    return int(np.ones(size).sum())
"""


@pytest.fixture
def run(tmp_path):
    """Gives a small project's result and its cache hits, in a new process."""
    copytree(ROOT / "whymove_base", tmp_path / "whymove_base", ignore=ignore_patterns("__pycache__"))
    (tmp_path / "search").mkdir()
    files = {"__init__": "", "caller": CALLER, "callee": CALLEE.format(1), "constants": "UNIT = 1"}
    for name, text in files.items():
        (tmp_path / "search" / f"{name}.py").write_text(text)

    def run(**environment):
        script = "from search.caller import total; print(total(3), len(total.stats.cache_hits))"
        output = subprocess.check_output([sys.executable, "-Bc", script], env=os.environ | environment)
        return tuple(map(int, output.split()))

    return run


def test_a_kernel_runs_from_the_cache_until_a_source_that_it_imports_changes(run):
    assert run() == (8, 0)
    Path("search/report.py").write_text("import search.caller")
    assert run() == (8, 1)
    Path("search/callee.py").write_text(CALLEE.format(5))
    assert run() == (40, 0)
    Path("search/constants.py").write_text("UNIT = 2")
    assert run() == (80, 0)


def test_a_kernel_that_allocates_runs_from_the_cache_in_a_process_that_compiled_nothing(run):
    Path("search/caller.py").write_text(ALLOCATING)
    assert [run(), run()] == [(3, 0), (3, 1)]


def test_processors_that_share_a_folder_never_load_each_others_code(run):
    def files():
        return set(Path("search/__pycache__").glob("caller*"))

    run()
    (ours,) = files()
    assert run(NUMBA_CPU_NAME="generic") == (8, 0)
    (theirs,) = files() - {ours}
    assert run() == (8, 1)
    theirs.replace(ours)
    assert run() == (8, 0)


def test_a_cached_file_that_was_cut_short_is_made_again(run):
    run()
    for path in Path("search/__pycache__").iterdir():
        path.write_bytes(path.read_bytes()[:1000])
    assert run() == (8, 0)


def test_a_kernel_runs_when_the_disk_is_full(monkeypatch):
    def refuse(*_):
        raise OSError("no space left")

    monkeypatch.setattr(jit._Files, "save", refuse)
    assert jit.allocating(lambda size: np.empty(size).size)(3) == 3


def test_kernels_run_where_no_cache_can_be_written():
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    script = (
        "import mining.kernels; from checkers.bitboard import count; print(count(7), count.stats.cache_path)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | nowhere)
    assert output.split() == [b"3", b"None"]


def imported_files(path):
    """The project's files that a module names in any import, even an indented one, by Python's own parser."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            names = [alias.name for alias in node.names]
            if isinstance(node, ast.ImportFrom):
                names = [node.module, *(f"{node.module}.{name}" for name in names)]
            for name in names:
                stem = ROOT / name.replace(".", "/")
                yield from filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py"))


def test_the_key_covers_every_import_of_a_module_with_kernels_and_no_command_or_report():
    for path in WITH_KERNELS:
        covered = sources(path)
        assert set(imported_files(path)) <= covered, path
        assert not [file for file in covered if {"cli", "report"} & set(file.relative_to(ROOT).parts)], path
    assert {ROOT / "search/hashing.py", ROOT / "search/workspace.py"} <= sources(ROOT / "search/mcts.py")
    assert ROOT / "checkers/facts/catalogue.py" in sources(ROOT / "whymove/games/checkers/features.py")


def test_no_module_compiles_by_a_policy_of_its_own():
    assert [path for path in MODULES if "njit" in path.read_text("utf-8")] == []
