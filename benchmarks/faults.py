"""Every long command under faults: `python -m benchmarks.faults [--disk FOLDER] [COMMAND...]`, on Linux.

Each is killed at random moments, run out of disk, and run twice at once on one folder and one cache. After each
fault, any file that it shows must equal that of an undisturbed run, and one more run must complete them all.
`--disk` is an empty folder on a file system of about 200 MB, such as a tmpfs, which this fills up.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import report

SAMPLE = next((Path(__file__).parent.parent / "logs" / "sample").glob("*/games.pdn"))
COMMANDS = {
    "study": "study --iterations 5,10 --games 40 --name x --view paper,phases --miner inductive",
    "study connect_four": "study --rules connect_four --iterations 10 --games 20 --name x --export paper",
    "habits": f"habits {SAMPLE} --side red --export paper",
    "diff": f"diff {SAMPLE} {SAMPLE} --side red",
    "why": "why --fen 12v12 --details --net futures.svg --svg board.svg",
    "solve": "solve --pieces 5",
    "mine": f"mine {SAMPLE}",
    "review": f"review {SAMPLE} --game 1-4",
    "compare": "compare hybrid uct greedy --games 6 --name x",
    "tournament": "tournament greedy random alphabeta:depth=3 --games 40 --name x",
    "evolve fsm": "evolve fsm --count 2 --games 400 --name x",
    "evolve utility": "evolve utility --generations 5 --games 200 --name x",
    "playtest": "playtest --games 20 --name x",
}
ROUNDS = 3
# These say how far a run has come, so they differ until it ends. The tables' own checksums do that for solve.
PROVISIONAL = "result.json", "values.bin", "checksums.bin"


def start(command: str, folder: Path) -> subprocess.Popen:
    folder.mkdir(exist_ok=True)
    return subprocess.Popen(
        [sys.executable, "-m", "whymove", *command.split()],
        cwd=folder,
        env=os.environ | {"WHYMOVE_CACHE": "cache", "PYTHONPATH": str(Path(__file__).parent.parent)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def shown(folder: Path) -> dict[Path, bytes]:
    """The files that a user would take for results."""
    files = (path for path in folder.rglob("[!.]*") if path.is_file() and "unfinished" not in path.name)
    return {path.relative_to(folder): _content(path) for path in files if path.name != "lock"}


def _content(path: Path) -> bytes:
    """A PDF lists its fonts in no fixed order, so only its length counts."""
    return bytes(path.stat().st_size) if path.suffix == ".pdf" else path.read_bytes()


def complaints(folder: Path, whole: dict[Path, bytes], ended: subprocess.Popen | None = None) -> list[str]:
    found = [
        f"{path} is not whole"
        for path, content in shown(folder).items()
        if content != whole.get(path) and path.name not in PROVISIONAL
    ]
    if ended:
        errors = ended.communicate()[1]
        if ended.returncode not in (0, 2) or "Traceback" in errors:
            found.append(f"status {ended.returncode}: {errors[-600:]}")
    return found


def finish(command: str, folder: Path, whole: dict[Path, bytes]) -> list[str]:
    errors = (last := start(command, folder)).communicate()[1]
    files = shown(folder)
    differing = [
        f"{path} differs at the end" for path in {*files, *whole} if files.get(path) != whole.get(path)
    ]
    litter = [f"{path} is left over" for path in folder.rglob(".*.part")]
    return [errors[-600:]] if last.returncode else differing + litter


def killed(command: str, folder: Path, whole: dict[Path, bytes], seconds: float) -> list[str]:
    found = []
    for _ in range(ROUNDS):
        running = start(command, folder)
        time.sleep(random.uniform(0.2, 0.8) * seconds)
        running.kill()
        running.communicate()
        found += complaints(folder, whole)
    return found + finish(command, folder, whole)


def out_of_disk(command: str, disk: Path, whole: dict[Path, bytes]) -> list[str]:
    found, folder, filler = [], disk / "run", disk / "filler"
    for share in sorted(random.random() for _ in range(ROUNDS)):
        filler.write_bytes(b"")
        room = int(share * max(sum(map(len, whole.values())) - sum(map(len, shown(folder).values())), 0))
        filler.write_bytes(bytes(max(shutil.disk_usage(disk).free - room, 0)))
        (running := start(command, folder)).wait()
        found += complaints(folder, whole, running)
    filler.unlink()
    found += finish(command, folder, whole)
    shutil.rmtree(folder)
    return found


def twice_at_once(command: str, folder: Path, whole: dict[Path, bytes]) -> list[str]:
    both = [start(command, folder) for _ in range(2)]
    statuses = [running.wait() for running in both]
    found = [complaint for running in both for complaint in complaints(folder, whole, running)]
    return found + ([] if 0 in statuses and shown(folder) == whole else [f"not completed: {statuses}"])


def try_faults(name: str, scratch: Path, disk: Path | None) -> int:
    command = COMMANDS[name]
    start(command, scratch / "warm").communicate()
    began = time.perf_counter()
    errors = (reference := start(command, scratch / "whole")).communicate()[1]
    seconds, whole = time.perf_counter() - began, shown(scratch / "whole")
    if reference.returncode or not whole:
        sys.exit(f"{command} failed by itself: {errors}")
    trials = {
        f"killed {ROUNDS} times": killed(command, scratch / "killed", whole, seconds),
        "twice at once": twice_at_once(command, scratch / "twice", whole),
    }
    if disk:
        trials[f"out of disk {ROUNDS} times"] = out_of_disk(command, disk, whole)
    for fault, found in trials.items():
        report(f"{name}, {fault}", f"{len(found)} faults", "0")
        print(*(f"    {complaint}\n" for complaint in found[:5]), sep="", end="")
    return sum(map(len, trials.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", default=list(COMMANDS))
    parser.add_argument("--disk", type=Path)
    arguments, faults = parser.parse_args(), 0
    for name in arguments.commands:
        with tempfile.TemporaryDirectory() as scratch:
            faults += try_faults(name, Path(scratch), arguments.disk)
    sys.exit(bool(faults))
