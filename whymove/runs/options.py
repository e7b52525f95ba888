"""The options that every run takes, and the checks that all commands share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from search.agent import Agent
from whymove.agents.registry import agent_for
from whymove.common.progress import Progress, silent
from whymove.games import Game, game_named, game_of
from whymove_base.state import State


@dataclass(frozen=True)
class RunOptions:
    """The keywords that `run_study`, `compare`, `run_tournament`, `run_playtest` and the `evolve` functions share.

    Parameters
    ----------
    rules : str, Path or Game, optional
        `english` (the default), `paper`, one of OpenSpiel's games, or a Python file that defines a game.
    start : str, optional
        In checkers `3v3` (the default), `6v6`, `12v12` or a FEN. In another game, its first moves.
    seed : int
        The same seed gives the same files, whatever the workers. The default is 0.
    name : str, optional
        The result's folder in `logs/` and `figures/`.
    out : str or Path
        The folder that holds those two. By default, the working folder.
    workers : int, optional
        The number of processes. The default is one per core, and 0 does everything in this process.
    scheduler : str, optional
        The address or the file of a Dask scheduler, whose workers then play the games.
    progress : callable, optional
        It is called with the stage, the steps done and the steps in all.
    """

    rules: Any = None
    start: str | None = None
    seed: int = 0
    name: str | None = None
    out: str | Path = "."
    workers: int | None = None
    scheduler: str | None = None
    progress: Progress = silent

    def __post_init__(self) -> None:
        if not isinstance(self.seed, Integral):
            raise ValueError(f"the seed must be a whole number, not {self.seed!r}")
        object.__setattr__(self, "seed", int(self.seed))


def whole(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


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
    """Return a name that makes the agent again, and the agent."""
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
    """Describe all that decides how the agents play, for a result's settings."""
    return [{"name": name, "spec": one.spec, "fingerprint": one.fingerprint} for name, one in agents.items()]
