"""Charts with a row for each thing compared, narrow enough for a phone or a paper's column.

They are written as SVG directly, since loading a plotting library takes longer than the rest of a report.
"""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from whymove.common.terminal import printable
from whymove.report.blocks import MISSING, Estimate
from whymove.report.plotting import COLOURS

GREY = "#7b8794"

_WIDTH, _MARGIN, _FIGURES = 420, 8, 58  # the last is the room for a row's figure
_LINE, _LETTER = 18, 7.2
_LONGEST_NAME, _BESIDE = 44, 27  # letters; a longer label stands above its row
_OUTCOMES = (COLOURS[1], "#c3cad1", COLOURS[0])


class Panel(NamedTuple):
    """Labelled estimates on one axis, with an upright line at `level`. The axis takes in `span` too."""

    heading: str
    rows: Sequence[tuple[str, Estimate]]
    level: float = 0.0
    span: Sequence[float] = ()


def label_of(name: str) -> str:
    """Shorten a name for an axis. The middle is cut, since agents' names often differ only at the end."""
    name, half = printable([name]), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}\N{HORIZONTAL ELLIPSIS}{name[1 - half :]}"


def dots_svg(title: str, panels: Sequence[Panel]) -> str:
    """Draw each estimate as a dot on the line of its interval."""
    chart = _Chart(title, (label for panel in panels for label, _ in panel.rows), _FIGURES)
    for heading, rows, level, span in panels:
        known = [end for _, estimate in rows for end in estimate[:3] if math.isfinite(end)]
        least, most = min([level, *known, *span]), max([level, *known, *span])
        most = most if most > least else least + 1
        ticks = _ticks(least, most)

        def at(value: float, low: float = least, high: float = most) -> float:
            return chart.across((value - low) / (high - low))

        chart.paragraph(heading)
        for label, estimate in rows:
            y, (value, low, high, _) = chart.row(label), estimate
            chart.parts += [f'<path d="M{at(tick)} {y - 10}v20" stroke="#e0e4e8"/>' for tick in ticks]
            chart.parts.append(f'<path d="M{at(level)} {y - 10}v20" stroke="{GREY}"/>')
            if math.isfinite(low) and math.isfinite(high):
                chart.parts.append(
                    f'<path d="M{at(low)} {y}H{at(high)}" stroke="{COLOURS[0]}" stroke-width="2.5"/>'
                )
            if math.isfinite(value):
                chart.parts.append(f'<circle cx="{at(value)}" cy="{y}" r="4.5" fill="{COLOURS[0]}"/>')
            chart.text(_WIDTH - _MARGIN, y, estimate.figure if math.isfinite(value) else MISSING, "end")
        is_share = any(estimate.format.endswith("%") for _, estimate in rows)
        for tick in ticks:
            mark = f"{100 * tick:zg}%" if is_share else f"{tick:z,g}"
            chart.text(at(tick), chart.top + 9, mark, "middle", 'font-size="11" fill="#56626f"')
        chart.top += _LINE + 6
    return chart.svg()


def outcomes_svg(
    title: str, names: Sequence[str], groups: Mapping[str, Sequence[tuple[str, Sequence[int]]]]
) -> str:
    """Draw a bar for each row, divided among three outcomes, under its group's heading."""
    chart, left = (
        _Chart(title, (label for rows in groups.values() for label, _ in rows), _MARGIN),
        float(_MARGIN),
    )
    for name, colour in zip(names, _OUTCOMES, strict=True):
        chart.parts.append(f'<rect x="{left}" y="{chart.top + 3}" width="12" height="12" fill="{colour}"/>')
        chart.text(left + 17, chart.top + 9, name)
        left += 30 + round(_LETTER * len(name))
    chart.top += _LINE + 6
    for heading, rows in groups.items():
        chart.paragraph(heading)
        for label, counts in rows:
            y, done = chart.row(label), 0
            for count, colour, ink in zip(counts, _OUTCOMES, ("#fff", "#000", "#fff"), strict=True):
                start, end = (chart.across(part / sum(counts)) for part in (done, done + count))
                done += count
                chart.parts.append(f'<path d="M{start} {y - 8}H{end}v16H{start}z" fill="{colour}"/>')
                if end - start > _LETTER * len(f"{count:,}") + 2:
                    chart.text((start + end) / 2, y, f"{count:,}", "middle", f'font-size="12" fill="{ink}"')
        chart.top += 6
    return chart.svg()


class _Chart:
    """Parts of an SVG, which grows downward from its title."""

    def __init__(self, title: str, labels: Iterable[str], spare: int) -> None:
        longest = max((len(label_of(label)) for label in labels), default=0)
        self._is_beside = longest <= _BESIDE
        self._left = 2 * _MARGIN + (_LETTER * longest if self._is_beside else _MARGIN)
        self._right, self._title = _WIDTH - spare - _MARGIN, title
        self.parts: list[str] = []
        self.top = _MARGIN
        self.paragraph(title, 'font-weight="bold"')
        self.top += 4

    def across(self, share: float) -> float:
        return round(self._left + share * (self._right - self._left), 1)

    def text(self, x: float, y: float, text: str, anchor: str = "start", look: str = "") -> None:
        words = escape(printable([text]))
        self.parts.append(f'<text x="{x:g}" y="{y + 4.5}" text-anchor="{anchor}" {look}>{words}</text>')

    def paragraph(self, text: str, look: str = 'font-style="italic"') -> None:
        for line in textwrap.wrap(text, 52):
            self.text(_MARGIN, self.top + 9, line, look=look)
            self.top += _LINE

    def row(self, label: str) -> int:
        """Write a row's label, and return the height of its middle."""
        self.text(_MARGIN, self.top + 10, label_of(label))
        self.top += 20 if self._is_beside else 20 + _LINE
        return self.top - 10

    def svg(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {self.top}" width="{_WIDTH}" '
            f'height="{self.top}" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2933">\n'
            f"<title>{escape(printable([self._title]))}</title>\n"
            f'<rect width="{_WIDTH}" height="{self.top}" fill="#ffffff"/>\n'
            + "\n".join(self.parts)
            + "\n</svg>\n"
        )


def _ticks(low: float, high: float) -> list[float]:
    """From two to five round numbers between the two."""
    for digit in 2, 5, 10, 20, 50:
        step = digit * 10.0 ** math.floor(math.log10(high - low) - 1)
        first, last = math.ceil(round(low / step, 6)), math.floor(round(high / step, 6))
        if last - first <= 4:
            break
    return [round(place * step, 12) for place in range(first, last + 1)]
