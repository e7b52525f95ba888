from pathlib import Path
from typing import Annotated, Any

import typer

from whymove.cli.output import JsonFlag, note, print_json, progress_bar

app = typer.Typer()

INTERRUPTED = 130


def _option(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)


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
    iterations: Annotated[list[str] | None, _option("--iterations", "N,N..", "Iterations to try.")] = None,
    simulation_depth: Annotated[
        list[str] | None, _option("--simulation-depth", "N,N..", "Rollout lengths to try.")
    ] = None,
    minimax_depth: Annotated[
        list[str] | None, _option("--minimax-depth", "N,N..", "Minimax depths to try.")
    ] = None,
    games: Annotated[int | None, _option("--games", "N", "Games per setting.  [default: 100]")] = None,
    agent: Annotated[
        str | None, _option("--agent", "AGENT", "The agent to study.  [default: hybrid]")
    ] = None,
    opponent: Annotated[
        str | None, _option("--opponent", "AGENT", "Whom it plays.  [default: itself]")
    ] = None,
    side: Annotated[str | None, _option("--side", "red|white", "Its side against an opponent.")] = None,
    start: Annotated[
        str | None, _option("--start", "START", "3v3, 6v6, 12v12 or a FEN.  [default: 3v3]")
    ] = None,
    rules: Annotated[str | None, _option("--rules", "english|paper", "[default: english]")] = None,
    seed: Annotated[int | None, _option("--seed", "N", "[default: 0]")] = None,
    views: Annotated[list[str] | None, _option("--view", "VIEW,..", "Mine only these views.")] = None,
    miners: Annotated[list[str] | None, _option("--miner", "MINER,..", "Use only these miners.")] = None,
    engine: Annotated[str | None, _option("--engine", "whymove|pm4py", "Whose miners run.")] = None,
    paper_layout: Annotated[
        bool, typer.Option("--paper-layout", help="Also write the paper's episode and event-log CSVs.")
    ] = False,
    name: Annotated[
        str | None, _option("--name", "NAME", "The study's folder in logs/ and figures/.")
    ] = None,
    out: Annotated[Path, _option("--out", "DIR", "Where logs/ and figures/ go.  [default: .]")] = Path(),
    workers: Annotated[int | None, _option("--workers", "N", "Processes.  [default: one per core]")] = None,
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
    listed: dict[str, Any] = {option: ",".join(values) for option, values in lists.items() if values}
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
