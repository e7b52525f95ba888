"""What all agents share. An agent is a frozen dataclass whose fields are its options."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from functools import cached_property
from hashlib import sha256
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar

from search.decision import Candidate, Decision
from search.interrupts import stop_if_cancelled
from whymove_base.state import GameOverError, Move, State

MAX_BUDGET = 10**12


class InvalidAgentError(ValueError):
    """No agent has this name, this option or this value for it."""


class AgentFailedError(ValueError):
    """Someone's own agent raised, hung, died or played illegally. The message names the position."""


def number(default: float, low: float, high: float) -> Any:
    """An option that lies from `low` to `high`."""
    return field(default=default, metadata={"range": (low, high)})


def extra(default: object, **limits: object) -> Any:
    """An option that `spec` names only when it is set, so that specs stored without it stay the same."""
    return field(default=default, kw_only=True, metadata={"extra": True, **limits})


def one_of(default: str, *others: str) -> Any:
    return field(default=default, metadata={"choices": (default, *others)})


@dataclass(frozen=True)
class Agent(ABC):
    name: ClassVar[str]
    state_type: ClassVar[type] = object  # a compiled agent takes only the positions of checkers
    draws_lot: ClassVar[bool] = False  # it makes one random choice for a whole game

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if "range" in option.metadata:
                low, high = option.metadata["range"]
                if not low <= value <= high:
                    raise InvalidAgentError(f"{option.name} must be from {low:,} to {high:,}, not {value}")
            if (choices := option.metadata.get("choices")) and value not in choices:
                raise InvalidAgentError(f"{option.name} must be {' or '.join(choices)}, not {value!r}")

    @property
    def spec(self) -> str:
        """The text that names this agent with every option, so it outlasts a change of defaults."""
        options = ",".join(
            f"{option.name}={_written(getattr(self, option.name))}"
            for option in fields(self)
            if "extra" not in option.metadata or getattr(self, option.name) != option.default
        )
        return f"{self.name}:{options}" if options else self.name

    @cached_property
    def fingerprint(self) -> str:
        """A digest of what decides this agent's play besides its spec, such as the content of its file."""
        file = getattr(self, "file", "")
        return sha256(Path(file).read_bytes()).hexdigest()[:16] if file else ""

    def decide(self, position: State, seed: int = 0) -> Decision:
        """Choose a move. The same position, history and seed always give the same decision.

        Parameters
        ----------
        position : State
            A position of a game that this agent plays.
        seed : int
            The source of every random choice.

        Returns
        -------
        Decision

        Raises
        ------
        GameOverError
            If the game has ended.
        """
        return self._decide(position, self._checked(position, seed))

    def decide_with_tree(self, position: State, seed: int = 0) -> Decision:
        """The decision of `decide`, with its `tree` set if this agent shows one."""
        return self.decide(position, seed)

    def search_again(
        self, position: State, move: Move | str, seed: int = 0, iterations: int | None = None
    ) -> tuple[Candidate, int] | None:
        """Search one move alone, with `iterations` or else the agent's own number of them.

        Returns what was learned and the number that was allowed, or None if this agent cannot keep to one move.
        """
        return None

    def _checked(self, position: State, seed: int) -> int:
        """Refuse another game or a finished one, and return the seed as an int64."""
        stop_if_cancelled()
        if not isinstance(position, self.state_type):
            raise InvalidAgentError(
                f"this {self.name} agent plays only checkers; "
                f"make one for {position.rules} with whymove.agent(NAME, rules={str(position.rules)!r})"
            )
        if outcome := position.outcome():
            ending = f"{outcome.winner} has won" if outcome.winner else f"it is drawn by {outcome.reason}"
            raise GameOverError(f"the game is over: {ending}")
        if not isinstance(seed, Integral):
            raise InvalidAgentError(f"the seed must be a whole number, not {seed!r}")
        return int(seed) % 2**63

    @abstractmethod
    def _decide(self, position: Any, seed: int) -> Decision:
        """`decide`, for a game that is not over and a seed that fits an int64."""


@dataclass(frozen=True)
class BudgetedAgent(Agent):
    """A search that can be held to `budget` calls of the forward model, which plays one move on a board.

    It stops at the budget or at a limit of its own, whichever comes first. Work that the budget cuts short is
    thrown away, so nothing that lies past the budget reaches the decision.
    """

    budget: int = extra(0, range=(0, MAX_BUDGET))  # 0 sets no limit, and counts nothing


def _written(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
