import os
import subprocess
import sys
from pathlib import Path
from shutil import copytree, ignore_patterns

import checkers

CALLER = """
from checkers.jit import kernel
from checkers.callee import unit

@kernel
def total(depth):
    return unit() if depth == 0 else total(depth - 1) + total(depth - 1)
"""
CALLEE = "from checkers.jit import kernel\n@kernel\ndef unit():\n    return {}\n"
RUN = "from checkers.caller import total; print(total(3), len(total.stats.cache_hits))"


def test_a_recursive_kernel_runs_from_the_cache_until_its_callee_in_another_file_changes(tmp_path):
    package = copytree(
        Path(checkers.__file__).parent, tmp_path / "checkers", ignore=ignore_patterns("__pycache__")
    )
    (package / "caller.py").write_text(CALLER)

    def run():
        return subprocess.run(
            [sys.executable, "-Bc", RUN], check=True, capture_output=True, text=True
        ).stdout.split()

    (package / "callee.py").write_text(CALLEE.format(1))
    assert [run(), run()] == [["8", "0"], ["8", "1"]]
    (package / "callee.py").write_text(CALLEE.format(5))
    assert run() == ["40", "0"]


def test_kernels_run_where_no_cache_can_be_written():
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    script = "from checkers.bitboard import count; print(count(7), count.stats.cache_path)"
    assert subprocess.check_output([sys.executable, "-c", script], env=os.environ | nowhere).split() == [
        b"3",
        b"None",
    ]
