from pathlib import Path
from typing import Annotated, Any

import typer

from whymove.cli.options import Name, Out, RulesName, Scheduler, Seed, Start, Workers, given, option
from whymove.cli.output import JsonFlag, progress_bar, show

app = typer.Typer()
evolve = typer.Typer(help="Evolve agents whose rules are known, and test the miner on them.")
app.add_typer(evolve, name="evolve")

Opponent = Annotated[
    str | None, option("--opponent", "AGENT", "random, or an fsm or utility agent.  [default: random]")
]


def _run(function: Any, as_json: bool, *arguments: Any, **options: Any) -> None:
    with progress_bar() as progress:
        result = function(*arguments, progress=progress, **given(**options))
    show(result, as_json)


@evolve.command()
def fsm(
    constraints: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE.toml]", help="The constraints. By default the example.", show_default=False
        ),
    ] = None,
    count: Annotated[int | None, option("--count", "N", "Different controllers.  [default: 30]")] = None,
    level: Annotated[
        int | None, option("--level", "1|2|3", "2 offers bait; 3 also infers the enemy's goal.  [default: 3]")
    ] = None,
    games: Annotated[
        int | None, option("--games", "N", "Fresh games to measure each.  [default: 4000]")
    ] = None,
    example: Annotated[bool, typer.Option("--example", help="Print the example file, and stop.")] = False,
    opponent: Opponent = None,
    start: Start = None,
    rules: RulesName = None,
    seed: Seed = None,
    name: Name = None,
    out: Out = Path(),
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Evolve finite-state controllers that meet constraints, deceive, and can be deceived."""
    from whymove.experiments.evolve.constraints import EXAMPLE
    from whymove.experiments.evolve.fsm import evolve_fsm

    if example:
        print(EXAMPLE.read_text("utf-8"), end="")
        return
    game = {"opponent": opponent, "start": start, "rules": rules, "seed": seed}
    places = {"name": name, "out": out, "workers": workers, "scheduler": scheduler}
    _run(evolve_fsm, as_json, constraints, count=count, level=level, games=games, **game, **places)


@evolve.command()
def utility(
    generations: Annotated[int | None, option("--generations", "N", "[default: 30]")] = None,
    games: Annotated[
        int | None, option("--games", "N", "Fresh games at each temperature.  [default: 2000]")
    ] = None,
    opponent: Opponent = None,
    start: Start = None,
    rules: RulesName = None,
    seed: Seed = None,
    name: Name = None,
    out: Out = Path(),
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Train a softmax policy over named utilities, whose temperature is its skill."""
    from whymove.experiments.evolve.utility import evolve_utility

    game = {"opponent": opponent, "start": start, "rules": rules, "seed": seed}
    places = {"name": name, "out": out, "workers": workers, "scheduler": scheduler}
    _run(evolve_utility, as_json, generations=generations, games=games, **game, **places)


@evolve.command()
def check(
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE.json...]", help="By default the two examples.", show_default=False),
    ] = None,
    games: Annotated[int | None, option("--games", "N", "To mine, of each agent.  [default: 500]")] = None,
    opponent: Opponent = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """The known-answer test: mine saved agents from their moves alone, and compare with their files."""
    from whymove.experiments.evolve.known import known_answers

    places = {"workers": workers, "scheduler": scheduler}
    _run(known_answers, as_json, agents=agents or None, games=games, opponent=opponent, seed=seed, **places)
