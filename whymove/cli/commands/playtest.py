from pathlib import Path
from typing import Annotated

import typer

from whymove.cli.options import Name, Out, RulesName, Scheduler, Seed, Start, Workers, given, option
from whymove.cli.output import JsonFlag, progress_bar, show

app = typer.Typer()


@app.command()
def playtest(
    start: Start = None,
    rules: RulesName = None,
    capture_points: Annotated[
        int | None, option("--capture-points", "N", "The reward for each piece taken.  [default: 7]")
    ] = None,
    crown_points: Annotated[
        int | None, option("--crown-points", "N", "The reward for crowning.  [default: 7]")
    ] = None,
    agents: Annotated[
        list[str] | None,
        option(
            "--agent",
            "AGENT",
            "A skill level; repeat it, weakest first.  [default: random, greedy and two hybrids]",
        ),
    ] = None,
    games: Annotated[
        int | None, option("--games", "N", "From the start, for each level.  [default: 100]")
    ] = None,
    goals: Annotated[
        list[str] | None,
        option("--goal", "GOAL,..", "Find the shortest crown, capture or win.  [default: crown,capture]"),
    ] = None,
    target: Annotated[
        str | None,
        option(
            "--target",
            "RATE",
            "Search for starts that give red this score, such as 70%; a draw counts half.",
        ),
    ] = None,
    seed: Seed = None,
    name: Name = None,
    out: Out = Path(),
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Test a start, rules and rewards: balance, game length, a king's worth, shortest routes and exploits.

    The same command resumes a playtest that was stopped.
    """
    from whymove.experiments.playtest.run import run_playtest

    with progress_bar() as progress:
        found = run_playtest(
            capture_points=capture_points,
            crown_points=crown_points,
            target=target,
            name=name,
            out=out,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            **given(start=start, rules=rules, agents=agents, games=games, goals=goals, seed=seed),
        )
    show(found, as_json)
