from pathlib import Path
from typing import Annotated

import typer

from whymove.cli.options import option
from whymove.cli.output import ExportFlag, JsonFlag, export_to, note, print_json, progress_bar
from whymove.common.wording import counted

app = typer.Typer()


@app.command()
def review(
    file: Annotated[Path, typer.Argument(metavar="GAMES.pdn", help="Games or problems of English draughts.")],
    games: Annotated[
        list[str] | None, option("--game", "N,N-N..", "Only these games, by their place in the file.")
    ] = None,
    nodes: Annotated[
        int | None,
        option("--nodes", "N", "The budget of the search's first look at a position.  [default: 60000]"),
    ] = None,
    tables: Annotated[bool, typer.Option(help="Use the endgame tables, if they are built.")] = True,
    out: Annotated[
        Path,
        option(
            "--out", "DIR", "Where the report, the annotated PDN and the plots go.  [default: figures/review]"
        ),
    ] = Path("figures/review"),
    export: ExportFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Grade each move, explain the turning points, plot the games and write annotated PDN."""
    from whymove.analysis.review.run import NODES, review_games

    with progress_bar() as progress:
        found = review_games(
            file,
            ",".join(games) if games else None,
            nodes=NODES if nodes is None else nodes,
            tables=tables,
            progress=progress,
        )
    if not as_json:
        print(found)
    (pdn, *plots), report = found.save(out), found.report_path(out)
    if as_json:
        print_json(found.to_dict() | {"pdn": str(pdn), "plots": list(map(str, plots)), "report": str(report)})
    note(f"Wrote {report}, {pdn} and {counted(len(plots), 'plot')}")
    export_to(export, found)
