"""The agents that play by a saved file. Without one, each plays by an evolved example."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from checkers.position import Position
from search.agent import Agent, InvalidAgentError, number
from search.decision import Candidate, Decision
from search.simple import RandomAgent
from whymove.agents.evolved.policy import Policy, choices
from whymove.agents.evolved.saved import Controller, Utility

EXAMPLES = Path(__file__).with_name("examples")


@dataclass(frozen=True)
class _SavedAgent(Agent):
    state_type = Position

    file: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self.policy  # a bad file is refused at once, and a good one travels with the agent

    @cached_property
    def policy(self) -> Policy:
        raise NotImplementedError

    def _decide(self, position: Position, seed: int) -> Decision:
        start = position.first_board or position.board
        code = choices(self.policy, start, position.played, position.rules, seed, turns=1)[0, 0]
        moves = {move.code: move for move in position.legal_moves()}
        return Decision(moves[code], tuple(Candidate(move, line=(str(move),)) for move in moves.values()))


@dataclass(frozen=True)
class FsmAgent(_SavedAgent):
    """A finite-state controller. It finds its state again from the moves that led to the position."""

    name = "fsm"

    @cached_property
    def saved(self) -> Controller:
        return Controller.read(self.file or EXAMPLES / "fsm.json")

    @cached_property
    def policy(self) -> Policy:
        return self.saved.policy()


@dataclass(frozen=True)
class UtilityAgent(_SavedAgent):
    """A softmax over the utilities of the moves. The lower the temperature, the higher the skill."""

    name = "utility"

    temperature: float = number(1.0, 0, 1000)

    @cached_property
    def saved(self) -> Utility:
        return Utility.read(self.file or EXAMPLES / "utility.json")

    @cached_property
    def policy(self) -> Policy:
        return self.saved.policy(self.temperature)


def policy_of(opponent: Agent) -> Policy:
    """Return an opponent's policy, or raise `InvalidAgentError` if compiled games cannot play it."""
    if isinstance(opponent, _SavedAgent):
        return opponent.policy
    if isinstance(opponent, RandomAgent):
        return Policy()
    raise InvalidAgentError(
        f"the games are compiled, so the opponent is random, fsm or utility, not {opponent.name}"
    )
