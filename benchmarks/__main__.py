"""Every feature through Python, the command line and the page: `python -m benchmarks [--seed N] [FEATURE...]`.

Each runs at a usual size and at ten times that, on inputs made from the seed, which by default is a new one.
Python and the peer are timed in a process that has already run the feature once, the command from its start to its
end, and the page from a request to its answer. Memory is the peak of a process and its workers together. Linux only.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, closing, contextmanager
from functools import partial
from pathlib import Path
from threading import Timer
from urllib.request import Request, urlopen

import cloudpickle

from benchmarks.features import Feature, features
from benchmarks.measure import run_whymove, watched
from whymove.executor.worker import Worker, WorkerLostError, outcome_of

WARM_UP, USUAL, TENFOLD = 0, 1, 10
PEER_PATIENCE = 30  # seconds
Cell = tuple[float, float] | None  # seconds and megabytes


def in_python(
    work: Callable[[int], object] | None, environment: dict[str, str], patience: float = 3600
) -> list[Cell]:
    if not work:
        return [None, None]

    def job(size: int) -> None:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            os.environ.update(environment)
            work(size)

    cells: list[Cell] = []
    with closing(Worker({"TQDM_DISABLE": "1"})) as worker:
        for size in WARM_UP, USUAL, TENFOLD:
            (alarm := Timer(patience, worker.process.kill)).start()
            try:
                call = partial(worker.call, cloudpickle.dumps(partial(job, size)))
                cells.append(watched(worker.process.pid, lambda call=call: outcome_of(call())))
            except WorkerLostError:
                if not alarm.finished.wait(1):
                    raise
                return [*cells, *[(math.inf, 0.0)] * 2][1:3]
            finally:
                alarm.cancel()
    return cells[1:]


def on_command_line(arguments: Callable[[int], list] | None, size: int, environment: dict[str, str]) -> Cell:
    with tempfile.TemporaryDirectory() as folder:
        return run_whymove(folder, *arguments(size), **environment)[:2] if arguments else None


@contextmanager
def page(folder: Path) -> Iterator[Callable[[str, dict], Cell]]:
    line = [sys.executable, "-m", "whymove", "serve", "--out", folder, "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        address = server.stdout.readline().strip().rstrip("/")

        def ask(route: str, body: dict) -> Cell:
            request = Request(
                f"{address}/api/{route}", json.dumps(body).encode(), {"Content-Type": "application/json"}
            )
            return watched(server.pid, lambda: urlopen(request).read())

        try:
            yield ask
        finally:
            server.terminate()


def written(cell: Cell) -> str:
    if cell is None:
        return ""
    seconds, megabytes = cell
    if seconds == math.inf:
        return f"stopped after {PEER_PATIENCE} s"
    return f"{f'{seconds * 1000:.0f} ms' if seconds < 1 else f'{seconds:.1f} s'}, {megabytes:,.0f} MB"


def rows(feature: Feature, ask: Callable[[str, dict], Cell]) -> Iterator[str]:
    environment = {"WHYMOVE_CACHE": feature.cache} if feature.cache else {}
    python, peer = in_python(feature.python, environment), in_python(feature.peer, {}, PEER_PATIENCE)
    for place, size in enumerate((USUAL, TENFOLD)):
        command = on_command_line(feature.command, size, environment)
        served = ask(*request) if (request := feature.page and feature.page(size)) else None
        rival = peer[place] and f"{feature.peer_name}: {written(peer[place])}"
        name = feature.name if size == USUAL else ""
        amount = feature.sizes[place] if feature.sizes else f"{size * feature.amount:,} {feature.unit}"
        yield (
            "| "
            + " | ".join([name, amount, *map(written, (python[place], command, served)), rival or ""])
            + " |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FEATURE", help="only those whose names start so")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        chosen = [
            one
            for one in features(Path(scratch), arguments.seed)
            if one.name.startswith(tuple(arguments.names) or "")
        ]
        print(
            f"Seed {arguments.seed}\n\n| Feature | Size | Python | Command | Page | Peer |\n"
            + "|---" * 6
            + "|"
        )
        with page(Path(scratch)) as ask:
            for feature in chosen:
                print(*rows(feature, ask), sep="\n", flush=True)


if __name__ == "__main__":
    main()
