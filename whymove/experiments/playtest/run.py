"""A playtest from start to end."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from random import Random
from typing import Any

from checkers.movegen import REWARD
from checkers.position import Position
from checkers.rules import Rules
from checkers.tables.probe import covers
from search.agent import Agent
from search.perfect import PerfectAgent
from whymove.common.seeds import child_seed
from whymove.experiments.playtest.exploits import find_exploits
from whymove.experiments.playtest.games import Balance, SelfPlay
from whymove.experiments.playtest.material import advantage, king_in_men, random_material
from whymove.experiments.playtest.report import report_of
from whymove.experiments.playtest.result import Level, Playtest
from whymove.experiments.playtest.routes import GOALS, Route, shortest_route
from whymove.experiments.playtest.tuning import tune
from whymove.games import game_named
from whymove.runs.matches import games_file
from whymove.runs.options import (
    RunOptions,
    checkers_rules,
    described,
    distinct_agents,
    listed,
    opening,
    whole,
)
from whymove.runs.result import open_run

LEVELS = ("random", "greedy", "hybrid:iterations=20", "hybrid:iterations=200")
MAX_LEVELS = 10
MAX_GAMES = 10_000
MAX_POINTS = 1_000_000


def run_playtest(
    start: str | None = None,
    rules: Any = None,
    *,
    capture_points: int | None = None,
    crown_points: int | None = None,
    agents: Iterable[Any] | Any = LEVELS,
    games: int = 100,
    goals: Sequence[str] = ("crown", "capture"),
    target: float | str | None = None,
    **options: Any,
) -> Playtest:
    """Measure balance, length and a king's worth in checkers, and search for routes and reward exploits.

    Games that an earlier run has finished are not played again.

    Parameters
    ----------
    start, rules : optional
        As in `RunOptions`. `rules` may also be a `checkers.rules.Rules`.
    capture_points, crown_points : int, optional
        The rewards to test. The default is 7 for each.
    agents : an agent or a sequence of them
        The skill levels, weakest first. Each plays against itself.
    games : int
        From the start, for each level.
    goals : sequence of str
        Find the shortest route to each of these: `crown`, `capture` or `win`.
    target : float or str, optional
        Also search for starts from which red scores this, such as `0.7` or `"70%"`.
    **options
        `seed`, `name`, `out`, `workers`, `scheduler` and `progress`: see `RunOptions`.

    Returns
    -------
    Playtest
        Print it, or use `to_dict()`.

    Raises
    ------
    ValueError
        If an argument is invalid, an agent fails, or the name holds another result.
    """
    shared = RunOptions(**options)
    priced = _priced(checkers_rules(rules, "playtest"), capture_points, crown_points)
    first, levels = opening(start, priced), _levels(listed(agents), priced)
    wanted, goals = None if target is None else _share(target), _goals(goals)
    games, seed = whole("games", games, 2, MAX_GAMES), shared.seed
    settings = {
        "start": first.fen(),
        "rules": asdict(priced),
        "agents": described(levels),
        "games": games,
        "goals": goals,
        "target": wanted,
        "seed": seed,
    }
    with open_run("playtest", settings, shared, levels.values()) as run:
        with run.schedule(partial(games_file, game_named(priced))) as schedule:
            self_play = SelfPlay(schedule, seed)
            measured = _measure(first, levels, games, Random(child_seed(seed, "material")), self_play)
            tuning = None
            if wanted is not None:
                label, player = list(levels.items())[len(levels) // 2]
                play = partial(self_play.play, label, player)
                can_play = covers if isinstance(player, PerfectAgent) else lambda _: True
                tuning = tune(first, wanted, label, games, child_seed(seed, "tuning"), play, can_play)
        searches = [partial(shortest_route, first, goal, side) for goal in goals for side in ("red", "white")]
        routes: list[Route] = []
        for route in run.executor.run(searches):
            routes.append(route)
            shared.progress("Routes", len(routes), len(searches))
        routes.sort(key=lambda route: (goals.index(route.goal), route.side))
        exploits = find_exploits(first, child_seed(seed, "exploits"))
        found = Playtest(
            first, measured, tuple(routes), exploits, tuning, self_play.table(), settings, run.folders
        )
        report = report_of(found)
        run.folders.save(found.tables(), report.figures())
        return replace(found, report=report)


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
    """Read a share, in which `0.7`, `70` and `70%` are the same."""
    if found := re.fullmatch(r"([0-9]*[.,]?[0-9]+) *(%?)", str(target).strip()[:30]):
        number = float(found[1].replace(",", "."))
        if number <= 100:
            return round(number / 100, 9) if found[2] or number > 1 else number
    raise ValueError(f"the target is red's score, such as 70% or 0.7, unlike {str(target)[:40]!r}")
