"""A real scheduler and two worker processes on loopback. Each works in an empty folder with an empty cache."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

import whymove
from whymove.executor import cluster_executor

distributed = pytest.importorskip("distributed")

TAKE_AWAY = Path(__file__).parents[2] / "examples" / "take_away.py"
LEAN = {"workers": 0, "views": "direction", "miners": "directly-follows", "name": "x"}


class Cluster(NamedTuple):
    address: str
    workers: list
    folder: Path


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    contact = tmp_path_factory.mktemp("contact") / "scheduler.json"
    common = [
        "--host",
        "127.0.0.1",
        "--scheduler-file",
        contact,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]

    def start(*arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *common],
            cwd=folder,
            env=os.environ | {"WHYMOVE_CACHE": str(folder / "cache")},
            stderr=subprocess.DEVNULL,
        )

    processes = [
        start("scheduler", "--port", "0"),
        *(start("worker", "--nthreads", "1", "--no-nanny") for _ in "ab"),
    ]
    try:
        with distributed.Client(scheduler_file=contact, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield Cluster(address, processes[1:], folder)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def files_under(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_tasks_run_on_both_workers_and_their_errors_come_back(cluster):
    with cluster_executor(cluster.address) as executor:
        processes = set(executor.run([os.getpid] * 200))
        with pytest.raises(ValueError, match="invalid literal"):
            list(executor.run([partial(int, "seven")]))
    assert processes == {worker.pid for worker in cluster.workers}


def test_a_worker_with_another_whymove_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(whymove, "__version__", "99")
    with cluster_executor(cluster.address) as executor, pytest.raises(OSError, match="and this is 99"):
        list(executor.run([int]))


@pytest.mark.parametrize(
    "line",
    [
        "compare uct random --games 2 --budget 300 --disagreements 1",
        "tournament greedy random portfolio --games 4",
        "tournament uct:iterations=5 random --games 4 --rules take_away.py",
        "study --rules connect_four --agent uct --iterations 5 --games 2",
        "playtest --agent greedy --games 4 --goal capture",
        "evolve fsm easy.toml --level 1 --count 1 --games 20",
        "evolve utility --generations 1 --games 20",
    ],
)
def test_a_command_writes_the_same_bytes_as_without_a_cluster(cluster, cli, line):
    Path("easy.toml").write_text("score = [0.3, 1]")
    if "--rules" in line:
        pytest.importorskip("pyspiel")
        shutil.copy(TAKE_AWAY, ".")
    assert cli(*line.split(), "--out", "local", "--workers", 0).returncode == 0
    assert (
        cli(*line.split(), "--out", "remote", "--scheduler", cluster.address, "--workers", 0).returncode == 0
    )
    assert files_under("remote") == files_under("local") != {}


@pytest.mark.usefixtures("unreported")
def test_a_study_is_the_same_byte_for_byte_though_a_worker_is_killed_midway(cluster):
    shutil.copy(Path(__file__).parents[2] / "examples" / "cautious.py", ".")
    options = {"agent": "hybrid:iterations=10", "opponent": "cautious.py:Cautious", "games": 20, **LEAN}

    def kill_a_worker(stage, done, total):
        if (stage, done) == ("Playing", 5):
            cluster.workers[0].kill()

    whymove.run_study(out="local", **options)
    whymove.run_study(out="remote", scheduler=cluster.address, progress=kill_a_worker, **options)
    assert cluster.workers[0].wait(5) != 0
    assert files_under("remote") == files_under("local")
    assert not any(cluster.folder.iterdir())


@pytest.mark.parametrize("address", ["", "no such::address"])
def test_a_wrong_address_is_one_line_and_leaves_nothing(cli, address):
    refused = cli("study", "--scheduler", address)
    assert (refused.returncode, refused.stderr.count("\n"), list(Path().iterdir())) == (2, 1, [])
