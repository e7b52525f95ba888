"""Putting blocks on a page."""

import re
import shlex
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

import whymove
from whymove.report.blocks import Answer, Block, Board
from whymove.terminal import printable

if TYPE_CHECKING:
    from jinja2 import Template

STATIC = Path(__file__).with_name("static")

_STEP = re.compile(r"\b[0-9]{1,2}-[0-9]{1,2}\b")


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]  # a section without any is left out


@dataclass(frozen=True)
class Report:
    title: str
    findings: Sequence[str]  # plain sentences, which come first
    sections: Sequence[Section]
    command: str  # that reproduces the result; see `command_line`
    subtitle: str = ""
    preparation: Sequence[Block] = ()  # what to know or do before the command

    def html(self) -> str:
        style = (STATIC / "whymove.css").read_text("utf-8")
        script = "".join((STATIC / name).read_text("utf-8") for name in ("panzoom.js", "report.js"))
        policy = (
            f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
            "base-uri 'none'; form-action 'none'"
        )
        return _template().render(
            report=self,
            sections=[section for section in self.sections if section.blocks],
            version=whymove.__version__,
            style=Markup(style),
            script=Markup(script),
            policy=Markup(policy),
        )


def command_line(*words: object, **options: object) -> str:
    """`command_line("study", "paper", minimax_depth=[1, 3])` is `whymove study paper --minimax-depth 1,3`.

    An option that is None or False is left out, and one that is True is a bare flag.
    """
    parts = ["whymove", *map(str, words)]
    for name, value in options.items():
        if value is not None and value is not False:
            parts.append(f"--{name.replace('_', '-')}")
            if value is not True:
                parts.append(",".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
    return shlex.join(parts)


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_legible
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "inline": _inline,
        "data_url": lambda svg: f"data:image/svg+xml;base64,{b64encode(_legible_xml(svg)).decode()}",
        "board": _board,
        "prose": _prose,
    }
    return environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _legible(value: Any) -> Any:
    """Spell out the characters that would reorder a line, and those that UTF-8 cannot hold."""
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return printable(value.split("\n")).encode(errors="backslashreplace").decode()


def _prose(text: str) -> Markup:
    """A browser would break a move such as 11-15 at its hyphen."""
    return Markup(_STEP.sub(r'<span class="step">\g<0></span>', str(escape(_legible(text)))))


def _legible_xml(svg: str) -> bytes:
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\N{REPLACEMENT CHARACTER}", svg).encode()


def _inline(svg: str) -> Markup:
    """An SVG as part of the page. It loses its ids, which nothing refers to and which would collide."""
    from lxml import etree

    parser = etree.XMLParser(remove_comments=True, remove_blank_text=True, resolve_entities=False)
    root = etree.fromstring(_legible_xml(svg), parser)
    etree.strip_attributes(root, "id")
    return Markup(etree.tostring(root, encoding="unicode"))


def _board(block: Board | Answer) -> Markup:
    from checkers.picture import board_svg

    shown = block if isinstance(block, Board) else block.explanation
    return _inline(board_svg(shown.position, shown.arrows))
