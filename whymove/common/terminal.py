"""Plain text for a terminal."""

import re
import textwrap
from collections.abc import Iterable, Sequence

WIDTH = 110

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(lines: Iterable[str]) -> str:
    """Join the lines, and spell out the characters that would control a terminal."""
    return "\n".join(_CONTROL.sub(lambda found: ascii(found[0])[1:-1], line) for line in lines)


def aligned(rows: Sequence[Sequence[str]], texts: int = 1) -> list[str]:
    """Align the first `texts` columns left and the others right. A row of one cell is a heading."""
    widths = [max(map(len, column)) for column in zip(*(row for row in rows if len(row) > 1), strict=True)]

    def line(row: Sequence[str]) -> str:
        padded = (
            cell.ljust(widths[at]) if at < texts else cell.rjust(widths[at]) for at, cell in enumerate(row)
        )
        return "  ".join(padded).rstrip()

    return [line(row) for row in rows]


def folded(paragraphs: Iterable[str], indent: str = "") -> list[str]:
    """Wrap paragraphs to the terminal's width. A move or an agent's name is never broken."""
    folder = textwrap.TextWrapper(
        WIDTH, indent, f"{indent}   ", break_on_hyphens=False, break_long_words=False
    )
    return [line for paragraph in paragraphs for line in folder.wrap(paragraph)]
