"""One document model for every result, rendered as terminal text or as a self-contained HTML page."""

from whymove.report.blocks import (
    Answer,
    Block,
    Board,
    Bullets,
    Code,
    Diagram,
    Estimate,
    Folded,
    Gallery,
    PageOnly,
    Plot,
    Table,
    TerminalOnly,
)
from whymove.report.document import Report, Section, command_line, export
from whymove.report.plotting import COLOURS, MARKERS, plot_svg

__all__ = [
    "COLOURS",
    "MARKERS",
    "Answer",
    "Block",
    "Board",
    "Bullets",
    "Code",
    "Diagram",
    "Estimate",
    "Folded",
    "Gallery",
    "PageOnly",
    "Plot",
    "Report",
    "Section",
    "Table",
    "TerminalOnly",
    "command_line",
    "export",
    "plot_svg",
]
