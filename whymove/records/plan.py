"""The plan of a study: which games it plays."""

from __future__ import annotations

import re
from dataclasses import dataclass

from whymove.games import Game

PARAMETERS = ("iterations", "simulation_depth", "minimax_depth")


@dataclass(frozen=True)
class Plan:
    """Everything that decides which games are played. Two studies are the same if their plans are."""

    start: str  # as `Game.describe` writes it
    rules: str
    games: int  # per setting
    seed: int
    sides: list[str]  # those that the studied agent plays: both, unless it has an opponent
    lineups: list[Lineup]
    rules_fingerprint: str = ""  # of the code of a user's game


@dataclass(frozen=True)
class Lineup:
    name: str
    parameters: dict[str, int]  # the studied agent's iterations, simulation_depth and minimax_depth
    agents: dict[str, str]  # full specs


def check_plan(plan: Plan, game: Game) -> None:
    """Raise ValueError for a plan that no study could have. A setting's name becomes a path, so it is checked too."""
    game.start(plan.start)
    sides, names = list(game.sides), [lineup.name for lineup in plan.lineups]
    numbers = [plan.games, plan.seed, *(n for lineup in plan.lineups for n in lineup.parameters.values())]
    if not (
        isinstance(plan.rules, str)
        and isinstance(plan.start, str)
        and all(type(number) is int for number in numbers)
        and plan.games > 0
        and plan.sides in (sides[:1], sides[1:], sides)
        and 0 < len(names) == len(set(names))
        and all(re.fullmatch(r"(?!\.)[^/\\:\x00-\x1f]{1,200}", name) for name in names)
        and len({tuple(lineup.parameters) for lineup in plan.lineups}) == 1
        and plan.lineups[0].parameters.keys() <= set(PARAMETERS)
        and all(isinstance(lineup.agents[side], str) for lineup in plan.lineups for side in sides)
    ):
        raise ValueError
