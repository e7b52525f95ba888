"""Where and against whom an agent is evolved."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from checkers.position import Position
from checkers.rules import STARTS
from search.agent import Agent
from whymove.agents import agent
from whymove.evolve.agents import policy_of
from whymove.evolve.batch import Match
from whymove.evolve.policy import Policy, choices

MAX_GAMES = 100_000


@dataclass(frozen=True)
class Ground:
    start: Position
    opponent: Policy
    settings: dict[str, Any]

    def match(self, policy: Policy, seed: int) -> Match:
        return Match.of(policy, self.opponent, self.start, seed)

    def compile(self) -> None:
        """Once and here, or each worker would."""
        self.match(Policy(), 0).tallies(1)
        choices(Policy(), self.start.board, (), self.start.rules, 0)

    @property
    def options(self) -> dict[str, str]:
        """As a command takes them."""
        return {name: self.settings[name] for name in ("opponent", "start", "rules")}

    def __str__(self) -> str:
        return "against {opponent}, from {start} under {rules} rules".format_map(self.settings)


def ground_of(start: str | None, rules: str | None, opponent: str | Agent) -> Ground:
    position, player = Position.start(start or "3v3", rules or "english"), agent(opponent)
    if outcome := position.outcome():
        raise ValueError(f"the game is over at the start: {outcome.winner} has won")
    names = (name for name in STARTS if Position.start(name).setup == position.setup)
    settings = {
        "start": next(names, position.fen()),
        "rules": position.rules.name,
        "opponent": player.spec,
        "opponent_fingerprint": player.fingerprint,
    }
    return Ground(position, policy_of(player), settings)


def check_range(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= value <= high:
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
