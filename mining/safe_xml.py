"""What the readers of XES and PNML ask of lxml. It refuses deep nesting and huge values by itself."""

import re
from typing import Any

PARSER_OPTIONS: dict[str, Any] = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}

_OTHER_FILES = {
    r"(?is)(?:<\?xml[^>]*>|<!--.*?-->|\s)*+<(?:!doctype\s+html|html|head|body)[\s>]": (
        "it is a web page; download the file itself, not the page that shows it"
    ),
    r"version \S+git-lfs": "it is a Git LFS pointer; fetch the file itself with `git lfs pull`",
    r"PK\x03\x04": "it is a zip archive or a workbook, not text; unpack it, or save it as CSV",
}


def other_kind_of_file(opening: bytes) -> str | None:
    """Say what a file is, if it begins like one that people often get in place of a log or a net."""
    text = opening[:10_000].replace(b"\0", b"").decode("ascii", "ignore")
    return next((fault for pattern, fault in _OTHER_FILES.items() if re.match(pattern, text)), None)


def declares_entities(element: Any) -> bool:
    declarations = element.getroottree().docinfo.internalDTD
    return declarations is not None and bool(declarations.entities())


def xml_fault(error: SyntaxError) -> str:
    """Put libxml2's error on one line, or in users' words if it is about one of its limits."""
    if "entity amplification" in error.msg:
        return "it declares XML entities or defaults that expand without bounds"
    if "Excessive depth" in error.msg:
        return "its XML is nested more than 256 deep"
    return f"it is not well-formed XML: {' '.join(error.msg.split())[:200]}"
