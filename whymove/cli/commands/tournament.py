from pathlib import Path
from typing import Annotated, Any

import typer

from whymove.cli.options import argument, given, option, run_command

app = typer.Typer()


@app.command()
@run_command()
def tournament(
    agents: Annotated[
        list[str] | None, argument("AGENT...", "Two or more, such as hybrid uct:iterations=300 random.")
    ] = None,
    payoffs: Annotated[
        Path | None,
        option("--payoffs", "FILE.csv", "Play nothing, and analyse this matrix of win percentages."),
    ] = None,
    games: Annotated[
        int | None,
        option("--games", "N", "For each pair; with --payoffs, those behind a percentage.  [default: 40]"),
    ] = None,
    epsilon: Annotated[
        float | None, option("--epsilon", "P", "How often epsilon-nash exploits.  [default: 0.4]")
    ] = None,
    alpha: Annotated[
        float | None, option("--alpha", "P", "How often alpha-greedy explores.  [default: 0.2]")
    ] = None,
    by_rate: Annotated[
        bool, typer.Option("--by-rate", help="Let alpha-greedy go by win rate, not by number of wins.")
    ] = False,
    **options: Any,
) -> Any:
    """Play a round robin: payoffs, ratings, the Nash mixture, dominance, and a contest of ways of choosing.

    Each pair plays varied starts from both sides. The same command resumes a tournament that was stopped, and
    never plays a finished one again.
    """
    from whymove.experiments.tournament.run import run_tournament

    options |= given(payoffs=payoffs, games=games, epsilon=epsilon, alpha=alpha)
    return run_tournament(agents or (), by_rate=by_rate, **options)
