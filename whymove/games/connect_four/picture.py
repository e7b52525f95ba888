"""A Connect Four board as text and as SVG."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from whymove.games import notation
from whymove.games.connect_four.board import discs_of
from whymove_base.arrow import Arrow
from whymove_base.shading import LEGEND_LINE, Shading, legend_svg

if TYPE_CHECKING:
    from whymove.games.connect_four import ConnectFour


_CELL = 56
_FILLS = {"red": "#d1352b", "yellow": "#f6cf3b", None: "#ffffff"}  # they differ in lightness, not only in hue
_ARROWS = {
    "move": 'fill="#0072b2"',
    "reply": 'fill="#1a1a1a"',
    "doubted": 'fill="none" stroke="#e69f00" stroke-width="2.5"',
}


def _label(x: float, y: float, text: str, size: int = 12) -> str:
    return f'<text x="{x}" y="{y}" dy="0.35em" font-size="{size}" text-anchor="middle">{escape(text)}</text>'


def board_text(game: ConnectFour, position: Any, color: bool) -> str:
    marks = {"red": "R", "yellow": "Y", None: "."}
    if color:
        marks = {"red": "\x1b[1;31mR\x1b[0m", "yellow": "\x1b[1;33mY\x1b[0m", None: "\x1b[2m.\x1b[0m"}
    discs, columns = discs_of(game, position.moves_played), range(game.width)
    rows = [
        f"{row + 1:>2} |" + "".join(f" {marks[discs.get((column, row))]} " for column in columns) + "|"
        for row in reversed(range(game.height))
    ]
    names = "   " + "".join(f"{column + 1:>3}" for column in columns)
    return "\n".join([*rows, f"   +{'-' * 3 * game.width}+", names, notation.status(position)])


def board_svg(
    game: ConnectFour,
    position: Any,
    arrows: Sequence[Arrow],
    caption: Iterable[str],
    shading: Sequence[Shading],
) -> str:
    """The numbered moves of a line are rings where they land. Other moves are arrows over their columns."""
    line = [arrow for arrow in arrows if arrow.label.isdecimal()]
    played = discs_of(game, position.moves_played)
    later = discs_of(game, game.read_moves(position, [arrow.move for arrow in line])[-1].moves_played)
    rings = dict(zip(list(later)[len(played) :], line, strict=True))
    top, width = 44, _CELL * game.width + 24
    bottom = top + _CELL * game.height
    parts = [f'<rect x="20" y="{top}" width="{width - 24}" height="{bottom - top}" rx="8" fill="#27496d"/>']
    parts += [
        shaded.square(20 + _CELL * (column - 1), bottom - _CELL * row, _CELL)
        for shaded in shading
        for column, row in shaded.places
    ]
    for column, row in game.places():
        x, y, place = 20 + _CELL * (column + 0.5), bottom - _CELL * (row + 0.5), (column, row)
        circle = f'<circle cx="{x}" cy="{y}" r="22" fill="{_FILLS[played.get(place)]}"'
        if arrow := rings.get(place):
            dashes = "8 4" if arrow.style == "doubted" else "none"
            ring = f'stroke="{_FILLS[later[place]]}" stroke-width="7" stroke-dasharray="{dashes}"'
            parts += [f"{circle} {ring}/>", _label(x, y, arrow.label, 18)]
        else:
            parts.append(f"{circle}/>")
    for column in range(game.width):
        centre = 20 + _CELL * (column + 0.5)
        parts.append(_label(centre, bottom + 13, str(column + 1), 15))
        over = [arrow for arrow in arrows if arrow not in line and str(arrow.move) == str(column + 1)]
        for index, arrow in enumerate(over):
            x = centre + (index - (len(over) - 1) / 2) * min(22, _CELL // len(over))
            parts += [
                f'<path d="M{x} 40l-10-18h20z" {_ARROWS[arrow.style]}/>',
                _label(x, 11, arrow.label),
            ]
    parts += [_label(9, bottom - _CELL * (row + 0.5), str(row + 1)) for row in range(game.height)]
    parts += legend_svg(shading, bottom + 30)
    bottom += LEGEND_LINE * len(shading)
    paragraphs = list(caption) or [notation.status(position)]
    lines = [text for paragraph in paragraphs for text in textwrap.wrap(paragraph, 56)]
    parts += [f'<text x="6" y="{bottom + 46 + 19 * n}">{escape(text)}</text>' for n, text in enumerate(lines)]
    width, height = max(width, 416), bottom + 36 + 19 * len(lines)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13.5">\n'
        f"<title>{notation.status(position)} after {game.describe(position) or 'no move'}</title>\n"
        f'<rect width="{width}" height="{height}" fill="#ffffff"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
