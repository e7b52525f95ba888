"""`whymove habits` and `whymove diff`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from whymove.cli.options import option
from whymove.cli.output import ExportFlag, JsonFlag, export_to, note, show

app = typer.Typer()

Side = Annotated[str | None, option("--side", "SIDE", "Only this side's moves.")]
Facts = Annotated[Path | None, option("--facts", "FILE.py", "Facts and events of your own. The file is run.")]
Rules = Annotated[
    str | None, option("--rules", "FILE.py", "The file of the game, if that is your own. It is run.")
]
Out = Annotated[Path, option("--out", "DIR", "Where figures/ goes.  [default: .]")]


@app.command()
def habits(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[STUDY[/SETTING] | GAMES.pdn]", help="By default the newest study.", show_default=False
        ),
    ] = None,
    player: Annotated[
        str | None, option("--player", "NAME", "Whose moves to take from a file of games.")
    ] = None,
    side: Side = None,
    facts: Facts = None,
    rules: Rules = None,
    out: Out = Path(),
    export: ExportFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """List what a player does beyond good play, its modes, and where it blunders."""
    from whymove.analysis.habits import sources

    found = sources.habits(source, player=player, side=side, facts=facts, rules=rules)
    _finish(found, as_json, out / "figures" / "habits", [found.games.name, side])
    export_to(export, found)


@app.command()
def diff(
    a: Annotated[str, typer.Argument(metavar="A", help="STUDY[/SETTING] or GAMES.pdn.")],
    b: Annotated[
        str | None,
        typer.Argument(metavar="[B]", help="The same. By default, A's opponents.", show_default=False),
    ] = None,
    player: Annotated[
        list[str] | None,
        option("--player", "NAME", "Whose moves to take from a PDN file. Give it twice for two players."),
    ] = None,
    side: Side = None,
    facts: Facts = None,
    rules: Rules = None,
    out: Out = Path(),
    export: ExportFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """List what one player does that another does not, in the same positions."""
    from whymove.analysis.habits import sources

    found = sources.diff(a, b, player=player, side=side, facts=facts, rules=rules)
    _finish(found, as_json, out / "figures" / "diff", [*(one.name for one in found.players), side])
    export_to(export, found)


def _finish(found: Any, as_json: bool, folder: Path, names: Iterable[str | None]) -> None:
    show(found, as_json)
    name = "-".join(re.findall(r"\w+", " ".join(filter(None, names))))[:60] or "player"
    note(f"Wrote {found.save(folder / name)}, with example boards and the model.")
