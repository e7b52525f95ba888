import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

import whymove
from whymove.executor import InProcess
from whymove.experiments.study.compiling import is_compiled
from whymove.experiments.study.folder import open_folder
from whymove.experiments.study.options import read_options
from whymove.experiments.study.play import play_missing
from whymove.records.study import StudyError, newest_study

LEAN = {"workers": 0, "views": "direction", "miners": "directly-follows"}


def stop_after(games):
    def progress(stage, done, total):
        if done == games:
            raise KeyboardInterrupt

    return progress


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def workers_of(process):
    threads = Path(f"/proc/{process.pid}/task")
    return [int(child) for path in threads.glob("*/children") for child in path.read_text().split()]


def test_an_interrupted_study_keeps_its_games_and_takes_no_half_for_whole(findings, small):
    with pytest.raises(KeyboardInterrupt):
        whymove.run_study(workers=0, progress=stop_after(7), **small)
    assert newest_study() is None
    with open_folder([Path("logs/small")], findings.study.plan, {}, InProcess()) as study:
        assert play_missing(study, InProcess(), stop_after(None)) == 13
    for setting, expected in zip(study.settings, findings.study.settings, strict=True):
        files = {path.name: path.read_bytes() for path in setting.folder.iterdir()}
        assert files == {
            name: (expected.folder / name).read_bytes() for name in ("moves.csv", "candidates.csv")
        }


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="finds the workers through /proc")
def test_ctrl_c_a_kill_and_a_lost_worker_leave_every_file_identical(findings, small, command, contents):
    """Each run has another number of workers and another hash seed than the study that it must equal."""
    flags = [text for name, value in small.items() for text in (f"--{name}", str(value))]

    def begin(workers):
        return subprocess.Popen(
            [*command, "study", *flags, "--workers", str(workers)],
            env=os.environ | {"PYTHONHASHSEED": str(workers)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )

    run = begin(1)
    wait_for(Path("logs/small/i4-s30-m3/unfinished.sqlite").exists)
    run.send_signal(signal.SIGINT)
    errors = run.communicate(timeout=60)[1]
    assert (run.returncode, "Traceback" in errors, "same command resumes" in errors) == (130, False, True)

    run = begin(1)
    wait_for(Path("logs/small/i4-s30-m3/moves.csv").exists)
    run.kill()
    run.communicate()
    Path("logs/small/.quality.csv.1.part").write_text("half")

    run = begin(2)
    wait_for(lambda: len(workers_of(run)) == 2)
    os.kill(workers_of(run)[0], signal.SIGKILL)
    assert re.search(r"Games stored already: [12][0-9]\.", run.communicate()[0])
    assert contents(whymove.open_study("small")) == contents(findings.study)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"games": 11}, "games 10, not 11"),
        ({"seed": 1}, "seed 0, not 1"),
        ({"iterations": 4}, "settings i4-s30-m3 i12-s30-m3, not i4-s30-m3"),
        ({"agent": "hybrid:prune=true"}, "prune=false.*prune=true"),
    ],
)
def test_a_different_study_is_never_overwritten(copied, findings, small, contents, change, cause):
    with pytest.raises(StudyError, match=f"holds a different study.*{cause}"):
        whymove.run_study(workers=0, **small | change)
    assert contents(copied) == contents(findings.study)


@pytest.mark.usefixtures("unreported")
def test_a_study_without_a_name_takes_a_free_one_and_finds_it_again():
    def run(seed):
        found = whymove.run_study(agent="greedy", start="B:W18:B14", games=1, seed=seed, **LEAN)
        return found.study.name, found.games_played

    assert [run(0), run(1), run(1)] == [("default", 1), ("default-2", 1), ("default-2", 0)]


def test_a_folder_of_other_files_is_left_alone(small):
    Path("logs/small").mkdir(parents=True)
    Path("logs/small/quality.csv").write_text("mine")
    with pytest.raises(StudyError, match="not a study"):
        whymove.run_study(workers=0, **small)
    assert [path.read_text() for path in Path("logs/small").iterdir()] == ["mine"]


def test_a_second_run_on_one_folder_is_turned_away(small):
    with (
        open_folder([Path("logs/small")], read_options(None, small).plan(), {}, InProcess()),
        pytest.raises(StudyError, match="in use"),
    ):
        whymove.run_study(workers=0, **small)


@pytest.mark.usefixtures("unreported")
def test_a_study_of_an_earlier_version_goes_on_only_if_its_games_repeat(copied, findings):
    def reopened():
        path = Path("logs/small/study.json")
        path.write_text(json.dumps(json.loads(path.read_text()) | {"versions": {"whymove": "0.0.1"}}))
        return whymove.run_study("small", workers=0)

    weak, strong = (setting.folder / "moves.csv" for setting in copied.settings)
    assert reopened().games_played == 0
    strong.unlink()
    resumed = reopened()
    assert (resumed.games_played, resumed.study.version) == (10, whymove.__version__)
    assert strong.read_bytes() == (findings.study.settings[1].folder / "moves.csv").read_bytes()

    strong.unlink()
    weak.write_text(weak.read_text().replace(",hybrid,", ",hybrid,1", 1))  # one seed
    with pytest.raises(StudyError, match=r"begun by whymove 0\.0\.1, and its games do not come out the same"):
        reopened()
    assert not strong.exists()


@pytest.mark.parametrize("table", ["moves.csv", "candidates.csv"])
@pytest.mark.parametrize("lines_lost", [0.5, 1, 300])
def test_a_record_that_was_cut_short_is_not_taken_for_whole(copied, table, lines_lost):
    path = copied.settings[0].folder / table
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines)[:-3] if lines_lost < 1 else b"".join(lines[:-lines_lost]))
    with pytest.raises(StudyError, match=f"{table} is damaged"):
        whymove.run_study("small", workers=0)


def test_a_kernel_that_is_not_in_the_cache_is_noticed_without_compiling_it():
    from numba import njit

    fresh = njit(lambda: 1)
    assert (is_compiled(fresh), fresh.signatures) == (False, [])
    fresh()
    assert is_compiled(fresh)
