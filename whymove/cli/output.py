"""What all commands share: results on standard output, progress on standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer

from whymove.common.progress import Progress
from whymove.common.wording import counted

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]
ExportFlag = Annotated[
    Path | None,
    typer.Option(
        "--export", metavar="DIR", help="Also save the report's figures as PDF and its tables as LaTeX."
    ),
]


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def show(result: Any, as_json: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        print(result)


def export_to(folder: Path | None, result: Any) -> None:
    if folder is not None:
        from whymove.report import export

        note(f"Exported {counted(len(export(result, folder)), 'file')} to {folder}")


def note(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield `report(stage, done, total)`, which draws one bar per stage. Nothing is loaded before the first report."""
    with ExitStack() as stack:
        bars = cache(lambda: stack.enter_context(_bars()))
        stages: dict[str, Any] = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars().add_task(stage)
            bars().update(stages[stage], completed=done, total=total)

        yield report


def _bars() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    return Progress(*columns, TimeElapsedColumn(), console=Console(stderr=True), redirect_stdout=False)
