"""Evolving finite-state controllers from constraints, then evaluating and saving them."""

from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from search.agent import Agent
from whymove.agents.evolved.policy import Policy
from whymove.agents.evolved.saved import Controller
from whymove.common.seeds import child_seed
from whymove.experiments.evolve.constraints import read_constraints
from whymove.experiments.evolve.drawing import controller_svg
from whymove.experiments.evolve.environment import MAX_GAMES, environment_of
from whymove.experiments.evolve.evaluation import Evaluation, evaluate
from whymove.experiments.evolve.genetic import Evaluator, Individual, difference, evolve_controllers
from whymove.experiments.evolve.result import EvolvedController, FsmResult
from whymove.runs.options import RunOptions, whole
from whymove.runs.result import Schedule, open_run

MAX_COUNT = 500


def evolve_fsm(
    constraints: str | Path | dict[str, Any] | None = None,
    *,
    count: int = 30,
    level: int | None = None,
    games: int = 4000,
    opponent: str | Agent = "random",
    **options: Any,
) -> FsmResult:
    """Evolve different finite-state controllers, measure each in fresh games, and save them.

    A stopped run goes on where it was, and a finished one is not played again.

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
    **options
        `rules`, `start`, `seed`, `name`, `out`, `workers`, `scheduler` and `progress`: see `RunOptions`.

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
    shared = RunOptions(**options)
    asked, environment = (
        read_constraints(constraints, level),
        environment_of(shared.start, shared.rules, opponent),
    )
    evaluator = Evaluator(asked, environment)
    settings = environment.settings | {
        "count": count,
        "games": games,
        "seed": shared.seed,
        "constraints": asked.model_dump(),
    }
    with open_run("fsm", settings, shared) as run:
        shared.progress("Evolving", 0, count)
        environment.compile()
        with run.schedule() as schedule:
            children, generations = evolve_controllers(
                evaluator, count, shared.seed, schedule, shared.progress
            )
            controllers = _measured(children, count, evaluator, games, shared.seed, schedule)
        closest = min(
            (difference(one.behaviour, other.behaviour) for one, other in combinations(children, 2)),
            default=None,
        )
        result = FsmResult(
            controllers, evaluator, generations, closest, constraints is None, settings, run.folders
        )
        result.save()
        return result


def _measured(
    children: list[Individual], count: int, evaluator: Evaluator, games: int, seed: int, schedule: Schedule
) -> list[EvolvedController]:
    asked, settings = evaluator.constraints, evaluator.environment.settings
    if not children:
        raise ValueError(f"no controller was found that can be beaten from {settings['start']}")
    saved = {
        f"controller-{number:0{len(str(max(count, 10)))}}": Controller.of(
            child.policy, asked.level, asked.states, settings["start"], settings["rules"]
        )
        for number, child in enumerate(children, start=1)
    }
    tasks = (
        partial(_evaluation, evaluator, one.policy(), games, child_seed(seed, "fresh", name))
        for name, one in saved.items()
    )
    found = [Evaluation.from_json(asked.soft_constraints(), one) for one in schedule.map(tasks, "Measuring")]
    return [
        EvolvedController(name, one, evaluation, controller_svg(one, evaluation.steps, name))
        for (name, one), evaluation in zip(saved.items(), found, strict=True)
    ]


def _evaluation(evaluator: Evaluator, policy: Policy, games: int, seed: int) -> tuple:
    return evaluate(evaluator, policy, games, seed).to_json()
