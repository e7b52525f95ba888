from typing import Annotated, Any

import typer

from whymove.cli.options import CHECKERS, given, option, run_command

app = typer.Typer()


@app.command()
@run_command(**CHECKERS)
def playtest(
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
    **options: Any,
) -> Any:
    """Test a start, rules and rewards: balance, game length, a king's worth, shortest routes and exploits.

    The same command resumes a playtest that was stopped, and never plays a finished one again.
    """
    from whymove.experiments.playtest.run import run_playtest

    options |= given(agents=agents, games=games, goals=goals, target=target)
    return run_playtest(capture_points=capture_points, crown_points=crown_points, **options)
