import json
import pickle
from collections import Counter, defaultdict
from functools import reduce
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import mcts

import whymove
from search.plain_tree import MAX_DEPTH
from tests import tiny
from whymove import Node
from whymove.agents.trees import candidates_of, read_tree
from whymove.games import game_named

PUCT = f"{Path(__file__).parents[3] / 'examples' / 'puct.py'}:Puct"
STONES = tiny.Stones()
POSITIONS = [
    tiny.Heap(STONES, 9, "north"),
    game_named("connect_four").start("4 4 3 3"),
    game_named("mancala").start(),
    game_named("tic_tac_toe").start("x(1,1) o(0,0) x(2,2)"),
]


def played(position, moves):
    return reduce(type(position).play, moves, position)


def with_paths(search):
    paths = {0: ()}
    for branch in search.branches:
        paths[branch.id] = (*paths[branch.parent], branch.move)
        yield branch, paths[branch.id]


def texts(svg):
    return Counter(text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text"))


@pytest.mark.parametrize("agent", ["uct:iterations=200", "hybrid:iterations=40", "flat:iterations=30"])
@pytest.mark.parametrize("position", POSITIONS)
def test_the_tree_is_that_of_the_decision(position, agent):
    search = whymove.look_inside(position, agent=agent, seed=3)
    decision, nodes = search.agent.decide(position, 3), json.loads(json.dumps(search.to_dict()))["nodes"]
    at_root = {node["move"]: (node["visits"], node["value"]) for node in nodes if node["depth"] == 1}
    assert at_root == {str(one.move): (one.visits, one.value) for one in decision.candidates}
    assert tuple(node["move"] for node in nodes if node["expected"]) == decision.chosen.line
    assert sum(node["rollouts"] or 0 for node in nodes) == decision.iterations
    for branch, path in with_paths(search):
        assert played(position, path[:-1]).side == branch.side


def test_proofs_are_for_the_side_that_moves_where_it_moves_twice():
    start = tiny.Heap(STONES, 8, "north")
    search = whymove.look_inside(start, agent="uct:iterations=2000")
    proven = [(branch, played(start, path[:-1])) for branch, path in with_paths(search) if branch.proof]
    assert any((before.stones, branch.move) == (5, "one") for branch, before in proven)
    for branch, before in proven:
        assert branch.value == (1 if tiny.move_wins(before.stones, tiny.MOVES[branch.move]) else -1)


@pytest.mark.parametrize("agent", ["hybrid:iterations=60", "hybrid:budget=1500,minimax_depth=3"])
@pytest.mark.parametrize("position", POSITIONS)
def test_the_recorded_rollouts_add_up_to_every_value_in_the_tree(position, agent):
    search, winners = whymove.look_inside(position, agent=agent, seed=1), defaultdict(list)
    for rollout in search.rollouts():
        end = played(position, [*rollout.path, *(choice.move for choice in rollout.choices)])
        assert ("random" in rollout.ending) == (end.outcome() is None)
        assert all(choice.score == max(choice.scores.values()) for choice in rollout.choices)
        for depth in range(1, len(rollout.path) + 1):
            winners[rollout.path[:depth]].append(rollout.ending.split()[0])
    for branch, path in with_paths(search):
        results = [0 if winner == "drawn" else 1 if winner == branch.side else -1 for winner in winners[path]]
        assert len(results) == branch.visits
        if results and not (branch.proof or branch.drawn):
            assert sum(results) / len(results) == pytest.approx(branch.value)


def test_a_rollouts_reasons_are_those_of_a_plain_search():
    search = whymove.look_inside(POSITIONS[1], agent="hybrid:iterations=30")

    def score(position, move):
        after = position.play(move)
        if outcome := after.outcome():
            return int(outcome.winner is not None)
        return -any((end := after.play(reply).outcome()) and end.winner for reply in after.legal_moves())

    choices = [choice for rollout in search.rollouts() for choice in rollout.choices]
    assert {choice.reason for choice in choices} >= {"sees a win", "avoids defeat", "no preference"}
    for choice in choices:
        assert choice.scores == {move: score(choice.position, move) for move in choice.position.legal_moves()}


@pytest.mark.parametrize("position", [POSITIONS[2], whymove.Position.start("3v3")])
def test_an_own_agents_priors_and_untried_moves_are_shown(position):
    search = whymove.look_inside(position, agent=f"{PUCT}:iterations=3,temperature=1")
    untried = [one for one in search.decision.candidates if not one.visits]
    assert f"{untried[0].move} (prior {untried[0].prior:.1%})" in str(search).partition("Never tried: ")[2]
    assert "drawn at random" in str(search)
    assert texts(search.svg())["never tried"] == len(untried)
    exported = search.to_dict()
    assert sum(node["prior"] for node in exported["nodes"] if node["depth"] == 1) == pytest.approx(1)
    assert exported["sampled"]
    with pytest.raises(ValueError, match="only hybrid shows its rollouts"):
        search.rollout()


def test_an_own_agent_without_a_tree_is_told_how_to_give_one():
    with pytest.raises(ValueError, match=r"Decision\(move, tree=root\)"):
        whymove.look_inside(POSITIONS[0], agent=tiny.Hasty())


def test_names_with_markup_stay_text(monkeypatch):
    names = ["<b>&amp;", 'a"\\N\\', "</font>"]
    monkeypatch.setattr(tiny, "MOVES", dict(zip(names, (1, 2, 3), strict=True)))
    assert texts(whymove.look_inside(STONES.start(), agent="uct:iterations=9").svg()).keys() >= set(names)


def test_a_wide_root_is_summed_up():
    search = whymove.look_inside(game_named("hex(board_size=9)").start(), agent="uct:iterations=60")
    assert str(search).splitlines()[-2] == "48 other moves got 48 visits in all."
    assert str(search).endswith(" and 16 more.")
    assert sum(texts(search.svg())[move] for move in search.position.legal_moves()) == 12 + 5


def test_the_command_takes_another_game(cli):
    run = cli(
        "inside", "--rules", "connect_four", "--moves", "4 4", "--agent", "hybrid", "--log", "r.csv", "--json"
    )
    answer = json.loads(run.stdout)
    assert (answer["position"], answer["rollout"]["path"]) == ("4 4", [answer["move"]])
    assert len(whymove.read_log("r.csv").cases) == answer["iterations"]


def test_a_tree_without_end_is_cut_and_can_be_pickled():
    root = Node("one", 1)
    root.children = [root]
    node, depth = pickle.loads(pickle.dumps(read_tree(tiny.Heap(STONES, 1000, "north"), root))), 0
    while node.children:
        node, depth = node.children[0], depth + 1
    assert depth == MAX_DEPTH


def test_a_limit_keeps_the_most_visited_moves():
    tree = whymove.look_inside(POSITIONS[2], agent="uct:iterations=300").tree
    cut = read_tree(POSITIONS[2], tree, limit=7)
    assert [node.move for node in cut.children if node.children] == [
        max(tree.children, key=lambda node: node.visits).move
    ]


@pytest.mark.parametrize(
    ("children", "cause"),
    [
        ([Node("four", 1)], "four is illegal"),
        ([Node("one", 1), Node("one", 2)], "twice"),
        ([Node("one", 1, prior=-2.3)], "probability"),
        ([Node("one", -1)], "-1 visits"),
        ({"one": Node("one")}, "list of Nodes"),
    ],
)
def test_a_bad_tree_is_refused(children, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        read_tree(STONES.start(), Node(children=children))


def test_openspiels_python_nodes_keep_their_priors_and_may_have_lost_their_children():
    class Leftish(mcts.RandomRolloutEvaluator):
        def prior(self, state):
            actions = state.legal_actions()
            return [(action, 0.5**place) for place, action in enumerate(actions, start=1)]

    position, rng = POSITIONS[2], np.random.RandomState(0)
    bot = mcts.MCTSBot(pyspiel.load_game("mancala"), 2, 30, Leftish(1, rng), random_state=rng)
    root = bot.mcts_search(position.state)
    root.best_child().children.clear()
    expected = {str(move): 0.5**place for place, move in enumerate(position.legal_moves(), start=1)}
    assert {node.move: node.prior for node in read_tree(position, root).children} == expected
    assert {str(one.move): one.prior for one in candidates_of(position, root)} == expected
