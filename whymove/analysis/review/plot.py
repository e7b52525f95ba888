"""The course of a game as SVG. It is drawn directly: a plotting library takes longer than the review."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from whymove.analysis.review.grading import GradedMove
from whymove.analysis.review.standing import Assessment

_WIDTH, _HEIGHT = 500, 356  # a phone shows the text at 9 pixels
_LEFT, _RIGHT, _TOP, _BOTTOM = 86, 490, 80, 250

# Each lead has its side's own colour, on a ground against which both stand out.
_RED, _WHITE, _DRAW, _GROUND = "#f0604d", "#ffffff", "#a9b6c2", "#36424e"
_PROOF, _TURN = "#009e73", "#e69f00"
_DARK = "@media (prefers-color-scheme: dark) { .paper { fill: #14191f } text { fill: #e4e9ee } }"


@dataclass(frozen=True)
class _Axes:
    plies: int

    def x(self, ply: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * ply / (self.plies + 1), 1)

    def y(self, chances: float) -> float:
        return round(_BOTTOM - 6 - (_BOTTOM - _TOP - 12) * chances, 1)


def plot(title: str, start: Assessment, moves: Sequence[GradedMove]) -> str:
    """The winning chances after each ply, red's upward and white's downward."""
    standings, axes = [start, *(move.standing for move in moves)], _Axes(len(moves))
    lines = textwrap.wrap(title, 62, max_lines=2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" '
        f'height="{_HEIGHT}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12.5">',
        f"<title>{escape(title)}</title><style>{_DARK}</style>",
        f'<rect class="paper" width="{_WIDTH}" height="{_HEIGHT}" fill="#ffffff"/>',
        *(
            f'<text x="4" y="{17 + 17 * at}" font-size="14">{escape(line)}</text>'
            for at, line in enumerate(lines)
        ),
        f'<rect x="{_LEFT - 3}" y="{_TOP}" width="{_RIGHT - _LEFT + 6}" height="{_BOTTOM - _TOP}" fill="{_GROUND}"/>',
        *(part for ply, standing in enumerate(standings) for part in _bar(axes, ply, standing)),
        *_grid(axes, moves),
        *_turning_points(axes, [move for move in moves if move.is_turning_point]),
        *_legend(),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _text(x: float, y: float, text: object, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'


def _bar(axes: _Axes, ply: int, standing: Assessment) -> Iterator[str]:
    """The lead over even chances. A proven draw is a band about the middle, and any proof is underlined."""

    def block(top: float, bottom: float, colour: str) -> str:
        outline = f"M{axes.x(ply)} {top}H{axes.x(ply + 1)}V{bottom}H{axes.x(ply)}z"
        return f'<path d="{outline}" fill="{colour}" shape-rendering="crispEdges"/>'

    if standing.result == "1/2-1/2":
        yield block(axes.y(0.53), axes.y(0.47), _DRAW)
    else:
        yield block(axes.y(0.5), axes.y(standing.chances), _RED if standing.chances > 0.5 else _WHITE)
    if standing.result:
        yield block(_BOTTOM + 1, _BOTTOM + 6, _PROOF)


def _grid(axes: _Axes, moves: Sequence[GradedMove]) -> Iterator[str]:
    for quarters, label in enumerate(["white 100%", "white 75%", "even", "red 75%", "red 100%"]):
        yield f'<path d="M{_LEFT} {axes.y(quarters / 4)}H{_RIGHT}" stroke="#8996a3" stroke-width="0.6"/>'
        yield _text(_LEFT - 7, axes.y(quarters / 4) + 4, label, "end")
    yield _text(_LEFT - 7, _BOTTOM + 22, "move", "end")
    every = 1 if len(moves) <= 24 else 5 * (len(moves) // 110 + 1)
    for move in moves:
        if move.number % every == 0 and (move.position.side == "red" or move.ply == 1):
            yield f'<path d="M{axes.x(move.ply)} {_BOTTOM}v9" stroke="#8996a3"/>'
            yield _text(axes.x(move.ply), _BOTTOM + 22, move.number)


def _turning_points(axes: _Axes, turns: list[GradedMove]) -> Iterator[str]:
    free_from = [0.0, 0.0]  # where each of two rows has room for another label
    for move in turns:
        x, half = axes.x(move.ply), 3.8 * len(move.label)
        middle = min(x, _WIDTH - half)
        row = next((row for row, free in enumerate(free_from) if free <= middle - half), None)
        yield f"<g><title>{escape(f'{move.label} {move.note}')}</title>"
        yield f'<path d="M{x} {_TOP}V{_BOTTOM}" stroke="{_TURN}"/>'
        yield _dot(x, _TOP, move.proven)
        if row is not None:
            free_from[row] = middle + half
            yield _text(middle, _TOP - 10 - 15 * row, move.label)
        yield "</g>"


def _dot(x: float, y: float, proven: bool) -> str:
    fill = _TURN if proven else _GROUND
    return f'<circle cx="{x}" cy="{y}" r="4.5" fill="{fill}" stroke="{_TURN}" stroke-width="2"/>'


def _legend() -> Iterator[str]:
    keys = (_RED, "red leads"), (_WHITE, "white leads"), (_DRAW, "a draw"), (_PROOF, "proven")
    y = _HEIGHT - 60
    for column, (colour, name) in enumerate(keys):
        x = 6 + 122 * column
        yield f'<rect x="{x}" y="{y - 6}" width="20" height="12" fill="{colour}" stroke="{_GROUND}" stroke-width="2"/>'
        yield _text(x + 26, y + 4, name, "start")
    for x, proven, name in (16, True, "proven blunder"), (260, False, "likely turning point"):
        yield _dot(x, y + 22, proven)
        yield _text(x + 16, y + 26, name, "start")
    yield _text(6, y + 48, "Chances that are not proven are estimates. A draw counts as half a win.", "start")
