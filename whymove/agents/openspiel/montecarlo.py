"""`uct` and `hybrid`: OpenSpiel's MCTS, with its solver."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple

import pyspiel
from open_spiel.python.algorithms import mcts

from search.agent import BudgetedAgent, number
from search.decision import Candidate, Decision
from search.plain_tree import Node, PlayOut
from whymove.agents.openspiel.replay import RecordedRollouts
from whymove.agents.openspiel.rollouts import SEEDS, OutOfCallsError, Rollouts
from whymove.agents.openspiel.tree import convert_tree, read_root
from whymove.games.openspiel.adapter import action_numbers, spiel_of
from whymove_base.state import Move, State

MAX_ITERATIONS = 1_000_000

_OUTLINE = 60  # nodes. Further down, a value is the mean of so few random games that it says nothing.


class Grown(NamedTuple):
    decision: Callable[[], Decision]
    root: Node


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
    iterations: int = number(500, 1, MAX_ITERATIONS)

    @abstractmethod
    def _bot(self, game: Any, rng: Random, actions: list[int]) -> _WatchedBot:
        """Make this agent's OpenSpiel search."""

    def decide_with_tree(self, position: State, seed: int = 0) -> Decision:
        decision, root = self._search(position, self._checked(position, seed))
        return replace(decision, tree=convert_tree(position, root))

    def grow(self, position: State, seed: int = 0) -> Grown:
        """The search behind `decide`, as the compiled agents give it, with the most visited part of its tree."""
        decision, root = self._search(position, self._checked(position, seed))
        return Grown(lambda: decision, convert_tree(position, root, _OUTLINE))

    def search_again(
        self, position: State, move: Move | str, seed: int = 0, iterations: int | None = None
    ) -> tuple[Candidate, int]:
        agent = replace(self, iterations=iterations or self.iterations, budget=0)
        seed, (game, state) = self._checked(position, seed), spiel_of(position)
        place = position.legal_moves().index(position.parse_move(move))
        bot = agent._bot(game, Random(seed), [action_numbers(position)[place]])
        bot.grow(state)
        return read_root(position, bot.root, built_in=True)[1][place], agent.iterations

    def _decide(self, position: State, seed: int) -> Decision:
        return self._search(position, seed)[0]

    def _search(self, position: State, seed: int) -> tuple[Decision, Any]:
        """The decision, and OpenSpiel's root node."""
        game, state = spiel_of(position)
        bot = self._bot(game, Random(seed), action_numbers(position))
        bot.grow(state)
        done, calls = bot.root.explore_count - 1, bot.evaluator.meter.calls
        if self.budget:
            used, settled = calls / self.budget, bot.settled[1] / self.budget
        else:
            used, settled, calls = done / self.iterations, bot.settled[0] / self.iterations, None
        return Decision(*read_root(position, bot.root, built_in=True), done, used, settled, calls), bot.root


@dataclass(frozen=True)
class UctAgent(TreeAgent):
    """UCT with random rollouts to the end of the game.

    It is OpenSpiel's C++ bot. That cannot count calls or keep to one move, so its Python twin does those.
    """

    name = "uct"

    exploration: float = number(1.4, 0, 100)

    def _bot(self, game: Any, rng: Random, actions: list[int]) -> _WatchedBot:
        return _WatchedBot(game, self.exploration, self.iterations, Rollouts(game, rng, self.budget), actions)

    def _search(self, position: State, seed: int) -> tuple[Decision, Any]:
        if self.budget:
            return super()._search(position, seed)
        (game, state), seed = spiel_of(position), seed % SEEDS
        rollouts, reach = pyspiel.RandomRolloutEvaluator(1, seed), self.exploration * game.max_utility()
        # The first simulation only visits the root. With no limit on memory, no node loses its children.
        bot = pyspiel.MCTSBot(game, rollouts, reach, self.iterations + 1, 0, True, seed, False)
        root = bot.mcts_search(state)
        done = root.explore_count - 1
        # The C++ bot does not tell when its choice settled, so the latest time that it can have is given.
        return Decision(
            *read_root(position, root, built_in=True), done, done / self.iterations, done / self.iterations
        ), root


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

    def replay_rollouts(self, position: State, seed: int) -> PlayOut:
        """Search again with the same seed and record the rollouts, which are partly random."""
        (game, state), rng = spiel_of(position), Random(self._checked(position, seed))
        rollouts = RecordedRollouts(game, rng, self.budget, self.simulation_depth, self.minimax_depth)
        _WatchedBot(game, self.exploration, self.iterations, rollouts, action_numbers(position)).grow(state)
        return rollouts.play_out
