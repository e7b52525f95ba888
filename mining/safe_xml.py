"""What the readers of XES and PNML ask of lxml. It refuses deep nesting and huge values by itself."""

from typing import Any

PARSER_OPTIONS: dict[str, Any] = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}


def declares_entities(element: Any) -> bool:
    declarations = element.getroottree().docinfo.internalDTD
    return declarations is not None and bool(declarations.entities())


def xml_fault(error: SyntaxError) -> str:
    """libxml2's complaint on one line, or in users' words if it is about one of its limits."""
    if "entity amplification" in error.msg:
        return "it declares XML entities or defaults that expand without bounds"
    if "Excessive depth" in error.msg:
        return "its XML is nested more than 256 deep"
    return f"it is not well-formed XML: {' '.join(error.msg.split())[:200]}"
