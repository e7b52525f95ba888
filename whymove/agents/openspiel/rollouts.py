"""Rollouts over OpenSpiel's states, which count their calls of the forward model."""

from math import inf
from random import Random
from typing import Any

import pyspiel

from search.interrupts import stop_if_cancelled

SEEDS = 2**31  # OpenSpiel takes a C int
_CALLS_BETWEEN_LOOKS = 100  # at whether the search was cancelled


class OutOfCallsError(Exception):
    """The budget cannot pay for the next moves."""


class Meter:
    """Counts calls of the forward model, which plays one move on a board."""

    def __init__(self, budget: int) -> None:
        self.calls, self.limit, self._next_look = 0, budget or inf, 0

    def pay(self, calls: int) -> None:
        if self.calls + calls > self.limit:
            raise OutOfCallsError
        self.calls += calls
        if self.calls >= self._next_look:
            self._next_look = self.calls + _CALLS_BETWEEN_LOOKS
            stop_if_cancelled()


class Rollouts:
    """An evaluator for OpenSpiel's MCTS: `plies` moves by minimax of `depth` plies, then random ones to the end.

    The minimax knows only won and lost games, and chooses at random among equal moves.
    """

    def __init__(self, game: Any, rng: Random, budget: int = 0, plies: int = 0, depth: int = 1) -> None:
        self.rng, self.meter, self.plies, self.depth = rng, Meter(budget), plies, depth
        self._expanded: dict[int, tuple[Any, list[Any], list[int]]] = {}
        # A search of one simulation is the only way to OpenSpiel's C++ rollout. It cannot count its calls.
        seed = rng.randrange(SEEDS)
        self._bot = None
        if not budget:
            self._bot = pyspiel.MCTSBot(
                game, pyspiel.RandomRolloutEvaluator(1, seed), 0, 1, 0, False, seed, False
            )

    def prior(self, state: Any) -> list[tuple[int, float]]:
        actions = state.legal_actions()
        return [(action, 1 / len(actions)) for action in actions]

    def evaluate(self, state: Any) -> list[float]:
        """The returns of both players after one rollout."""
        player = state.current_player()
        for _ in range(self.plies):
            if player < 0:
                break
            state, player = self.step(state, player)
        self._expanded.clear()
        if player < 0:
            return state.returns()
        if self._bot:
            score = self._bot.mcts_search(state).total_reward
            return [-score, score] if player else [score, -score]
        state = state.clone()
        while actions := state.legal_actions():
            self.meter.pay(1)
            state.apply_action(self.rng.choice(actions))
        return state.returns()

    def step(self, state: Any, player: int) -> tuple[Any, int]:
        """The state after the move that minimax chooses, and its player, who is negative once the game is over."""
        _, children, movers = self._expand(state)
        if len(children) == 1:
            return children[0], movers[0]
        if (index := self._winning_move(state, player, self.depth)) is not None:
            return children[index], movers[index]
        # What was expanded for the move that is kept serves the next ply too.
        kept, self._expanded = self._expanded, {}
        untried = list(range(len(children)))
        while True:
            index = untried.pop(int(self.rng.random() * len(untried)))
            if entry := kept.get(id(children[index])):
                self._expanded[id(children[index])] = entry
            if not untried or not self._wins(children[index], movers[index], 1 - player, self.depth - 1):
                return children[index], movers[index]

    def scores(self, state: Any) -> list[int]:
        """What `step` sees of each legal move: 1 if it wins by force, -1 if it loses, and else 0."""
        player, (_, children, movers) = state.current_player(), self._expand(state)
        scores = [
            self._wins(child, mover, player, self.depth - 1)
            - self._wins(child, mover, 1 - player, self.depth - 1)
            for child, mover in zip(children, movers, strict=True)
        ]
        self._expanded.clear()
        return scores

    def _expand(self, state: Any) -> tuple[Any, list[Any], list[int]]:
        """The state, its children and their players. Holding the state keeps its id from being used again."""
        if (entry := self._expanded.get(id(state))) is None:
            actions = state.legal_actions()
            self.meter.pay(len(actions))
            children = list(map(state.child, actions))
            entry = self._expanded[id(state)] = (
                state,
                children,
                list(map(pyspiel.State.current_player, children)),
            )
        return entry

    def _winning_move(self, state: Any, player: int, depth: int) -> int | None:
        """The place of a move by which the player to move wins within `depth` plies. One that wins now comes first."""
        _, children, movers = self._expand(state)
        if min(movers) < 0:
            for index, mover in enumerate(movers):
                if mover < 0 and children[index].player_return(player) > 0:
                    return index
        if depth > 2 or (depth == 2 and player in movers):
            for index, mover in enumerate(movers):
                if self._wins(children[index], mover, player, depth - 1):
                    return index
        return None

    def _wins(self, state: Any, mover: int, player: int, depth: int) -> bool:
        """Whether `player` wins by force within `depth` plies.

        A win that the enemy would have to hand over on the very last ply is not looked for. Few games have one,
        and looking would double the cost of a rollout.
        """
        if mover < 0:
            return state.player_return(player) > 0
        if mover == player:
            return depth > 0 and self._winning_move(state, player, depth) is not None
        if depth < 2:
            return False
        for action in state.legal_actions():
            self.meter.pay(1)
            child = state.child(action)
            if not self._wins(child, child.current_player(), player, depth - 1):
                return False
        return True
