"""Files, `mine` and `review`, beside pm4py and r4pm: `python -m benchmarks.files [GAMES.pdn]`.

Playing the 10,000 games takes most of the time. They are kept in GAMES.pdn, if that is given, for the next run.
pm4py is told to use its own default reader and writer, since it hands the work to r4pm where it can.
r4pm gives events with their case names only through polars; without that, its row is left out.
"""

import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pm4py
import psutil
import r4pm

import whymove
from benchmarks.measure import report
from checkers.pdn import Game, format_game, read_pdn
from mining.files.writers import write_csv, write_xes
from mining.log import ACTIVITY, CASE, Log
from whymove.executor import local_executor
from whymove.records.games import read_games_file
from whymove.records.movetable import log_of
from whymove.runs.play import play_game

PUBLIC = Path(__file__).parent.parent.parent / "shared" / "public"
GAMES = 10_000


def compare(name: str, ours: Callable[[], object], peers: dict[str, Callable[[], object]]) -> None:
    def seconds(action: Callable[[], object]) -> float:
        return min(timeit.repeat(action, timer=time.process_time, number=1, repeat=3))

    own = seconds(ours)
    report(name, f"{own * 1000:,.0f} ms")
    for peer, action in peers.items():
        theirs = seconds(action)
        report(f"  {peer}", f"{theirs * 1000:,.0f} ms, {theirs / own:.1f} x ours")


def command(folder: Path, *arguments: object) -> str:
    """The wall time of one run, and the peak memory of all its processes together."""
    line = [sys.executable, "-m", "whymove", *map(str, arguments), "--out", str(folder)]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [run, *run.children(recursive=True)]))
            time.sleep(0.05)
        assert run.returncode == 0, line
    return f"{time.perf_counter() - start:.1f} s, {peak / 2**30:.2f} GB"


def played(start: str, spec: str, seed: int) -> Game:
    player = whymove.agent(spec)
    game = play_game(whymove.Position.start(start), player, player, seed)
    return Game(game.positions[0], tuple(str(at.last_move) for at in game.positions[1:]), game.outcome.result)


def read_xes(path: Path) -> None:
    theirs = partial(pm4py.read_xes, str(path), "chunk_regex", show_progress_bar=False)
    peers = {
        "pm4py": theirs,
        "r4pm, kept in Rust": lambda: r4pm.remove_item(r4pm.import_item("EventLog", str(path))),
    }
    if find_spec("polars"):
        peers["r4pm, as a table"] = partial(r4pm.df.import_xes, str(path))
    # Its default reader leaves entities such as &gt; as they are, so another one is the referee.
    exact = pm4py.read_xes(str(path), "iterparse", show_progress_bar=False)
    assert whymove.read_log(path) == Log.from_frame(exact[[CASE, ACTIVITY]])
    compare(f"read {path.name}", partial(whymove.read_log, path), peers)


def log_files(folder: Path, moves: pd.DataFrame) -> None:
    frame, xes, csv = log_of(moves).to_frame(), folder / "games.xes", folder / "games.csv"
    theirs = partial(
        pm4py.write_xes, frame, str(folder / "pm4py.xes"), variant_str="line_by_line", show_progress_bar=False
    )
    compare(f"write XES, {len(frame):,} events", partial(write_xes, frame, xes), {"pm4py": theirs})
    compare("write CSV", partial(write_csv, frame, csv), {"pandas": partial(frame.to_csv, folder / "p.csv")})
    by_pm4py = {"pandas and pm4py": lambda: pm4py.format_dataframe(pd.read_csv(csv))}
    compare("read CSV", partial(whymove.read_log, csv), by_pm4py)
    for path in xes, *sorted(PUBLIC.glob("logs/*.xes.gz")):
        read_xes(path)


def mine(folder: Path, pdn: Path, moves: pd.DataFrame) -> None:
    write_csv(moves, folder / "moves.csv")
    write_xes(log_of(moves).to_frame(), folder / "red.xes")
    command(folder, "mine", folder / "games.csv")  # compiles
    report("", f"{moves['game'].nunique():,} games, {len(moves):,} plies")
    for source, *options in (
        [pdn],
        [folder / "moves.csv"],
        [folder / "red.xes"],
        [pdn, "--view", "milestones"],
    ):
        name = " ".join(["whymove mine", source.name, *options])
        report(name, command(folder, "mine", source, *options), "at most 60 s and 2 GB")


def review(folder: Path) -> None:
    for spec in "random", "alphabeta:depth=3":
        game = next(g for seed in range(100) if len((g := played("12v12", spec, seed)).moves) >= 60)
        (folder / "one.pdn").write_text(format_game(Game(game.start, game.moves[:60])))
        command(folder, "review", folder / "one.pdn")  # compiles
        report(
            f"whymove review, 60 plies by {spec}",
            command(folder, "review", folder / "one.pdn"),
            "at most 3 s",
        )
    if (tinsley := PUBLIC / "pdn" / "tinsley.pdn").exists():
        compare("read tinsley.pdn, 724 games", partial(read_pdn, tinsley), {})


def main() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pdn = Path(sys.argv[1]) if sys.argv[1:] else folder / "games.pdn"
        if not pdn.exists():
            with local_executor() as executor:
                tasks = (partial(played, "3v3", "hybrid:iterations=10", seed) for seed in range(GAMES))
                pdn.write_text("\n".join(sorted(map(format_game, executor.run(tasks)))))
        moves = read_games_file(pdn).move_table()
        log_files(folder, moves[moves["game"] <= 1000])
        mine(folder, pdn, moves)
        review(folder)


if __name__ == "__main__":
    main()
