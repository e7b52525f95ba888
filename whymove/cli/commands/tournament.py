from pathlib import Path
from typing import Annotated

import typer

from whymove.cli.options import Name, Out, RulesName, Scheduler, Seed, Start, Workers, given, option
from whymove.cli.output import JsonFlag, progress_bar, show

app = typer.Typer()


@app.command()
def tournament(
    agents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="AGENT...",
            help="Two or more, such as hybrid uct:iterations=300 random.",
            show_default=False,
        ),
    ] = None,
    payoffs: Annotated[
        Path | None,
        option("--payoffs", "FILE.csv", "Play nothing, and analyse this matrix of win percentages."),
    ] = None,
    games: Annotated[
        int | None,
        option("--games", "N", "For each pair; with --payoffs, those behind a percentage.  [default: 40]"),
    ] = None,
    start: Start = None,
    rules: RulesName = None,
    epsilon: Annotated[
        float | None, option("--epsilon", "P", "How often epsilon-nash exploits.  [default: 0.4]")
    ] = None,
    alpha: Annotated[
        float | None, option("--alpha", "P", "How often alpha-greedy explores.  [default: 0.2]")
    ] = None,
    by_rate: Annotated[
        bool, typer.Option("--by-rate", help="Let alpha-greedy go by win rate, not by number of wins.")
    ] = False,
    seed: Seed = None,
    name: Name = None,
    out: Out = Path(),
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Play a round robin: payoffs, ratings, the Nash mixture, dominance, and a contest of ways of choosing.

    Each pair plays varied starts with both colours. The same command resumes a tournament that was stopped.
    """
    from whymove.experiments.tournament.run import run_tournament

    with progress_bar() as progress:
        found = run_tournament(
            agents or (),
            payoffs=payoffs,
            games=games,
            start=start,
            rules=rules,
            by_rate=by_rate,
            name=name,
            out=out,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            **given(epsilon=epsilon, alpha=alpha, seed=seed),
        )
    show(found, as_json)
