from pathlib import Path
from typing import Annotated, Any

import typer

from whymove.cli.options import CHECKERS, argument, given, option, run_command

app = typer.Typer()
evolve = typer.Typer(help="Evolve agents whose rules are known, and test the miner on them.")
app.add_typer(evolve, name="evolve")

Opponent = Annotated[
    str | None, option("--opponent", "AGENT", "random, or an fsm or utility agent.  [default: random]")
]


@evolve.command()
@run_command(**CHECKERS)
def fsm(
    constraints: Annotated[
        Path | None, argument("[FILE.toml]", "The constraints. By default the example.")
    ] = None,
    count: Annotated[int | None, option("--count", "N", "Agents, no two alike.  [default: 30]")] = None,
    level: Annotated[
        int | None, option("--level", "1|2|3", "2 offers bait; 3 also infers the enemy's goal.  [default: 3]")
    ] = None,
    games: Annotated[
        int | None, option("--games", "N", "Fresh games to measure each.  [default: 4000]")
    ] = None,
    example: Annotated[bool, typer.Option("--example", help="Print the example file, and stop.")] = False,
    opponent: Opponent = None,
    **options: Any,
) -> Any:
    """Evolve small state machines that meet constraints, deceive, and can be deceived."""
    from whymove.experiments.evolve.constraints import EXAMPLE
    from whymove.experiments.evolve.fsm import evolve_fsm

    if example:
        print(EXAMPLE.read_text("utf-8"), end="")
        raise typer.Exit
    return evolve_fsm(
        constraints, **given(count=count, level=level, games=games, opponent=opponent), **options
    )


@evolve.command()
@run_command(**CHECKERS)
def utility(
    generations: Annotated[int | None, option("--generations", "N", "[default: 30]")] = None,
    games: Annotated[
        int | None, option("--games", "N", "Fresh games at each temperature.  [default: 2000]")
    ] = None,
    opponent: Opponent = None,
    **options: Any,
) -> Any:
    """Train a softmax policy over named utilities, whose temperature is its skill."""
    from whymove.experiments.evolve.utility import evolve_utility

    return evolve_utility(**given(generations=generations, games=games, opponent=opponent), **options)


@evolve.command()
@run_command("start", "rules", "name", "out", "export")
def check(
    agents: Annotated[list[str] | None, argument("[FILE.json...]", "By default the two examples.")] = None,
    games: Annotated[int | None, option("--games", "N", "To mine, of each agent.  [default: 500]")] = None,
    opponent: Opponent = None,
    **options: Any,
) -> Any:
    """The known-answer test: mine saved agents from their moves alone, and compare with their files."""
    from whymove.experiments.evolve.known import known_answers

    return known_answers(**given(agents=agents or None, games=games, opponent=opponent), **options)
