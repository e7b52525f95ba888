"""`whymove why`, `whymove why-not` and `whymove what-next`."""

import os
import shutil
import sys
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
    Path | None, typer.Option("--svg", metavar="FILE", dir_okay=False, help="Save the board with arrows.")
]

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
    svg: SvgFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Explain the agent's move: what it achieves, and what goes wrong with the others."""
    from whymove.analysis.explain import questions

    location = _locate(fen, moves, study, game, ply, rules, source)
    _show(questions.why(location, agent=agent, seed=seed, source=source), svg, as_json)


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
    svg: SvgFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what is wrong with another move, if anything is."""
    from whymove.analysis.explain import questions

    location = _locate(fen, moves, study, game, ply, rules, source)
    _show(questions.why_not(location, move, agent=agent, seed=seed, source=source), svg, as_json)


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
    svg: SvgFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the enemy's likely replies, and the answer to each."""
    from whymove.analysis.explain import questions

    location = _locate(fen, moves, study, game, ply, rules, source)
    _show(questions.what_next(location, future, agent=agent, seed=seed, source=source), svg, as_json)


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


def _show(explanation: "Explanation", svg: Path | None, as_json: bool) -> None:
    if svg:
        write_text(svg, explanation.svg())
        note(f"Saved {svg}")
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
