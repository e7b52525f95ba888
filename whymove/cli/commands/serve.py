from pathlib import Path
from typing import Annotated

import typer

from whymove.cli.options import option
from whymove.cli.output import note

app = typer.Typer()


@app.command()
def serve(
    study: Annotated[
        str | None,
        option("--study", "NAME", "NAME, NAME/SETTING or a folder to show first.  [default: the newest]"),
    ] = None,
    agents: Annotated[
        list[str] | None,
        option(
            "--agent", "AGENT", "Offer this agent too, such as file.py:Class or saved.json. May be repeated."
        ),
    ] = None,
    rules: Annotated[
        str | None,
        option(
            "--rules", "NAME|FILE.py", "The game to open on, such as connect_four.  [default: the study's]"
        ),
    ] = None,
    out: Annotated[
        Path, option("--out", "DIR", "Where the studies' logs/ and figures/ are.  [default: .]")
    ] = Path(),
    port: Annotated[
        int | None, option("--port", "N", "0 takes any free one.  [default: 8642, if it is free]")
    ] = None,
    browse: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
) -> None:
    """Play, ask the three questions and explore a study's habits, on a page that only this machine can reach."""
    import os
    import webbrowser
    from threading import Thread

    from whymove.web import server

    def ready(address: str) -> None:
        print(address, flush=True)
        note("Open that address in a browser. Ctrl-C stops the server.")
        if browse:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    server.serve(out, study=study, agents=agents or (), rules=rules, port=port, ready=ready)
    os._exit(0)  # Python would wait for any search that is still running
