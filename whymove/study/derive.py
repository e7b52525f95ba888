"""Making everything that follows from a study's record, in stages that each use the ones before."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain

from mining.files.writers import write_csv
from whymove.executor import Executor
from whymove.files import replacing, write_text
from whymove.progress import Progress
from whymove.study.decision_rules import rule_jobs
from whymove.study.exports import export_jobs
from whymove.study.findings import Findings
from whymove.study.highlight import explain_highlight
from whymove.study.jobs import Job, run_jobs
from whymove.study.models import model_jobs
from whymove.study.options import Analysis
from whymove.study.plots import plot_jobs
from whymove.study.report import report_job
from whymove.study.results import results_job
from whymove.study.store import Study
from whymove.study.summary import paper_tables
from whymove.study.values import value_jobs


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
