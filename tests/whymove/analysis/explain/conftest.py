import pytest

import whymove
from benchmarks.checker.audit import Audit
from benchmarks.explanations import from_tables
from tests.shortcuts import unreported


@pytest.fixture(scope="session")
@unreported()
def setting(tmp_path_factory):
    """Games of a weak agent, so that some are won and lost."""
    found = whymove.run_study(
        out=tmp_path_factory.mktemp("explained"),
        workers=0,
        name="small",
        agent="hybrid:textbook=true",
        iterations=[20],
        games=15,
        views=["paper", "milestones"],
        miners=["inductive", "directly-follows"],
    )
    return found.study.setting()


@pytest.fixture
def no_experiments(monkeypatch):
    """For tests of verdicts and studies, which then take a tenth of the time."""
    monkeypatch.setattr("whymove.analysis.explain.evidence.SECONDS", 0)


@pytest.fixture
def audit():
    """Fails the test if a claim that it was given is false."""
    audit = Audit(from_tables, nodes=3000)
    yield audit
    assert audit.false == []
    assert audit.true
