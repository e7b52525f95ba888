"""Making everything that follows from a study's record, in stages that each use the ones before."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain

from mining.files.writers import write_csv
from whymove.common.files import replacing, write_text
from whymove.common.progress import Progress
from whymove.executor import Executor
from whymove.experiments.study.decision_rules import rule_jobs
from whymove.experiments.study.exports import export_jobs
from whymove.experiments.study.findings import Findings
from whymove.experiments.study.highlight import explain_highlight
from whymove.experiments.study.jobs import Job, run_jobs
from whymove.experiments.study.models import model_jobs
from whymove.experiments.study.options import Analysis
from whymove.experiments.study.plots import plot_jobs
from whymove.experiments.study.report import report_job
from whymove.experiments.study.results import results_job
from whymove.experiments.study.summary import paper_tables
from whymove.experiments.study.values import value_jobs
from whymove.records.study import Study


def derive(study: Study, analysis: Analysis, executor: Executor, progress: Progress) -> Findings:
    def stage(name: str, jobs: Iterable[Iterable[Job]]) -> None:
        run_jobs(name, chain.from_iterable(jobs), executor, progress)

    settings = study.settings
    for setting in settings:
        setting.check_whole()
    stage(
        "Writing logs", (chain(value_jobs(one), export_jobs(one, analysis.paper_layout)) for one in settings)
    )
    stage("Mining rules", (chain(rule_jobs(one), [results_job(one)]) for one in settings))
    stage("Mining nets", (model_jobs(one, analysis) for one in settings))
    findings = Findings.of(study)
    for name, table in findings.tables.items():
        with replacing(study.folder / f"{name}.csv") as draft:
            write_csv(table, draft)
    write_text(study.figures / "alignments.md", paper_tables(findings))
    stage("Plotting", [plot_jobs(findings)])
    stage("Writing the report", [[report_job(findings)]])
    [explanation] = executor.run([partial(explain_highlight, study.setting())])
    return replace(findings, explanation=explanation)
