"""The course of a game as SVG. It is drawn directly: a plotting library takes longer than the review."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from whymove.analysis.review.grading import GradedMove
from whymove.analysis.review.standing import Assessment

_WIDTH, _HEIGHT = 860, 380
_LEFT, _RIGHT, _TOP, _BOTTOM = 84, 830, 70, 290

_LINE = 'fill="none" stroke="#1a1a1a" stroke-width="1.8" stroke-linejoin="round"'
_RED, _WHITE, _DRAW = "#c0392b", "#0072b2", "#6b6b6b"  # white's lead is blue, which shows on paper
_ESTIMATED = 0.35  # the opacity of a lead that is not proven


@dataclass(frozen=True)
class _Axes:
    plies: int

    def x(self, ply: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * ply / (self.plies + 1), 1)

    def y(self, chances: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * chances, 1)


def plot(title: str, start: Assessment, moves: Sequence[GradedMove]) -> str:
    """The winning chances after each ply, red's upward and white's downward."""
    standings, axes = [start, *(move.standing for move in moves)], _Axes(len(moves))
    steps = "".join(f"V{axes.y(one.chances)}H{axes.x(ply + 1)}" for ply, one in enumerate(standings))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" '
        f'height="{_HEIGHT}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#ffffff"/>',
        f'<text x="{_LEFT}" y="22" font-size="15">{escape(textwrap.shorten(title, 100))}</text>',
        *(_bar(axes, ply, standing) for ply, standing in enumerate(standings)),
        *_grid(axes, moves),
        f'<path d="M{_LEFT} {axes.y(start.chances)}{steps}" {_LINE}/>',
        *_turning_points(axes, [move for move in moves if move.is_turning_point]),
        *_legend(),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _text(x: float, y: float, text: object, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'


def _bar(axes: _Axes, ply: int, standing: Assessment) -> str:
    """The lead over even chances. A proven draw is a band about the middle."""
    colour, start, end = _RED if standing.chances > 0.5 else _WHITE, 0.5, standing.chances
    if standing.result == "1/2-1/2":
        colour, start, end = _DRAW, 0.47, 0.53
    outline = f"M{axes.x(ply)} {axes.y(start)}H{axes.x(ply + 1)}V{axes.y(end)}H{axes.x(ply)}z"
    opacity = 1 if standing.result else _ESTIMATED
    return f'<path d="{outline}" fill="{colour}" opacity="{opacity}" shape-rendering="crispEdges"/>'


def _grid(axes: _Axes, moves: Sequence[GradedMove]) -> Iterator[str]:
    for quarters, label in enumerate(["white 100%", "white 75%", "even", "red 75%", "red 100%"]):
        yield f'<path d="M{_LEFT} {axes.y(quarters / 4)}H{_RIGHT}" stroke="#000000" opacity="0.12"/>'
        yield _text(_LEFT - 8, axes.y(quarters / 4) + 4, label, "end")
    every = 1 if len(moves) <= 30 else 5 * (len(moves) // 150 + 1)
    for move in moves:
        if move.number % every == 0 and (move.position.side == "red" or move.ply == 1):
            yield f'<path d="M{axes.x(move.ply)} {_BOTTOM}v5" stroke="#8a8a8a"/>'
            yield _text(axes.x(move.ply), _BOTTOM + 18, move.number)
    yield f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="#8a8a8a"/>'
    yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 36, "move")


def _turning_points(axes: _Axes, turns: list[GradedMove]) -> Iterator[str]:
    free_from = [0.0, 0.0]  # where each of two rows has room for another label
    for move in turns:
        x, half = axes.x(move.ply), 3.6 * len(move.label)
        row = next((row for row, free in enumerate(free_from) if free <= x - half), None)
        yield f"<g><title>{escape(f'{move.label} {move.note}')}</title>"
        yield f'<path d="M{x} {_TOP - 12 * (row == 1)}V{_BOTTOM}" stroke="#d55e00"/>'
        yield _dot(x, _TOP, move.proven)
        if row is not None:
            free_from[row] = x + half
            yield _text(min(x, _WIDTH - half), _TOP - 10 - 15 * row, move.label)
        yield "</g>"


def _dot(x: float, y: float, proven: bool) -> str:
    fill = "#d55e00" if proven else "#ffffff"
    return f'<circle cx="{x}" cy="{y}" r="4.5" fill="{fill}" stroke="#d55e00" stroke-width="1.6"/>'


def _legend() -> Iterator[str]:
    rows: tuple[list[tuple[str, float, str]], ...] = (
        [(_RED, _ESTIMATED, "red's winning chances"), (_WHITE, _ESTIMATED, "white's winning chances")],
        [(_RED, 1, "proven: red wins"), (_WHITE, 1, "proven: white wins"), (_DRAW, 1, "proven: draw")],
    )
    for row, keys in enumerate(rows):
        y = _HEIGHT - 36 + 20 * row
        for column, (colour, opacity, name) in enumerate(keys):
            x = _LEFT + 180 * column
            yield f'<rect x="{x}" y="{y - 6}" width="20" height="12" fill="{colour}" opacity="{opacity}"/>'
            yield _text(x + 26, y + 4, name, "start")
        yield _dot(_RIGHT - 120, y, bool(row))
        yield _text(_RIGHT - 108, y + 4, "proven blunder" if row else "likely turning point", "start")
    yield _text(_LEFT + 360, _HEIGHT - 32, "(estimates; a draw counts as half)", "start")
