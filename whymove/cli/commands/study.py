from pathlib import Path
from typing import Annotated, Any

import typer

from whymove.cli.options import argument, option, run_command

app = typer.Typer()


@app.command()
@run_command()
def study(
    source: Annotated[
        str | None,
        argument(
            "[paper | trials | FILE.toml | STUDY]",
            "The paper's trials, the same under English rules, a settings file, or a stored study.",
        ),
    ] = None,
    iterations: Annotated[list[str] | None, option("--iterations", "N,N..", "Iterations to try.")] = None,
    simulation_depth: Annotated[
        list[str] | None, option("--simulation-depth", "N,N..", "Rollout lengths to try.")
    ] = None,
    minimax_depth: Annotated[
        list[str] | None, option("--minimax-depth", "N,N..", "Minimax depths to try.")
    ] = None,
    games: Annotated[int | None, option("--games", "N", "Games per setting.  [default: 100]")] = None,
    agent: Annotated[
        str | None, option("--agent", "AGENT", "The agent to study.  [default: hybrid; in other games, uct]")
    ] = None,
    opponent: Annotated[
        str | None, option("--opponent", "AGENT", "Whom it plays.  [default: itself]")
    ] = None,
    side: Annotated[
        str | None,
        option(
            "--side", "SIDE", "Its side against an opponent: red or white; in other games, first or second."
        ),
    ] = None,
    views: Annotated[
        list[str] | None, option("--view", "VIEW,..", "Mine nets of these: names, or FILE.py:FUNCTION.")
    ] = None,
    facts: Annotated[
        Path | None, option("--facts", "FILE.py", "Add the facts and events that this file declares.")
    ] = None,
    miners: Annotated[list[str] | None, option("--miner", "MINER,..", "Mine nets with these miners.")] = None,
    engine: Annotated[str | None, option("--engine", "whymove|pm4py", "Whose miners run.")] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Mine every view, and test the behaviour models on held-out games.")
    ] = False,
    paper_layout: Annotated[
        bool, typer.Option("--paper-layout", help="Also write the paper's episode and event-log CSVs.")
    ] = False,
    **options: Any,
) -> Any:
    """Play games, log them, and find the agent's habits, weak spots and what each parameter changes.

    Without arguments this is a small sweep. The same command resumes a study that was stopped, and never
    plays a finished one again.
    """
    lists = {
        "iterations": iterations,
        "simulation_depth": simulation_depth,
        "minimax_depth": minimax_depth,
        "views": views,
        "miners": miners,
    }
    listed: dict[str, Any] = {key: ",".join(values) for key, values in lists.items() if values}
    from whymove.experiments.study.run import run_study

    players = {"agent": agent, "opponent": opponent, "side": side}
    analysis = {"engine": engine, "facts": facts, "full": full or None, "paper_layout": paper_layout or None}
    return run_study(source, games=games, **players, **analysis, **listed, **options)
