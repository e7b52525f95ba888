"""Writes commands.md and python.md from the code: `python docs/reference.py`. A test checks that they are current."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

import whymove
from whymove.cli import build_app

COMMANDS = """# Commands

`whymove COMMAND --help` prints the same. With `--json`, standard output holds that JSON alone. Progress goes to
standard error. The exit status is 0, or 2 after one line that names bad input, or 130 after Ctrl-C. `WHYMOVE_CACHE`
moves the [endgame tables](tables.md).
"""
PYTHON = """# Python

Everything that `import whymove` offers. Bad input raises a subclass of `ValueError`, and a failing disk or cluster
one of `OSError`. A result prints as its command does, and `to_dict()` is its `--json`.
"""


def commands(command: Any, path: str) -> Iterator[str]:
    if hasattr(command, "commands"):
        for name, below in command.commands.items():
            yield from commands(below, f"{path} {name}")
        return
    yield f"\n## {path}\n\n{inspect.cleandoc(command.help)}\n\n| | |\n|---|---|"
    for option in command.params:
        flags = " / ".join(flag for flag in (*option.opts, *option.secondary_opts) if flag.startswith("-"))
        if flags != "--json":
            usage = " ".join(filter(None, (flags, option.metavar)))
            meaning = re.sub(r" *\[default: (.*)]", r" Default: \1.", option.help or "").strip()
            meaning = meaning.replace("Default: ..", "Default: the working folder.")
            yield "| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{usage}`", meaning)) + " |"


def call(name: str, function: Any) -> str:
    """The signature without its types, which the source and an editor show better."""
    parameters = [bare(one) for one in inspect.signature(function).parameters.values() if one.name != "self"]
    return name + str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def bare(parameter: inspect.Parameter) -> inspect.Parameter:
    default = parameter.default
    is_plain = default is parameter.empty or type(default) in (str, int, float, bool, tuple, type(None))
    return parameter.replace(annotation=parameter.empty, default=default if is_plain else ...)


def markdown(docstring: str) -> str:
    """Set each numpy-style section as a list. Markdown would take its underlined title for a heading."""
    summary, *parts = re.split(r"\n\n(\w+)\n-{3,}\n", docstring)
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        if title not in ("Parameters", "Returns", "Yields", "Raises", "Attributes"):
            summary += f"\n\n**{title}**\n\n{body}"
            continue
        summary += f"\n\n**{title}**\n"
        for entry in re.split(r"\n+(?=\S)", body):
            head, _, meaning = entry.partition("\n")
            name, _, kind = head.partition(" : ")
            summary += f"\n- `{name}` ({kind})" if kind else f"\n- `{name}`"
            summary += f": {' '.join(meaning.split())}" if meaning else ""
    return summary


def python() -> Iterator[str]:
    for name in sorted(whymove.__all__, key=str.lower):
        thing = getattr(whymove, name)
        about = markdown(inspect.cleandoc(thing.__doc__ or ""))
        about = "" if about.startswith(f"{name}(") else about  # a dataclass makes one up
        yield f"\n## {name}\n"
        if not inspect.isclass(thing):
            yield f"```\n{call(name, thing)}\n```\n\n{about}".rstrip()
            continue
        fields = ", ".join(f"`{field}`" for field in inspect.get_annotations(thing))
        yield f"{about} Fields: {fields}.".strip()
        members = [
            (key, value)
            for key, value in vars(thing).items()
            if inspect.isroutine(value) or isinstance(value, property)
        ]
        rows = [row(thing, key) for key, _ in members if not key.startswith("_")]
        yield from ["\n| | |\n|---|---|", *rows] if rows else ()


def row(kind: type, name: str) -> str:
    member = getattr(kind, name)
    about = inspect.cleandoc(member.__doc__ or "").partition("\n\n")[0].replace("\n", " ")
    return f"| `{call(name, member) if callable(member) else name}` | {about} |"


def pages() -> dict[str, str]:
    parts = {
        "commands.md": [COMMANDS.rstrip(), *commands(get_command(build_app()), "whymove")],
        "python.md": [PYTHON.rstrip(), *python()],
    }
    return {name: "\n".join(lines) + "\n" for name, lines in parts.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
