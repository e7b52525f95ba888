"""A short way to declare an option."""

from typing import Any

import typer


def option(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)
