"""Drawing a controller with Graphviz. Its names are plain words, so none needs escaping."""

import textwrap

import graphviz
import numpy as np

from checkers.facts import INTENTS
from mining.pictures.canvas import CAPTION_WIDTH, INK, MUTED, PLAIN, laid_out
from whymove.agents.evolved.saved import Controller

_ARROW = "\N{RIGHTWARDS ARROW}"
_TINTS = {"bait": "#fddbaa", "lure": "#feefd9"}


def controller_svg(controller: Controller, steps: np.ndarray, title: str) -> str:
    """Draw each state with its rows of the table. `steps` counts the moves that led from each state to each."""
    font = {"fontname": "Helvetica", "fontcolor": INK, "fontsize": "14"}
    caption = [
        f'<b><font point-size="16">{title}</font></b>',
        *textwrap.wrap(
            "A box is a state. A cell gives the kind of move that it then plays, and its next state; bait and "
            "lures are tinted. An arrow gives its share of the moves, or is dashed if it was never taken. "
            f"Where no move is of that kind, it plays the first of: {', '.join(controller.fallback)}.",
            CAPTION_WIDTH,
        ),
    ]
    label = "".join(f'<tr><td align="left">{line}</td></tr>' for line in caption)
    graph = graphviz.Digraph(
        "controller",
        graph_attr=font
        | {
            "rankdir": "TB",
            "ranksep": "0.3",
            "pad": "0.15",
            "labeljust": "l",
            "label": f'<<table border="0">{label}</table>>',
        },
        node_attr=font | {"shape": "plain"},
        edge_attr=font | {"color": MUTED, "arrowsize": "0.7"},
    )
    for number, state in enumerate(controller.states):
        graph.node(f"s{number}", _table(controller, state), tooltip=state)
    index = controller.states.index
    for tail, head in sorted({(index(row.state), index(row.next)) for row in controller.table}):
        share = steps[tail, head] / max(steps.sum(), 1)
        graph.edge(
            f"s{tail}",
            f"s{head}",
            f" {share:.0%} " if share >= 0.01 or not share else " under 1% ",
            penwidth=f"{0.8 + 3.5 * share**0.5:.2f}",
            style="solid" if share else "dashed",
            tooltip=f"{controller.states[tail]} {_ARROW} {controller.states[head]}",
        )
    drawing = laid_out(graph)
    return drawing[drawing.index("<svg") :]


def _table(controller: Controller, state: str) -> str:
    rows = {(row.enemy, row.belief): row for row in controller.table if row.state == state}
    name = f"{state} (start)" if state == controller.states[0] else state
    heads = ["enemy's move", *(f"believes: {belief}" for belief in controller.beliefs)]
    lines = [
        f'<td colspan="{len(heads)}" bgcolor="{PLAIN}"><b>{name}</b></td>',
        "".join(f'<td align="left"><font color="{MUTED}">{head}</font></td>' for head in heads),
    ]
    for enemy in INTENTS:
        cells = (
            f'<td align="left" bgcolor="{_TINTS.get(row.intent, "white")}">{row.intent} {_ARROW} {row.next}</td>'
            for row in (rows[enemy, belief] for belief in controller.beliefs)
        )
        lines.append(f'<td align="left"><font color="{MUTED}">{enemy}</font></td>{"".join(cells)}')
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<<table color="{MUTED}" bgcolor="white" cellborder="0" cellspacing="0" cellpadding="3">{body}</table>>'
