"""Quality, results and blunder rates against each swept parameter."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from whymove.common.files import write_text
from whymove.experiments.study.behaviour import sweeps
from whymove.experiments.study.jobs import Job, Made
from whymove.experiments.study.results import outcome_columns
from whymove.records.plan import PARAMETERS
from whymove.records.study import Study
from whymove.report import COLOURS, MARKERS, plot_svg

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_OUTCOME_COLOURS = ("#d55e00", "#999999", "#0072b2")  # the first side wins, a draw, the second side wins


def result_plot_jobs(study: Study, results: pd.DataFrame) -> Iterator[Job]:
    """Yield one job for both plots, so that only one worker loads matplotlib."""
    swept = {name: [one.name for one in settings] for name, settings in sweeps(study).items()}
    plots = {"results": partial(_draw_results, results, swept, list(outcome_columns(study.game)))}
    if results["blunder_rate"].notna().any():
        plots["blunders"] = partial(_draw_blunders, results, swept)
    yield Job(study.folder, "plot-results", partial(_save, study, plots), results.to_csv())


def quality_plot_jobs(study: Study, quality: pd.DataFrame) -> Iterator[Job]:
    for name, settings in sweeps(study).items():
        models = quality[quality["setting"].isin([one.name for one in settings])]
        if models["setting"].nunique() > 1:
            plots = {f"quality-{name}": partial(_draw_quality, models, name, study.game.sides)}
            job = f"plot-quality-{name.replace('_', '-')}"
            yield Job(study.folder, job, partial(_save, study, plots), models.to_csv())


def plot_path(study: Study, name: str) -> Path:
    return study.figures / f"{name.replace('_', '-')}.svg"


def _save(study: Study, plots: Mapping[str, Callable[["Figure"], None]]) -> Made:
    for name, draw in plots.items():
        write_text(plot_path(study, name), plot_svg(draw))
    return Made([plot_path(study, name) for name in plots])


def _draw_quality(models: pd.DataFrame, parameter: str, sides: tuple[str, str], figure: "Figure") -> None:
    is_paper = models["view"] == "paper"
    others = models[~is_paper]
    names = others["view"] if others["miner"].nunique() == 1 else others["view"] + ", " + others["miner"]
    kinds = [
        ("The paper's labels", "", models.assign(name=models["miner"])[is_paper]),
        ("Other views, held out", "held_out_", others.assign(name=names)),
    ]
    kinds = [kind for kind in kinds if len(kind[2])]
    figure.set_size_inches(10.5, 0.5 + 3 * len(kinds))
    for row, (title, prefix, shown) in zip(figure.subplots(len(kinds), 3, squeeze=False), kinds, strict=True):
        for axes, measure in zip(row, ("fitness", "trace_fitness", "precision"), strict=True):
            for index, (name, lines) in enumerate(shown.groupby("name", sort=False)):
                look = {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}
                for side, line in lines.groupby("side"):
                    style = (
                        {"label": name}
                        if side == sides[0]
                        else {"linestyle": "--", "markerfacecolor": "white"}
                    )
                    figures = line[prefix + measure].astype(float)
                    axes.plot(line[parameter], figures, markersize=4, linewidth=1.2, **look, **style)
            axes.set(ylim=(-0.03, 1.03), title=f"{title}: {measure.replace('_', ' ')}")
            _label_sweep(axes, models, parameter)
        row[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    figure.suptitle(
        f"Model quality. Solid lines are {sides[0]}'s models, dashed ones {sides[1]}'s; a gap is not computed"
    )


def _draw_results(
    results: pd.DataFrame, swept: dict[str, list[str]], outcomes: list[str], figure: "Figure"
) -> None:
    for axes, shown, places in _panels(figure, results, swept):
        for marker, name, colour in zip(MARKERS, outcomes, _OUTCOME_COLOURS, strict=False):
            label = name.replace("_", " ")
            _draw_share(axes, places, shown, f"{name}_share", label=label, color=colour, marker=marker)
    figure.axes[0].set_ylabel("games")
    figure.axes[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    figure.suptitle(f"Results of {results['games'].iloc[0]:,} games a setting, with 95% intervals")


def _draw_blunders(results: pd.DataFrame, swept: dict[str, list[str]], figure: "Figure") -> None:
    for axes, shown, places in _panels(figure, results, swept):
        _draw_share(axes, places, shown, "blunder_rate", color=COLOURS[0], marker="o")
    figure.axes[0].set(ylabel="moves that could throw the result away", ylim=(0, None))
    share = results["covered_moves"].sum() / results["moves"].sum()
    kind = "Estimated blunder rate" if results["estimated_moves"].any() else "Blunder rate"
    figure.suptitle(f"{kind}, with 95% intervals\n{share:.0%} of the moves are judged")


def _panels(
    figure: "Figure", results: pd.DataFrame, swept: dict[str, list[str]]
) -> Iterator[tuple["Axes", pd.DataFrame, pd.Series]]:
    """For each sweep its axes, its settings and their places. A lone setting gets a panel too."""
    swept = swept or {"setting": list(results["setting"])}
    figure.set_size_inches(2.5 + 3 * len(swept), 3.6)
    panels = figure.subplots(1, len(swept), sharey=True, squeeze=False)[0]
    for axes, (parameter, settings) in zip(panels, swept.items(), strict=True):
        shown = results[results["setting"].isin(settings)]
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
        if parameter in PARAMETERS:
            _label_sweep(axes, shown, parameter)
        yield axes, shown, shown[parameter]


def _draw_share(axes: "Axes", places: pd.Series, shown: pd.DataFrame, column: str, **look: str) -> None:
    share, low, high = (shown[column + end].astype(float) for end in ("", "_low", "_high"))
    axes.errorbar(places, share, [share - low, high - share], capsize=3, markersize=4, **look)  # type: ignore[arg-type]


def _label_sweep(axes: "Axes", shown: pd.DataFrame, parameter: str) -> None:
    values = sorted(set(shown[parameter]))
    if values[-1] >= 10 * values[0] > 0:
        axes.set_xscale("log")
        axes.minorticks_off()
    ticks = values[:: 1 + len(values) // 10]
    axes.set_xticks(ticks, map(str, ticks))
    fixed = (f"{name} {shown[name].iloc[0]}" for name in PARAMETERS if name in shown and name != parameter)
    axes.set_xlabel(f"{parameter}\n{', '.join(fixed)}".replace("_", " ").strip())
