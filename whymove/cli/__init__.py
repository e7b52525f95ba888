"""The `whymove` command."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

import whymove
from whymove.cli import commands
from whymove.common.terminal import printable

BAD_INPUT = 2
INTERRUPTED = 130


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"whymove {whymove.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Explain a game-playing agent: why this move, why not that one, what next?

    Start with `whymove study`.
    """


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def _refuse(cause: str) -> NoReturn:
    print("whymove:", printable([" ".join(cause.splitlines())]), file=sys.stderr)
    sys.exit(BAD_INPUT)


def main(arguments: list[str] | None = None) -> NoReturn:
    """Run one command. Bad input ends in one line on standard error and exit status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # users' text may not fit the terminal's encoding
    if arguments is None:
        arguments = sys.argv[1:]
        # Collecting garbage during imports and at exit would take a third of a short command's time.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        status = build_app()(arguments or ["--help"], prog_name="whymove", standalone_mode=False)
    except typer.TyperException as error:
        _refuse(error.format_message())
    except ValueError as error:
        _refuse(str(error))
    except OSError as error:
        _refuse(f"{error.filename2 or error.filename}: {error.strerror}" if error.filename else str(error))
    if status == INTERRUPTED:
        print("Stopped. Any finished games are kept, and the same command resumes.", file=sys.stderr)
    sys.exit(status or 0)
