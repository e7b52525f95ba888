"""A study's findings as one document, which is both what the command prints and report.html."""

from __future__ import annotations

import json
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from whymove.common.files import write_text
from whymove.experiments.study.jobs import Job, Made
from whymove.experiments.study.report import behaviour, sections
from whymove.experiments.study.report.pictures import Pictures
from whymove.experiments.study.report.recipe import matchup, recipe
from whymove.report import Report

if TYPE_CHECKING:
    from whymove.experiments.study.findings import Findings


def document(findings: Findings) -> Report:
    """The document without its recipe, which only the page has."""
    study, pictures = findings.study, Pictures.of(findings)
    subtitle = f"Study {study.name}: {matchup(study)}."
    if findings.explanation and (stored := len(study.settings) * study.plan.games - findings.games_played):
        subtitle += f" Games stored already: {stored:,}. Played now: {findings.games_played:,}."
    return Report(
        f"Study {study.name}",
        behaviour.lead(findings),
        [
            behaviour.habits(findings, pictures),
            behaviour.weak_spots(findings),
            behaviour.changes(findings),
            sections.results(findings, pictures),
            sections.nets(findings, pictures),
            sections.turning_points(findings),
        ],
        subtitle=subtitle,
        files={"Report": findings.report, "Logs and tables": study.folder},
    )


def report_job(findings: Findings) -> Job:
    tables = [findings.results.to_csv(), findings.quality.to_csv(), findings.habits, findings.changes]
    shown = sha256(json.dumps([tables, repr(Pictures.of(findings))]).encode()).hexdigest()
    return Job(findings.study.folder, "report", partial(_write, findings), [findings.study.name, shown])


def _write(findings: Findings) -> Made:
    preparation, command = recipe(findings)
    page = replace(
        document(findings),
        findings=[*behaviour.lead(findings), *behaviour.headlines(findings)],
        subtitle=f"{matchup(findings.study)}.",
        preparation=preparation,
        command=command,
    )
    write_text(findings.report, page.html())
    return Made([findings.report])
