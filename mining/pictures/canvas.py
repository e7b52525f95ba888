"""What all pictures share: activity boxes, weighted arrows, colours for the score, the legend and the layout."""

import html
import math
import os
import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import graphviz
import numpy as np

Notes = Mapping[str, Sequence[str]]  # lines of text about an activity

INK, MUTED, PLAIN = "#1f2933", "#616e7c", "#e6eef5"
# Orange to blue, which all common kinds of colour blindness tell apart. Dark text is legible on each.
WIN_RATES = (0.2, 0.35, 0.5, 0.65, 0.8)
WIN_COLOURS = ((241, 163, 64), (253, 219, 170), (240, 240, 240), (190, 219, 238), (103, 169, 207))
LABEL_WIDTH, LABEL_LINES, CAPTION_WIDTH = 16, 4, 76
# In a picture of this size, an activity's name has 8 pixels on a phone, and its figures 7.
LEGIBLE_WIDTH, LEGIBLE_HEIGHT = 620, 1150
REDUCED = "Reduced to its most frequent behaviour"
_LAYOUT = Lock()  # Graphviz keeps global state
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Canvas:
    """A graph that runs rightward or downward: unless told which, as is more legible on a phone.

    `heaviest` is the count that the thickest arrow stands for.
    """

    def __init__(self, title: str, notes: Notes | None, heaviest: float) -> None:
        self._title, self._notes, self._heaviest = title, notes or {}, max(heaviest, 1)
        self._footnotes: dict[str, int] = {}
        self._counted = self._coloured = self._dashed = self._dotted = False
        font = {"fontname": "Helvetica", "fontcolor": INK}
        self._graph = graphviz.Digraph(
            "model",
            graph_attr=font | {"nodesep": "0.14", "ranksep": "0.26", "pad": "0.12"},
            node_attr=font | {"fontsize": "14", "color": MUTED, "style": "filled", "fillcolor": "white"},
            edge_attr=font | {"fontsize": "12", "fontcolor": MUTED, "arrowsize": "0.7"},
        )

    def activity(
        self, node: str, name: str, count: int, win_rate: float, details: Iterable[str] = (), remark: str = ""
    ) -> None:
        notes = self._notes.get(name, ())
        marks = [str(self._footnotes.setdefault(note, len(self._footnotes) + 1)) for note in notes]
        self._counted, figures = True, f"{count:,}\N{MULTIPLICATION SIGN}"
        if not math.isnan(win_rate):
            self._coloured = True
            figures += f" \N{MIDDLE DOT} {win_rate:.0%}"
        if marks:
            figures += f" [{', '.join(marks)}]"
        if remark:
            figures += f"<br/><i>{remark}</i>"
        lines = "<br/>".join(map(markup, _shortened(name)))
        self._graph.node(
            node,
            f'<{lines}<br/><font point-size="12" color="#3e4c59">{figures}</font>>',
            id=node,
            shape="box",
            style="rounded,filled",
            fillcolor=_colour(win_rate),
            margin="0.07,0.04",
            tooltip=_tooltip(name, describe(count, win_rate), *details, *notes),
        )

    def contrasted(self, node: str, name: str, shares: Sequence[float], is_ending: bool) -> None:
        """An activity with its shares in two logs. It is blue where the first is larger."""
        first, second = shares
        lines = "<br/>".join(map(markup, textwrap.wrap(name, LABEL_WIDTH, break_on_hyphens=False)))
        self._graph.node(
            node,
            f"<{lines}<br/><b>{first:.0%} | {second:.0%}</b>>",
            id=node,
            shape="box",
            style="filled" if is_ending else "rounded,filled",
            fillcolor=_colour(0.5 + (first - second) / 2),
            margin="0.07,0.04",
            tooltip=_tooltip(name),
        )

    def symbol(self, node: str, tooltip: str, label: str = "", **look: str) -> None:
        self._graph.node(node, label, id=node, tooltip=_tooltip(tooltip), fixedsize="shape", **look)

    def arrow(
        self,
        tail: str,
        head: str,
        count: float,
        tooltip: str,
        label: str = "",
        lean: float = 0.0,
        **look: str,
    ) -> None:
        """`lean` is how much commoner the arrow is in the first of two logs, from -1 to 1."""
        self._dashed |= not count
        share = math.sqrt(count / self._heaviest)
        grey = round(185 - 125 * share)
        self._graph.edge(
            tail,
            head,
            f'<<table border="0" cellpadding="1"><tr><td>&#160;{markup(label)}</td></tr></table>>'
            if label
            else None,
            id=f"{tail}-{head}",
            penwidth=f"{0.7 + 3.8 * share:.2f}",
            color=_colour(lean > 0) if abs(lean) >= 0.1 else f"#{grey:02x}{grey + 6:02x}{grey + 14:02x}",
            weight=str(1 + round(9 * share)),
            style="solid" if count else "dashed",
            tooltip=_tooltip(tooltip),
            labeltooltip=_tooltip(tooltip),
            **look,
        )

    def indirect_arrow(self, tail: str, head: str, tooltip: str) -> None:
        self._dotted = True
        self._graph.edge(
            tail, head, id=f"{tail}-{head}", color=MUTED, style="dotted", tooltip=_tooltip(tooltip)
        )

    def svg(self, key: str, reduction: str = "", downward: bool | None = None) -> str:
        """Lay the graph out above its title, what was left out, the legend and the notes."""
        rows = [f'<font point-size="16"><b>{markup(line)}</b></font>' for line in _wrapped(self._title, 0.75)]
        rows += [f"<b>{markup(line)}</b>" for line in _wrapped(reduction, 0.9)]
        key += " \N{MULTIPLICATION SIGN} is how often an activity happened." if self._counted else ""
        key += f" Thicker arrows are taken more often{', dashed ones never' if self._dashed else ''}."
        key += " Dotted ones lead through parts that are not shown." if self._dotted else ""
        if self._coloured:
            key += (
                " A box's percentage and colour are the score of the games that pass it; a draw counts half."
            )
        rows += map(markup, _wrapped(key))
        if self._coloured:
            scale = "".join(f'<td bgcolor="{_colour(rate)}" width="48">{rate:.0%}</td>' for rate in WIN_RATES)
            rows.append(f'<table border="0" cellspacing="0" cellpadding="2"><tr>{scale}</tr></table>')
        for note, number in self._footnotes.items():
            rows += map(markup, _wrapped(f"[{number}] {note}"))
        cells = "".join(f'<tr><td align="left">{row}</td></tr>' for row in rows)
        caption = f'<<table border="0" cellspacing="0" cellpadding="1"><tr><td height="14"></td></tr>{cells}</table>>'
        self._graph.attr(
            label=caption, labeljust="l", fontsize="14", tooltip=_tooltip(self._title or "model")
        )
        return first_legible(map(self._running, (False, True) if downward is None else (downward,)))

    def _running(self, downward: bool) -> str:
        self._graph.graph_attr["rankdir"] = "TB" if downward else "LR"
        drawing = laid_out(self._graph)
        return drawing[drawing.index("<svg") :]


def first_legible(drawings: Iterable[str]) -> str:
    """The first SVG whose labels can be read when it is fitted to a phone, or else the one that comes nearest."""
    excess: dict[str, float] = {}
    for svg in drawings:
        box = re.search(r'viewBox="\S+ \S+ (\S+) (\S+)"', svg)
        excess[svg] = max(float(box[1]) / LEGIBLE_WIDTH, float(box[2]) / LEGIBLE_HEIGHT) if box else 0
        if excess[svg] <= 1:
            break
    return min(excess, key=excess.__getitem__)


def describe(count: int, win_rate: float) -> str:
    times = "once" if count == 1 else f"{count:,} times"
    return times if math.isnan(win_rate) else f"{times}, score {win_rate:.0%}"


def laid_out(graph: graphviz.Digraph) -> str:
    if shutil.which("dot"):
        return graph.pipe(format="svg", encoding="utf-8", quiet=True)
    import pygraphviz

    with _LAYOUT, _muted_stderr():
        return pygraphviz.AGraph(string=graph.source).draw(format="svg", prog="dot").decode()


@contextmanager
def _muted_stderr() -> Iterator[None]:
    """Silence the wheel's own fontconfig, which complains from C about a newer system's settings."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _colour(win_rate: float) -> str:
    if math.isnan(win_rate):
        return PLAIN
    return "#" + "".join(
        f"{round(np.interp(win_rate, WIN_RATES, band)):02x}" for band in zip(*WIN_COLOURS, strict=True)
    )


def _shortened(name: str) -> list[str]:
    """Wrap a name into a few short lines. A label such as `their move > our move` breaks at the sign."""
    parts = re.split("(?<= >) ", name) if len(name) > LABEL_WIDTH else [name]
    lines = [line for part in parts for line in textwrap.wrap(part, LABEL_WIDTH, break_on_hyphens=False)]
    if len(lines) > LABEL_LINES:
        lines[LABEL_LINES - 1 :] = [lines[LABEL_LINES - 1] + "\N{HORIZONTAL ELLIPSIS}"]
    return lines or [" "]


def _wrapped(text: str, share: float = 1) -> list[str]:
    return textwrap.wrap(text, round(share * CAPTION_WIDTH))


def markup(text: str) -> str:
    """Escape text for a label, since Graphviz reads both entities and backslash codes."""
    return html.escape(_UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)).replace("\\", "\\\\")


def _tooltip(*lines: str) -> str:
    """Escape text for a tooltip, whose backslashes Graphviz reads twice."""
    return "\\n".join(markup(line[:500].replace("\\", "\\\\")) for line in lines)
