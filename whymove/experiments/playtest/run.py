"""A playtest from start to end."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from checkers.movegen import REWARD
from checkers.position import Position
from checkers.rules import Rules
from checkers.tables.probe import covers
from search.agent import Agent
from search.perfect import PerfectAgent
from whymove.common.progress import Progress, silent
from whymove.common.seeds import child_seed
from whymove.executor import open_executor
from whymove.experiments.playtest.exploits import find_exploits
from whymove.experiments.playtest.games import Balance, SelfPlay
from whymove.experiments.playtest.material import advantage, king_in_men, random_material
from whymove.experiments.playtest.report import save
from whymove.experiments.playtest.result import Level, Playtest
from whymove.experiments.playtest.routes import GOALS, Route, shortest_route
from whymove.experiments.playtest.tuning import tune
from whymove.folders import claim_folders
from whymove.games import game_named
from whymove.runs.matches import open_schedule
from whymove.runs.options import (
    checkers_rules,
    described,
    distinct_agents,
    listed,
    opening,
    whole,
    whole_seed,
)

LEVELS = ("random", "greedy", "hybrid:iterations=20", "hybrid:iterations=200")
MAX_LEVELS = 10
MAX_GAMES = 10_000
MAX_POINTS = 1_000_000


def run_playtest(
    start: str = "3v3",
    rules: str | Rules = "english",
    *,
    capture_points: int | None = None,
    crown_points: int | None = None,
    agents: Iterable[Any] | Any = LEVELS,
    games: int = 100,
    goals: Sequence[str] = ("crown", "capture"),
    target: float | str | None = None,
    seed: int = 0,
    name: str | None = None,
    out: str | Path = ".",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Playtest:
    """Measure balance, length and a king's worth for each agent, and search for routes and reward exploits.

    With `target`, such as `0.7` or `"70%"`, also search for starts from which red scores that.
    """
    priced = _priced(checkers_rules(rules, "playtest"), capture_points, crown_points)
    first, levels = opening(start, priced), _levels(listed(agents), priced)
    wanted, goals = None if target is None else _share(target), _goals(goals)
    games, seed = whole("games", games, 2, MAX_GAMES), whole_seed(seed)
    settings = {
        "start": first.fen(),
        "rules": asdict(priced),
        "agents": described(levels),
        "games": games,
        "goals": goals,
        "target": wanted,
        "seed": seed,
    }
    with (
        open_executor(workers, scheduler) as executor,
        claim_folders(out, "playtest", settings, name, levels.values()) as folders,
        open_schedule(folders, game_named(priced), levels.values(), executor, progress) as schedule,
    ):
        self_play = SelfPlay(schedule, seed)
        measured = _measure(first, levels, games, Random(child_seed(seed, "material")), self_play)
        tuning = None
        if wanted is not None:
            label, player = list(levels.items())[len(levels) // 2]
            tuning = tune(
                first,
                wanted,
                label,
                games,
                child_seed(seed, "tuning"),
                partial(self_play.play, label, player),
                covers if isinstance(player, PerfectAgent) else lambda _: True,
            )
        schedule.confirm()
        searches = [partial(shortest_route, first, goal, side) for goal in goals for side in ("red", "white")]
        routes: list[Route] = []
        for route in executor.run(searches):
            routes.append(route)
            progress("Routes", len(routes), len(searches))
        routes.sort(key=lambda route: (goals.index(route.goal), route.side))
        exploits = find_exploits(first, child_seed(seed, "exploits"))
        found = Playtest(
            first, measured, tuple(routes), exploits, tuning, self_play.table(), settings, folders
        )
        save(found)
        return found


def _measure(
    start: Position, levels: dict[str, Agent], games: int, rng: Random, self_play: SelfPlay
) -> tuple[Level, ...]:
    handicaps = [random_material(start, rng) for _ in range(2 * games)]
    measured = []
    for label, player in levels.items():
        even = self_play.play(label, player, "balance", [start] * games, games * len(levels))
        uneven = self_play.play(label, player, "material", handicaps, len(handicaps) * len(levels))
        king = king_in_men(list(map(advantage, handicaps)), [game.red_score for game in uneven])
        measured.append(Level(label, Balance.of(even), king))
    return tuple(measured)


def _priced(rules: Rules, capture: int | None, crown: int | None) -> Rules:
    capture = rules.capture_points if capture is None else capture
    crown = rules.crown_points if crown is None else crown
    return replace(
        rules,
        capture_points=whole("capture points", capture, 0, MAX_POINTS),
        crown_points=whole("crown points", crown, 0, MAX_POINTS),
    )


def _levels(agents: list[Any], rules: Rules) -> dict[str, Agent]:
    if not 1 <= len(agents) <= MAX_LEVELS:
        raise ValueError(f"give 1 to {MAX_LEVELS} agents as skill levels")
    levels = distinct_agents(agents, game_named(rules))
    if not rules.capture_points == rules.crown_points > 0:
        for label, level in levels.items():
            for player in getattr(level, "members", [level]):
                if getattr(player, "objective", "") == "points" or getattr(player, "prune", False):
                    raise ValueError(
                        f"{label} searches with {REWARD} points for a capture and for a crown, so it cannot "
                        "test other rewards; greedy and your own agents can"
                    )
    return levels


def _goals(goals: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(",".join(listed(goals)).lower().replace(",", " ").split()))
    if unknown := [goal for goal in names if goal not in GOALS]:
        raise ValueError(f"unknown goal {unknown[0][:40]!r}; choose from {', '.join(GOALS)}")
    return names


def _share(target: float | str) -> float:
    """`0.7`, `70` and `70%` are the same."""
    if found := re.fullmatch(r"([0-9]*[.,]?[0-9]+) *(%?)", str(target).strip()[:30]):
        number = float(found[1].replace(",", "."))
        if number <= 100:
            return round(number / 100, 9) if found[2] or number > 1 else number
    raise ValueError(f"the target is red's score, such as 70% or 0.7, unlike {str(target)[:40]!r}")
