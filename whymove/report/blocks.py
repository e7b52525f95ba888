"""What a section can hold. Each class has a macro of the same name in `page.html`; a string is a paragraph."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

    from checkers.picture import Arrow
    from checkers.position import Position
    from whymove.explain.explanation import Explanation

MISSING = "\N{EN DASH}"


class Estimate(NamedTuple):
    """A figure and its interval. A `Share` fits: `Estimate(*wilson(3, 10))`."""

    value: float
    low: float
    high: float
    format: str = ".1%"

    @property
    def figure(self) -> str:
        return format(self.value, self.format)

    @property
    def interval(self) -> str:
        return f"{self.low:{self.format}} to {self.high:{self.format}}"

    def __str__(self) -> str:
        return f"{self.figure} ({self.interval})"


class Cell(NamedTuple):
    text: str
    interval: str = ""


@dataclass(frozen=True)
class Table:
    """The first `texts` columns are set to the left, the others to the right.

    A cell is a string, a whole number, a float (three decimals are shown), an `Estimate`, or None or NaN.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    caption: str = ""
    texts: int = 1

    @classmethod
    def of(cls, frame: pd.DataFrame, caption: str = "", texts: int = 1) -> Table:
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
    """A picture from `plot_svg`. The caption also stands in for it with screen readers."""

    svg: str
    caption: str


@dataclass(frozen=True)
class Diagram:
    """A net, map or tree that Graphviz drew, with pan, zoom and its tooltips."""

    svg: str
    caption: str = ""


@dataclass(frozen=True)
class Board:
    position: Position
    arrows: Sequence[Arrow] = ()
    caption: str = ""
    title: str = ""


@dataclass(frozen=True)
class Answer:
    """An explanation beside its board, each claim with its source. `command` asks the question again."""

    explanation: Explanation
    title: str = ""
    command: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Gallery:
    """Small blocks, such as boards, side by side as far as they fit."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Folded:
    """Blocks that a click on the title opens. They are open in print."""

    title: str
    blocks: Sequence[Block]


Block = str | Table | Plot | Diagram | Board | Answer | Bullets | Code | Gallery | Folded
