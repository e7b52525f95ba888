"""Mining one log."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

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
from whymove.experiments.mine.sources import Perspective, Source, holds_games, load_log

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
    rules: Any = None,
    facts: str | Path | None = None,
    top_activities: int | None = None,
    min_frequency: float | None = None,
    variants: float | None = None,
    noise: float | None = None,
    dependency_threshold: float | None = None,
    and_threshold: float | None = None,
    loop_two_threshold: float | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Mined:
    """Mine process models from an event log or from games, and measure how much each one says.

    Parameters
    ----------
    source : str, Path, DataFrame or Log
        An event log (XES, CSV or a folder of episodes), a study, a move table, or a file of games.
    miners : str or iterable of str, optional
        Any of `alpha`, `heuristics`, `inductive` and `directly-follows`. By default all, or none with `net`.
    engine : {"whymove", "pm4py"}
        Whose miners run.
    net : str, Path or Net, optional
        A net to check the log against.
    case, activity, timestamp, date_order, lifecycle, classifier : str, optional
        How to read an event log, as for `read_log`.
    view : str, View or function, optional
        For games, what an activity is. By default `paper`.
    side : str, optional
        Whose moves to take, or `both`. By default the studied agent's, or the first side's.
    result : {"win", "draw", "loss"}, optional
        Keep only the games that ended so for that side.
    rules : str or Game, optional
        The game of a move table, or the file that defines a game of your own.
    facts : str or Path, optional
        A Python file with facts and events of your own, for the view. It is run.
    top_activities : int, optional
        Keep this many of the most frequent activities.
    min_frequency : float, optional
        Keep the activities that occur in this share of the cases.
    variants : float, optional
        Keep the most frequent traces, until they cover this share of the cases.
    noise : float, optional
        The inductive miner's noise threshold, and the share of cases that directly-follows may give up.
    dependency_threshold, and_threshold, loop_two_threshold : float, optional
        The heuristics miner's thresholds.
    progress : callable, optional
        Is called with the stage, the miners done and their total, for a large log.

    Returns
    -------
    Mined
        Print it, or use `models`, `to_dict()` and `save(folder)`.

    Raises
    ------
    ValueError
        If the source cannot be read or has no events, or an option is wrong or would have no effect.
    """
    chosen = _miners(miners, MINERS if net is None else ())
    engine = engine.lower()
    side, result = (word and str(word).lower() for word in (side, result))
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
    perspective = Perspective(view, side, result, rules, facts)
    if not isinstance(source, Log) and columns == Columns() and holds_games(source):
        # Games need the engine, which takes longer to import than a small log takes to mine.
        from whymove.experiments.mine.games import load_games

        loaded = load_games(source, perspective)
    else:
        loaded = load_log(source, columns, perspective)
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
    log: Log, miner: str, engine: str, views_noise: float | None, options: dict[str, float]
) -> tuple[str, Assessment | str]:
    """Return the miner with its model, or with the reason why it gave none."""
    if miner == "directly-follows" and views_noise is not None:
        options = {"noise": views_noise} | options
    try:
        return miner, assess(log, miner, engine=engine, options=options)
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
