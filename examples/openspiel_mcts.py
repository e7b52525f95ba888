"""OpenSpiel's MCTSBot as an agent. It needs `pip install open_spiel`.

    whymove study --agent examples/openspiel_mcts.py:OpenSpielMcts:simulations=50 --opponent greedy --games 10

OpenSpiel's own checkers starts only from the full board, so the bot searches a whymove position instead, dressed
as an OpenSpiel game. That way it plays any start under either rules.
"""

import pyspiel

from whymove import Candidate, Decision

TYPE = pyspiel.GameType(
    short_name="whymove",
    long_name="Checkers from any position",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)
INFO = pyspiel.GameInfo(
    num_distinct_actions=128,
    max_chance_outcomes=0,
    num_players=2,
    min_utility=-1.0,
    max_utility=1.0,
    utility_sum=0.0,
    max_game_length=100_000,
)


class Checkers(pyspiel.Game):
    def __init__(self):
        super().__init__(TYPE, INFO, {})

    def new_initial_state(self):
        return State(self)


class Shared:
    """OpenSpiel copies a state deeply, which an immutable position does not need."""

    def __init__(self, position):
        self.position, self.outcome = position, position.outcome()

    def __deepcopy__(self, memo):
        return self


class State(pyspiel.State):
    """An action is the number of a move in `legal_moves`."""

    now: Shared

    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.now.outcome else int(self.now.position.side == "white")

    def _legal_actions(self, player):
        return list(range(len(self.now.position.legal_moves())))

    def _apply_action(self, action):
        self.now = Shared(self.now.position.play(self.now.position.legal_moves()[action]))

    def is_terminal(self):
        return self.now.outcome is not None

    def returns(self):
        winner = self.now.outcome and self.now.outcome.winner
        return {"red": [1.0, -1.0], "white": [-1.0, 1.0], None: [0.0, 0.0]}[winner]


class OpenSpielMcts:
    def __init__(self, simulations: int = 100, exploration: float = 2.0):
        self.game, self.simulations, self.exploration = Checkers(), simulations, exploration

    def decide(self, position, seed):
        seed %= 2**31
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(
            self.game, rollouts, self.exploration, self.simulations, 1000, True, seed, False
        )
        state = self.game.new_initial_state()
        state.now = Shared(position)
        root, moves = bot.mcts_search(state), position.legal_moves()
        candidates = tuple(
            Candidate(moves[node.action], node.explore_count, node.total_reward / node.explore_count)
            for node in root.children
            if node.explore_count
        )
        return Decision(moves[root.best_child().action], candidates, root.explore_count)
