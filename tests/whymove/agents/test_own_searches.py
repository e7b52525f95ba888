"""Own agents with priors and trees, and OpenSpiel's bots."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest

import whymove
from search.agent import AgentFailedError, InvalidAgentError
from tests.tiny import MOVES, Heap, Stones, move_wins
from whymove.agents.registry import agent_for
from whymove.games import game_named

pyspiel = pytest.importorskip("pyspiel")
mcts = pytest.importorskip("open_spiel.python.algorithms.mcts")

EXAMPLES = Path(__file__).parents[3] / "examples"
GAME = game_named("tic_tac_toe")
CAN_WIN = GAME.start("0 3 1 4")  # only action 2 wins at once

BOTS = """
import pyspiel
from open_spiel.python.algorithms import mcts

ready = mcts.MCTSBot(pyspiel.load_game("tic_tac_toe"), 2, 50, mcts.RandomRolloutEvaluator())

class Follower(pyspiel.Bot):
    def __init__(self, game):
        super().__init__()
        self.game = game

    def restart(self):
        self.state = self.game.new_initial_state()

    def inform_action(self, state, player, action):
        self.state.apply_action(action)

    def step(self, _):
        return self.state.legal_actions()[0]

class Contrary(mcts.MCTSBot):
    def step(self, state):
        return min(self.mcts_search(state).children, key=mcts.SearchNode.sort_key).action
"""


def test_the_puct_example_values_moves_rightly_and_sends_its_tree_only_when_asked():
    agent, position = whymove.agent(f"{EXAMPLES}/puct.py:Puct:iterations=300"), Heap(Stones(), 6, "north")
    plain, opened = agent.decide(position, 3), agent.decide_with_tree(position, 3)
    assert plain == opened and plain.tree is None and not plain.sampled
    assert move_wins(6, MOVES[plain.move]) and plain.iterations == 300
    # Here every move loses, even the one that earns another turn.
    assert all(one.value < 0 for one in agent.decide(Heap(Stones(), 5, "north")).candidates)
    assert sum(one.prior for one in plain.candidates) == pytest.approx(1)
    assert [(node.visits, node.prior) for node in opened.tree.children] == [
        (one.visits, one.prior) for one in plain.candidates
    ]
    assert sum(reply.visits for reply in opened.tree.children[1].children) == plain.candidates[1].visits - 1
    assert whymove.agent(agent, temperature=1).decide(position).sampled


@pytest.mark.parametrize(
    "bot",
    [
        f"{EXAMPLES}/openspiel_mcts.py:OpenSpielMcts",
        "open_spiel.python.algorithms.mcts:MCTSBot:uct_c=2,max_simulations=50",
        "bots.py:ready",
        partial(mcts.MCTSBot, uct_c=2, max_simulations=50),
        lambda game, rng: mcts.MCTSBot(game, 2, 50, mcts.RandomRolloutEvaluator(1, rng)),
        mcts.MCTSBot(GAME.spiel, 2, 50, mcts.RandomRolloutEvaluator()),
    ],
    ids=["C++", "class", "instance in a file", "partial", "lambda", "instance"],
)
def test_a_searching_bot_repeats_itself_and_shows_its_tree(bot):
    Path("bots.py").write_text(BOTS)
    agent = whymove.agent(bot)
    decision = agent.decide_with_tree(CAN_WIN)
    assert (decision.move.number, decision.chosen.value, decision.chosen.proof) == (2, 1, None)
    assert {node.move: node.visits for node in decision.tree.children} == {
        one.move: one.visits for one in decision.candidates
    }
    first, other, again = (agent.decide(GAME.start(), seed) for seed in (1, 2, 1))
    assert first == again != other


def test_a_bot_plays_checkers_and_tells_its_policy():
    position = whymove.Position.start().play("11-15")
    agent = whymove.agent("open_spiel.python.bots.uniform_random:UniformRandomBot")
    decisions = [agent.decide(position, seed) for seed in range(40)]
    assert {decision.move for decision in decisions} == set(position.legal_moves())
    assert decisions[0].sampled and np.allclose([one.prior for one in decisions[0].candidates], 1 / 6)
    assert agent.decide(GAME.start("4")).chosen.prior == 1 / 8


def test_a_bot_with_a_memory_is_told_the_game_so_far_and_its_own_step_chooses():
    Path("bots.py").write_text(BOTS)
    follower = whymove.agent("bots.py:Follower")
    assert [follower.decide(GAME.start(moves)).move.number for moves in ("0 1 2", "1", "0 2")] == [3, 0, 1]
    decision = whymove.agent("bots.py:Contrary:uct_c=2,max_simulations=50").decide(CAN_WIN)
    assert decision.move.number != 2 and decision.candidate(CAN_WIN.parse_move(2)).value == 1


def test_a_bot_that_cannot_play_says_why():
    with pytest.raises(InvalidAgentError, match=r"written in C\+\+.*give a function that makes it"):
        whymove.agent(pyspiel.make_uniform_random_bot(0, 0))
    with pytest.raises(InvalidAgentError, match="missing a required argument: 'uct_c'"):
        whymove.agent(mcts.MCTSBot)
    with pytest.raises(AgentFailedError, match="must return an OpenSpiel bot, not int"):
        whymove.agent(lambda: 3).decide(CAN_WIN)


def test_a_built_in_agent_keeps_to_the_game_that_it_was_made_for():
    with pytest.raises(InvalidAgentError, match=r"plays only checkers; .* rules='tic_tac_toe'"):
        whymove.agent("uct").decide(CAN_WIN)
    made = whymove.agent("uct", rules="tic_tac_toe")
    assert whymove.agent(made, iterations=50).decide(CAN_WIN).move.number == 2
    for game, player in (GAME, whymove.agent("uct")), (game_named(), made):
        with pytest.raises(InvalidAgentError, match="this uct agent was made for another game"):
            agent_for(game, player)
    with pytest.raises(InvalidAgentError, match="agent perfect plays only checkers"):
        agent_for(GAME, "perfect")
