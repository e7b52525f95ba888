"""A study's findings as one document, which is both what the command prints and report.html."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from whymove.common.files import write_text
from whymove.experiments.study.jobs import Job, Made
from whymove.experiments.study.names import meanings
from whymove.experiments.study.report import behaviour, sections
from whymove.experiments.study.report.pictures import Pictures
from whymove.experiments.study.report.recipe import matchup, recipe
from whymove.experiments.study.report.sentences import best_setting, outcome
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
        [*([best_setting(findings)] if study.settings[1:] else []), *behaviour.lead(findings)],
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


def page(findings: Findings) -> Report:
    preparation, command = recipe(findings)
    return replace(
        document(findings),
        subtitle=f"{matchup(findings.study)}. {meanings(findings.study)}".strip(),
        preparation=preparation,
        command=command,
        headlines={topic: text for topic, text in _headlines(findings) if text},
        exhibit=behaviour.first_board(findings),
    )


def _headlines(findings: Findings) -> Iterator[tuple[str, str]]:
    if findings.study.settings[1:]:
        yield "The best setting", best_setting(findings)
    else:
        yield "The result", outcome(findings)
    yield from behaviour.headlines(findings)


def _write(findings: Findings) -> Made:
    write_text(findings.report, page(findings).html())
    return Made([findings.report])
