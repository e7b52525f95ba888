"""Whole studies through the command line: `python -m benchmarks.study [PART...]`, on Linux.

The parts are `plain`, `paper`, `trials`, `stop`, `workers` and `cluster`, which run by default, and `large`, which
plays 100,000 games and needs 3 GB of disk. Blunder rates use whatever tables are in the cache.
"""

import json
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measure import report, run_command
from whymove.executor import local_executor
from whymove.experiments.study.folder import open_folder
from whymove.experiments.study.options import read_options
from whymove.experiments.study.play import play_missing


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the client and its workers together
    found: dict[str, Any]
    notes: str


def command(out: Path, *arguments: str) -> list[str]:
    return [sys.executable, "-m", "whymove", "study", *arguments, "--out", str(out), "--json"]


def run(out: Path, *arguments: str, **environment: str) -> Run:
    done = run_command(command(out, *arguments), **environment)
    return Run(done.seconds, done.megabytes, json.loads(done.output), done.errors)


def plain(out: Path) -> None:
    first = run(out / "first", NUMBA_CACHE_DIR=str(out / "numba"), WHYMOVE_CACHE=str(out / "tables"))
    report("study, the very first run", f"{first.seconds:.1f} s", "at most 45 s")
    report("  says that it is compiling", "yes" if "compiling" in first.notes else "no", "yes")
    run(out / "warm", "--games", "5")
    usual = run(out)
    report("study", f"{usual.seconds:.1f} s", "at most 12 s")
    decisive = sum(row["red_wins"] + row["white_wins"] for row in usual.found["results"])
    report("  decisive games", f"{decisive} of {usual.found['games_played']}", "some")
    report("  again, with nothing to do", f"{run(out).seconds:.1f} s")


def preset(name: str) -> Callable[[Path], None]:
    def measure(out: Path) -> None:
        done = run(out, name)
        report(f"study {name}", f"{done.seconds:.1f} s", "at most 180 s")
        report("  peak memory", f"{done.megabytes:,.0f} MB", "at most 2,000 MB")
        nets = [
            path
            for miner in ("alpha", "heuristics", "inductive")
            for path in out.rglob(f"*-paper-{miner}.pnml")
        ]
        counts = done.found["games_played"], len(list(out.rglob("*.xes"))), len(nets)
        report("  games, logs, the paper's nets", "{}, {}, {}".format(*counts), "700, 14, 42")

    return measure


def stop(out: Path) -> None:
    """Interrupt one study at ever later moments, until it gets to its end."""
    delays, patience = [], 1.0
    while True:
        process = subprocess.Popen(command(out), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        with suppress(subprocess.TimeoutExpired):
            process.wait(patience)
            break
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        process.wait()
        delays.append(time.perf_counter() - start)
        patience += 1
    report(f"Ctrl-C, the slowest of {len(delays)}", f"{max(delays):.2f} s", "at most 2 s")


def workers(out: Path) -> None:
    plan = read_options(
        "paper", {"iterations": 1000, "simulation_depth": 30, "minimax_depth": 3, "games": 200}
    ).plan()

    def games_per_second(count: int) -> float:
        moments: list[float] = []
        with (
            local_executor(count) as executor,
            open_folder([out / "logs" / str(count)], plan, {}, executor) as study,
        ):
            play_missing(study, executor, lambda *_: moments.append(time.perf_counter()))
        return (len(moments) - 1) / (moments[-1] - moments[0])

    one, two = games_per_second(1), games_per_second(2)
    report("Games a second on one worker, and on two", f"{one:.1f}, {two:.1f}")
    report("  ratio", f"{two / one:.2f}", "at least 1.8")


def cluster(out: Path) -> None:
    """The paper's study on a scheduler and two workers, which share this machine's cores with the client."""
    contact = out / "scheduler.json"
    common = "--host", "127.0.0.1", "--scheduler-file", contact, "--no-dashboard"
    roles = ("scheduler", "--port", "0"), ("worker", "--nworkers", "2", "--nthreads", "1")
    with ExitStack() as stack:
        for role in roles:
            line = [sys.executable, "-m", "dask", *role, *common]
            stack.callback(stack.enter_context(subprocess.Popen(line, stderr=subprocess.DEVNULL)).terminate)
        while not contact.exists():
            time.sleep(0.1)
        run(out / "warm", "--games", "8", "--iterations", "5", "--scheduler", str(contact))
        remote = run(out / "dask", "paper", "--scheduler", str(contact)).seconds
    local = run(out / "local", "paper").seconds
    report("study paper on Dask, and on the local pool", f"{remote:.1f} s, {local:.1f} s")
    report("  Dask's cost", f"{remote / local - 1:+.1%}", "at most 15%")


def large(out: Path) -> None:
    done = run(out, "--iterations", "10", "--opponent", "random", "--games", "100000")
    report("100,000 games at 10 iterations, against random", f"{done.seconds:,.0f} s")
    report("  peak memory", f"{done.megabytes:,.0f} MB", "at most 2,000 MB")
    report("  disk", f"{sum(path.stat().st_size for path in out.rglob('*')) / 1e6:,.0f} MB")


USUAL = {
    "plain": plain,
    "paper": preset("paper"),
    "trials": preset("trials"),
    "stop": stop,
    "workers": workers,
    "cluster": cluster,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or USUAL:
        with tempfile.TemporaryDirectory() as folder:
            (USUAL | {"large": large})[part](Path(folder))
