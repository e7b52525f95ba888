"""The agent that picks another agent for each game."""

from dataclasses import InitVar, dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from search.agent import Agent, InvalidAgentError, number, one_of
from search.decision import Decision
from whymove.agents.portfolio.choosing import ALPHA, EPSILON, METHODS, UNKNOWN, Chooser, Memory
from whymove.agents.portfolio.payoffs import read_payoffs
from whymove.agents.registry import agent_for, untrusted_agent
from whymove.common.seeds import LOTS
from whymove.games import Game, game_named

SHIPPED_PAYOFFS = Path(__file__).with_name("portfolio.csv")


@dataclass(frozen=True)
class PortfolioAgent(Agent):
    """One of the agents that the payoff matrix in `file` names, picked by `method` and kept for the whole game.

    A decision may depend on no earlier game, so by itself this agent knows only the matrix and whom it is
    `against`. A tournament keeps a `Memory` for it, and calls `pick` between games.
    """

    name = "portfolio"
    draws_lot = True

    file: str = ""
    method: str = one_of(*METHODS)
    against: str = ""  # the opponent's name in the matrix, or the number of its row
    epsilon: float = number(EPSILON, 0, 1)
    alpha: float = number(ALPHA, 0, 1)
    by_rate: bool = False
    own_code: bool = False  # let the matrix name agents that run code
    game: InitVar[Game | None] = None  # by default, checkers

    def __post_init__(self, game: Game | None) -> None:
        super().__post_init__()
        game = game or game_named()
        if not self.file and game.family != "checkers":
            raise InvalidAgentError(
                f"the portfolio's own matrix is for checkers; for {game}, give file= a tournament's payoffs.csv"
            )
        # A bad file is refused now, and a good one's content travels with the agent.
        vars(self).update(game=game, _members=self._load_members(game))
        self.new_memory()

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(read_payoffs(self.file or SHIPPED_PAYOFFS), self.epsilon, self.alpha, self.by_rate)

    @property
    def names(self) -> tuple[str, ...]:
        return self._chooser.payoffs.names

    @property
    def members(self) -> tuple[Agent, ...]:
        return vars(self)["_members"]

    def _load_members(self, game: Game) -> tuple[Agent, ...]:
        if any(name.partition(":")[0].strip().lower() == self.name for name in self.names):
            raise InvalidAgentError(f"{self.file} names a portfolio, and one cannot hold another")
        try:
            return tuple(
                agent_for(game, name) if self.own_code else untrusted_agent(name, files=True, game=game)
                for name in self.names
            )
        except InvalidAgentError as error:
            hint = "" if self.own_code else " (one that runs your own code needs own_code=true)"
            raise InvalidAgentError(f"each name in {self.file} must be an agent{hint}: {error}") from None

    @property
    def fingerprint(self) -> str:
        members = " ".join(member.spec + member.fingerprint for member in self.members)
        return sha256(members.encode() + self._chooser.payoffs.scores.tobytes()).hexdigest()[:16]

    def new_memory(self) -> Memory:
        memory = Memory(1, len(self.names))
        if self.against:
            rows = {str(row + 1): row for row in range(len(self.names))}
            rows |= {name.lower(): row for row, name in enumerate(self.names)}
            if self.against.lower() not in rows:
                raise InvalidAgentError(
                    f"against must be a row's number or one of {' '.join(self.names)}, not {self.against!r}"
                )
            memory.observe(np.array([rows[self.against.lower()]]))
        return memory

    def pick(self, memory: Memory, seed: int) -> int:
        """Return the row of the member that is to play."""
        return int(self._chooser.choose(self.method, memory, np.array([Random(seed).random()]))[0])

    def learn(self, memory: Memory, own: int, opponent: Agent, score: float) -> None:
        specs = [member.spec for member in self.members]
        theirs = specs.index(opponent.spec) if opponent.spec in specs else UNKNOWN
        memory.record(np.array([own]), np.array([theirs]), np.array([score]))

    def _decide(self, position: Any, seed: int) -> Decision:
        return self.members[self.pick(self.new_memory(), seed % LOTS)].decide(position, seed)
