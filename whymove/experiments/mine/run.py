"""Mining one log."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from mining import stock
from mining.deviations import deviations
from mining.discovery import ENGINES, MINERS, OPTIONS, check_options
from mining.errors import LimitError
from mining.files.readers import Columns
from mining.log import Log
from mining.model import Model
from mining.net import Net
from mining.pnml import read_pnml
from mining.quality import Assessment, assess, measure
from mining.views import Labeller, View
from whymove.executor import local_executor
from whymove.experiments.mine.result import Check, Mined
from whymove.experiments.mine.sources import Perspective, Source, load

WORTH_WORKERS = 100_000  # events; a smaller log is mined before the processes would have started


def mine(
    source: Source,
    miners: str | Iterable[str] | None = None,
    *,
    engine: str = "whymove",
    net: str | Path | Net | None = None,
    case: str | None = None,
    activity: str | None = None,
    timestamp: str | None = None,
    date_order: str | None = None,
    lifecycle: str | None = None,
    classifier: str | None = None,
    view: str | View | Labeller | None = None,
    side: str | None = None,
    result: str | None = None,
    rules: str | None = None,
    top_activities: int | None = None,
    min_frequency: float | None = None,
    variants: float | None = None,
    noise: float | None = None,
    dependency_threshold: float | None = None,
    and_threshold: float | None = None,
    loop_two_threshold: float | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Mined:
    """Mine an event log, a study, a move table or PDN games. Print the result, or `.save(folder)` it.

    Every miner runs unless some are named, or a `net` is given to check the log against.
    The other options are those of `whymove mine`. One that would have no effect raises a ValueError.
    """
    chosen = _miners(miners, MINERS if net is None else ())
    engine = engine.lower()
    side, result, rules = (word and str(word).lower() for word in (side, result, rules))
    if engine not in ENGINES:
        raise ValueError(f"unknown engine {engine!r}; choose {' or '.join(ENGINES)}")
    for option, share in ("min-frequency", min_frequency), ("variants", variants):
        if share is not None and not 0 <= share <= 1:
            raise ValueError(f"--{option} is a share from 0 to 1, not {share}")
    if engine == "pm4py" and not set(chosen) & set(stock.MINERS):
        raise ValueError(
            f"--engine pm4py would have no effect; it is for --miner {' or '.join(stock.MINERS)}"
        )
    named = {
        "noise": noise,
        "dependency_threshold": dependency_threshold,
        "and_threshold": and_threshold,
        "loop_two_threshold": loop_two_threshold,
    }
    options = {name: value for name, value in named.items() if value is not None}
    check_options(chosen, options)
    if top_activities is not None and top_activities < 1:
        raise ValueError(f"--top-activities must be at least 1, not {top_activities}")
    given = read_pnml(Path(net)) if isinstance(net, str | Path) else net

    columns = Columns(case, activity, timestamp, date_order, lifecycle, classifier)
    loaded = load(source, columns, Perspective(view, side, result, rules))
    if not len(loaded.log.events):
        raise ValueError(f"{loaded.name} has no events to mine ({loaded.how})")
    log = _filtered(loaded.log, top_activities, min_frequency, variants)
    if not len(log.events):
        raise ValueError(f"the filters leave none of the {len(loaded.log.events):,} events of {loaded.name}")

    by_miner = {
        miner: {name: options[name] for name in options if miner in OPTIONS[name]} for miner in chosen
    }
    tasks = [partial(_attempt, log, miner, engine, loaded.noise, by_miner[miner]) for miner in chosen]
    workers, outcomes = min(len(tasks), os.cpu_count() or 1), {}
    is_large = len(log.events) >= WORTH_WORKERS
    with local_executor(workers if is_large and workers > 1 else 0) as executor:
        if progress and is_large:
            progress("Mining", 0, len(tasks))
        for miner, outcome in executor.run(tasks):
            outcomes[miner] = outcome
            if progress and is_large:
                progress("Mining", len(outcomes), len(tasks))
    assessments = {miner: found for miner in chosen if isinstance(found := outcomes[miner], Assessment)}
    stopped = {miner: reason for miner in chosen if isinstance(reason := outcomes[miner], str)}
    return Mined(loaded, log, assessments, stopped, None if given is None else _check(given, log), by_miner)


def _attempt(
    log: Log, miner: str, engine: str, noise: float | None, options: dict[str, float]
) -> tuple[str, Assessment | str]:
    """The miner with its model, or with the reason why it gave none."""
    try:
        return miner, assess(log, miner, engine=engine, noise=noise, options=options)
    except LimitError as error:
        return miner, str(error)


def _miners(named: str | Iterable[str] | None, default: Iterable[str]) -> list[str]:
    listed = named if isinstance(named, str) else ",".join(named or ())
    miners = list(dict.fromkeys(listed.lower().replace("_", "-").replace(",", " ").split()))
    if unknown := [miner for miner in miners if miner not in MINERS]:
        raise ValueError(f"unknown miner {unknown[0]!r}; choose from {', '.join(MINERS)}")
    return miners or list(default)


def _filtered(
    log: Log, top_activities: int | None, min_frequency: float | None, variants: float | None
) -> Log:
    if min_frequency is not None:
        log = log.frequent_activities(min_frequency)
    if top_activities is not None:
        log = log.top_activities(top_activities)
    return log if variants is None else log.frequent_variants(variants)


def _check(net: Net, log: Log) -> Check:
    model = Model(net, log)
    return Check(model, measure(model), deviations(net, log))
