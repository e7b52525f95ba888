"""The options that name a position and an agent, for every command that asks about one."""

from typing import Annotated

import typer

Fen = Annotated[
    str | None,
    typer.Option(
        "--fen",
        metavar="FEN",
        help="The position, such as B:W17,19:B6,11, or 3v3, 6v6 or 12v12. By default the start.",
    ),
]
Moves = Annotated[
    str, typer.Option("--moves", metavar="MOVES", help='Moves to play from there, such as "11-16 32-28".')
]
RulesName = Annotated[
    str | None,
    typer.Option(
        "--rules", metavar="RULES", help="english or paper. By default english, or those of --study."
    ),
]
StudyName = Annotated[
    str | None,
    typer.Option(
        "--study",
        metavar="NAME",
        help="NAME, NAME/SETTING or a folder, whose agent and games to use. By default the newest study is cited.",
    ),
]
Game = Annotated[
    int | None, typer.Option("--game", metavar="N", help="With --ply, a decision that the study logged.")
]
Ply = Annotated[int | None, typer.Option("--ply", metavar="N", help="The ply of that game, from 1.")]
AgentSpec = Annotated[
    str | None,
    typer.Option(
        "--agent",
        metavar="AGENT",
        help="Such as uct or hybrid:iterations=300. By default hybrid, or that of --study.",
    ),
]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="For the agent's search. By default 0, or as logged."),
]
