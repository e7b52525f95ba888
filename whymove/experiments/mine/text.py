"""What `mine` prints."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from mining.log import Log
from mining.quality import Assessment, Quality
from whymove.common.terminal import aligned, counted, printable
from whymove.experiments.mine.result import Check, Mined

LISTED = 20
NEAR_FLOWER = 1.5  # times a flower's precision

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


def summary(mined: Mined) -> str:
    loaded = mined.loaded
    lines = [f"{loaded.name}: {_size(mined.log)}", f"Read as: {loaded.how}"]
    if _size(loaded.log) != _size(mined.log):
        lines.append(f"Before the filters: {_size(loaded.log)}. The figures are of what is left.")
    for miner, options in mined.options.items():
        if given := ", ".join(f"{name.replace('_', ' ')} {value:g}" for name, value in options.items()):
            is_infrequent = miner == "inductive" and options["noise"]
            lines.append(f"{miner}: {given}" + (", by pm4py's infrequent variant" if is_infrequent else ""))
    lines += _first([f"Skipped {problem}" for problem in loaded.skipped], "--json")
    if mined.assessments:
        lines += ["", *_models(mined.assessments)]
    lines += [f"{miner} was stopped: {reason}" for miner, reason in mined.stopped.items()]
    if mined.check:
        lines += ["", *_conformance(mined.check)]
    return printable(lines)


def _size(log: Log) -> str:
    activities = counted(len(log.activities), "activity", "activities")
    return f"{counted(len(log), 'case')}, {counted(len(log.events), 'event')}, {activities}"


def _first(lines: list[str], where: str) -> list[str]:
    return lines[:LISTED] + [f"... and {len(lines) - LISTED:,} more; {where} has them all"] * (
        len(lines) > LISTED
    )


def _models(assessments: dict[str, Assessment]) -> Iterator[str]:
    own = {miner: found.quality for miner, found in assessments.items()}
    held_out = {miner: found.held_out for miner, found in assessments.items() if found.held_out}
    models = [found.model for found in assessments.values()]
    rows = [
        ["", *assessments],
        ["engine", *(model.engine for model in models)],
        ["places", *(f"{model.net.places:,}" for model in models)],
        ["transitions", *(f"{len(model.net.transitions):,}" for model in models)],
        ["On the mined log"],
        *_figures(list(own.values())),
    ]
    if tested := list(held_out.values()):
        rows += [
            [f"On {counted(tested[0].cases, 'held-out case')}, mined again without them"],
            *_figures(tested),
        ]
    else:
        rows += [["Held-out figures: not computed, since that takes at least 5 cases"]]
    yield from aligned(rows)
    yield ""
    for miner, found in assessments.items():
        yield f"{miner} {_verdict(found)}"
        yield from (f"  left out: {step}" for step in found.model.left_out)
        yield from _reasons(found.quality, found.held_out)


def _figures(qualities: list[Quality]) -> list[list[str]]:
    def cell(value: float | None) -> str:
        return "not computed" if value is None else f"{value:.3f}"

    return [
        [f"  {label}", *(cell(getattr(each, name)) for each in qualities)] for name, label in _ROWS.items()
    ]


def _verdict(found: Assessment) -> str:
    """A flower allows anything, so a model says something only as far as it is more precise, and still fits."""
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
        yield f"  not computed ({', '.join(dict.fromkeys(names))}): {reason}"


def _conformance(check: Check) -> Iterator[str]:
    yield f"The given net: {check.conforming_cases:,} of {counted(check.quality.cases, 'case')} conform"
    yield from aligned(_figures([check.quality]))
    yield from _reasons(check.quality)
    if not check.deviations:
        return
    yield ""
    yield counted(len(check.deviations), "deviation")
    yield from _first([f"  {deviation}" for deviation in check.deviations], "the deviations CSV")
    if len(check.deviations) > LISTED:
        yield "The most frequent"
        kinds = Counter((deviation.kind, deviation.activity) for deviation in check.deviations)
        yield from (f"{times:>8,}  {kind} {activity}" for (kind, activity), times in kinds.most_common(10))
