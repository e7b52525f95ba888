"""The agent that is studied is the one that the user has now."""

import importlib
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import whymove
from search.agent import InvalidAgentError
from tests.tiny import Stones
from whymove.agents.own.provenance import AgentChangedError
from whymove.records.study import newest_study

pytestmark = pytest.mark.usefixtures("unreported")

GAME = Stones()

# Each takes as many stones as its file says, or all that are left.
TAKERS = """
import ctypes, pathlib, random

class Reads:
    def __init__(self, iterations=0):
        self.take = int(pathlib.Path("take.txt").read_text())

    def decide(self, position):
        return position.legal_moves()[:self.take][-1]

class ReadsInC(Reads):
    def __init__(self, iterations=0):
        libc, content = ctypes.CDLL(None), ctypes.create_string_buffer(1)
        libc.read(libc.open(b"take.txt", 0), content, 1)
        self.take = int(content.raw)

class Dice:
    def decide(self, position):
        return random.SystemRandom().choice(position.legal_moves())
"""
READERS = ["takers.py:Reads", *(["takers.py:ReadsInC"] if sys.platform != "win32" else [])]


@pytest.fixture(autouse=True)
def files(data):
    shutil.copytree(data / "agents", ".", dirs_exist_ok=True)
    Path("takers.py").write_text(TAKERS)
    Path("take.txt").write_text("1")


class PlayedError(Exception):
    """Stops a study after its games, since mining them takes time and tests nothing here."""


def study(agent, after_three=lambda: None, **options):
    """The number of games that had to be played, and the first moves of all."""
    played = []

    def progress(stage, done, total):
        if stage == "Playing":
            played.append(done)
            if len(played) == 3:
                after_three()
        elif newest_study().played:
            raise PlayedError

    with suppress(PlayedError):
        whymove.run_study(
            **{"agent": agent, "opponent": "random", "rules": GAME, "games": 6} | options,
            workers=0,
            progress=progress,
        )
    tables = [setting.move_table() for setting in newest_study().settings]
    return len(played), {move for table in tables for move in table.query("ply == 1")["move"]}


def interrupt():
    raise KeyboardInterrupt


def edit():
    Path("take.txt").write_text("2")


@pytest.mark.parametrize(
    ("agent", "file", "old", "new"),
    [("weighted.py:W", "weights.json", "1", "-1"), ("lazy.py:L", "helper.py", "[0]", "[-1]")],
)
def test_a_study_is_reused_and_cited_until_a_file_that_its_agent_read_is_edited(agent, file, old, new):
    options = {"rules": "english", "opponent": "greedy", "games": 2}
    assert [study(agent, **options)[0] for _ in range(2)] == [2, 0]
    before = newest_study().setting()
    Path(file).write_text(Path(file).read_text().replace(old, new))
    assert before.difference("red", whymove.agent(agent)) == f"{file} has changed since"
    assert study(agent, **options)[0] == 2
    assert not newest_study().setting().move_table().equals(before.move_table())


@pytest.mark.parametrize(
    "run",
    [
        lambda agent: whymove.compare(
            [agent, "random"], opponent="random", rules=GAME, games=2, disagreements=0, workers=0
        ),
        lambda agent: whymove.run_tournament([agent, "random"], rules=GAME, games=2, workers=0),
        lambda agent: whymove.run_playtest(agents=[agent, "random"], games=2, goals=[], workers=0),
    ],
    ids=["compare", "tournament", "playtest"],
)
def test_other_results_are_reused_only_until_then_too(run):
    for _ in range(2):
        run("takers.py:Reads")
    [before] = Path("logs").iterdir()
    edit()
    run("takers.py:Reads")
    [after] = set(Path("logs").iterdir()) - {before}
    assert next(before.glob("games.*")).read_text() != next(after.glob("games.*")).read_text()


@pytest.mark.parametrize("agent", READERS)
def test_an_edit_between_an_interruption_and_resuming_mixes_nothing(agent):
    with pytest.raises(KeyboardInterrupt):
        study(agent, interrupt)
    edit()
    assert study(agent) == (6, {"two"})
    Path("take.txt").write_text("1")
    assert study(agent) == (3, {"one"})


@pytest.mark.parametrize(
    ("agent", "sweep"), [*((one, {}) for one in READERS), (READERS[-1], {"iterations": [1, 2]})]
)
def test_an_edit_during_a_run_stops_it_and_the_next_run_is_of_the_new_agent(agent, sweep):
    with pytest.raises(AgentChangedError, match="changed during the run") as stopped:
        study(agent, edit, **sweep)
    assert "resumes" not in str(stopped.value)
    assert study(agent, **sweep)[1] == {"two"}


def test_an_agent_that_was_loaded_before_an_edit_is_refused():
    agent = whymove.agent("takers.py:Reads:iterations=[1]")
    study(agent)
    assert newest_study().setting().difference("north", agent) is None
    edit()
    with pytest.raises(AgentChangedError, match=r"take\.txt has changed since .* load it again"):
        study(agent)


def test_an_agent_with_its_own_chance_is_named_and_never_reused(caplog):
    assert [study("takers.py:Dice")[0] for _ in range(2)] == [6, 6]
    assert caplog.text.count("has a source of chance of its own") == 2


def test_why_cites_a_study_only_until_its_agent_is_edited():
    lean = {"workers": 0, "views": "direction", "miners": "directly-follows"}
    whymove.run_study(agent="weighted.py:W", opponent="greedy", games=2, **lean)
    start = whymove.Position.start()
    assert "of this agent" in str(whymove.why(start, agent="weighted.py:W", budget=0, details=True))
    Path("weights.json").write_text('{"fear": 2}')
    assert "of this agent" not in str(whymove.why(start, agent="weighted.py:W", budget=0, details=True))


def test_what_a_script_sets_after_import_is_what_plays(monkeypatch):
    code = (
        "import tuning\nSHIFT = 0\nclass Nth:\n    place = 0\n    def decide(self, position, more=0):\n"
        "        return position.legal_moves()[self.place + SHIFT + tuning.TABLE['shift'] + more]"
    )
    Path("nth.py").write_text(code)
    Path("tuning.py").write_text("TABLE = {'shift': 0}")
    monkeypatch.syspath_prepend(Path.cwd())
    nth, start = importlib.import_module("nth"), whymove.Position.start()
    try:
        nth.Nth.place = nth.SHIFT = nth.tuning.TABLE["shift"] = 1
        assert whymove.agent(nth.Nth).decide(start).move == start.legal_moves()[3]
        Path("nth.py").write_text(code.replace("more=0", "more=1"))
        with pytest.raises(InvalidAgentError, match=r"nth\.Nth\.decide is not as its file now has it"):
            whymove.agent(nth.Nth())
        nth.Nth.stream = (place for place in range(3))
        with pytest.raises(InvalidAgentError, match=r"nth\.Nth\.stream: cannot pickle"):
            whymove.agent(nth.Nth)
    finally:
        del sys.modules["nth"], sys.modules["tuning"]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs process groups, and pools that fork")
def test_an_agents_own_pool_ends_with_the_run():
    # Every process inherits the pipe, so it closes only when the last has ended.
    script = "import whymove; whymove.run_tournament(['pooled.py:Pooled', 'random'], games=2, workers=1)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120).returncode == 0


def test_neighbours_may_have_the_names_of_our_packages(command):
    Path("checkers.py").write_text("PLACE = 2")
    Path("mining.py").write_text("from checkers import PLACE")
    Path("search.py").write_text("import mining\ndef best(moves): return moves[mining.PLACE]")
    Path("mine.py").write_text(
        "from search import best\nfrom whymove import Decision\n"
        "class Mine:\n    def decide(self, position): return Decision(best(position.legal_moves()))"
    )
    start = whymove.Position.start()
    assert whymove.agent("mine.py:Mine").decide(start).move == start.legal_moves()[2]

    Path("script.py").write_text("import whymove")
    for arguments in command, [sys.executable, "script.py"]:
        done = subprocess.run(arguments, capture_output=True, text=True)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert "checkers.py hides whymove's own package" in done.stderr
