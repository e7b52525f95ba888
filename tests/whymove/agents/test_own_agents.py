import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import whymove
from search.agent import AgentFailedError, InvalidAgentError
from search.decision import Candidate, Decision
from search.simple import RandomAgent
from tests.tiny import Stones
from whymove.agents.own import host
from whymove.agents.own.provenance import SampledDecision
from whymove.agents.registry import untrusted_agent
from whymove.experiments.study.options import read_options
from whymove.games import game_named
from whymove.records.study import StudyError

EXAMPLES = Path(__file__).parents[3] / "examples"
LEAN = {"workers": 0, "views": "direction", "miners": "directly-follows"}
START = whymove.Position.start()

AGENTS = """
import os, random, time
from whymove import Candidate, Decision

class Mine:
    def __init__(self, how="random", depth=1):
        assert isinstance(depth, int)
        self.how = how

    def decide(self, position):
        print("thinking")
        return {
            "random": lambda: random.choice(position.legal_moves()),
            "values": lambda: ("11-15", {"11-15": float("inf"), "12-16": 3, "10-14": float("nan")}),
            "boasts": lambda: Decision("11-15", (Candidate("11-15", 5, 1.0, ("11-15", "30-26"), proof="win"),)),
            "raises": lambda: 1 / 0,
            "hangs": lambda: time.sleep(600),
            "forks": lambda: (os.fork(), time.sleep(20)),
            "dies": lambda: os._exit(7),
            "exits": lambda: exit(0),
            "asks": input,
            "illegal": lambda: "11-19",
        }[self.how]()
"""

# It fails in the first game in which white's first move is 30-25.
FRAGILE = """
import random

class Fragile:
    def decide(self, position, seed):
        assert str(position.last_move) != "30-25"
        return random.Random(seed).choice(position.legal_moves())
"""


@pytest.fixture(autouse=True)
def files():
    Path("mine.py").write_text(AGENTS)
    Path("fragile.py").write_text(FRAGILE)


@pytest.mark.parametrize("spec", ["mine.py:Mine", "mine:Mine:depth=2"])
def test_a_bare_move_is_enough_and_the_seed_fixes_plain_randomness(spec):
    agent = whymove.agent(spec)
    moves = [[agent.decide(START, seed).move for seed in range(12)] for _ in range(2)]
    assert moves[0] == moves[1] and len(set(moves[0])) > 1
    assert [one.move for one in agent.decide(START).candidates] == START.legal_moves()
    assert whymove.why(START, agent=agent, study=None, budget=0).move == str(moves[0][0])
    assert (agent.spec, "mine" in sys.modules) == (spec, False)


def test_values_are_kept_in_a_form_that_json_holds():
    decision = whymove.agent("mine.py:Mine:how=values").decide(START)
    assert [decision.candidate(move).value for move in ("11-15", "12-16", "10-14", "10-15")] == [
        1e9,
        3,
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("signature", "check"),
    [
        ("position, *, seed", "numpy.random.RandomState(seed) and seed == 7"),
        ("board, number", "number == 7"),
        ("position, depth=3", "depth == 3"),
    ],
)
def test_the_seed_goes_only_where_it_is_wanted_and_suits_numpy(signature, check):
    Path("sub.py").write_text(
        "import numpy, search.agent\nclass Sub(search.agent.Agent):\n"
        f"    def decide(self, {signature}):\n        assert {check}\n        return '12-16', numpy.arange(5.0)"
    )
    assert whymove.agent("sub.py:Sub").decide(START, 2**40 + 7).chosen.value == 4


def test_instances_of_one_class_are_told_apart():
    class Nth(RandomAgent):
        def __init__(self, place):
            self.place = place

        def decide(self, position):
            return position.legal_moves()[self.place]

    options = read_options(None, {"agent": Nth(0), "opponent": Nth(-1)})
    specs = options.plan().lineups[0].agents.values()
    assert [str(options.players[spec].decide(START).move) for spec in specs] == ["10-14", "12-16"]
    assert all(":Nth:state=" in spec for spec in specs)


def test_its_own_proof_is_not_passed_on():
    decision = whymove.agent("mine.py:Mine:how=boasts").decide(START)
    assert (decision.chosen.line, decision.chosen.visits, decision.chosen.proof) == (
        ("11-15", "30-26"),
        5,
        None,
    )


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ("raises", r"raised ZeroDivisionError: division by zero \(mine.py, line 16\)"),
        ("hangs,move_timeout=0.1", "gave no answer in 0.3 s"),
        ("dies", r"ended its process \(exit status 7\)"),
        ("exits", "raised SystemExit"),
        ("asks", "raised EOFError"),
        ("illegal", "11-19.*the piece on 11 can only play"),
    ],
)
def test_a_fault_is_reported_with_the_position(how, cause):
    with pytest.raises(AgentFailedError, match=f"{cause}.*the position was {START.fen()}"):
        whymove.agent(f"mine.py:Mine:how={how}").decide(START)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "None is not a move"),
        (Decision("11-15", (Candidate("11-15", prior=-2.5),)), "that of 11-15 is -2.5"),
        (Decision("11-15", tree={}), "a tree must be a Node"),
        (whymove.Node(children=[whymove.Node("11-15", 2), whymove.Node("11-19")]), "11-19 is illegal"),
        (("11-15", [1, 2]), "one for each legal move: 5, not 2"),
        (Decision("11-15", (Candidate("11-15", line=("11-15", "11-15")),)), "11-15.*no piece on 11"),
    ],
)
def test_a_wrong_answer_is_a_fault(answer, cause, monkeypatch):
    monkeypatch.setattr(host, "_decide", lambda position, seed: answer, raising=False)
    with pytest.raises(host.Fault, match=cause):
        host.decide(START, 0)


def test_a_hang_in_the_agents_own_child_process_is_reported_in_time():
    agent, began = whymove.agent("mine.py:Mine:how=forks,move_timeout=0.1"), time.monotonic()
    with pytest.raises(AgentFailedError, match="gave no answer"):
        agent.decide(START)
    assert time.monotonic() - began < 15


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("mine.py", "name the class too"),
        ("absent.py:Mine", "there is no file absent.py"),
        ("mine.py:mine", "mine.py has Mine"),
        ("absent:Mine", "No module named 'absent'"),
        ("mine.py:Mine:speed=1", "unexpected keyword argument 'speed'"),
        ("mine.py:Mine:move_timeout=soon", "move_timeout must be"),
        ("hybrid:textbook", "name=value"),
    ],
)
def test_a_wrong_name_is_refused_at_once(spec, cause):
    with pytest.raises(InvalidAgentError, match=cause):
        whymove.agent(spec)


@pytest.mark.parametrize("spec", ["mine.py:Mine", "mine:Mine", "rules.json", "rules:File = rules.json"])
def test_text_from_others_runs_no_code_and_reads_no_file(spec):
    with pytest.raises(InvalidAgentError, match="must be given on the command line"):
        untrusted_agent(spec)


def test_a_class_in_a_script_is_studied_once_however_often_the_script_runs():
    Path("script.py").write_text(
        f"{FRAGILE.replace('30-25', '')}\nimport whymove\n"
        "print(whymove.agent(Fragile).fingerprint, whymove.agent(Fragile()).decide(whymove.Position.start()).move)"
    )
    command = [sys.executable, "-W", "always::ResourceWarning", "script.py"]
    runs = [
        subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) for _ in "12"
    ]
    outputs = {run.communicate()[0] for run in runs}
    assert len(outputs) == 1 and outputs.pop().split(maxsplit=1)[1].strip() in map(str, START.legal_moves())


@pytest.mark.usefixtures("unreported")
def test_finished_games_are_kept_and_the_mended_agent_plays_the_rest(cli):
    options = {"agent": "fragile.py:Fragile", "opponent": "random", "games": 12, "seed": 1, **LEAN}
    with pytest.raises(
        AgentFailedError, match=r"position was B:W25,.*Finished games kept in .*: [1-9]"
    ) as failed:
        whymove.run_study(name="x", **options)
    kept = len(whymove.read_pdn("logs/x/Fragile/unfinished.pdn").games)
    assert f": {kept};" in str(failed.value)

    assert "runs only if you name it with --agent" in cli("study", "x", "--workers", 0).stderr
    Path("fragile.py").write_text(FRAGILE.replace("30-25", "").replace("(seed)", "(seed + 1)"))
    with pytest.raises(StudyError, match="plays its finished games differently"):
        whymove.run_study(name="x", **options)

    Path("fragile.py").write_text(FRAGILE.replace("30-25", ""))
    resumed, whole = (whymove.run_study(name=name, **options) for name in ("x", "whole"))
    assert (resumed.games_played, whole.games_played) == (12 - kept, 12)
    assert resumed.study.setting().move_table().equals(whole.study.setting().move_table())

    Path("fragile.py").write_text(f"{FRAGILE.replace('30-25', '')}\n# edited")
    with pytest.raises(StudyError, match="its code or file has changed since"):
        whymove.run_study(name="x", **options)


def test_an_edit_to_a_module_that_it_imports_makes_it_another_agent():
    Path("mine.py").write_text(f"import helper\n{AGENTS}")
    prints = set()
    for text in "a = 1", "a = 22":
        Path("helper.py").write_text(text)
        prints.add(whymove.agent("mine.py:Mine").fingerprint)
    assert len(prints) == 2


@pytest.mark.parametrize("spec", ["cautious.py:Cautious", "openspiel_mcts.py:OpenSpielMcts:simulations=8"])
@pytest.mark.usefixtures("undrawn")
def test_an_example_is_mined_and_explained(cli, spec):
    if "openspiel" in spec:
        pytest.importorskip("pyspiel")
    shutil.copy(EXAMPLES / spec.partition(":")[0], ".")
    start = "B:W27,28:B14,15" if "openspiel" in spec else "3v3"
    found = whymove.run_study(agent=spec, opponent="random", games=5, start=start, name="x", **LEAN)
    assert found.quality["fitness"].min() > 0.5

    fen = "W:WK23:BK15"
    answer = json.loads(cli("why-not", "23-18", "--fen", fen, "--agent", spec, "--json").stdout)
    assert answer["verdict"] == "mistake" and answer["agent"] == spec
    assert any("on its own scale" in claim["text"] for claim in answer["claims"])

    # A stored study's text is no reason to run code.
    Path(spec.partition(":")[0]).write_text("open('ran', 'w')")
    assert json.loads(cli("why", "--study", "x", "--game", 1, "--ply", 1, "--json").stdout)["agent"] == spec
    assert "--agent" in cli("why", "--study", "x").stderr
    assert cli("study", "x", "--workers", 0, "--view", "direction").returncode == 0
    assert not Path("ran").exists()


@pytest.mark.parametrize("rules", [Stones(), "mancala", "paper"], ids=str)
def test_it_plays_any_game_and_its_decisions_can_be_asked_again(rules):
    position, agent = game_named(rules).initial_state(), whymove.agent("mine.py:Mine")
    for seed in range(5):
        decision = agent.decide(position, seed)
        assert [one.move for one in decision.candidates] == position.legal_moves()
        again, _ = SampledDecision.of(position, seed, decision).question()
        assert (again, again.moves_played) == (position, position.moves_played)
        position = position.play(decision.move)
