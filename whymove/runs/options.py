"""Checking what a comparison, a tournament or a playtest is asked for, in the same words for all."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from checkers.position import STARTS, Position
from checkers.rules import Rules
from search.agent import Agent
from whymove.agents.registry import agent


def whole(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


def whole_seed(seed: object) -> int:
    if not isinstance(seed, Integral):
        raise ValueError(f"the seed must be a whole number, not {seed!r}")
    return int(seed)


def opening(start: str, rules: str | Rules) -> Position:
    if ":" not in start and start.strip().lower() not in STARTS:
        raise ValueError(f"unknown start {start[:40]!r}; give {', '.join(STARTS)} or a FEN")
    position = Position.start(start, rules)
    if outcome := position.outcome():
        raise ValueError(f"there is nothing to play from {position.fen()}: {outcome.winner} has won")
    if not position.board[1]:
        raise ValueError(f"there is nothing to play from {position.fen()}: {position.side} has won")
    return position


def listed(agents: Iterable[Any] | Any) -> list[Any]:
    """One agent, or any collection of them, as a list."""
    return list(agents) if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]


def named_agent(spec: Any) -> tuple[str, Agent]:
    """The agent under the text that it was given by, which therefore names it again."""
    player = agent(spec)
    return str(spec).strip() if isinstance(spec, str | Path) else player.spec, player


def distinct_agents(specs: Iterable[Any]) -> dict[str, Agent]:
    named: dict[str, Agent] = {}
    for name, player in map(named_agent, specs):
        for earlier, other in named.items():
            if other.spec == player.spec:
                raise ValueError(f"{earlier} and {name} are the same agent; name each once")
        named[name] = player
    return named


def described(agents: Mapping[str, Agent]) -> list[dict[str, str]]:
    """All that decides how they play, for a result's settings."""
    return [{"name": name, "spec": one.spec, "fingerprint": one.fingerprint} for name, one in agents.items()]
