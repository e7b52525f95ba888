"""`uct` and `hybrid`: OpenSpiel's MCTS, with its solver."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

import pyspiel
from open_spiel.python.algorithms import mcts

from search.agent import BudgetedAgent, number
from search.decision import Decision
from whymove.agents.openspiel.rollouts import SEEDS, OutOfCallsError, Rollouts
from whymove.agents.openspiel.tree import read_tree
from whymove.games.openspiel.adapter import action_numbers, spiel_of
from whymove_base.state import Move, State

MAX_ITERATIONS = 1_000_000


class _WatchedBot(mcts.MCTSBot):
    """OpenSpiel's Python search, watched between iterations, which its C++ twin does not allow."""

    def __init__(
        self, game: Any, exploration: float, iterations: int, rollouts: Rollouts, actions: list[int]
    ) -> None:
        super().__init__(
            game, exploration * game.max_utility(), iterations, rollouts, random_state=rollouts.rng
        )
        self.actions = rollouts.rng.sample(actions, len(actions))
        self.root: Any = None
        self.leader: Any = None
        self.settled = 0, 0  # the iterations and the calls after which the leader last changed

    def grow(self, state: Any) -> None:
        # An iteration backs up its result last, so one that the budget cuts short leaves none.
        with suppress(OutOfCallsError):
            self.mcts_search(state)
        self._note_leader()

    def _note_leader(self) -> None:
        if (best := self.root.best_child()) is not self.leader:
            self.leader, self.settled = best, (self.root.explore_count - 1, self.evaluator.meter.calls)

    def _apply_tree_policy(self, root: Any, state: Any) -> tuple[list[Any], Any]:
        if self.root is None:  # OpenSpiel would spend its first rollout on the root, and learn about no move
            self.root, root.explore_count = root, 1
            root.children = [
                mcts.SearchNode(action, root.player, 1 / len(self.actions)) for action in self.actions
            ]
        self._note_leader()
        path, leaf = super()._apply_tree_policy(root, state)
        self.evaluator.meter.pay(len(path) - 1)
        return path, leaf


@dataclass(frozen=True)
class TreeAgent(BudgetedAgent):
    @abstractmethod
    def _bot(self, game: Any, rng: Random, actions: list[int]) -> _WatchedBot:
        """The search that makes this agent what it is."""

    def grow(self, position: State, seed: int = 0, only: Move | str | None = None) -> Any:
        """OpenSpiel's root node of the tree behind `decide`. With `only`, that move gets the whole budget."""
        return self._searched(position, self._checked(position, seed), only).root

    def _searched(self, position: State, seed: int, only: Move | str | None = None) -> _WatchedBot:
        (game, state), actions = spiel_of(position), action_numbers(position)
        if only is not None:
            actions = [actions[position.legal_moves().index(position.parse_move(only))]]
        bot = self._bot(game, Random(seed), actions)
        bot.grow(state)
        return bot

    def _decide(self, position: State, seed: int) -> Decision:
        bot = self._searched(position, seed)
        move, candidates = read_tree(position, bot.root)
        done, calls = bot.root.explore_count - 1, bot.evaluator.meter.calls
        if self.budget:
            return Decision(move, candidates, done, calls / self.budget, bot.settled[1] / self.budget, calls)
        return Decision(
            move, candidates, done, done / bot.max_simulations, bot.settled[0] / bot.max_simulations
        )


@dataclass(frozen=True)
class UctAgent(TreeAgent):
    """UCT with random rollouts to the end of the game.

    It is OpenSpiel's C++ bot. That cannot count calls or keep to one move, so its Python twin does those.
    """

    name = "uct"

    iterations: int = number(500, 1, MAX_ITERATIONS)
    exploration: float = number(1.4, 0, 100)

    def _bot(self, game: Any, rng: Random, actions: list[int]) -> _WatchedBot:
        return _WatchedBot(game, self.exploration, self.iterations, Rollouts(game, rng, self.budget), actions)

    def grow(self, position: State, seed: int = 0, only: Move | str | None = None) -> Any:
        if self.budget or only is not None:
            return super().grow(position, seed, only)
        (game, state), seed = spiel_of(position), self._checked(position, seed) % SEEDS
        rollouts, reach = pyspiel.RandomRolloutEvaluator(1, seed), self.exploration * game.max_utility()
        # The first simulation only visits the root. With no limit on memory, no node loses its children.
        return pyspiel.MCTSBot(game, rollouts, reach, self.iterations + 1, 0, True, seed, False).mcts_search(
            state
        )

    def _decide(self, position: State, seed: int) -> Decision:
        if self.budget:
            return super()._decide(position, seed)
        root = self.grow(position, seed)
        done = root.explore_count - 1
        # The C++ bot does not tell when its choice settled, so the latest time that it can have is given.
        return Decision(*read_tree(position, root), done, done / self.iterations, done / self.iterations)


@dataclass(frozen=True)
class HybridAgent(TreeAgent):
    """UCT whose rollouts play `simulation_depth` moves by shallow minimax, and then random ones to the end."""

    name = "hybrid"

    iterations: int = number(100, 1, MAX_ITERATIONS)
    simulation_depth: int = number(6, 0, 1000)
    minimax_depth: int = number(2, 1, 8)
    exploration: float = number(1.0, 0, 100)

    def _bot(self, game: Any, rng: Random, actions: list[int]) -> _WatchedBot:
        rollouts = Rollouts(game, rng, self.budget, self.simulation_depth, self.minimax_depth)
        return _WatchedBot(game, self.exploration, self.iterations, rollouts, actions)
