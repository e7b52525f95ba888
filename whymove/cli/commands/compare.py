from typing import Annotated, Any

import typer

from whymove.cli.options import argument, given, option, run_command

app = typer.Typer()


@app.command()
@run_command()
def compare(
    agents: Annotated[
        list[str] | None, argument("AGENT...", "Such as hybrid uct alphabeta mine.py:Mine.")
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
    disagreements: Annotated[
        int | None, option("--disagreements", "N", "How many of the sharpest to explain.  [default: 5]")
    ] = None,
    **options: Any,
) -> Any:
    """Compare how agents decide, on the same positions and under the same budget.

    Each agent plays some games, and all of them shadow its moves. The same command resumes a comparison that was
    stopped, and never plays a finished one again.
    """
    from whymove.experiments.compare import run

    options |= given(budget=budget, games=games, opponent=opponent, disagreements=disagreements)
    return run.compare(agents or (), ablate=ablate, **options)
