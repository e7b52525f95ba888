"""How much a model says: fitness, precision, generalization, simplicity and the alignment figures."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from typing import Any

from mining import stock
from mining.alignment import FULL_EFFORT, Aligner, Alignments
from mining.discovery import discover
from mining.errors import LimitError
from mining.log import Log
from mining.model import Model
from mining.net import Net
from mining.replay import Replay, Replayer

ALIGNMENT_FIGURES = ("trace_fitness", "move_model_fitness", "move_log_fitness", "raw_cost")
NOT_ASKED = "alignments were not asked for"
# These miners' nets are often unsound, and then a long search seldom pays. The effort for aligning one case:
OFTEN_UNSOUND = {"alpha": 200_000_000, "heuristics": 50_000_000}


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
    seen_model: Model | None = None  # that other model

    def to_row(self) -> dict[str, Any]:
        """Return the figures as one flat row, with the same keys for every model."""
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
    """Measure a model on a log, by default its own, with the engine that mined it."""
    log = model.log if log is None else log
    if not len(log):
        raise ValueError("the log has no cases to measure the model on")
    engine = stock.Conformance if model.engine == "pm4py" else _Conformance
    judge, flower = engine(model, log), engine(Model(Net.flower(model.log.activities), model.log), log)
    figures: dict[str, Any] = {"simplicity": simplicity(model.net)}
    reasons: dict[str, str] = {}

    def attempt(names: tuple[str, ...], compute: Callable[[], tuple[float, ...]]) -> None:
        try:
            figures.update(zip(names, compute(), strict=True))
        except LimitError as error:
            reasons.update(dict.fromkeys(names, str(error)))

    attempt(("fitness", "fitting_cases", "generalization"), judge.token_figures)
    attempt(("precision",), lambda: (judge.precision(),))
    attempt(("precision_coverage",), lambda: (judge.coverage(),))
    attempt(("flower_precision",), lambda: (flower.precision(),))
    if alignments:
        attempt(ALIGNMENT_FIGURES, lambda: attrgetter(*ALIGNMENT_FIGURES)(judge.alignments()))
    else:
        reasons |= dict.fromkeys(ALIGNMENT_FIGURES, NOT_ASKED)
    return Quality(len(log), float(log.lengths.mean()), **figures, not_computed=reasons)


def assess(
    log: Log,
    miner: str,
    engine: str = "whymove",
    noise: float | None = None,
    held_out: float = 0.2,
    alignments: bool = True,
    options: Mapping[str, float] | None = None,
) -> Assessment:
    """Mine and measure the whole log. Then mine again without the held-out cases, and measure on those.

    Parameters
    ----------
    log, miner, engine, noise
        As for `discover`.
    held_out
        The share of the cases to hold out.
    alignments
        Whether to compute the figures that need alignments.
    options
        Further keywords for `discover`, such as the heuristics miner's thresholds.

    Returns
    -------
    Assessment

    Raises
    ------
    LimitError
        If the miner passes one of its limits on the whole log.
    ValueError
        If `noise` or an option is out of range, or would have no effect on this miner.
    """
    options = {**({} if noise is None else {"noise": noise}), **(options or {})}
    seen, unseen = log.split(held_out)
    model = discover(log, miner, engine, **options)
    quality = measure(model, alignments=alignments)
    if not len(unseen):
        return Assessment(model, quality, None)
    try:
        seen_model = discover(seen, miner, engine, **options)
        return Assessment(model, quality, measure(seen_model, unseen, alignments), seen_model)
    except LimitError as error:
        tested = Quality(
            len(unseen), float(unseen.lengths.mean()), not_computed=dict.fromkeys(FIGURES[2:], str(error))
        )
    return Assessment(model, quality, tested)


def simplicity(net: Net) -> float:
    """Return 1 if places and transitions average two arcs or fewer, and less the more arcs they have."""
    degree = 2 * net.arcs / max(net.places + len(net.transitions), 1)
    return 1 / (1 + max(degree - 2, 0))


class _Conformance:
    """Our engine's figures for a model and a log. `stock.Conformance` has pm4py's."""

    def __init__(self, model: Model, log: Log) -> None:
        self._model, self._log = model, log

    @cached_property
    def _replay(self) -> Replay:
        own = self._log is self._model.log
        return self._model.replay if own else Replayer(self._model.net).replay(self._log)

    def token_figures(self) -> tuple[float, float, float]:
        if not self._replay.settled.all() and self._model.miner not in OFTEN_UNSOUND:
            raise LimitError("the search for a way to replay a case passed its cap on states")
        return self._replay.fitness, float(self._replay.fits.mean()), self._replay.generalization

    def precision(self) -> float:
        if self._replay.precision is not None:
            return self._replay.precision
        if self._replay.coverage:
            raise LimitError("the net allows no activity at the start")
        raise LimitError("the search for the activities that the net allows passed its cap")

    def coverage(self) -> float:
        return self._replay.coverage

    def alignments(self) -> Alignments:
        effort = OFTEN_UNSOUND.get(self._model.miner, FULL_EFFORT)
        return Aligner(self._model.net, effort).align(self._log, self._replay.fits)
