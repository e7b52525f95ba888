"""Quality, results and blunder rates against each swept parameter."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from whymove.common.files import write_text
from whymove.experiments.study.behaviour import sweeps
from whymove.experiments.study.jobs import Job, Made
from whymove.experiments.study.names import in_words, varied
from whymove.experiments.study.results import judges_only_endings, outcome_columns
from whymove.records.study import Study
from whymove.report import COLOURS, MARKERS, Estimate, plot_svg
from whymove.report.charts import Panel, dots_svg, outcomes_svg
from whymove.report.plotting import WIDTH

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = Mapping[Any, Any]

_LINES = 4  # in one panel


def result_plot_jobs(study: Study, results: pd.DataFrame) -> Iterator[Job]:
    plots = {"results": partial(_results_svg, study, results)}
    if results["blunder_rate"].notna().any():
        plots["blunders"] = partial(_blunders_svg, study, results)
    yield Job(study.folder, "plot-results", partial(_save, study, plots), ["rows", results.to_csv()])


def quality_plot_jobs(study: Study, quality: pd.DataFrame) -> Iterator[Job]:
    for name, settings in sweeps(study).items():
        is_shown = quality["setting"].isin([one.name for one in settings]) & (
            quality["side"] == study.plan.sides[0]
        )
        if (models := quality[is_shown])["setting"].nunique() > 1:
            plots = {f"quality-{name}": partial(_quality_svg, models, name)}
            job = f"plot-quality-{name.replace('_', '-')}"
            yield Job(study.folder, job, partial(_save, study, plots), models.to_csv())


def plot_path(study: Study, name: str) -> Path:
    return study.figures / f"{name.replace('_', '-')}.svg"


def estimate(row: Row, column: str) -> Estimate:
    """A share of results.csv with its interval."""
    cells = (row[column + end] for end in ("", "_low", "_high"))
    value, low, high = (float("nan") if pd.isna(cell) else cell for cell in cells)
    return Estimate(value, low, high)


def _save(study: Study, plots: Mapping[str, Callable[[], str]]) -> Made:
    for name, draw in plots.items():
        write_text(plot_path(study, name), draw())
    return Made([plot_path(study, name) for name in plots])


def _groups(study: Study, results: pd.DataFrame) -> dict[str, list[tuple[str, Row]]]:
    """For each sweep, a heading with what it holds fixed, and each setting's label and row."""
    rows, groups = results.set_index("setting").to_dict("index"), {}
    for parameter, settings in sweeps(study).items():
        fixed = in_words(settings[0], (name for name in varied(study) if name != parameter))
        groups[fixed and f"With {fixed}"] = [(in_words(one, [parameter]), rows[one.name]) for one in settings]
    return groups or {"": [(in_words(one) or "the agent", rows[one.name]) for one in study.settings]}


def _results_svg(study: Study, results: pd.DataFrame) -> str:
    outcomes = list(outcome_columns(study.game))
    groups = {
        heading: [(label, [row[name] for name in outcomes]) for label, row in rows]
        for heading, rows in _groups(study, results).items()
    }
    return outcomes_svg("How the games ended", [name.replace("_", " ") for name in outcomes], groups)


def _blunders_svg(study: Study, results: pd.DataFrame) -> str:
    groups = {
        heading: [(label, estimate(row, "blunder_rate")) for label, row in rows]
        for heading, rows in _groups(study, results).items()
    }
    span = [one.high for rows in groups.values() for _, one in rows if pd.notna(one.high)]
    kind = "Estimated blunders" if results["estimated_moves"].any() else "Blunders"
    title = f"{kind} among critical moves{', in endings alone' if judges_only_endings(results) else ''}"
    return dots_svg(title, [Panel(*group, span=span) for group in groups.items()])


def _quality_svg(models: pd.DataFrame, parameter: str) -> str:
    return plot_svg(partial(_draw_quality, models, parameter))


def _draw_quality(models: pd.DataFrame, parameter: str, figure: "Figure") -> None:
    """A row of panels for the paper's labels, and one for the few other nets that tell most."""
    is_paper = models["view"] == "paper"
    others = models[~is_paper]
    others = others.assign(
        name=others["view"] if others["miner"].nunique() == 1 else others["view"] + ", " + others["miner"]
    )
    telling = (
        others["bits_beyond_random"].astype(float).groupby(others["name"]).mean().sort_values(ascending=False)
    )
    kinds = [
        ("The paper's labels", "", models.assign(name=models["miner"])[is_paper]),
        (
            "The most telling other views, on held-out games",
            "held_out_",
            others[others["name"].isin(telling.index[:_LINES])],
        ),
    ]
    kinds = [kind for kind in kinds if len(kind[2])]
    figure.set_size_inches(WIDTH, 2.7 * len(kinds))
    values = sorted(set(models[parameter]))
    ticks = values[:: 1 + len(values) // 6]
    for part, (title, prefix, shown) in zip(
        figure.subfigures(len(kinds), squeeze=False).flat, kinds, strict=True
    ):
        for axes, measure in zip(part.subplots(1, 2, sharey=True), ("fitness", "precision"), strict=True):
            for (name, line), colour, marker in zip(
                shown.groupby("name", sort=False), COLOURS, MARKERS, strict=False
            ):
                figures = line[prefix + measure].astype(float)
                axes.plot(line[parameter], figures, color=colour, marker=marker, markersize=4, label=name)
            axes.set(ylim=(-0.03, 1.03), title=measure, xlabel=parameter.replace("_", " "))
            if values[-1] >= 10 * values[0] > 0:
                axes.set_xscale("log")
                axes.minorticks_off()
            axes.set_xticks(ticks, map(str, ticks))
        part.suptitle(title)
        part.legend(handles=axes.lines, loc="outside lower center", ncols=2)
