"""Rendering a report as one HTML page."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

import whymove
from whymove.common.terminal import printable
from whymove.report.blocks import board_svg, on_page

if TYPE_CHECKING:
    from jinja2 import Template

    from whymove.report.document import Report

STATIC = Path(__file__).with_name("static")

_COMMAND = re.compile(r"`(whymove [^`]+)`")
_STEP = re.compile(r"\b[0-9]{1,2}-[0-9]{1,2}\b")


def data_url(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(legible_xml(svg)).decode()}"


def render_html(report: "Report") -> str:
    """Return the page, whose content security policy allows only its own style sheet and script."""
    style = (STATIC / "whymove.css").read_text("utf-8")
    script = "".join((STATIC / name).read_text("utf-8") for name in ("panzoom.js", "report.js"))
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    return _template().render(
        report=report,
        sections=[section for section in report.sections if on_page(section.blocks)],
        version=whymove.__version__,
        style=Markup(style),
        script=Markup(script),
        policy=Markup(policy),
    )


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_legible
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "inline": _inline,
        "data_url": data_url,
        "board": lambda shown: _inline(board_svg(shown.position, shown.arrows)),
        "has_own_theme": lambda svg: "@media (prefers-color-scheme" in svg,
        "on_page": on_page,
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
    """Escape the text, set commands as code, and keep a browser from breaking a move such as 11-15 at its hyphen."""
    marked = _COMMAND.sub(r"<code>\1</code>", str(escape(_legible(text))))
    return Markup(_STEP.sub(r'<span class="step">\g<0></span>', marked))


def legible_xml(svg: str) -> bytes:
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\N{REPLACEMENT CHARACTER}", svg).encode()


def _inline(svg: str) -> Markup:
    """Make an SVG part of the page. It loses its ids, which nothing refers to and which would collide."""
    from lxml import etree

    parser = etree.XMLParser(remove_comments=True, remove_blank_text=True, resolve_entities=False)
    root = etree.fromstring(legible_xml(svg), parser)
    etree.strip_attributes(root, "id")
    return Markup(etree.tostring(root, encoding="unicode"))
