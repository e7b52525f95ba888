"""`whymove inside`."""

from pathlib import Path
from typing import Annotated

import typer

from whymove.cli.output import JsonFlag, note, print_json
from whymove.cli.places import AgentSpec, Fen, Game, Moves, Ply, RulesName, Seed, StudyName
from whymove.common.files import write_text

app = typer.Typer()


@app.command()
def inside(
    fen: Fen = None,
    moves: Moves = "",
    rules: RulesName = None,
    study: StudyName = None,
    game: Game = None,
    ply: Ply = None,
    agent: AgentSpec = None,
    seed: Seed = None,
    rollout: Annotated[
        int | None,
        typer.Option(metavar="N", help="The rollout to explain. By default the first that plays a move."),
    ] = None,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Save a picture of the tree.")
    ] = None,
    log: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", dir_okay=False, help="Save all rollouts as a .csv or .xes log for `mine`."
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Look inside one decision: the search tree, and why minimax chose each move of a rollout.

    With --json, every node of the tree is printed.
    """
    from whymove.analysis.inside.inspection import look_inside
    from whymove.analysis.locating import locate

    location = locate(fen, moves, rules=rules, study=study or True, game=game, ply=ply)
    search = look_inside(location, agent=agent, seed=seed, study=True)
    explained = search.rollout(rollout) if rollout is not None or search.has_rollouts else None
    if log:
        search.write_log(log)
        note(f"Saved {log}. `whymove mine` takes it.")
    if svg:
        write_text(svg, search.svg())
        note(f"Saved {svg}.")
    if as_json:
        print_json(search.to_dict() | {"rollout": explained and explained.to_dict()})
    else:
        print(*filter(None, (search, explained)), sep="\n\n")
