"""Rendering a report's blocks as text for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from whymove.common.terminal import aligned, folded, printable
from whymove.report.blocks import Answer, Block, Bullets, Code, Table, TerminalOnly


def render_text(blocks: Sequence[Block], files: Mapping[str, Path]) -> str:
    """Return the blocks and then the files' paths, with an empty line between any two blocks."""
    paths = [f"{label}: {path}" for label, path in files.items()]
    return "\n\n".join(printable(lines) for lines in (*_paragraphs(blocks), paths) if lines)


def _paragraphs(blocks: Sequence[Block]) -> Iterator[list[str]]:
    """Yield the lines of each block. Pictures, `Folded` and `PageOnly` have none."""
    for block in blocks:
        match block:
            case str():
                yield folded([block])
            case Table():
                yield table_lines(block)
            case Bullets():
                yield folded([block.caption, *block.items])
            case Code():
                yield block.text.splitlines()
            case Answer(explanation, title):
                lead = f"{explanation.heading} {explanation.claims[0].text}"
                yield folded([f"{title}: {lead}" if title else lead])
            case TerminalOnly():
                yield from _paragraphs(block.blocks)


def table_lines(table: Table) -> list[str]:
    """Return the caption and the aligned rows, with each interval in brackets."""
    rows = [[f"{text} ({interval})" if interval else text for text, interval in row] for row in table.cells]
    return [*folded([table.caption]), *aligned([table.header, *rows], table.texts)]
