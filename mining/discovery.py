"""From a log to a model."""

from collections.abc import Callable

from mining import stock
from mining.errors import LimitError
from mining.log import Log
from mining.miners.alpha import alpha
from mining.miners.directly_follows import frequent_cases, state_machine
from mining.miners.heuristics import heuristics
from mining.miners.inductive import inductive
from mining.model import Model
from mining.process_map import ProcessMap

DEFAULT_NOISE = 0.05
MOST_ACTIVITIES = 5_000


def _alpha(log: Log, noise: float) -> Model:
    return Model(alpha(log), log, "alpha")


def _heuristics(log: Log, noise: float) -> Model:
    cnet = heuristics(log)
    return Model(cnet.to_net(), log, "heuristics", cnet=cnet)


def _inductive(log: Log, noise: float) -> Model:
    net, left_out = inductive(log)
    return Model(net, log, "inductive", left_out=left_out)


def _directly_follows(log: Log, noise: float) -> Model:
    kept = ProcessMap.of(frequent_cases(log, noise))
    shown = ProcessMap.of(log).limited_to(kept.activities, kept.paths)
    return Model(state_machine(kept.paths), log, "directly-follows", map=shown)


_MINERS: dict[str, Callable[[Log, float], Model]] = {
    "alpha": _alpha,
    "heuristics": _heuristics,
    "inductive": _inductive,
    "directly-follows": _directly_follows,
}
MINERS = tuple(_MINERS)
ENGINES = ("whymove", "pm4py")


def discover(
    log: Log, miner: str = "inductive", engine: str = "whymove", noise: float | None = None
) -> Model:
    """Mine a model. Raises LimitError if the miner passes one of its limits.

    `noise` is the share of cases that the directly-follows miner may give up. pm4py has no such miner, so
    that one is always ours, and its model says so.
    """
    if miner not in MINERS:
        raise ValueError(f"unknown miner {miner!r}; choose from {', '.join(MINERS)}")
    if engine not in ENGINES:
        raise ValueError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
    noise = DEFAULT_NOISE if noise is None else noise
    if not 0 <= noise <= 1:
        raise ValueError(f"noise is a share of the cases, from 0 to 1, not {noise}")
    if not len(log):
        raise ValueError("the log has no cases to mine")
    if len(log.activities) > MOST_ACTIVITIES:
        raise LimitError(
            f"the {miner} miner takes at most {MOST_ACTIVITIES:,} activities; this log has {len(log.activities):,}"
        )
    if engine == "pm4py" and miner in stock.MINERS:
        return stock.discover(log, miner)
    return _MINERS[miner](log, noise)
