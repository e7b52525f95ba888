import shutil

import pytest

import whymove


@pytest.fixture(scope="session")
def small():
    """The options of a study that is quick to play and has decisive games."""
    return {"iterations": "4,12", "games": 10, "name": "small"}


@pytest.fixture(scope="session")
def findings(small, tmp_path_factory):
    """That study, finished. Tests only read it."""
    return whymove.run_study(out=tmp_path_factory.mktemp("study"), workers=0, **small)


@pytest.fixture(scope="session")
def full(findings, tmp_path_factory):
    """A copy of it with everything derived."""
    root = tmp_path_factory.mktemp("full")
    shutil.copytree(findings.study.folder.parent.parent, root, dirs_exist_ok=True)
    return whymove.run_study("small", out=root, workers=0, full=True)


@pytest.fixture
def copied(findings, tmp_path):
    """A copy of it in the working folder."""
    shutil.copytree(findings.study.folder.parent.parent, tmp_path, dirs_exist_ok=True)
    return whymove.open_study("small")


@pytest.fixture(scope="session")
def contents():
    """The bytes of each of a study's files."""

    def read(study):
        files = [*study.folder.rglob("*"), *study.figures.rglob("*")]
        root = study.folder.parent.parent
        return {str(path.relative_to(root)): path.read_bytes() for path in files if path.is_file()}

    return read
