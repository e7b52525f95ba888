"""Making everything that follows from a study's record, in stages that each use the ones before."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain

from mining.files.writers import write_csv
from whymove.common.files import replacing, write_text
from whymove.common.progress import Progress
from whymove.executor import Executor
from whymove.experiments.study.alignments import aligned_models, paper_tables
from whymove.experiments.study.baseline import baseline_jobs, baseline_moves
from whymove.experiments.study.behaviour import change_jobs, habits_job, trial_jobs
from whymove.experiments.study.exports import export_jobs
from whymove.experiments.study.findings import Findings, results_table
from whymove.experiments.study.highlight import explain_highlight
from whymove.experiments.study.jobs import Job, run_jobs
from whymove.experiments.study.models import model_jobs, wanted_models
from whymove.experiments.study.options import AnalysisOptions
from whymove.experiments.study.plots import quality_plot_jobs, result_plot_jobs
from whymove.experiments.study.report import report_job
from whymove.experiments.study.results import results_job
from whymove.experiments.study.values import value_jobs
from whymove.records.study import Study


def derive(study: Study, analysis: AnalysisOptions, executor: Executor, progress: Progress) -> Findings:
    def stage(name: str, *jobs: Iterable[Job]) -> None:
        run_jobs(name, chain(*jobs), executor, progress)

    settings, is_asked = study.settings, bool(wanted_models(analysis, study.game))
    for setting in settings:
        setting.check_whole()
    stage(
        "Writing logs",
        *map(value_jobs, settings),
        *(export_jobs(one, analysis.paper_layout) for one in settings),
        # Games against an opponent can be slow, so they are played only to rank nets that were asked for.
        baseline_jobs(study) if is_asked or len(study.plan.sides) == 2 else [],
    )
    stage("Counting results", map(results_job, settings))
    has_baseline = baseline_moves(study) is not None
    nets = (job for one in settings for job in model_jobs(one, analysis, has_baseline))
    # The longest jobs come first. Nets that were asked for wait, since their pictures quote the habits.
    stage(
        "Mining habits",
        change_jobs(study),
        map(habits_job, settings),
        *map(trial_jobs, settings if analysis.full else []),
        result_plot_jobs(study, results_table(study)),
        [] if is_asked else nets,
    )
    if is_asked:
        stage("Mining nets", nets)
    findings = Findings.of(study)
    for name, table in findings.tables.items():
        path = study.folder / f"{name}.csv"
        if not table.empty:
            with replacing(path) as draft:
                write_csv(table, draft)
        elif not any(setting.has_decision_rules() for setting in settings):
            path.unlink(missing_ok=True)  # it would describe a model that has been replaced
    if len(aligned := aligned_models(findings.quality)):
        write_text(study.figures / "alignments.md", paper_tables(study.name, aligned))
    stage("Plotting", quality_plot_jobs(study, findings.quality))
    stage("Writing the report", [report_job(findings)])
    [explanation] = executor.run([partial(explain_highlight, study.setting())])
    return replace(findings, explanation=explanation)
