"""The blocks that a section of a report can hold. A string is a paragraph.

`page.html` has a macro for each block that the page shows, and `text.py` a case for each that the terminal shows.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple

from whymove.report.plotting import plot_svg

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MISSING = "\N{EN DASH}"


class Estimate(NamedTuple):
    """A figure and its interval. A `Share` fits: `Estimate(*wilson(3, 10))`."""

    value: float
    low: float
    high: float
    format: str = ".1%"

    @property
    def figure(self) -> str:
        return self._written(self.value)

    @property
    def interval(self) -> str:
        return f"{self._written(self.low)} to {self._written(self.high)}"

    def _written(self, value: float) -> str:
        is_rare = self.format == ".1%" and 0 < self.value < 0.0005  # it would read as never
        return format(value, ".2%" if is_rare else self.format)

    def __str__(self) -> str:
        return f"{self.figure} ({self.interval})"


class Cell(NamedTuple):
    text: str
    interval: str = ""


@dataclass(frozen=True)
class Table:
    """A table whose first `texts` columns are aligned left, and the others right.

    A cell is a string, a whole number, a float (three decimals are shown), an `Estimate`, or None or NaN.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    caption: str = ""
    texts: int = 1

    @classmethod
    def of(cls, frame: pd.DataFrame, caption: str = "", texts: int = 1) -> Table:
        """Make a table of a data frame, with spaces for the underscores in its columns' names."""
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        return cls([str(name).replace("_", " ") for name in frame], rows, caption, texts)

    @property
    def cells(self) -> list[list[Cell]]:
        return [[_cell(value) for value, _ in zip(row, self.header, strict=True)] for row in self.rows]


def _cell(value: Any) -> Cell:
    if isinstance(value, Estimate):
        if _is_missing(value.value):
            return Cell(MISSING)
        return Cell(value.figure, "" if _is_missing(value.low) else value.interval)
    if _is_missing(value):
        return Cell(MISSING)
    if isinstance(value, bool):
        return Cell("yes" if value else "no")
    if isinstance(value, Integral):
        return Cell(f"{value:,}")
    return Cell(f"{value:z.3f}" if isinstance(value, Real) else str(value))


def _is_missing(value: Any) -> bool:
    return value is None or value != value


@dataclass(frozen=True)
class Plot:
    """A plot on the page. Screen readers read its caption.

    `drawing` is an SVG from `plot_svg`, or a function for `plot_svg`, which runs only if the picture is needed.
    A picture with a `name` is also one of `Report.figures`.
    """

    drawing: str | Callable[[Figure], object]
    caption: str
    name: str = ""

    @cached_property
    def svg(self) -> str:
        return self.drawing if isinstance(self.drawing, str) else plot_svg(self.drawing)


@dataclass(frozen=True)
class Diagram:
    """A net, map or tree that Graphviz drew. The page shows it with pan, zoom and its tooltips."""

    svg: str
    caption: str = ""
    name: str = ""


@dataclass(frozen=True)
class Board:
    """A position of any game on the page, with that game's arrows."""

    position: Any
    arrows: Sequence[Any] = ()
    caption: str = ""
    title: str = ""
    name: str = ""

    @property
    def svg(self) -> str:
        """The picture for a file of its own, which holds the title and the caption."""
        return board_svg(self.position, self.arrows, [self.title, self.caption])


def board_svg(position: Any, arrows: Sequence[Any], caption: Sequence[str] = ()) -> str:
    """Have a position's game draw it. A report needs nothing else of a game."""
    from whymove.games import game_of

    return game_of(position).svg(position, arrows, caption)


@dataclass(frozen=True)
class Answer:
    """An explanation. The page shows its board and each claim with its source, and the terminal its first claim.

    `explanation` has a `position`, `arrows`, a `heading` and `claims`. `command` asks the question again.
    """

    explanation: Any
    title: str = ""
    command: str = ""


@dataclass(frozen=True)
class Bullets:
    """A list of sentences, under its caption."""

    items: Sequence[str]
    caption: str = ""


@dataclass(frozen=True)
class Code:
    """Text whose lines and spaces are kept."""

    text: str


@dataclass(frozen=True)
class Gallery:
    """Small blocks, such as boards, which the page sets side by side as far as they fit."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Folded:
    """Details that the page opens at a click on the title, or for printing. The terminal leaves them out."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class PageOnly:
    """Blocks that the terminal leaves out. If they are slow to make, `content` is a function that makes them."""

    content: Sequence[Block] | Callable[[], Sequence[Block]]

    @cached_property
    def blocks(self) -> Sequence[Block]:
        return self.content() if callable(self.content) else self.content


@dataclass(frozen=True)
class TerminalOnly:
    """Blocks that the page leaves out, usually because it has a picture of the same."""

    blocks: Sequence[Block]


Block = (
    str
    | Table
    | Bullets
    | Code
    | Answer
    | Plot
    | Diagram
    | Board
    | Gallery
    | Folded
    | PageOnly
    | TerminalOnly
)


def on_page(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks that the page shows, with each `PageOnly` replaced by its content."""
    shown: list[Block] = []
    for block in blocks:
        if isinstance(block, PageOnly):
            shown += on_page(block.blocks)
        elif not isinstance(block, TerminalOnly):
            shown.append(block)
    return shown
