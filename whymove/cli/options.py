"""A short way to declare an option, and the options that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)


Start = Annotated[
    str | None,
    option("--start", "START", "3v3, 6v6, 12v12 or a FEN; in another game, its first moves.  [default: 3v3]"),
]
RulesName = Annotated[
    str | None,
    option(
        "--rules",
        "NAME|FILE.py",
        "english, paper, an OpenSpiel game such as connect_four, or your own.  [default: english]",
    ),
]
Seed = Annotated[int | None, option("--seed", "N", "The same seed gives the same result.  [default: 0]")]
Name = Annotated[str | None, option("--name", "NAME", "The result's folder in logs/ and figures/.")]
Out = Annotated[Path, option("--out", "DIR", "Where logs/ and figures/ go.  [default: .]")]
Workers = Annotated[int | None, option("--workers", "N", "Processes.  [default: one per core]")]
Scheduler = Annotated[
    str | None, option("--scheduler", "ADDRESS", "Play on a Dask cluster, such as tcp://HOST:8786.")
]


def given(**options: Any) -> dict[str, Any]:
    """Those that were typed, so that the others keep the defaults of the Python function."""
    return {name: value for name, value in options.items() if value is not None}
