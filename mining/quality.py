"""How much a model says: fitness, precision, generalization, simplicity and the alignment figures."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np

from mining import stock
from mining.alignment import FULL_EFFORT, SMALL_EFFORT, Aligner
from mining.discovery import discover
from mining.errors import LimitError
from mining.log import Log
from mining.model import Model
from mining.net import Net
from mining.replay import Replayer

TOKEN_FIGURES = ("fitness", "fitting_cases", "generalization", "precision", "precision_coverage")
ALIGNMENT_FIGURES = ("trace_fitness", "move_model_fitness", "move_log_fitness", "raw_cost")
OFTEN_UNSOUND = ("alpha", "heuristics")  # a long search for an alignment seldom pays on their nets

Figures = dict[str, float | None]


@dataclass(frozen=True)
class Quality:
    """A figure is None if it was not computed, and `not_computed` then gives the reason."""

    cases: int
    trace_length: float
    fitness: float | None = None  # by token replay
    fitting_cases: float | None = None  # the share that replay without a fault
    precision: float | None = None
    precision_coverage: float | None = None  # the share of the log's prefixes on which precision rests
    flower_precision: float | None = None  # of a net that allows any of the mined log's activities
    generalization: float | None = None
    simplicity: float | None = None
    trace_fitness: float | None = None  # this and the next three are by alignments
    move_model_fitness: float | None = None
    move_log_fitness: float | None = None
    raw_cost: float | None = None
    not_computed: Mapping[str, str] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


FIGURES = tuple(figure.name for figure in fields(Quality) if figure.name != "not_computed")


@dataclass(frozen=True)
class Assessment:
    model: Model  # of the whole log
    quality: Quality
    held_out: Quality | None  # of a model mined from the other cases; None if no case was held out

    def to_row(self) -> dict[str, Any]:
        """Flat, with the same keys for every model."""
        row: dict[str, Any] = {
            "miner": self.model.miner,
            "engine": self.model.engine,
            "left_out": "; ".join(self.model.left_out),
            "activities": len(self.model.net.activities),
            "places": self.model.net.places,
            "transitions": len(self.model.net.transitions),
        }
        figures_by_reason: dict[str, list[str]] = {}
        for prefix, quality in (("", self.quality), ("held_out_", self.held_out)):
            row |= {prefix + figure: quality and getattr(quality, figure) for figure in FIGURES}
            reasons = quality.not_computed if quality else {"figures": "no case was held out"}
            for figure, reason in reasons.items():
                figures_by_reason.setdefault(reason, []).append(prefix + figure)
        explained = (f"{', '.join(figures)}: {reason}" for reason, figures in figures_by_reason.items())
        return row | {"not_computed": "; ".join(explained)}


def measure(model: Model, log: Log | None = None, alignments: bool = True) -> Quality:
    """The model's figures on a log, by default its own, from the engine that mined it."""
    log = model.log if log is None else log
    if not len(log):
        raise ValueError("the log has no cases to measure the model on")
    flower = Net.flower(model.log.activities)
    figures: dict[str, Any] = {"simplicity": simplicity(model.net)}
    reasons: dict[str, str] = {}

    def attempt(names: tuple[str, ...], compute: Callable[[], Figures]) -> None:
        try:
            figures.update(compute())
        except LimitError as error:
            reasons.update(dict.fromkeys(names, str(error)))

    if model.engine == "pm4py":
        conformance = stock.Conformance(model.net, log)
        attempt(("fitness", "fitting_cases", "generalization"), conformance.token_figures)
        attempt(("precision",), lambda: {"precision": conformance.precision()})
        attempt(
            ("flower_precision",), lambda: {"flower_precision": stock.Conformance(flower, log).precision()}
        )
        reasons["precision_coverage"] = "pm4py does not report it"
        align = conformance.alignments
    else:
        attempt(TOKEN_FIGURES, lambda: _token_figures(model, log))
        figures["flower_precision"] = Replayer(flower).replay(log).precision
        align = lambda: Aligner(
            model.net, SMALL_EFFORT if model.miner in OFTEN_UNSOUND else FULL_EFFORT
        ).align(log)  # noqa: E731
    if alignments:
        attempt(
            ALIGNMENT_FIGURES,
            lambda: {name: getattr(found, name) for found in [align()] for name in ALIGNMENT_FIGURES},
        )
    else:
        reasons |= dict.fromkeys(ALIGNMENT_FIGURES, "alignments were not asked for")
    reasons |= {
        name: "the net allows no activity at the start" for name, value in figures.items() if value is None
    }
    return Quality(len(log), float(log.lengths.mean()), **figures, not_computed=reasons)


def assess(
    log: Log,
    miner: str,
    engine: str = "whymove",
    noise: float | None = None,
    held_out: float = 0.2,
    alignments: bool = True,
) -> Assessment:
    """Mine and measure the whole log. Then mine again without the held-out cases, and measure on those."""
    seen, unseen = log.split(held_out)
    model = discover(log, miner, engine, noise)
    quality = measure(model, alignments=alignments)
    if not len(unseen):
        return Assessment(model, quality, None)
    try:
        tested = measure(discover(seen, miner, engine, noise), unseen, alignments)
    except LimitError as error:
        tested = Quality(
            len(unseen), float(unseen.lengths.mean()), not_computed=dict.fromkeys(FIGURES[2:], str(error))
        )
    return Assessment(model, quality, tested)


def simplicity(net: Net) -> float:
    """1 if places and transitions have two arcs each or fewer, on average, and less the more they have."""
    degree = 2 * net.arcs / max(net.places + len(net.transitions), 1)
    return 1 / (1 + max(degree - 2, 0))


def generalization(firings: np.ndarray) -> float:
    """Near 1 if every transition fires often, so that a new case is unlikely to need another."""
    return float(1 - np.mean(np.maximum(firings, 1) ** -0.5)) if len(firings) else 1.0


def _token_figures(model: Model, log: Log) -> Figures:
    replay = model.replay if log is model.log else Replayer(model.net).replay(log)
    return {
        "fitness": replay.fitness,
        "fitting_cases": float(replay.fits.mean()),
        "generalization": generalization(replay.firings),
        "precision": replay.precision,
        "precision_coverage": replay.coverage,
    }
