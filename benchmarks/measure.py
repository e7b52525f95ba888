"""What the benchmarks share."""

import csv
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parent.parent / "tests" / "data"


def report(name: str, measured: str, target: str = "") -> None:
    print(f"{name:64}{measured:>26}   {target}", flush=True)


def rows_of(name: str) -> list[dict[str, str]]:
    with (DATA / name).open() as file:
        return list(csv.DictReader(file))


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def resident_bytes(process: int | str) -> int:
    """Of a process and its descendants, on Linux. Pages that they share are counted once."""
    with suppress(OSError, IndexError):  # it may end at any moment
        folder = Path(f"/proc/{process}")
        own = 1024 * int((folder / "smaps_rollup").read_text().split("\nPss:")[1].split()[0])
        children = [child for path in folder.glob("task/*/children") for child in path.read_text().split()]
        return own + sum(map(resident_bytes, children))
    return 0


def watched(process: int, action: Callable[[], object]) -> tuple[float, float]:
    """The seconds that the action takes, and the most megabytes that the process and its workers hold meanwhile."""
    done, samples = threading.Event(), []

    def watch() -> None:
        # Reading the figure slows the process, so a long run is looked at less often.
        while not done.wait(min(0.05 * (1 + len(samples)), 0.5)):
            samples.append(resident_bytes(process))

    (watcher := threading.Thread(target=watch)).start()
    try:
        taken = seconds(action)
    finally:
        done.set()
        watcher.join()
    return taken, max([*samples, resident_bytes(process)]) / 1e6


class Finished(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    errors: str


def run_command(line: Sequence[object], folder: Path | None = None, **environment: str) -> Finished:
    """Run a command that must succeed."""
    environment = os.environ | {"PYTHONPATH": str(DATA.parent.parent)} | environment
    pipes, printed = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}, []
    with subprocess.Popen(list(map(str, line)), cwd=folder, env=environment, text=True, **pipes) as process:
        figures = watched(process.pid, lambda: printed.extend(process.communicate()))
    if process.returncode:
        sys.exit(f"{line} failed: {printed[1]}")
    return Finished(*figures, *printed)


def run_whymove(folder: Path | str, *arguments: object, **environment: str) -> Finished:
    return run_command([sys.executable, "-m", "whymove", *arguments], Path(folder), **environment)
