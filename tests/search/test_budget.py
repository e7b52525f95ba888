"""Budgets in calls of the forward model, and the switches of the tree policy."""

from dataclasses import replace
from inspect import getmodule
from types import SimpleNamespace

import numpy as np
import pytest

import whymove
from checkers import movegen
from checkers.position import Position
from search import engine, lookahead, mcts, minimax, montecarlo, nodes, rollout, selective
from search.agent import InvalidAgentError
from search.policy import GUIDED_TERMS, PLAIN_TERMS, prunings
from search.workspace import forget
from whymove.runs.play import play_game

TREES = ["hybrid", "hybrid:textbook=true", "hybrid:objective=points", "hybrid:minimax_depth=5", "uct", "flat"]
SEARCHING = [*TREES, "hybrid:textbook=true,minimax_depth=5,simulation_depth=4", "alphabeta:depth=30"]
START, WON = Position.start("3v3"), Position.from_fen("W:WK18,K23:BK5")
SHUFFLED = Position.from_fen("B:WK32,K30:BK1,K2").play("1-5").play("32-28").play("5-1").play("28-32")
POSITIONS = [START, Position.start("3v3", "paper"), Position.start("6v6"), SHUFFLED, WON]


class Record(np.record):
    size = property(lambda self: self["size"])  # numpy's own attribute would hide the field


@pytest.fixture
def interpreted(monkeypatch):
    """The search run as plain Python and with no memo, counting each move that is really played."""
    played = []

    def as_records(argument):
        is_structured = isinstance(argument, np.void | np.ndarray) and argument.dtype.names
        return argument.view((Record, argument.dtype)) if is_structured else argument

    def plain(function):
        return lambda *arguments: function(*map(as_records, arguments))

    def start():
        modules = mcts, nodes, rollout, minimax, lookahead, montecarlo, engine, selective
        for module in modules:
            for name, value in list(vars(module).items()):
                if hasattr(value, "py_func") and getmodule(value.py_func) in modules:
                    monkeypatch.setattr(module, name, plain(value.py_func))
        for module in nodes, rollout, minimax, selective:
            monkeypatch.setattr(module, "play", lambda *step: played.append(step) or movegen.play(*step))
        monkeypatch.setattr(rollout, "claim_entry", lambda *key: SimpleNamespace(move=0, payload=0))
        return played

    return start


@pytest.mark.parametrize(
    "spec", ["hybrid", "hybrid:textbook=true,simulation_depth=4,minimax_depth=4", "uct", "flat"]
)
def test_the_calls_are_the_moves_that_a_search_without_a_memo_plays(spec, interpreted):
    agent = whymove.agent(spec, iterations=12, budget=10**6)
    positions = START, POSITIONS[1], SHUFFLED
    decisions = [[agent.decide(position) for _ in range(2)][-1] for position in positions]
    played = interpreted()
    for position, decision in zip(positions, decisions, strict=True):
        played.clear()
        assert agent.decide(position).move == decision.move
        assert len(played) == decision.calls


def test_alpha_beta_pays_for_every_move_that_it_plays(interpreted, monkeypatch):
    agent = whymove.agent("alphabeta:depth=6,budget=1000000")
    calls = agent.decide(START).calls
    played = interpreted()
    monkeypatch.setattr(engine, "expected_line", lambda *_: 0)  # lines are found after the choice
    agent.decide(START)
    assert calls == len(played)


@pytest.mark.parametrize("spec", SEARCHING)
def test_a_cold_and_a_warm_memo_give_the_same_decision_and_count(spec):
    agent = whymove.agent(spec, budget=20_000)
    for position in POSITIONS:
        forget()
        cold = agent.decide(position, 3)
        assert agent.decide(position, 3) == cold
        forget()
        for other in (
            replace(agent, budget=777),
            replace(agent, budget=50_000),
            whymove.agent(spec.split(":")[0]),
        ):
            other.decide(position, 4)
        assert agent.decide(position, 3) == cold


@pytest.mark.parametrize("spec", SEARCHING)
@pytest.mark.parametrize("budget", [1, 7, 300, 5000])
def test_no_decision_passes_its_budget(spec, budget):
    for position in POSITIONS:
        decision = whymove.agent(spec, budget=budget).decide(position)
        assert decision.move in position.legal_moves()
        assert decision.calls == budget or (position == WON and decision.calls < budget)
        assert 0 <= decision.settled <= decision.budget_used == decision.calls / budget


@pytest.mark.parametrize("spec", TREES)
def test_a_budget_buys_whole_iterations_and_nothing_more(spec):
    for position in POSITIONS[:-1]:
        held = whymove.agent(spec, budget=30_000).decide(position, 5)
        if held.iterations:
            free = whymove.agent(spec, iterations=held.iterations).decide(position, 5)
            assert (held.move, held.candidates) == (free.move, free.candidates)
        one_more = whymove.agent(spec, iterations=held.iterations + 1, budget=10**9).decide(position, 5)
        assert one_more.calls > 30_000


@pytest.mark.parametrize("spec", ["uct", "hybrid", "alphabeta:depth=30"])
def test_the_choice_stands_from_the_call_at_which_it_settled(spec):
    for seed in range(5):
        whole = whymove.agent(spec, budget=8000).decide(START, seed)
        settled = round(whole.settled * 8000)
        assert whymove.agent(spec, budget=settled).decide(START, seed).move == whole.move


def test_agents_that_do_not_search_report_their_calls():
    assert [whymove.agent(spec).decide(START).calls for spec in ("random", "greedy", "uct")] == [0, 5, None]


def test_the_new_options_appear_in_a_spec_only_when_set():
    assert whymove.agent("uct:budget=0,without=").spec == "uct:iterations=3000,exploration=1.4"
    agent = whymove.agent("hybrid:without=Focus + mean,budget=9")
    assert (agent.without, whymove.agent(agent.spec)) == ("mean+focus", agent)


def test_a_term_that_the_policy_lacks_is_refused():
    with pytest.raises(InvalidAgentError, match="no term 'noise'; it has mean, exploration"):
        whymove.agent("hybrid:textbook=true,without=noise")


def visits(spec, position=START, seed=0):
    return [one.visits for one in whymove.agent(spec, iterations=500).decide(position, seed).candidates]


def test_exploration_alone_spreads_the_visits_evenly():
    assert visits("uct:without=mean") == visits("hybrid:without=mean+minimax+whim") == [100] * 5


def test_switching_exploration_off_is_setting_it_to_zero():
    assert visits("uct:without=exploration") == visits("uct:exploration=0") != visits("uct")


def test_every_pruning_is_a_different_search():
    assert prunings(PLAIN_TERMS) == [("mean", "exploration"), ("mean",), ("exploration",)]
    specs = ["hybrid:without=" + "+".join(set(GUIDED_TERMS) - set(kept)) for kept in prunings(GUIDED_TERMS)]
    ahead = Position.from_fen("B:W30,31:B10,11,12")
    assert len({(*visits(spec), *visits(spec, ahead)) for spec in specs}) >= len(specs) - 1 == 22


@pytest.mark.parametrize("seed", range(10))
def test_nothing_of_one_tree_is_left_for_the_next(seed):
    player = whymove.agent("hybrid:budget=300")
    game = play_game(whymove.Position.start(), player, player, seed)
    for position, turn in zip(game.positions, game.turns, strict=False):
        assert player.grow(position, turn.seed).decision() == turn.decision  # `grow` keeps its array
