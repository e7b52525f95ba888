from pathlib import Path
from typing import Annotated, Any

import typer

from whymove.cli.options import option
from whymove.cli.output import JsonFlag, note, print_json, progress_bar

app = typer.Typer()

INTERRUPTED = 130


@app.command()
def study(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[paper | trials | FILE.toml | STUDY]",
            help="The paper's trials, the same under English rules, a settings file, or a stored study.",
            show_default=False,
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
    agent: Annotated[str | None, option("--agent", "AGENT", "The agent to study.  [default: hybrid]")] = None,
    opponent: Annotated[
        str | None, option("--opponent", "AGENT", "Whom it plays.  [default: itself]")
    ] = None,
    side: Annotated[str | None, option("--side", "red|white", "Its side against an opponent.")] = None,
    start: Annotated[
        str | None, option("--start", "START", "3v3, 6v6, 12v12 or a FEN.  [default: 3v3]")
    ] = None,
    rules: Annotated[str | None, option("--rules", "english|paper", "[default: english]")] = None,
    seed: Annotated[int | None, option("--seed", "N", "[default: 0]")] = None,
    views: Annotated[
        list[str] | None, option("--view", "VIEW,..", "Mine only these: names, or FILE.py:FUNCTION.")
    ] = None,
    miners: Annotated[list[str] | None, option("--miner", "MINER,..", "Use only these miners.")] = None,
    engine: Annotated[str | None, option("--engine", "whymove|pm4py", "Whose miners run.")] = None,
    paper_layout: Annotated[
        bool, typer.Option("--paper-layout", help="Also write the paper's episode and event-log CSVs.")
    ] = False,
    name: Annotated[str | None, option("--name", "NAME", "The study's folder in logs/ and figures/.")] = None,
    out: Annotated[Path, option("--out", "DIR", "Where logs/ and figures/ go.  [default: .]")] = Path(),
    workers: Annotated[int | None, option("--workers", "N", "Processes.  [default: one per core]")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Play games, log them, mine and draw the models, and explain a move.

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
    try:
        from whymove.study.run import run_study

        with progress_bar() as progress:
            findings = run_study(
                source,
                out=out,
                workers=workers,
                progress=progress,
                games=games,
                agent=agent,
                opponent=opponent,
                side=side,
                start=start,
                rules=rules,
                seed=seed,
                engine=engine,
                paper_layout=paper_layout or None,
                name=name,
                **listed,
            )
    except KeyboardInterrupt:
        note("Stopped. Finished games are kept, and the same command resumes the study.")
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        print_json(findings.to_dict())
    else:
        print(findings)
