import json
import re
from collections import Counter, defaultdict
from functools import cache, reduce
from xml.etree import ElementTree

import pytest

import whymove
from checkers.position import Position
from mining.files.readers import read_log
from search.rollout_reasons import MinimaxMove
from whymove.analysis.inside.branches import pruned

SMALL = "hybrid:iterations=150,simulation_depth=8"
TEXTBOOK = whymove.agent(SMALL, textbook=True)
SHUFFLING = reduce(
    Position.play, ["1-5", "32-28", "5-1", "28-32", "1-5", "32-28"], Position.from_fen("B:WK32:BK1")
)
POSITIONS = [
    Position.start("3v3"),
    Position.start("B:W17,19:B6,11"),
    Position.start("3v3", "paper"),
    SHUFFLING,
]


@cache
def inside(position=POSITIONS[0], agent=SMALL):
    return whymove.look_inside(position, agent=agent, seed=3)


def material_value(position, side):
    """The textbook agent's evaluation, written again."""
    if not position.legal_moves():
        return -1 if position.side == side else 1
    lead = sum((2 + king) * (1 if owner == side else -1) for owner, king, _ in position.pieces().values())
    return lead / (abs(lead) + 2)


def paths(search):
    found = {0: ()}
    for branch in search.branches:
        found[branch.id] = (*found[branch.parent], branch.move)
    return found


@pytest.mark.parametrize("agent", [SMALL, "uct:iterations=200", "flat:iterations=50"])
@pytest.mark.parametrize("position", POSITIONS)
def test_the_tree_is_that_of_the_decision(position, agent):
    search, decision = inside(position, agent), whymove.agent(agent).decide(position, seed=3)
    exported = json.loads(json.dumps(search.to_dict(), allow_nan=False))
    at_root = {node["move"]: node["visits"] for node in exported["nodes"] if node["parent"] == 0}
    assert at_root == {str(one.move): one.visits for one in decision.candidates if one.visits}
    assert exported["move"] == exported["nodes"][0]["move"] == str(decision.move)
    assert tuple(node["move"] for node in exported["nodes"] if node["expected"]) == decision.chosen.line
    assert sum(node["rollouts"] for node in exported["nodes"]) == decision.iterations
    for path in paths(search).values():
        reduce(Position.play, path, position)


@pytest.mark.parametrize("position", POSITIONS)
def test_the_replayed_rollouts_add_up_to_every_value_in_the_tree(position):
    search, ends = inside(position, TEXTBOOK), defaultdict(list)
    for rollout in search.rollouts():
        end = reduce(Position.play, [*rollout.path, *(choice.move for choice in rollout.choices)], position)
        for depth in range(1, len(rollout.path) + 1):
            ends[rollout.path[:depth]].append(None if rollout.ending == "drawn" else end)
    for branch, path in zip(search.branches, list(paths(search).values())[1:], strict=True):
        values = [material_value(end, branch.side) if end else 0 for end in ends[path]]
        assert len(values) == branch.visits
        assert sum(values) / len(values) == pytest.approx(branch.value, abs=1e-3)


def test_a_repeating_position_has_drawn_rollouts():
    assert "drawn" in {rollout.ending for rollout in inside(SHUFFLING, TEXTBOOK).rollouts()}


@pytest.mark.parametrize("position", POSITIONS)
def test_every_rollout_move_has_the_best_score_and_lines_that_replay(position):
    for number in 1, 2, inside(position).iterations:
        for choice in inside(position).rollout(number).choices:
            assert choice.score == max(choice.scores.values())
            for option in choice.to_dict()["options"]:
                before = Counter(piece.side for piece in choice.position.pieces().values())
                end = reduce(Position.play, option["line"], choice.position)
                lost = before - Counter(piece.side for piece in end.pieces().values())
                assert option["pieces"] == lost.total() - 2 * lost[choice.position.side]


def test_a_rollout_by_number_is_that_case_of_the_log():
    search = inside(POSITIONS[1])
    assert [str(search.rollout(one.number)) for one in search.rollouts()] == list(map(str, search.rollouts()))


@pytest.mark.parametrize(
    ("fen", "move", "text"),
    [
        ("W:W17,19:B6,15", "19x10x1", "forced capture"),
        ("B:W32:B4", "4-8", "only move"),
        ("B:W32:B1", "1-5", "no preference: every move scores +0.00"),
        ("B:WK18:BK10", "10-6", "avoids defeat: it scores +0.00 (as does 10-7), but 10-14 18x9 loses"),
        ("B:W21:B1,22", "22-26", "gains a king: 22-26 21-17 26-3"),
        ("B:W18,32:B1,10", "1-5", "avoids losing material"),
        ("B:W29:BK26", "26-22", "sees a win: 26-22 29-25 22x29 wins"),
    ],
)
def test_says_why_minimax_picked_a_move(fen, move, text):
    assert str(MinimaxMove(TEXTBOOK, Position.from_fen(fen), move)).startswith(text)


def test_close_scores_are_told_apart():
    choice = MinimaxMove(TEXTBOOK, Position.from_fen("B:W32:B1"), "1-5")
    vars(choice)["scores"] = {"1-5": 0.1012, "1-6": 0.0987}
    assert re.fullmatch(r"better position: it scores \+0.1012, but 1-6 .* scores \+0.0987", str(choice))


@pytest.mark.parametrize("name", ["rollouts.csv", "rollouts.XES"])
def test_the_log_reads_back_with_a_case_per_iteration(name):
    inside().write_log(name)
    traces = [list(trace) for trace in read_log(name).traces()]
    assert traces == inside().events().groupby("case:concept:name")["concept:name"].agg(list).tolist()
    tried = {f"try {one.move}": one.visits for one in inside().decision.candidates}
    assert Counter(trace[0] for trace in traces) == tried


def test_the_picture_of_a_large_tree_is_small_and_connected():
    search = whymove.look_inside("12v12", agent="uct:iterations=1500")
    shown = pruned(search.branches)
    assert len(shown) <= 7 + 24
    assert {branch.parent for branch in shown} <= {0, *(branch.id for branch in shown)}
    texts = Counter(text.text for text in ElementTree.fromstring(search.svg()).iterfind(".//{*}text"))
    assert texts >= Counter(branch.move for branch in shown)


def test_the_command_writes_a_log_that_mine_takes(cli, tmp_path):
    run = cli("inside", "--moves", "11-16", "--agent", SMALL, "--log", "r.csv", "--svg", "t.svg", "--json")
    answer = json.loads(run.stdout)
    assert answer["rollout"]["path"][0] == answer["move"]
    assert answer["move"] in (tmp_path / "t.svg").read_text().replace("&#45;", "-")
    mined = json.loads(cli("mine", "r.csv", "--miner", "heuristics", "--json").stdout)
    assert mined["cases"] == answer["iterations"]


def test_a_logged_ply_shows_the_search_that_was_made(cli, undrawn):
    cli("study", "--iterations", 40, "--simulation-depth", 4, "--games", 1, "--workers", 0, "--name", "tiny")
    answer = json.loads(cli("inside", "--study", "tiny", "--game", 1, "--ply", 4, "--json").stdout)
    logged = whymove.locate(study="tiny", game=1, ply=4).logged
    assert (answer["move"], answer["seed"]) == (str(logged.decision.move), logged.seed)
    assert answer["nodes"][0]["visits"] == logged.decision.chosen.visits


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--agent", "greedy"], "no search tree"),
        (["--agent", "uct:iterations=9", "--log", "r.csv"], "are random"),
        (["--agent", SMALL, "--rollout", 151], "from 1 to 150"),
        (["--agent", "hybrid:textbook=true,budget=5"], "too small for one iteration"),
        (["--agent", SMALL, "--log", "r.txt"], ".csv or .xes"),
        (["--fen", "W:W:B10"], "game is over"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(cli, tmp_path, arguments, cause):
    run = cli("inside", *arguments)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert cause in run.stderr
    assert not list(tmp_path.iterdir())
