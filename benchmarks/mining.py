"""Miners, replay and alignments beside stock pm4py and r4pm: `python -m benchmarks.mining`.

Times are CPU seconds, with libraries imported and logs in memory on both sides. Stock pm4py is stopped once
it has taken 40 times as long as we did, and its ratio then reads as a lower bound.
"""

import os
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import whymove
from benchmarks.games import self_play
from mining import stock
from mining.alignment import FULL_EFFORT, Aligner
from mining.discovery import MINERS, discover
from mining.errors import LimitError
from mining.files.readers import read_log
from mining.files.writers import write_xes
from mining.log import Log
from mining.model import Model
from mining.pnml import to_pnml
from mining.quality import OFTEN_UNSOUND, assess
from mining.replay import Replayer
from whymove.records.movetable import log_of

PUBLIC = Path(__file__).parent.parent.parent / "shared" / "public" / "logs"
PUBLIC_LOGS = ("running-example.xes", "roadtraffic100traces.xes", "a12f0n00.xes.gz", "sepsis.xes.gz")
PAPER = "100 games, the paper's labels"
LEAST_PATIENCE = 10  # seconds for pm4py
MOST_VARIANTS, ON_LARGE_NETS = 50, 5  # that are aligned; on a large net r4pm takes seconds to give one up


def logs() -> Iterator[tuple[str, Log]]:
    moves = whymove.add_features(
        self_play("hybrid:iterations=300", {number: number for number in range(100)})
    )
    yield PAPER, log_of(moves, "paper", "red")
    yield "100 games, intent", log_of(moves, "intent", "red")
    yield from ((name, read_log(PUBLIC / name)) for name in PUBLIC_LOGS if PUBLIC.is_dir())


def seconds(action: Callable[[], object]) -> float:
    """The best of five runs, or of fewer if they are slow."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def beside_pm4py(name: str, ours: Callable[[], object], theirs: Callable[[], object], target: int) -> None:
    own = seconds(ours)
    stock.MOST_SECONDS = max(round(40 * own), LEAST_PATIENCE)
    start, bound = time.process_time(), " "
    try:
        with stock.limited("run"):
            taken = seconds(theirs)
    except LimitError:
        taken, bound = time.process_time() - start, ">"
    verdict = "met" if taken / own >= target else "not shown" if bound == ">" else "MISSED"
    print(
        f"  {name:44}{own:9.4f} s {bound}{taken:8.4f} s {bound}{taken / own:7.1f} x   >= {target} x {verdict}",
        flush=True,
    )


def mine_and_replay(log: Log, miner: str) -> object:
    return discover(replace(log), miner).replay  # a copy of the log has nothing cached


def compare_miner(name: str, log: Log, miner: str) -> None:
    import pm4py

    cases = stock.event_log(log, {activity: activity for activity in log.activities})

    def stock_run() -> None:
        found = getattr(pm4py, f"discover_petri_net_{miner}")(cases)
        pm4py.fitness_token_based_replay(cases, *found)
        pm4py.precision_token_based_replay(cases, *found)

    ours = partial(mine_and_replay, log, miner)
    beside_pm4py(f"{miner}: discovery, fitness, precision", ours, stock_run, 20 if name == PAPER else 1)
    net = discover(log, miner).net
    theirs = partial(pm4py.fitness_token_based_replay, cases, *net.to_pm4py())
    beside_pm4py(
        f"{miner}: token replay", lambda: Replayer(net).replay(replace(log), precision=False), theirs, 20
    )


def compare_alignments(model: Model, folder: Path) -> None:
    """r4pm spreads the traces over all cores, so its time too is CPU time."""
    import r4pm
    from r4pm import bindings

    variants = model.log.variants[0]
    log = variants.select(
        range(min(len(variants), MOST_VARIANTS if model.net.arcs < 1000 else ON_LARGE_NETS))
    )
    (folder / "net.pnml").write_text(to_pnml(model.net), encoding="utf-8")
    write_xes(log.to_frame(), folder / "log.xes")
    net = r4pm.petri_net.import_pnml(str(folder / "net.pnml"))
    projection = bindings.log_to_activity_projection(r4pm.import_item("EventLog", str(folder / "log.xes")))
    costs: dict[str, dict[tuple[str, ...], int] | None] = {}

    def ours() -> None:
        try:
            found = Aligner(model.net, OFTEN_UNSOUND.get(model.miner, FULL_EFFORT)).align(replace(log))
            costs["ours"] = dict(zip(traces, found.costs.tolist(), strict=True))
        except LimitError:
            costs["ours"] = None

    def theirs() -> None:
        found = {
            tuple(each["activities"]): each["result"].get("Ok")
            for each in bindings.align_variants(net, projection)
        }
        costs["r4pm"] = (
            {trace: each["cost"] for trace, each in found.items()} if all(found.values()) else None
        )

    traces = log.traces()
    own, taken = seconds(ours), seconds(theirs)
    if gave_up := [name for name, found in costs.items() if found is None]:
        verdict = f"no result from {' or '.join(gave_up)}"
    else:
        verdict = ">= 1 x met" if taken >= own else ">= 1 x MISSED"
        verdict += ", costs agree" if costs["ours"] == costs["r4pm"] else ", costs DIFFER"
    name = f"{model.miner}: alignments, beside r4pm"
    print(f"  {name:44}{own:9.4f} s  {taken:8.4f} s  {taken / own:7.1f} x   {verdict}", flush=True)


def main() -> None:
    os.environ["PM4PY_SHOW_PROGRESS_BAR"] = "False"
    warnings.simplefilter("ignore")
    for miner in MINERS:  # imports and compiles
        assess(Log.from_traces(["ab"]), miner)
    print(f"{'':46}{'ours':>11}{'peer':>12}{'ratio':>11}   target")
    with tempfile.TemporaryDirectory() as folder:
        for name, log in logs():
            print(name, log)
            for miner in stock.MINERS:
                compare_miner(name, log, miner)
            for miner in MINERS:
                compare_alignments(discover(log, miner), Path(folder))


if __name__ == "__main__":
    main()
