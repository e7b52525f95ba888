"""`whymove why`, `whymove why-not` and `whymove what-next`."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whymove.cli.options import option
from whymove.cli.output import JsonFlag, note, print_json
from whymove.cli.places import AgentSpec, Fen, Game, Moves, Ply, RulesName, Seed, StudyName
from whymove.common.files import write_text

if TYPE_CHECKING:
    from whymove.analysis.explanation import Explanation
    from whymove.analysis.locating import Location

app = typer.Typer()

Source = Annotated[
    str,
    option(
        "--source",
        "SOURCES",
        "all, some of search,tables,model, or paper. With model or paper alone, a study answers.",
    ),
]
SvgFile = Annotated[
    Path | None,
    typer.Option("--svg", metavar="FILE", dir_okay=False, help="Save the board with arrows and shading."),
]
NetFile = Annotated[
    Path | None,
    typer.Option(
        "--net", metavar="FILE", dir_okay=False, help="Save the futures after both moves as a net, in SVG."
    ),
]
Details = Annotated[bool, typer.Option("--details", help="Give every claim, not only five sentences.")]
Budget = Annotated[
    float | None, option("--budget", "SECONDS", "The most time for experiments on the agent.  [default: 10]")
]
Facts = Annotated[Path | None, option("--facts", "FILE.py", "Facts and events of your own. The file is run.")]

_WIDEST = 110


@app.command()
def why(
    fen: Fen = None,
    moves: Moves = "",
    study: StudyName = None,
    game: Game = None,
    ply: Ply = None,
    rules: RulesName = None,
    agent: AgentSpec = None,
    seed: Seed = None,
    source: Source = "all",
    details: Details = False,
    budget: Budget = None,
    facts: Facts = None,
    svg: SvgFile = None,
    net: NetFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Explain why the agent plays its move and not its nearest rival."""
    from whymove.analysis.explain import questions

    location = _locate(fen, moves, study, game, ply, rules, source)
    answer = questions.why(
        location,
        agent=agent,
        seed=seed,
        source=source,
        details=details or bool(svg),
        budget=budget,
        facts=facts,
    )
    _show(replace(answer, details=details), as_json, svg, net)


@app.command()
def why_not(
    move: Annotated[str, typer.Argument(metavar="MOVE", help="Such as 11-15 or 10x17.")],
    fen: Fen = None,
    moves: Moves = "",
    study: StudyName = None,
    game: Game = None,
    ply: Ply = None,
    rules: RulesName = None,
    agent: AgentSpec = None,
    seed: Seed = None,
    source: Source = "all",
    details: Details = False,
    budget: Budget = None,
    facts: Facts = None,
    svg: SvgFile = None,
    net: NetFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Explain why it does not play another move, and what is wrong with that one."""
    from whymove.analysis.explain import questions

    location = _locate(fen, moves, study, game, ply, rules, source)
    answer = questions.why_not(
        location,
        move,
        agent=agent,
        seed=seed,
        source=source,
        details=details or bool(svg),
        budget=budget,
        facts=facts,
    )
    _show(replace(answer, details=details), as_json, svg, net)


@app.command()
def what_next(
    future: Annotated[
        str,
        option("--if", "MOVES", "A future to follow, from your move or the enemy's reply on."),
    ] = "",
    fen: Fen = None,
    moves: Moves = "",
    study: StudyName = None,
    game: Game = None,
    ply: Ply = None,
    rules: RulesName = None,
    agent: AgentSpec = None,
    seed: Seed = None,
    source: Source = "all",
    details: Details = False,
    budget: Budget = None,
    facts: Facts = None,
    svg: SvgFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the agent's plan, the enemy's likely replies, and the answer to each."""
    from whymove.analysis.explain import questions

    location = _locate(fen, moves, study, game, ply, rules, source)
    answer = questions.what_next(
        location, future, agent=agent, seed=seed, source=source, details=details, budget=budget, facts=facts
    )
    _show(answer, as_json, svg)


def _locate(
    fen: str | None,
    moves: str,
    study: str | None,
    game: int | None,
    ply: int | None,
    rules: str | None,
    source: str,
) -> "Location":
    from whymove.analysis.explain.evidence import study_for
    from whymove.analysis.locating import locate
    from whymove.games import game_named

    cited = study_for(source, study or True, game_named(rules) if rules or fen else None)
    return locate(fen, moves, rules=rules, study=cited, game=game, ply=ply)


def _show(explanation: "Explanation", as_json: bool, svg: Path | None, net: Path | None = None) -> None:
    for file, draw in (net, explanation.net), (svg, explanation.svg):
        if file:
            write_text(file, draw())
            note(f"Saved {file}")
    if as_json:
        print_json(explanation.to_dict())
    elif sys.stdout.isatty():
        print(
            explanation.render(
                not os.environ.get("NO_COLOR"), min(shutil.get_terminal_size().columns, _WIDEST)
            )
        )
    else:
        print(explanation)
