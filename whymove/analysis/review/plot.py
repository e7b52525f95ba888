"""The course of a game as SVG. It is drawn directly: a plotting library takes longer than the review."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

from whymove.analysis.review.grading import GradedMove
from whymove.analysis.review.hindsight import Assessment

_WIDTH, _HEIGHT = 860, 380
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 830, 70, 290

_BOARD_LINE = 'fill="none" stroke="#8a8a8a" stroke-width="1.2"'
_ESTIMATE_LINE = 'fill="none" stroke="#1a1a1a" stroke-width="2.2" stroke-dasharray="5 3"'
_PROVEN = {"1-0": ("#f0b5ae", "red wins"), "1/2-1/2": ("#dcdcdc", "draw"), "0-1": ("#b3d4ea", "white wins")}


@dataclass(frozen=True)
class _Axes:
    plies: int
    reach: int  # the lead at the top and at the bottom edge

    def x(self, ply: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * ply / (self.plies + 1), 1)

    def y(self, lead: float) -> float:
        return round((_TOP + _BOTTOM) / 2 - (_BOTTOM - _TOP) * lead / (2 * self.reach), 1)


def plot(title: str, start: Assessment, moves: Sequence[GradedMove]) -> str:
    """Red's lead after each ply: on the board, as the search expects it, and shaded where it is proven."""
    standings = [start, *(move.standing for move in moves)]
    leads = [abs(lead or 0) for standing in standings for lead in (standing.lead, standing.expected)]
    axes = _Axes(len(moves), max(*leads, 2) + 1)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" '
        f'height="{_HEIGHT}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#ffffff"/>',
        f'<text x="{_LEFT}" y="22" font-size="15">{escape(textwrap.shorten(title, 100))}</text>',
        *_proven_bands(axes, standings),
        *_grid(axes, moves),
        f'<path d="{_steps(axes, [standing.lead for standing in standings])}" {_BOARD_LINE}/>',
        f'<path d="{_steps(axes, [standing.expected for standing in standings])}" {_ESTIMATE_LINE}/>',
        *_turning_points(axes, [move for move in moves if move.is_turning_point]),
        *_legend(),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _text(x: float, y: float, text: object, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'


def _proven_bands(axes: _Axes, standings: list[Assessment]) -> Iterator[str]:
    """Shade the plies whose result is proven. A win fills the winner's half, so colour is not the only cue."""
    spans = {"1-0": (axes.reach, 0), "1/2-1/2": (0.5, -0.5), "0-1": (0, -axes.reach)}
    results = [(standing.result or standing.barring_draw, bool(standing.result)) for standing in standings]
    for (result, proven), run in groupby(range(len(results)), results.__getitem__):
        if result:
            plies, (top, bottom) = list(run), map(axes.y, spans[result])
            outline = f"M{axes.x(plies[0])} {top}H{axes.x(plies[-1] + 1)}V{bottom}H{axes.x(plies[0])}z"
            yield f'<path d="{outline}" fill="{_PROVEN[result][0]}" opacity="{1 if proven else 0.35}"/>'


def _grid(axes: _Axes, moves: Sequence[GradedMove]) -> Iterator[str]:
    for lead in range(1 - axes.reach, axes.reach):
        yield f'<path d="M{_LEFT} {axes.y(lead)}H{_RIGHT}" stroke="#000000" opacity="0.08"/>'
        if axes.reach < 8 or lead % 2 == 0:
            yield _text(_LEFT - 8, axes.y(lead) + 4, abs(lead), "end")
    yield _text(_LEFT - 8, _TOP + 4, "red up", "end")
    yield _text(_LEFT - 8, _BOTTOM + 4, "white up", "end")
    every = 1 if len(moves) <= 30 else 5 * (len(moves) // 150 + 1)
    for move in moves:
        if move.number % every == 0 and (move.position.side == "red" or move.ply == 1):
            yield f'<path d="M{axes.x(move.ply)} {_BOTTOM}v5" stroke="#8a8a8a"/>'
            yield _text(axes.x(move.ply), _BOTTOM + 18, move.number)
    yield f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="#8a8a8a"/>'
    yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 36, "move")


def _steps(axes: _Axes, leads: Sequence[int | None]) -> str:
    path, drawing = [], False
    for ply, lead in enumerate(leads):
        if lead is not None:
            path.append(f"{'L' if drawing else 'M'}{axes.x(ply)} {axes.y(lead)}H{axes.x(ply + 1)}")
        drawing = lead is not None
    return "".join(path)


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
    y = _HEIGHT - 36
    yield f'<path d="M{_LEFT} {y}h24" {_BOARD_LINE}/>'
    yield _text(_LEFT + 30, y + 4, "lead in pieces on the board", "start")
    yield f'<path d="M{_LEFT} {y + 20}h24" {_ESTIMATE_LINE}/>'
    yield _text(_LEFT + 30, y + 24, "lead that the search expects (an estimate)", "start")
    for column, (colour, name) in enumerate(_PROVEN.values()):
        yield f'<rect x="{380 + 150 * column}" y="{y - 6}" width="20" height="12" fill="{colour}"/>'
        yield _text(406 + 150 * column, y + 4, f"proven: {name}", "start")
    for column, name in enumerate(["mistake (estimate)", "blunder (proven)"]):
        yield _dot(390 + 150 * column, y + 20, bool(column))
        yield _text(406 + 150 * column, y + 24, name, "start")
    yield _text(680, y + 24, "pale: barring a draw rule", "start")
