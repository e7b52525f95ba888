"""A comparison from start to end."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from whymove.common.progress import Progress, silent
from whymove.executor import open_executor
from whymove.experiments.compare import figures
from whymove.experiments.compare.disagreements import MAX_SHOWN, SHOWN, sharpest
from whymove.experiments.compare.measures import measure
from whymove.experiments.compare.plan import BUDGET, GAMES, OPPONENT, Plan
from whymove.experiments.compare.record import complete_record, read_games, read_positions
from whymove.experiments.compare.report import save
from whymove.experiments.compare.result import Comparison
from whymove.experiments.compare.verdicts import verdicts
from whymove.folders import Folders, claim_folders
from whymove.runs.options import listed, opening, whole


def compare(
    agents: Iterable[Any] | Any = (),
    *,
    ablate: bool = False,
    budget: int = BUDGET,
    games: int = GAMES,
    opponent: Any = OPPONENT,
    start: str | None = None,
    rules: Any = None,
    disagreements: int = SHOWN,
    seed: int = 0,
    name: str | None = None,
    out: str | Path = ".",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Let each agent play `games` games against `opponent`, while all of them decide on its positions.

    `budget` is the calls of the forward model that a decision may take. With `ablate`, the first agent enters
    with every pruning of its tree policy. Games that an earlier run has finished are not played again.
    """
    disagreements = whole("disagreements", disagreements, 0, MAX_SHOWN)
    plan = Plan.of(listed(agents), ablate, opponent, opening(start, rules), budget, games, seed)
    with (
        open_executor(workers, scheduler) as executor,
        claim_folders(out, "compare", plan.settings(), name, plan.players) as folders,
    ):
        complete_record(plan, folders, executor, progress)
        found = _analyse(plan, folders, disagreements)
        save(found, disagreements)
    return found


def _analyse(plan: Plan, folders: Folders, disagreements: int) -> Comparison:
    games = read_games(folders.logs)
    measures = measure(plan, games, read_positions(plan, folders.logs))
    agents, pairs = figures.agents_table(plan, games, measures), figures.pairs_table(plan, measures)
    positions = measures[measures["shadow"] == 0]
    return Comparison(
        plan,
        folders,
        positions=len(positions),
        covered=int(positions["covered"].sum()),
        critical=int(positions["thrown_away"].count()),
        agents=agents,
        pairs=pairs,
        convergence=figures.convergence_table(plan, measures),
        terms=figures.terms_table(plan, agents, pairs),
        verdicts=list(verdicts(measures, agents, pairs)),
        disagreements=sharpest(plan, games, read_positions(plan, folders.logs), measures, disagreements),
    )
