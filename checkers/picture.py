"""The board as text and as SVG, with red at the bottom.

Nothing rests on hue alone: red is the dark side, kings wear a crown, and each arrow style has its own stroke.
"""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from checkers.bitboard import SQUARES, row_and_column
from checkers.move import parse_squares
from whymove_base.arrow import Arrow
from whymove_base.shading import LEGEND_LINE, Shading, legend_svg

if TYPE_CHECKING:
    from checkers.position import Piece, Position

_SQUARE_AT = {row_and_column(square): square for square in SQUARES}
_ANSI = {"red": "\x1b[1;31m{}\x1b[0m", "white": "\x1b[1m{}\x1b[0m", "faint": "\x1b[2m{}\x1b[0m"}


def board_text(position: Position, color: bool = False) -> str:
    """The pieces (`r` and `w` for men, capitals for kings), beside the numbers of the squares."""
    pieces = position.pieces()

    def painted(text: str, ink: str) -> str:
        return _ANSI[ink].format(text) if color else text

    def cell(square: int | None) -> str:
        if square not in pieces:
            return painted(".", "faint") if square else " "
        side, king, _ = pieces[square]
        return painted(side[0].upper() if king else side[0], side)

    edge = "+" + "-" * 24 + "+"
    lines = [edge]
    for row in reversed(range(8)):
        squares = [_SQUARE_AT.get((row, column)) for column in range(8)]
        numbers = "".join(f"{square or '':>3}" for square in squares).rstrip()
        lines.append(f"| {'  '.join(map(cell, squares))} |  {painted(numbers, 'faint')}")
    return "\n".join([*lines, edge, status(position)])


def status(position: Position) -> str:
    if not (outcome := position.outcome()):
        return f"{position.side.capitalize()} to move"
    return f"{outcome.winner.capitalize()} has won" if outcome.winner else f"Drawn by {outcome.reason}"


_CELL = 58
_SIZE = 8 * _CELL
_LINE_HEIGHT = 19
_CAPTION_COLUMNS = 60
_PIECE_INKS = {"red": ("#a3271f", "#4d0f0b", "#ffffff"), "white": ("#fdfcf8", "#55524a", "#33312c")}
# Blue, orange and black of the Okabe-Ito palette: colour, width and dashes.
_ARROW_STROKES = {
    "move": ("#0072b2", 7, "none"),
    "reply": ("#1a1a1a", 4, "none"),
    "doubted": ("#e69f00", 7, "7 4"),
}
_CROWN = "m-10 7 -2-13 7 6 5-9 5 9 7-6 -2 13z"


def board_svg(
    position: Position,
    arrows: Sequence[Arrow] = (),
    caption: Iterable[str] = (),
    shading: Sequence[Shading] = (),
) -> str:
    """The board with its marks. Each paragraph of `caption` is printed under it; the default says who moves."""
    paragraphs = list(caption) or [status(position)]
    lines = [
        line
        for paragraph in paragraphs
        for line in textwrap.wrap(paragraph, _CAPTION_COLUMNS, break_on_hyphens=False)
    ]
    caption_top = _SIZE + LEGEND_LINE * len(shading) + 2
    height = caption_top + _LINE_HEIGHT * len(lines) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_SIZE} {height}" width="{_SIZE}" '
        f'height="{height}" role="img" font-family="Helvetica, Arial, sans-serif">',
        f"<title>{status(position)}: {position.fen()}</title>",
        f'<rect width="{_SIZE}" height="{height}" fill="#ffffff"/>',
        f'<rect width="{_SIZE}" height="{_SIZE}" fill="#f3efe4"/>',
        *(_square(square, shading) for square in SQUARES),
        *(_piece(square, piece) for square, piece in position.pieces().items()),
        *map(_arrow, arrows),
        *(_badge(arrow, arrows[:index]) for index, arrow in enumerate(arrows) if arrow.label),
        *legend_svg(shading, _SIZE + 6),
        *(
            f'<text x="6" y="{caption_top + _LINE_HEIGHT * number}" font-size="13.5">{escape(line)}</text>'
            for number, line in enumerate(lines, start=1)
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)


# Points are complex numbers, which makes the geometry of arrows one line each.
def _centre(square: int) -> complex:
    row, column = row_and_column(square)
    return complex(column + 0.5, 7.5 - row) * _CELL


def _points(points: Iterable[complex]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _square(square: int, shading: Sequence[Shading]) -> str:
    """The number stands in the middle of the top edge, since arrows run through the corners."""
    corner = _centre(square) - complex(_CELL, _CELL) / 2
    marks = "".join(shaded.square(0, 0, _CELL) for shaded in shading if square in shaded.places)
    return (
        f'<g transform="translate({_points([corner])})"><rect width="{_CELL}" height="{_CELL}" fill="#b4c0b0"/>'
        f'{marks}<text x="{_CELL / 2}" y="9" font-size="10" text-anchor="middle" fill="#26302a">{square}</text></g>'
    )


def _piece(square: int, piece: Piece) -> str:
    fill, rim, ink = _PIECE_INKS[piece.side]
    top = (
        f'<path d="{_CROWN}" fill="{ink}"/>'
        if piece.king
        else f'<circle r="11" fill="none" stroke="{rim}" opacity="0.5"/>'
    )
    return (
        f'<g transform="translate({_points([_centre(square)])})">'
        f'<circle r="18" fill="{fill}" stroke="{rim}" stroke-width="1.5"/>{top}</g>'
    )


def _heading(start: complex, end: complex) -> complex:
    return (end - start) / abs(end - start)


def _arrow(arrow: Arrow) -> str:
    colour, width, dashes = _ARROW_STROKES[arrow.style]
    points = [_centre(square) for square in parse_squares(arrow.move)]
    heading = _heading(*points[-2:])
    tip = points[-1] - 5 * heading
    neck = tip - (9 + width) * heading
    barb = 1j * heading * (4 + width)
    shaft = [points[0] + 12 * _heading(*points[:2]), *points[1:-1], neck]
    return (
        f'<g opacity="0.92"><polyline points="{_points(shaft)}" fill="none" stroke="{colour}" '
        f'stroke-width="{width}" stroke-dasharray="{dashes}" stroke-linejoin="round"/>'
        f'<polygon points="{_points([tip, neck + barb, neck - barb])}" fill="{colour}"/></g>'
    )


def _first_step(arrow: Arrow) -> list[complex]:
    return [_centre(square) for square in parse_squares(arrow.move)[:2]]


def _badge(arrow: Arrow, earlier: Sequence[Arrow]) -> str:
    """The label, beside the arrow's first step; on its other side if an earlier arrow starts the same way."""
    start, toward = _first_step(arrow)
    heading = _heading(start, toward)
    shared = sum(step[0] == start and _heading(*step) == heading for step in map(_first_step, earlier))
    spot = start + heading * (_CELL / math.sqrt(2) + 15j * (-1) ** shared)
    return (
        f'<g transform="translate({_points([spot])})">'
        f'<circle r="8.5" fill="#ffffff" stroke="{_ARROW_STROKES[arrow.style][0]}" stroke-width="2"/>'
        f'<text y="4" font-size="11" font-weight="bold" text-anchor="middle">{escape(arrow.label)}</text></g>'
    )
