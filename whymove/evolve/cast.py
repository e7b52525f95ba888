"""`whymove evolve fsm`: from constraints to saved, measured controllers."""

from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from search.agent import Agent
from whymove.arguments import whole, whole_seed
from whymove.evolve.breeding import Trial, breed, difference
from whymove.evolve.constraints import read_constraints
from whymove.evolve.drawing import controller_svg
from whymove.evolve.ground import MAX_GAMES, ground_of
from whymove.evolve.measuring import measure
from whymove.evolve.policy import Policy
from whymove.evolve.result import Cast, Member
from whymove.evolve.saved import Controller
from whymove.executor import open_executor
from whymove.folders import claim_folders
from whymove.games import child_seed
from whymove.progress import Progress, silent

MAX_COUNT = 500


def evolve_fsm(
    constraints: str | Path | dict[str, Any] | None = None,
    *,
    count: int = 30,
    level: int | None = None,
    games: int = 4000,
    opponent: str | Agent = "random",
    start: str | None = None,
    rules: str | None = None,
    seed: int = 0,
    name: str | None = None,
    out: str | Path = ".",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Cast:
    """Evolve `count` different controllers, measure each in `games` fresh games, and save them.

    `constraints` is a TOML file, or a dict with its keys. By default it is the example file.
    """
    count, games = whole("count", count, 1, MAX_COUNT), whole("games", games, 2, MAX_GAMES)
    seed = whole_seed(seed)
    asked, ground = read_constraints(constraints, level), ground_of(start, rules, opponent)
    trial = Trial(asked, ground)
    settings = ground.settings | {
        "count": count,
        "games": games,
        "seed": seed,
        "constraints": asked.model_dump(),
    }
    with open_executor(workers, scheduler) as executor, claim_folders(out, "fsm", settings, name) as folders:
        progress("Evolving", 0, count)
        ground.compile()
        children, generations = breed(trial, count, seed, executor, progress)
        if not children:
            raise ValueError(f"no controller was found that can be beaten from {ground.settings['start']}")

        names = [f"controller-{number:0{len(str(max(count, 10)))}}" for number in range(1, len(children) + 1)]
        tasks = (
            partial(_member, name, trial, child.policy, games, child_seed(seed, "fresh", name))
            for name, child in zip(names, children, strict=True)
        )
        members = []
        for member in executor.run(tasks):
            members.append(member)
            progress("Measuring", len(members), len(children))
        members.sort(key=lambda member: member.name)
        closest = min(
            (difference(one.habits, other.habits) for one, other in combinations(children, 2)), default=None
        )
        cast = Cast(members, trial, generations, closest, constraints is None, settings, folders)
        cast.save()
        return cast


def _member(name: str, trial: Trial, policy: Policy, games: int, seed: int) -> Member:
    asked, settings = trial.constraints, trial.ground.settings
    saved = Controller.of(policy, asked.level, asked.states, settings["start"], settings["rules"])
    measured = measure(trial, saved.policy(), games, seed)
    return Member(name, saved, measured, controller_svg(saved, measured.steps, name))
