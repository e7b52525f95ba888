"""A short way to declare an option, and the options that mean the same in every command."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from whymove.cli.output import ExportFlag, JsonFlag, export_to, progress_bar, show


def option(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)


def argument(metavar: str, meaning: str) -> Any:
    return typer.Argument(metavar=metavar, help=meaning, show_default=False)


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
    """Keep the options that were typed, so that the others keep the defaults of the Python function."""
    return {name: value for name, value in options.items() if value is not None}


# The flags for `whymove.RunOptions`, and the one for its report.
_RUN_OPTIONS = {
    "start": Start,
    "rules": RulesName,
    "seed": Seed,
    "name": Name,
    "out": Out,
    "workers": Workers,
    "scheduler": Scheduler,
    "export": ExportFlag,
}


def run_command(*without: str, **replaced: Any) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """Give a command the run options, `--json` and a progress bar, and print the result that it returns.

    The command takes the run options that were typed, and `progress`, as keywords.
    """
    flags = {name: flag for name, flag in (_RUN_OPTIONS | replaced).items() if name not in without}
    shared = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=flags[name]) for name in flags]
    shared.append(Parameter("as_json", Parameter.KEYWORD_ONLY, default=False, annotation=JsonFlag))

    def decorate(command: Callable[..., Any]) -> Callable[..., None]:
        @wraps(command)
        def run(as_json: bool, export: Path | None = None, **options: Any) -> None:
            with progress_bar() as progress:
                result = command(**given(**options), progress=progress)
            show(result, as_json)
            export_to(export, result)

        *own, _ = signature(command).parameters.values()
        vars(run)["__signature__"] = signature(run).replace(parameters=[*own, *shared])
        return run

    return decorate


# For the commands that play checkers alone.
CHECKERS = {
    "start": Annotated[str | None, option("--start", "START", "3v3, 6v6, 12v12 or a FEN.  [default: 3v3]")],
    "rules": Annotated[str | None, option("--rules", "english|paper", "[default: english]")],
}
