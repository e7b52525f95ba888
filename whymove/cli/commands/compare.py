from pathlib import Path
from typing import Annotated

import typer

from whymove.cli.options import Name, Out, RulesName, Scheduler, Seed, Start, Workers, given, option
from whymove.cli.output import JsonFlag, progress_bar, show

app = typer.Typer()


@app.command()
def compare(
    agents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="AGENT...", help="Such as hybrid uct alphabeta mine.py:Mine.", show_default=False
        ),
    ] = None,
    ablate: Annotated[
        bool, typer.Option("--ablate", help="Compare every pruning of the first agent's tree policy.")
    ] = False,
    budget: Annotated[
        int | None, option("--budget", "N", "Forward-model calls for each decision.  [default: 10000]")
    ] = None,
    games: Annotated[int | None, option("--games", "N", "Games for each pair.  [default: 20]")] = None,
    opponent: Annotated[
        str | None, option("--opponent", "AGENT", "Whom they all play.  [default: flat]")
    ] = None,
    start: Start = None,
    rules: RulesName = None,
    disagreements: Annotated[
        int | None, option("--disagreements", "N", "How many of the sharpest to explain.  [default: 5]")
    ] = None,
    seed: Seed = None,
    name: Name = None,
    out: Out = Path(),
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare how agents decide, on the same positions and under the same budget.

    Each agent plays some games, and all of them shadow its moves. The same command resumes a comparison that was
    stopped, and never plays a finished one again.
    """
    from whymove.experiments.compare import run

    with progress_bar() as progress:
        found = run.compare(
            agents or (),
            ablate=ablate,
            name=name,
            out=out,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            **given(
                budget=budget,
                games=games,
                opponent=opponent,
                start=start,
                rules=rules,
                disagreements=disagreements,
                seed=seed,
            ),
        )
    show(found, as_json)
