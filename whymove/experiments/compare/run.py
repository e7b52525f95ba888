"""A comparison from start to end."""

from collections.abc import Iterable
from typing import Any

from whymove.experiments.compare.analysis import analyse
from whymove.experiments.compare.disagreements import MAX_SHOWN, SHOWN
from whymove.experiments.compare.plan import BUDGET, GAMES, OPPONENT, Plan
from whymove.experiments.compare.record import complete_record
from whymove.experiments.compare.report import save
from whymove.experiments.compare.result import Comparison
from whymove.runs.options import RunOptions, listed, opening, whole
from whymove.runs.result import open_run


def compare(
    agents: Iterable[Any] | Any = (),
    *,
    ablate: bool = False,
    budget: int = BUDGET,
    games: int = GAMES,
    opponent: Any = OPPONENT,
    disagreements: int = SHOWN,
    **options: Any,
) -> Comparison:
    """Let each agent play games against one opponent, while all of them decide on its positions.

    Games that an earlier run has finished are not played again.

    Parameters
    ----------
    agents : an agent or a sequence of them
        Anything that `agent` takes.
    ablate : bool
        Enter the first agent with every pruning of its tree policy. This is for checkers alone.
    budget : int
        The calls of the forward model that a decision may take.
    games : int
        The games that each agent plays.
    opponent : str or Agent
        The agent that they all play against.
    disagreements : int
        How many of the sharpest to explain.
    **options
        `rules`, `start`, `seed`, `name`, `out`, `workers`, `scheduler` and `progress`: see `RunOptions`.

    Returns
    -------
    Comparison
        Print it, or use `to_dict()` or its tables.

    Raises
    ------
    ValueError
        If an argument is invalid, an agent fails, or the name holds another result.
    """
    shared, disagreements = RunOptions(**options), whole("disagreements", disagreements, 0, MAX_SHOWN)
    start = opening(shared.start, shared.rules)
    plan = Plan.of(listed(agents), ablate, opponent, start, budget, games, shared.seed)
    with open_run("compare", plan.settings(), shared, plan.players) as run:
        complete_record(plan, run)
        found = analyse(plan, run.folders, disagreements)
        save(found)
    return found
