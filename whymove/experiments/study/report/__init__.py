"""A study's report.html: its findings, tables, plots, nets, rules and turning points on one page."""

from functools import partial
from hashlib import sha256

from whymove.common.files import write_text
from whymove.experiments.study.decision_rules import rulebook_of
from whymove.experiments.study.findings import Findings
from whymove.experiments.study.jobs import Job, Made
from whymove.experiments.study.report import sections
from whymove.experiments.study.report.pictures import Pictures
from whymove.experiments.study.report.recipe import recipe
from whymove.experiments.study.report.sentences import sentences
from whymove.experiments.study.summary import matchup
from whymove.report import Report


def report_job(findings: Findings) -> Job:
    study, pictures = findings.study, Pictures.of(findings)
    shown = sha256(repr(pictures).encode()).hexdigest()
    tables = [table.to_csv() for table in findings.tables.values()]
    depends_on = [study.name, tables, rulebook_of(study.setting()).to_json(), shown]
    return Job(study.folder, "report", partial(_write, findings, pictures), depends_on)


def _write(findings: Findings, pictures: Pictures) -> Made:
    preparation, command = recipe(findings)
    page = Report(
        title=f"Study {findings.study.name}",
        subtitle=f"{matchup(findings.study)}. Ranges in brackets are 95% intervals.",
        findings=list(sentences(findings)),
        sections=[
            sections.results(findings, pictures),
            sections.quality(findings, pictures),
            sections.nets(findings, pictures),
            sections.rules(findings),
            sections.turning_points(findings),
        ],
        preparation=preparation,
        command=command,
    )
    write_text(findings.report, page.html())
    return Made([findings.report])
