"""A result as one self-contained page that opens offline. The same data gives the same bytes."""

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
    Plot,
    Table,
)
from whymove.report.page import Report, Section, command_line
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
    "Plot",
    "Report",
    "Section",
    "Table",
    "command_line",
    "plot_svg",
]
