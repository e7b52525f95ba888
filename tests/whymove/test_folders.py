import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from whymove.folders import claim_folders
from whymove.records.study import study_folders


def run(seed=0, name=None):
    with claim_folders(".", "compare", {"seed": seed, "agents": ("a", "b")}, name) as folders:
        folders.save({"a/table.csv": pd.DataFrame({"seed": [seed]})}, {"report.html": "page"})
    return folders.name


def is_finished():
    return json.loads(Path("logs/compare/result.json").read_text())["finished"]


def test_a_result_finds_its_own_folder_again_and_is_no_study():
    assert [run(0), run(1), run(0), run(1)] == ["compare", "compare-2"] * 2
    assert Path("logs/compare-2/a/table.csv").read_text().split() == ["seed", "1"]
    assert is_finished()
    assert study_folders() == []
    with pytest.raises(ValueError, match="different result"):
        run(1, "compare")


@pytest.mark.parametrize("after_a_run", [False, True])
@pytest.mark.parametrize(
    "theirs",
    [
        "logs/compare/study.json",
        "logs/compare/result.json",
        "logs/compare/a/table.csv",
        "figures/compare/report.html",
    ],
)
def test_a_study_or_a_users_file_is_left_alone(theirs, after_a_run):
    if after_a_run:
        run()
    Path(theirs).parent.mkdir(parents=True, exist_ok=True)
    Path(theirs).write_text("mine")
    with pytest.raises(ValueError, match="choose another name"):
        run(name="compare")
    assert (run(), Path(theirs).read_text()) == ("compare-2", "mine")


@pytest.mark.parametrize("name", ["../up", "/top", "", ".hidden", "a/b"])
def test_a_name_cannot_leave_the_folder(name):
    with pytest.raises(ValueError, match="a name has"):
        run(name=name)


def test_two_runs_at_once_never_share_a_folder():
    with claim_folders(".", "compare", {"seed": 0, "agents": ["a", "b"]}):
        assert run() == "compare-2"
        with pytest.raises(ValueError, match="in use"):
            run(name="compare")


def test_a_run_that_saved_nothing_leaves_its_name_free():
    with pytest.raises(KeyError), claim_folders(".", "compare", {}):
        raise KeyError
    assert run() == "compare"


@pytest.mark.parametrize(
    "accident",
    [
        "os.replace = lambda *paths: os.kill(os.getpid(), 9)",
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))",  # as a full disk, within the file
        "resource.setrlimit(resource.RLIMIT_FSIZE, (170, 170))",  # and within the ledger
    ],
)
def test_after_a_kill_or_a_full_disk_nothing_is_half_written_and_the_run_resumes(accident):
    script = f"""
import os, resource
from whymove.folders import claim_folders
with claim_folders(".", "compare", {{"seed": 0, "agents": ["a", "b"]}}) as folders:
    folders.save({{"kept.txt": "kept"}})
    {accident}
    folders.save({{"a/table.csv": "x" * 5000}})
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode != 0
    assert not is_finished()
    assert not Path("logs/compare/a/table.csv").exists()
    assert [run(), run()] == ["compare"] * 2
    assert (Path("logs/compare/kept.txt").read_text(), list(Path().rglob("*.part"))) == ("kept", [])
