"""A report's table for the terminal."""

from whymove.report.blocks import Table
from whymove.terminal import aligned, folded


def table_lines(table: Table) -> list[str]:
    rows = [[f"{text} ({interval})" if interval else text for text, interval in row] for row in table.cells]
    return [*folded([table.caption]), *aligned([table.header, *rows], table.texts)]
