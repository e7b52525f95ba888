"""Solve 3v3 from nothing, then check it against an independent solver: `python -m benchmarks.solve`.

Everything happens in a temporary folder, which needs 1 GB. The time includes compiling the kernels.
"""

import os
import resource
import subprocess
import sys
import tempfile

import numpy as np

from benchmarks.measure import report, rows_of, seconds
from checkers.position import Position
from checkers.tables.bulk import probe_boards
from checkers.tables.layout import DRAWN, VOID, Material, layout
from checkers.tables.probe import probe, probe_moves
from checkers.tables.store import Store, tables_folder


def command_seconds(folder: str, *arguments: str) -> float:
    environment = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/numba"}
    command = [sys.executable, "-m", "whymove", *arguments]
    return seconds(lambda: subprocess.run(command, env=environment, check=True, capture_output=True))


def slice_is_right(row: dict[str, str]) -> bool:
    figures = list(map(int, row.values()))
    values = Store(tables_folder()).values[layout().slices[Material(*figures[:4])]]
    counts = sum(np.bincount(part, minlength=256) for part in np.array_split(values, 256))
    wins, draws, losses = counts[VOID + 1 : DRAWN].sum(), counts[DRAWN], counts[DRAWN + 1 :].sum()
    longest_win = 2 * np.flatnonzero(counts[:DRAWN]).max() - 1
    return figures[4:] == [wins + draws + losses, wins, draws, losses, longest_win]


def moves_are_right(row: dict[str, str]) -> bool:
    found = [
        f"{move.path[0]}{'x' if move.captured else '-'}{move.path[-1]}={result}{plies or ''}"
        for move, (result, plies) in probe_moves(row["fen"]).items()
    ]
    return sorted(found) == sorted(row["moves"].split())


def value_is_right(row: dict[str, str]) -> bool:
    result, plies = probe(row["fen"])
    return f"{result}{plies or ''}" == row["value"]


def random_boards(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Boards spread over all the tables, so that the processor's cache does not help."""
    random = np.random.default_rng(0)
    squares = random.permuted(np.tile(np.arange(32, dtype=np.uint8), (size, 1)), axis=1)[:, :6]
    pieces = 1 << (squares + squares // 8).astype(np.int64)
    crowned = (random.random(pieces.shape) < 0.5) | np.hstack((squares[:, :3] >= 28, squares[:, 3:] < 4))
    return pieces[:, :3].sum(axis=1), pieces[:, 3:].sum(axis=1), (pieces * crowned).sum(axis=1)


def measure(folder: str) -> bool:
    report(
        f"Solve, on {os.cpu_count()} cores", f"{command_seconds(folder, 'solve'):.1f} s", "at most 120 s on 2"
    )
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    report(
        "  processor time", f"{usage.ru_utime + usage.ru_stime:.1f} s", "a plain C solver: 167 s (recorded)"
    )
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    report("  peak memory, mapped pages included", f"{peak / 1e6:,.0f} MB", "at most 2,000 MB")
    disk = sum(path.stat().st_size for path in tables_folder().iterdir())
    report("  disk", f"{disk / 1e6:,.0f} MB", "at most 1,000 MB")
    report("Solve again, which checks every block", f"{command_seconds(folder, 'solve'):.2f} s")

    all_right = True
    for name, is_right in [
        ("endgame_slices.csv", slice_is_right),
        ("critical_positions.csv", moves_are_right),
        ("won_positions.csv", value_is_right),
    ]:
        checks = list(map(is_right, rows_of(name)))
        report(f"Rows of {name} that agree", f"{sum(checks):,}", f"all {len(checks):,}")
        all_right &= all(checks)

    fastest = min(command_seconds(folder, "probe", "3v3") for _ in range(4))
    report("Probe from the command line", f"{fastest:.2f} s", "under 1 s")
    positions = [Position.from_fen(row["fen"]) for row in rows_of("critical_positions.csv")]
    each = seconds(lambda: list(map(probe, positions))) / len(positions)
    report("Probe from Python", f"{each * 1e6:.0f} microseconds")
    boards = random_boards(2_000_000)
    for visit in "first", "second":
        each = seconds(lambda: probe_boards(*boards)) / len(boards[0])
        report(f"Probe random boards in bulk, {visit} time", f"{each * 1e9:.0f} ns each")
    return all_right


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["WHYMOVE_CACHE"] = cache
        sys.exit(0 if measure(cache) else 1)
