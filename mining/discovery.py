"""From a log to a model."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from mining import stock
from mining.errors import LimitError
from mining.log import Log
from mining.miners.alpha import alpha
from mining.miners.directly_follows import frequent_cases, state_machine
from mining.miners.heuristics import Thresholds, heuristics
from mining.miners.inductive import inductive
from mining.model import Model
from mining.process_map import ProcessMap

DEFAULT_NOISE = 0.05
MOST_ACTIVITIES = 5_000
MINERS = ("alpha", "heuristics", "inductive", "directly-follows")
ENGINES = ("whymove", "pm4py")
# The miners that each option has an effect on.
OPTIONS = {"noise": ("inductive", "directly-follows"), **dict.fromkeys(Thresholds._fields, ("heuristics",))}


def discover(
    log: Log,
    miner: str = "inductive",
    engine: str = "whymove",
    noise: float | None = None,
    **thresholds: float,
) -> Model:
    """Mine a model.

    Parameters
    ----------
    log
        The cases to mine.
    miner, engine
        One of MINERS, and one of ENGINES. pm4py has no directly-follows miner, so that one is always ours.
    noise
        For the directly-follows miner, the share of cases that it may give up (default 0.05). For the
        inductive miner, the noise threshold of pm4py's infrequent variant (default 0, which filters nothing).
    **thresholds
        For the heuristics miner: `dependency_threshold`, `and_threshold` and `loop_two_threshold`.

    Returns
    -------
    Model
        The net with its log.

    Raises
    ------
    LimitError
        If the miner passes one of its limits.
    ValueError
        If an option is out of range, or would have no effect on this miner.
    """
    if miner not in MINERS:
        raise ValueError(f"unknown miner {miner!r}; choose from {', '.join(MINERS)}")
    if engine not in ENGINES:
        raise ValueError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
    check_options([miner], thresholds if noise is None else {"noise": noise, **thresholds})
    if not len(log):
        raise ValueError("the log has no cases to mine")
    if len(log.activities) > MOST_ACTIVITIES:
        raise LimitError(
            f"the {miner} miner takes at most {MOST_ACTIVITIES:,} activities; this log has {len(log.activities):,}"
        )
    if miner == "directly-follows":
        return _directly_follows(log, DEFAULT_NOISE if noise is None else noise)
    if engine == "pm4py" or noise:
        # The engine that was asked for measures the net, whoever mined it.
        return replace(stock.discover(log, miner, Thresholds(**thresholds), noise or 0), engine=engine)
    if miner == "heuristics":
        cnet = heuristics(log, Thresholds(**thresholds))
        return Model(cnet.to_net(), log, miner, cnet=cnet)
    net, left_out = inductive(log) if miner == "inductive" else (alpha(log), ())
    return Model(net, log, miner, left_out=left_out)


def check_options(miners: Collection[str], options: Mapping[str, float]) -> None:
    """Raise a ValueError for an option that is out of range, or that none of these miners takes."""
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if name not in OPTIONS:
            raise ValueError(f"unknown option {name!r}; choose from {', '.join(OPTIONS)}")
        if not 0 <= value <= 1:
            raise ValueError(f"{flag} is a number from 0 to 1, not {value}")
        if not set(miners) & set(OPTIONS[name]):
            raise ValueError(f"{flag} would have no effect; it is for --miner {' or '.join(OPTIONS[name])}")


def _directly_follows(log: Log, noise: float) -> Model:
    kept = ProcessMap.of(frequent_cases(log, noise))
    shown = ProcessMap.of(log).limited_to(kept.activities, kept.paths)
    return Model(state_machine(kept.paths), log, "directly-follows", map=shown)
