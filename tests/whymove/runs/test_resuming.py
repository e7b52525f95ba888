"""Every command resumes, reuses, and survives a new version. A run that was never stopped is the reference."""

import json
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

import whymove
from whymove.executor import InProcess
from whymove.report import Report
from whymove.runs import runner
from whymove.runs.journal import Journal

START = "B:W27,28:B5,6"
RUNS = {
    "tournament": partial(whymove.run_tournament, ["random", "greedy"], games=6),
    "playtest": partial(whymove.run_playtest, "B:W18:B6", agents="random", games=2, goals=[]),
    "compare": partial(whymove.compare, ["random", "greedy"], games=3, opponent="random", start=START),
    "utility": partial(whymove.evolve_utility, generations=2, games=20),
    "fsm": partial(whymove.evolve_fsm, {"score": [0.3, 1]}, level=1, count=2, games=20),
}


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    """Drawing takes longer than these games do."""
    monkeypatch.setattr(Report, "figures", lambda _: {})
    monkeypatch.setattr("whymove.experiments.compare.run.save", lambda *_: None)


@pytest.fixture
def run(monkeypatch):
    """Run a command, and return how many tasks it finished. With `stop`, press Ctrl-C after so many."""

    def run(command, stop=None, **options):
        finished, keyed = [], runner._keyed

        def counted(key, task):
            if len(finished) == stop:
                raise KeyboardInterrupt
            finished.append(key)
            return keyed(key, task)

        with monkeypatch.context() as patch:
            patch.setattr(runner, "_keyed", counted)
            RUNS[command](workers=0, **options)
        return len(finished)

    return run


def files(root):
    """All but the ledger, which also lists what the stopped run wrote."""
    return {
        one.name: one.read_bytes() for one in Path(root).glob("logs/*/*") if one.name != ".whymove-written"
    }


@pytest.mark.parametrize("command", RUNS)
def test_a_stopped_run_goes_on_and_a_finished_one_plays_nothing(run, command):
    tasks = run(command, out="whole")
    with pytest.raises(KeyboardInterrupt):
        run(command, stop=3)
    assert run(command) == tasks - 3
    assert files(".") == files("whole")
    assert run(command) == 0
    assert files(".") == files("whole")


def test_a_damaged_archive_is_played_again(run):
    run("tournament")
    whole, (archive,) = files("."), Path("logs/tournament").glob(".finished-*")
    archive.write_bytes(archive.read_bytes()[:-9])
    assert (run("tournament"), files(".")) == (6, whole)


@pytest.mark.parametrize("command", ["tournament", "compare"])
def test_a_new_version_finishes_a_run_whose_games_it_repeats(run, command, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        run(command, stop=4)
    monkeypatch.setattr(whymove, "__version__", "99")
    assert run(command) == run(command, out="whole") == 6  # four to check, and two that were missing
    assert files(".") == files("whole")
    assert json.loads(files(".")["result.json"])["version"] == "99"


def test_a_new_version_that_plays_differently_mixes_nothing(run, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        run("tournament", stop=4)
    (journal,) = Path("logs/tournament").glob("*.sqlite")
    with closing(sqlite3.connect(journal)) as games, games:
        games.execute("UPDATE games SET played = (SELECT played FROM games WHERE game = 0)")
    monkeypatch.setattr(whymove, "__version__", "99")
    with pytest.raises(ValueError, match=r"begun by whymove .* do not come out the same in 99"):
        run("tournament")
    assert len(whymove.read_pdn("logs/tournament/games.pdn").games) == 4


def test_the_finished_result_of_another_version_is_left_alone(run, monkeypatch):
    run("tournament")
    before = files(".")
    monkeypatch.setattr(whymove, "__version__", "99")
    with pytest.raises(ValueError, match="holds this result from whymove"):
        run("tournament", name="tournament")
    assert files(".") == before


def test_a_result_is_found_again_after_an_earlier_folder_is_gone(run):
    run("tournament", seed=1)
    run("tournament")
    Path("logs/tournament").rename("gone")
    assert run("tournament") == 0


def test_each_batch_ends_once_and_only_when_it_is_whole():
    journals, ended = [Journal(Path(f"{name}.sqlite"), ["a"]) for name in range(3)], []
    for number in range(4):
        journals[1].keep(number, (b"old",))
    journals[2].keep(1, (b"old",))

    def end(journal):
        ended.append(list(journal.column("a")))
        journal.close()

    playing = runner.Runner(InProcess(), Path("agents.json"), [])
    playing.play(
        runner.Batch(one, range(4), lambda number: lambda: (b"%d" % number,), partial(end, one))
        for one in journals
    )
    assert ended == [[b"0", b"1", b"2", b"3"], [b"old"] * 4, [b"0", b"old", b"2", b"3"]]
    assert playing.played == 7


@pytest.mark.parametrize("count", [0, 1, 20, 21, 39, 100, 1001])
def test_a_sample_is_full_and_spread(count):
    chosen = runner.sample(range(count))
    assert len(set(chosen)) == min(count, runner.SAMPLE)
    assert count == 0 or chosen[-1] >= 0.9 * (count - 1)
