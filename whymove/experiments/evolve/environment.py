"""The environment in which an agent is evolved: the start, the rules and the opponent."""

from dataclasses import dataclass
from typing import Any

from checkers.position import Position
from checkers.rules import STARTS
from search.agent import Agent
from whymove.agents.evolved.agents import policy_of
from whymove.agents.evolved.policy import Policy, choices
from whymove.agents.registry import agent
from whymove.experiments.evolve.batch import Match
from whymove.runs.options import checkers_rules, opening

MAX_GAMES = 100_000


@dataclass(frozen=True)
class Environment:
    start: Position
    opponent: Policy
    settings: dict[str, Any]

    def match(self, policy: Policy, seed: int) -> Match:
        return Match.of(policy, self.opponent, self.start, seed)

    def compile(self) -> None:
        """Compile the kernels in this process, so that the workers find them in the cache."""
        self.match(Policy(), 0).tallies(1)
        choices(Policy(), self.start.board, (), self.start.rules, 0)

    @property
    def options(self) -> dict[str, str]:
        """The command-line options that give this environment."""
        return {name: self.settings[name] for name in ("opponent", "start", "rules")}

    def __str__(self) -> str:
        return "against {opponent}, from {start} under {rules} rules".format_map(self.settings)


def environment_of(start: str | None, rules: Any, opponent: str | Agent) -> Environment:
    """Check the options and make their environment. The default game is `3v3` under `english` rules."""
    position, player = opening(start, checkers_rules(rules, "evolve")), agent(opponent)
    names = (name for name in STARTS if Position.start(name).setup == position.setup)
    settings = {
        "start": next(names, position.fen()),
        "rules": position.rules.name,
        "opponent": player.spec,
        "opponent_fingerprint": player.fingerprint,
    }
    return Environment(position, policy_of(player), settings)
