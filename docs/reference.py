"""Writes reference/commands.md and python.md from the code: `python docs/reference.py`. A test checks them."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

import whymove
from whymove.cli import build_app

COMMANDS = """# Commands

With `--json`, standard output holds that JSON alone. Progress goes to standard error. The exit status is 0, or 2
after one line that names bad input, or 130 after Ctrl-C. An option that several commands share is described under
the first.
"""
PYTHON = """# Python

Everything that `import whymove` offers. The keywords mean what the [flags](commands.md) do, and `help(whymove.NAME)`
describes each. Bad input raises a subclass of `ValueError`, and a failing disk or cluster one of `OSError`. A result
prints as its command does, and `to_dict()` is its `--json`.
"""
LEADING = ("study", "habits", "diff", "why", "why-not", "what-next")


def leaves(command: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield " ".join(path), command
    for name, below in getattr(command, "commands", {}).items():
        yield from leaves(below, (*path, name))


def commands() -> Iterator[str]:
    found = dict(leaves(get_command(build_app())))
    described_under: dict[str, str] = {}
    for name in dict.fromkeys([*LEADING, *found]):
        yield f"\n## whymove {name}\n\n{summary(found[name].help)}"
        own, shared = [], defaultdict(list)
        for option in found[name].params:
            if "--json" in option.opts:
                continue
            row = option_row(option)
            if (first := described_under.setdefault(row, name)) == name:
                own.append(row)
            else:
                shared[first].append(f"`{option.opts[0]}`")
        yield from ["\n| | |\n|---|---|", *own] if own else ()
        for first, flags in shared.items():
            yield f"\nAs for [{first}](#whymove-{first.replace(' ', '-')}): {', '.join(flags)}."


def option_row(option: Any) -> str:
    flags = " / ".join(flag for flag in (*option.opts, *option.secondary_opts) if flag.startswith("-"))
    usage = " ".join(filter(None, (flags, option.metavar)))
    meaning = re.sub(r" *\[default: (.*)]", r" Default: \1.", option.help or "").strip()
    meaning = meaning.replace("Default: ..", "Default: the working folder.")
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{usage}`", meaning)) + " |"


def summary(docstring: str | None) -> str:
    return " ".join(inspect.cleandoc(docstring or "").partition("\n\n")[0].split())


def call(name: str, function: Any) -> str:
    """The signature without its types, which the source and an editor show better."""
    parameters = [bare(one) for one in inspect.signature(function).parameters.values() if one.name != "self"]
    return name + str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def bare(parameter: inspect.Parameter) -> inspect.Parameter:
    default = parameter.default
    is_plain = default is parameter.empty or type(default) in (str, int, float, bool, tuple, type(None))
    return parameter.replace(annotation=parameter.empty, default=default if is_plain else ...)


def result(function: Any) -> str:
    """What a function returns, without the advice to print it that the page's head gives."""
    match = re.search(r"\nReturns\n-+\n(.*)((?:\n .*)*)", inspect.getdoc(function) or "")
    if not match or match[1] == "decorator":
        return ""
    about = " ".join(match[2].split()).replace("Print it, or use `to_dict()`.", "").strip()
    about = re.sub(r"Print it, or use (`to_dict\(\)`(,| or) )?", "Use ", about)
    return f" Returns `{match[1]}`. {about}".rstrip()


def python() -> Iterator[str]:
    things = {name: getattr(whymove, name) for name in sorted(whymove.__all__, key=str.lower)}
    yield "\n## Functions\n"
    for name, thing in things.items():
        if not inspect.isclass(thing):
            yield f"- `{call(name, thing)}`: {summary(thing.__doc__)}{result(thing)}"
    yield "\n## Classes\n"
    for name, thing in things.items():
        if inspect.isclass(thing):
            yield f"- `{name}`: {summary(thing.__doc__)} It has {', '.join(members_of(thing))}."


def members_of(kind: type) -> list[str]:
    members = {name: name for name in inspect.get_annotations(kind)}
    for name in vars(kind):
        if not name.startswith("_") and name not in members:
            member = getattr(kind, name)
            members[name] = call(name, member) if callable(member) else name
    return [f"`{member}`" for member in members.values()]


def pages() -> dict[str, str]:
    parts = {
        "reference/commands.md": [COMMANDS.rstrip(), *commands()],
        "reference/python.md": [PYTHON.rstrip(), *python()],
    }
    return {name: "\n".join(lines) + "\n" for name, lines in parts.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(__file__).parent / name).write_text(text, encoding="utf-8")
