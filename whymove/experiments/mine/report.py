"""The report that `mine` prints, and its page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from math import isnan
from statistics import harmonic_mean
from textwrap import shorten
from typing import TYPE_CHECKING

import numpy as np

from mining.log import Log
from mining.process_map import ProcessMap
from mining.quality import Assessment, Quality
from whymove.common.wording import counted
from whymove.report import Block, Bullets, Diagram, Folded, PageOnly, Report, Section, Table, TerminalOnly
from whymove.report.settings import setting_in

if TYPE_CHECKING:
    from whymove.experiments.mine.result import Check, Mined

LISTED = 20
NEAR_FLOWER = 1.5  # times a flower's precision
_COMMON, _WORSE = 10, 0.1  # an activity is called the worst if so many games have it, and score so much less
_MEASURES = (
    "Fitness is how much of the log a model allows, and precision how much of what it allows is in the log. "
    "Held-out cases were kept from the miner."
)

_ROWS = {
    "fitness": "fitness",
    "fitting_cases": "cases that fit",
    "precision": "precision",
    "flower_precision": "a flower's precision",
    "generalization": "generalization",
    "simplicity": "simplicity",
    "trace_fitness": "alignments: trace fitness",
    "move_model_fitness": "move-model fitness",
    "move_log_fitness": "move-log fitness",
    "raw_cost": "raw cost",
}


def report_of(mined: Mined) -> Report:
    """Say how the log was read and what each model is worth, and then give the figures."""
    verdicts = [f"{miner} {_verdict(found)}" for miner, found in mined.assessments.items()]
    verdicts += [f"{miner} was stopped: {reason}" for miner, reason in mined.stopped.items()]
    headlines = dict(_headlines(mined))
    sections = [
        Section("Pictures", [PageOnly(lambda: list(_pictures(mined)))]),
        Section(
            "Models",
            [PageOnly([_MEASURES]), Bullets(verdicts), *_models(mined.assessments)] if verdicts else [],
        ),
        Section("The given net", list(_conformance(mined.check)) if mined.check else []),
        Section("What was read", [PageOnly([Bullets(_reading(mined))])]),
    ]
    return Report(
        f"The process in {mined.loaded.name}",
        _reading(mined),
        [Section("", [TerminalOnly([Bullets(list(headlines.values()))])]), *sections],
        headlines={"The log": _introduction(mined)} | headlines,
        exhibit=[mined.loaded.example] if mined.loaded.example else [],
    )


def _introduction(mined: Mined) -> str:
    said = f"It has {_size(mined.log)}."
    if mined.loaded.example and (setting := setting_in(mined.loaded.name)):
        said += f" Each case is a game at the setting with {setting}."
    return said


def _headlines(mined: Mined) -> Iterator[tuple[str, str]]:
    log, shown = mined.log, ProcessMap.of(mined.log)
    steps = [
        f"{words.format(*map(_quoted, path))} ({counted(use.times, 'time')})."
        for words, is_wanted in (
            ("Cases most often begin with {1}", lambda a, b: a is None and b is not None),
            ("They most often end with {0}", lambda a, b: a is not None and b is None),
            ("The commonest step is from {0} to {1}", lambda a, b: None not in (a, b) and a != b),
        )
        for path, use in islice(((path, use) for path, use in shown.paths.items() if is_wanted(*path)), 1)
    ]
    yield "What usually happens", " ".join(steps)
    common = {
        name: use
        for name, use in shown.activities.items()
        if use.cases >= _COMMON and not isnan(use.win_rate)
    }
    # A view's last activity often names the result, and would be the worst for that reason alone.
    inner = {before for before, after in shown.paths if before and after and before in common}
    if log.outcomes is not None and inner:
        name, usual = min(sorted(inner), key=lambda name: common[name].win_rate), np.nanmean(log.outcomes)
        if common[name].win_rate < usual - _WORSE:
            yield (
                "Where it goes worst",
                (
                    f"The {counted(common[name].cases, 'game')} with {_quoted(name)} score "
                    f"{common[name].win_rate:.0%}, against {usual:.0%} for all. "
                    f"That is the lowest of {len(inner):,}, and need not be a cause."
                ),
            )
    if len(mined.assessments) > 1 and _merit(mined.assessments[best := _ranked(mined)[0]]):
        verdict = _verdict(mined.assessments[best])
        yield (
            "The best model",
            f"The {best} miner best balances fitting the cases with ruling others out. Its net {verdict}",
        )
    if check := mined.check:
        yield (
            "The given net",
            f"It allows {check.conforming_cases:,} of the {counted(check.quality.cases, 'case')}.",
        )


def _quoted(activity: str | None) -> str:
    return f"\u201c{shorten(activity or '', 80)}\u201d"


def _merit(found: Assessment) -> float:
    """The harmonic mean of precision and the share of cases that fit, on held-out cases if there are any."""
    quality = found.held_out or found.quality
    return harmonic_mean([quality.fitting_cases or 0, max(quality.precision or 0, 0)])


def _ranked(mined: Mined) -> list[str]:
    return sorted(mined.assessments, key=lambda miner: -_merit(mined.assessments[miner]))


def _pictures(mined: Mined) -> Iterator[Block]:
    models = {f"The {miner} miner's model": mined.models[miner] for miner in _ranked(mined)}
    models |= {"The given net": mined.check.model} if mined.check else {}
    for place, (title, model) in enumerate(models.items()):
        picture = Diagram(model.svg(title), name=model.miner)
        yield Folded(title, [picture]) if place else picture


def _reading(mined: Mined) -> list[str]:
    loaded = mined.loaded
    lines = [f"{loaded.name}: {_size(mined.log)}", f"Read as: {loaded.how}"]
    if _size(loaded.log) != _size(mined.log):
        lines.append(f"Before the filters: {_size(loaded.log)}. The figures are of what is left.")
    for miner, options in mined.options.items():
        if given := ", ".join(f"{name.replace('_', ' ')} {value:g}" for name, value in options.items()):
            is_infrequent = miner == "inductive" and options["noise"]
            lines.append(f"{miner}: {given}" + (", by pm4py's infrequent variant" if is_infrequent else ""))
    return lines + _first([f"Skipped {problem}" for problem in loaded.skipped], "--json")


def _size(log: Log) -> str:
    activities = counted(len(log.activities), "activity")
    return f"{counted(len(log), 'case')}, {counted(len(log.events), 'event')}, {activities}"


def _first(lines: list[str], where: str) -> list[str]:
    more = len(lines) - LISTED
    return [*lines[:LISTED], f"... and {more:,} more; {where} has them all"] if more > 0 else lines


def _models(assessments: dict[str, Assessment]) -> Iterator[Block]:
    if not assessments:
        return
    header, models = ["", *assessments], [found.model for found in assessments.values()]
    sizes: list[list] = [
        ["engine", *(model.engine for model in models)],
        ["places", *(model.net.places for model in models)],
        ["transitions", *(len(model.net.transitions) for model in models)],
    ]
    yield Table(
        header, sizes + _figures([found.quality for found in assessments.values()]), "On the mined log"
    )
    if tested := [found.held_out for found in assessments.values() if found.held_out]:
        yield Table(
            header,
            _figures(tested),
            f"On {counted(tested[0].cases, 'held-out case')}, mined again without them",
        )
    else:
        yield "Held-out figures: not computed, since that takes at least 5 cases"
    yield Bullets(
        [
            f"{miner}, {remark}"
            for miner, found in assessments.items()
            for remark in (
                *(f"left out: {step}" for step in found.model.left_out),
                *_reasons(found.quality, found.held_out),
            )
        ]
    )


def _figures(qualities: list[Quality]) -> list[list]:
    def cell(value: float | None) -> str | float:
        return "not computed" if value is None else float(value)

    return [[label, *(cell(getattr(each, name)) for each in qualities)] for name, label in _ROWS.items()]


def _verdict(found: Assessment) -> str:
    """Say how well a model fits, and how much more precise it is than a flower model, which allows anything."""
    quality, cases = (found.held_out, "held-out cases") if found.held_out else (found.quality, "cases")
    if quality.fitting_cases is None:
        return f"could not be measured on the {cases}."
    fits = f"fits {round(quality.fitting_cases * quality.cases):,} of the {quality.cases:,} {cases}"
    if quality.precision is None or not quality.flower_precision:
        return f"{fits}."
    ratio = quality.precision / quality.flower_precision
    text = f"{fits}, with {ratio:.1f} times the precision of a flower, which allows anything"
    if ratio < NEAR_FLOWER and quality.flower_precision * NEAR_FLOWER <= 1:
        return f"{text}: it says almost nothing."
    if quality.precision_coverage is not None and quality.precision_coverage < 0.5:
        return f"{text}; but that rests on the {quality.precision_coverage:.0%} of prefixes that fit."
    return f"{text}."


def _reasons(quality: Quality, held_out: Quality | None = None) -> Iterator[str]:
    figures = defaultdict(list)
    for each in filter(None, [quality, held_out]):
        for name, reason in each.not_computed.items():
            if name in _ROWS:
                figures[reason].append(_ROWS[name].removeprefix("alignments: "))
    for reason, names in figures.items():
        yield f"not computed ({', '.join(dict.fromkeys(names))}): {reason}"


def _conformance(check: Check) -> Iterator[Block]:
    caption = f"The given net: {check.conforming_cases:,} of {counted(check.quality.cases, 'case')} conform"
    yield Table(["", "given net"], _figures([check.quality]), caption)
    yield Bullets(list(_reasons(check.quality)))
    if check.deviations:
        first = _first(list(map(str, check.deviations)), "the deviations CSV")
        yield Bullets(first, counted(len(check.deviations), "deviation"))
    if len(check.deviations) > LISTED:
        kinds = Counter((deviation.kind, deviation.activity) for deviation in check.deviations)
        rows = [(*kind, times) for kind, times in kinds.most_common(10)]
        yield Table(["kind", "activity", "times"], rows, "The most frequent", texts=2)
