"""From a comparison's logs to its result."""

from whymove.experiments.compare import figures
from whymove.experiments.compare.disagreements import SHOWN, sharpest
from whymove.experiments.compare.measures import measure
from whymove.experiments.compare.partings import with_partings
from whymove.experiments.compare.plan import Plan
from whymove.experiments.compare.record import read_games, read_positions
from whymove.experiments.compare.result import Comparison
from whymove.experiments.compare.verdicts import verdicts
from whymove.folders import Folders
from whymove.report import command_line


def analyse(plan: Plan, folders: Folders, disagreements: int) -> Comparison:
    """Derive the result from the two logs, and explain this many disagreements."""
    games = read_games(folders.logs)
    measures = measure(plan, games, read_positions(plan, folders.logs))
    agents, pairs = figures.agents_table(plan, games, measures), figures.pairs_table(plan, measures)
    positions = measures[measures["shadow"] == 0]
    command = command_line(
        *("compare", *plan.asked),
        ablate=bool(plan.terms),
        budget=plan.budget,
        games=plan.games,
        opponent=plan.opponent.name,
        start=plan.game.describe(plan.start) or None,
        rules=plan.game.name,
        seed=plan.seed,
        disagreements=None if disagreements == SHOWN else disagreements,
    )
    return Comparison(
        plan,
        folders,
        positions=len(positions),
        covered=int(positions["covered"].sum()),
        estimated=int(positions["estimated"].sum()),
        critical=int(positions["thrown_away"].count()),
        agents=agents,
        pairs=pairs,
        convergence=figures.convergence_table(plan, measures),
        terms=figures.terms_table(plan, agents, pairs),
        verdicts=with_partings(plan, games, measures, list(verdicts(measures, agents, pairs))),
        disagreements=sharpest(plan, games, read_positions(plan, folders.logs), measures, disagreements),
        command=command,
    )
