"""A game in OpenSpiel's Python form: take one, two or three stones, and whoever takes the last one wins.

whymove study --rules "examples/take_away.py(stones=13)"
"""

import pyspiel

MOST = 3
TYPE = pyspiel.GameType(
    short_name="take_away",
    long_name="Take away",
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
    parameter_specification={"stones": 10},
)


class TakeAway(pyspiel.Game):
    def __init__(self, params=None):
        self.stones = (params or TYPE.parameter_specification)["stones"]
        info = pyspiel.GameInfo(MOST, 0, 2, -1.0, 1.0, 0.0, self.stones)
        super().__init__(TYPE, info, params or {})

    def new_initial_state(self):
        return Heap(self)


class Heap(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.stones, self.player = game.stones, 0

    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.player

    def _legal_actions(self, player):
        return list(range(min(MOST, self.stones)))

    def _apply_action(self, action):
        self.stones, self.player = self.stones - action - 1, 1 - self.player

    def _action_to_string(self, player, action):
        return f"take {action + 1}"

    def is_terminal(self):
        return self.stones == 0

    def returns(self):
        if not self.is_terminal():
            return [0.0, 0.0]
        return [1.0, -1.0] if self.player else [-1.0, 1.0]

    def __str__(self):
        return f"{self.stones} stones"
