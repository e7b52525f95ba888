"""Leaving out work that takes longer than a few games do. Both hold only in this process, so use no workers."""

from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def undrawn():
    """Every plot is empty."""
    with (
        patch("whymove.report.blocks.plot_svg", lambda _: "<svg/>"),
        patch("whymove.experiments.study.plots.plot_svg", lambda _: "<svg/>"),
    ):
        yield


@contextmanager
def unreported():
    """A study draws no plot, writes no report and explains no move."""
    from whymove.experiments.study.jobs import Job, Made

    def report_job(findings):
        return Job(findings.study.folder, "report", lambda: Made([]))

    with (
        undrawn(),
        patch("whymove.experiments.study.derive.report_job", report_job),
        patch("whymove.experiments.study.derive.explain_highlight", lambda _: None),
    ):
        yield
