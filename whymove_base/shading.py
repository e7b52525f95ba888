"""Places that are marked on a picture of any game's board, and their legend."""

from collections.abc import Sequence
from html import escape
from typing import Any, Literal, NamedTuple, TypeAlias

Place: TypeAlias = Any  # a square's number in checkers, and a column and a row in Connect Four

# A fill and an outline differ without their hues, which are Okabe and Ito's purple and green.
_PAINTS = {
    "fill": 'fill="#e08fc0"',
    "outline": 'fill="none" stroke="#00a877" stroke-width="3.5" stroke-dasharray="7 3"',
}
LEGEND_LINE = 22  # the height of each entry


class Shading(NamedTuple):
    places: tuple[Place, ...]
    style: Literal["fill", "outline"]
    legend: str  # a few words, which must fit on one line

    def square(self, x: float, y: float, size: float) -> str:
        """The SVG that shades a square, given its top left corner."""
        inset = 2 if self.style == "outline" else 0
        side = size - 2 * inset
        return f'<rect x="{x + inset}" y="{y + inset}" width="{side}" height="{side}" {_PAINTS[self.style]}/>'


def legend_svg(shadings: Sequence[Shading], top: float) -> list[str]:
    """A line of SVG for each shading: a sample of it, and its words."""
    return [
        f'<g transform="translate(6,{top + LEGEND_LINE * row})">{shading.square(0, 0, 18)}'
        f'<text x="25" y="13.5" font-size="12.5">{escape(shading.legend)}</text></g>'
        for row, shading in enumerate(shadings)
    ]
