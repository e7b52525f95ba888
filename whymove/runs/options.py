"""Checking what a comparison, a tournament or a playtest is asked for, in the same words for all."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from search.agent import Agent
from whymove.agents.registry import agent_for
from whymove.games import Game, game_named, game_of
from whymove_base.state import State


def whole(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


def whole_seed(seed: object) -> int:
    if not isinstance(seed, Integral):
        raise ValueError(f"the seed must be a whole number, not {seed!r}")
    return int(seed)


def opening(start: str | None, rules: Any) -> Any:
    """The position that the games begin from. One in which there is nothing to play is refused."""
    game = game_named(rules)
    position = game.start(start)
    if outcome := position.outcome():
        ending = f"{outcome.winner} has won" if outcome.winner else "it is drawn"
        raise ValueError(f"there is nothing to play from {game.describe(position)}: {ending}")
    if game.family == "checkers" and not position.board[1]:  # type: ignore[attr-defined]
        raise ValueError(f"there is nothing to play from {game.describe(position)}: {position.side} has won")
    return position


def checkers_rules(rules: Any, command: str) -> Any:
    """The rules of checkers that are named, for a command that plays no other game."""
    game: Any = game_named(rules)
    if game.family != "checkers":
        raise ValueError(f"{command} is for checkers alone, so its rules are english or paper, not {game}")
    return game.rules


def game_settings(start: State) -> dict[str, str]:
    """The start and the game, for a result's settings."""
    game = game_of(start)
    settings = {"start": game.describe(start), "rules": game.name}
    return {**settings, "rules_fingerprint": game.fingerprint} if game.fingerprint else settings


def listed(agents: Iterable[Any] | Any) -> list[Any]:
    """One agent, or any collection of them, as a list."""
    return list(agents) if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]


def named_agent(spec: Any, game: Game | None = None) -> tuple[str, Agent]:
    """The agent under the text that it was given by, which therefore names it again."""
    player = agent_for(game or game_named(), spec)
    return str(spec).strip() if isinstance(spec, str | Path) else player.spec, player


def distinct_agents(specs: Iterable[Any], game: Game) -> dict[str, Agent]:
    named: dict[str, Agent] = {}
    for name, player in (named_agent(spec, game) for spec in specs):
        for earlier, other in named.items():
            if other.spec == player.spec:
                raise ValueError(f"{earlier} and {name} are the same agent; name each once")
        named[name] = player
    return named


def described(agents: Mapping[str, Agent]) -> list[dict[str, str]]:
    """All that decides how they play, for a result's settings."""
    return [{"name": name, "spec": one.spec, "fingerprint": one.fingerprint} for name, one in agents.items()]
