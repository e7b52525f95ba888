"""What the benchmarks share."""

import csv
import time
from collections.abc import Callable
from pathlib import Path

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
