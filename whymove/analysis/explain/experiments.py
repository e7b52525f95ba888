"""Asking an agent again, under other seeds or in other positions, within a budget of calls and of time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from math import ceil
from time import perf_counter
from typing import Any, cast
from weakref import WeakKeyDictionary

from search.agent import Agent, AgentFailedError
from search.decision import Decision
from whymove.common.seeds import child_seed
from whymove_base.state import State

SECONDS = 10.0  # of the agent's time, for all the experiments of one question

_copies = WeakKeyDictionary[Agent, Agent]()


class _BudgetSpentError(Exception):
    """The experiment may not ask the agent again."""


class Experimenter:
    """Asks one agent for the experiments of one question, and remembers its answers.

    Each experiment is limited to a number of calls, so a fast agent always gives the same answer. Only a slow one
    meets the limit of time.

    Parameters
    ----------
    agent : Agent
    seed : int
        That of the decision to explain. The seeds of all trials follow from it.
    seconds : float
        The agent's time for all experiments. The first call is free, since it may have to load the agent.
    """

    def __init__(self, agent: Agent, seed: int, seconds: float = SECONDS) -> None:
        self.agent, self.seed, self.seconds = agent, seed, seconds
        self.calls, self.spent = 0, 0.0
        self.out_of_time = False  # some experiment was cut short
        self.failure: str | None = None  # the agent's fault, which ended all experiments
        self._limits = 0, 0.0
        self._decisions: dict[tuple[State, int, bool], Decision] = {}

    @contextmanager
    def budget(self, calls: int, share: float = 1.0) -> Iterator[None]:
        """Allow a block so many calls, and a share of the time that is left. It ends quietly when either is spent."""
        self._limits = self.calls + calls, self.spent + share * (self.seconds - self.spent)
        try:
            with suppress(_BudgetSpentError):
                yield
        finally:
            self._limits = 0, 0.0

    @cached_property
    def quick(self) -> Agent:
        """A built-in search with a tenth of its iterations, which has the same tastes. Any other agent as it is."""
        agent: Any = self.agent
        iterations = getattr(agent, "iterations", 0)
        return replace(agent, iterations=max(iterations // 10, min(iterations, 100))) if iterations else agent

    @property
    def can_evaluate(self) -> bool:
        """Whether the agent has an evaluation that can be asked by itself, on the scale of its values."""
        return hasattr(self.agent, "evaluate") and getattr(self.agent, "objective", None) == "result"

    def evaluate(self, positions: Sequence[State], side: str) -> list[float]:
        """The agent's evaluation of each position, for one side. It takes microseconds, so no budget applies."""
        values = cast(Any, self.agent).evaluate(positions) if positions else []
        return [value if one.side == side else -value for one, value in zip(positions, values, strict=True)]

    def seed_of(self, trial: int) -> int:
        """Trial 0 has the seed of the decision itself."""
        return child_seed(self.seed, "trial", trial) if trial else self.seed

    def ask(self, position: State, trial: int = 0, tree: bool = False, quick: bool = False) -> Decision:
        """The agent's decision under the seed of a trial. Call it inside `budget`. Asking twice costs nothing."""
        known = self._decisions.get((position, trial, quick))
        if known and (known.tree or not tree):
            return known
        self._check_budget()
        agent, seed, started = self.quick if quick else self.agent, self.seed_of(trial), perf_counter()
        try:
            decision = _with_tree(agent, position, seed) if tree else agent.decide(position, seed)
        except AgentFailedError as error:
            # The decision that was asked about stands, so it still gets an answer.
            self.failure = str(error)
            raise _BudgetSpentError from None
        except ValueError:  # A built-in agent may refuse a position, as `perfect` does beyond its tables.
            raise _BudgetSpentError from None
        if self.calls:
            self.spent += perf_counter() - started
        self.calls += 1
        self._decisions[position, trial, quick] = decision
        return decision

    def rate(self, position: State, move: str, share: float) -> float:
        """The value of one move by a search with a share of the agent's iterations, which costs time but no call.

        It is 0 for an agent that cannot keep to one move.
        """
        self._check_budget()
        iterations, started = ceil(share * getattr(self.agent, "iterations", 0)), perf_counter()
        found = self.agent.search_again(position, move, self.seed, iterations)
        self.spent += perf_counter() - started
        return (found and found[0].value) or 0.0

    def glance(self, position: State) -> str | None:
        """The move of a quick search, which costs time but no call. None for an agent that has no such search."""
        if self.quick == self.agent:
            return None
        self._check_budget()
        started = perf_counter()
        move = self.quick.decide(position, self.seed).move
        self.spent += perf_counter() - started
        return str(move)

    def _check_budget(self) -> None:
        calls, seconds = self._limits
        if self.failure or self.calls >= calls:
            raise _BudgetSpentError
        if self.spent >= seconds:
            self.out_of_time = True
            raise _BudgetSpentError


def _with_tree(agent: Agent, position: State, seed: int) -> Decision:
    if not (grow := getattr(agent, "grow", None)):
        return agent.decide_with_tree(position, seed)
    # To copy a compiled search's whole tree takes ten times as long as to grow it, and little of it is read.
    tree = grow(position, seed)
    return replace(tree.decision(), tree=tree.root)


def copy_of(agent: Any) -> Agent:
    """The agent in processes of its own, so that experiments leave no trace in the memory of one that plays on."""
    if not hasattr(agent, "restarted"):  # A built-in agent has no memory.
        return agent
    if agent not in _copies:
        _copies[agent] = agent.restarted()
    return _copies[agent]
