"""The options that name a position and an agent, for every command that asks about one."""

from typing import Annotated

from whymove.cli.options import option

Fen = Annotated[
    str | None,
    option(
        "--fen",
        "FEN",
        "A checkers position, such as B:W17,19:B6,11, or 3v3, 6v6 or 12v12. By default the start.",
    ),
]
Moves = Annotated[str, option("--moves", "MOVES", 'Moves to play from there, such as "11-16 32-28".')]
RulesName = Annotated[
    str | None,
    option(
        "--rules",
        "RULES",
        "english, paper or another game, such as connect_four. By default english, or those of --study.",
    ),
]
StudyName = Annotated[
    str | None,
    option(
        "--study",
        "NAME",
        "NAME, NAME/SETTING or a folder, whose agent and games to use. By default the newest study is cited.",
    ),
]
Game = Annotated[int | None, option("--game", "N", "With --ply, a decision that the study logged.")]
Ply = Annotated[int | None, option("--ply", "N", "The ply of that game, from 1.")]
AgentSpec = Annotated[
    str | None,
    option(
        "--agent",
        "AGENT",
        "Such as uct or hybrid:iterations=300. By default that of --study, or hybrid (uct in other games).",
    ),
]
Seed = Annotated[
    int | None,
    option("--seed", "N", "For the agent's search. By default 0, or as logged."),
]
