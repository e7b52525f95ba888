"""Any OpenSpiel bot as an own agent: an instance, its class, or a function that makes one."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

from search.decision import Candidate, Decision
from whymove.games.openspiel.adapter import action_numbers, spiel_of
from whymove.games.openspiel.game import silenced
from whymove_base.state import State

_SEEDS = 2**31  # OpenSpiel takes a C int
_SUPPLIED = ("game", "player", "player_id", "seed", "rng", "random_state", "evaluator")


class BotPlayer:
    """Gives a bot the method `decide`. Raises TypeError if the options do not fit its class or function."""

    def __init__(self, source: Any, options: dict[str, Any]) -> None:
        self._bots: dict[tuple[str, int], _Bot] = {}
        if hasattr(source, "step") and not isinstance(source, type):
            self._make: Callable[..., Any] = lambda: source
            self._wanted = []
            return
        try:
            signature = inspect.signature(source)
        except ValueError:
            raise TypeError(
                "the parameters of a C++ bot cannot be read; give a function that makes it"
            ) from None
        given = {*options, *getattr(source, "keywords", ())}
        self._make = partial(source, **options)
        self._wanted = [name for name in _SUPPLIED if name in signature.parameters and name not in given]
        # A default evaluator is the author's choice.
        if "evaluator" in self._wanted and signature.parameters["evaluator"].default is not signature.empty:
            self._wanted.remove("evaluator")
        try:
            signature.bind(**options, **dict.fromkeys(self._wanted))
        except TypeError as error:
            raise TypeError(
                f"{error}; what makes an OpenSpiel bot gets its options, and {', '.join(_SUPPLIED)}"
            ) from None

    def decide(self, position: State, seed: int) -> Decision:
        (game, state), seed = spiel_of(position), seed % _SEEDS
        key = str(position.rules), state.current_player()
        if key not in self._bots or "seed" in self._wanted:  # a seed cannot be changed afterwards
            self._bots[key] = self._new_bot(game, state.current_player(), seed)
        moves = dict(zip(action_numbers(position), position.legal_moves(), strict=True))
        action, policy, root = self._bots[key].choose(state, seed)
        if action not in moves:
            raise ValueError(f"the action {action} is not legal; is the bot for this game and this player?")
        priors = tuple(Candidate(move, prior=policy.get(number, 0.0)) for number, move in moves.items())
        if sum(bool(candidate.prior) for candidate in priors) > 1:
            return Decision(moves[action], priors, sampled=True)
        return Decision(moves[action], tree=root)

    def _new_bot(self, game: Any, player: int, seed: int) -> "_Bot":
        rng = np.random.RandomState(seed)
        values = game, player, player, seed, rng, rng, RandomRolloutEvaluator(1, rng)
        supplied = dict(zip(_SUPPLIED, values, strict=True))
        bot = self._make(**{name: supplied[name] for name in self._wanted})
        if not hasattr(bot, "step"):
            raise TypeError(f"a function must return an OpenSpiel bot, not {type(bot).__name__}")
        return _Bot(bot, rng)


class _Bot:
    """One bot, which is asked about positions in any order."""

    def __init__(self, bot: Any, rng: np.random.RandomState) -> None:
        self._bot, self._root = bot, None
        self._generators = list({id(one): one for one in (rng, *_generators_in(bot))}.values())
        self._can_jump = hasattr(bot, "restart_at")
        # A Python bot's own `step` must choose, as it may do more than take the best child.
        if inspect.isfunction(getattr(type(bot), "mcts_search", None)):
            bot.mcts_search = self._search

    def choose(self, state: Any, seed: int) -> tuple[int, dict[int, float], Any]:
        """The action, the bot's policy if it gives one, and the root of its search if it has one."""
        bot, self._root = self._bot, None
        for number, generator in enumerate(self._generators):
            generator.seed(seed + number)
        self._move_to(state)
        if type(bot) is pyspiel.MCTSBot and (root := bot.mcts_search(state.clone())).children:
            return root.best_child().action, {}, root
        if isinstance(bot, pyspiel.Bot) and bot.provides_policy():
            policy, action = bot.step_with_policy(state.clone())
        else:
            policy, action = [], bot.step(state.clone())
        return int(action), {} if self._root else dict(policy), self._root

    def _search(self, state: Any) -> Any:
        self._root = type(self._bot).mcts_search(self._bot, state)
        return self._root

    def _move_to(self, state: Any) -> None:
        """Bring the bot to a state. One that cannot start there is restarted, and told of each move so far."""
        bot = self._bot
        if self._can_jump:
            try:
                with silenced():
                    return bot.restart_at(state.clone())
            except pyspiel.SpielError:
                self._can_jump = False
        if not isinstance(bot, pyspiel.Bot):
            return None
        bot.restart()
        past = state.get_game().new_initial_state()
        for action in state.history():
            if past.current_player() == state.current_player() and bot.provides_force_action():
                bot.force_action(past, action)
            else:
                bot.inform_action(past, past.current_player(), action)
            past.apply_action(action)
        return None


def _generators_in(holder: Any, depth: int = 2) -> Iterator[Any]:
    """The random generators that a bot and its evaluator hold. OpenSpiel's own bots leave theirs unseeded."""
    for value in getattr(holder, "__dict__", {}).values():
        if isinstance(value, np.random.RandomState | Random):
            yield value
        elif depth > 1:
            yield from _generators_in(value, depth - 1)


class PicklableBot:
    """Unpickles as the Python bot that it holds, whose C++ base class cannot be pickled."""

    def __init__(self, bot: Any) -> None:
        if not hasattr(bot, "__dict__"):
            raise TypeError("it is written in C++")
        self._bot = bot

    def __reduce__(self) -> tuple:
        return _rebuilt, (type(self._bot), vars(self._bot))


def _rebuilt(kind: Any, attributes: dict[str, Any]) -> Any:
    bot = kind.__new__(kind)
    if isinstance(bot, pyspiel.Bot):
        pyspiel.Bot.__init__(bot)
    vars(bot).update(attributes)
    return bot
