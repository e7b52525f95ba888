"""Evolving finite-state controllers from constraints, then evaluating and saving them."""

from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from search.agent import Agent
from whymove.agents.evolved.policy import Policy
from whymove.agents.evolved.saved import Controller
from whymove.common.progress import Progress, silent
from whymove.common.seeds import child_seed
from whymove.executor import open_executor
from whymove.experiments.evolve.constraints import read_constraints
from whymove.experiments.evolve.drawing import controller_svg
from whymove.experiments.evolve.environment import MAX_GAMES, environment_of
from whymove.experiments.evolve.evaluation import evaluate
from whymove.experiments.evolve.genetic import Evaluator, difference, evolve_controllers
from whymove.experiments.evolve.result import EvolvedController, FsmResult
from whymove.folders import claim_folders
from whymove.runs.options import whole, whole_seed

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
) -> FsmResult:
    """Evolve different finite-state controllers, measure each in fresh games, and save them.

    Parameters
    ----------
    constraints : str, Path or dict, optional
        A TOML file, or a dict with its keys. The default is the example file.
    count : int
        How many controllers to evolve, up to 500.
    level : int, optional
        Overrides the constraints' level. At 2 they offer bait, and at 3 they also infer the enemy's goal.
    games : int
        The fresh games that measure each controller.
    opponent : str or Agent
        `random`, or an `fsm` or `utility` agent.
    start, rules : str, optional
        The game to evolve for. The default is `3v3` under `english` rules.
    seed : int
        The same seed gives the same files, whatever the workers.
    name, out, workers, scheduler, progress
        As for `run_study`.

    Returns
    -------
    FsmResult
        Print it, or use `to_dict()`, `files` or `agents()`. It reports a constraint that was too hard as missed.

    Raises
    ------
    ValueError
        If an argument is invalid, the constraints contradict each other, or no controller can be beaten.
    """
    count, games = whole("count", count, 1, MAX_COUNT), whole("games", games, 2, MAX_GAMES)
    seed = whole_seed(seed)
    asked, environment = read_constraints(constraints, level), environment_of(start, rules, opponent)
    evaluator = Evaluator(asked, environment)
    settings = environment.settings | {
        "count": count,
        "games": games,
        "seed": seed,
        "constraints": asked.model_dump(),
    }
    with open_executor(workers, scheduler) as executor, claim_folders(out, "fsm", settings, name) as folders:
        progress("Evolving", 0, count)
        environment.compile()
        children, generations = evolve_controllers(evaluator, count, seed, executor, progress)
        if not children:
            raise ValueError(
                f"no controller was found that can be beaten from {environment.settings['start']}"
            )

        names = [f"controller-{number:0{len(str(max(count, 10)))}}" for number in range(1, len(children) + 1)]
        tasks = (
            partial(_evaluated, name, evaluator, child.policy, games, child_seed(seed, "fresh", name))
            for name, child in zip(names, children, strict=True)
        )
        controllers = []
        for controller in executor.run(tasks):
            controllers.append(controller)
            progress("Measuring", len(controllers), len(children))
        controllers.sort(key=lambda controller: controller.name)
        closest = min(
            (difference(one.behaviour, other.behaviour) for one, other in combinations(children, 2)),
            default=None,
        )
        result = FsmResult(
            controllers, evaluator, generations, closest, constraints is None, settings, folders
        )
        result.save()
        return result


def _evaluated(name: str, evaluator: Evaluator, policy: Policy, games: int, seed: int) -> EvolvedController:
    asked, settings = evaluator.constraints, evaluator.environment.settings
    saved = Controller.of(policy, asked.level, asked.states, settings["start"], settings["rules"])
    evaluation = evaluate(evaluator, saved.policy(), games, seed)
    return EvolvedController(name, saved, evaluation, controller_svg(saved, evaluation.steps, name))
