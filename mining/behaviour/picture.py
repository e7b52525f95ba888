"""A picture of one behaviour model, or of two with their differences marked. A phone can show it."""

import textwrap
from collections.abc import Callable, Sequence

import graphviz

from mining.behaviour.habit import Habit
from mining.behaviour.model import Behaviour
from mining.pictures.canvas import INK, MUTED, PLAIN, laid_out, markup

_MARKED = "#fddbaa"
_SHOWN, _SHOWN_IN_A_MODE = 8, 4  # habits
_WIDE, _NARROW = 52, 27  # letters in a line, few enough for a phone

_KEY = 'In "10% v 40%", it played such a move in 10% of its chances, where 40% was expected.'
_MODES_KEY = "Blue boxes are modes, and the small ones the events between them. A game begins at each \N{BLACK CIRCLE}."


def behaviour_svg(model: Behaviour, title: str) -> str:
    """Draw the habits that always hold, and under them the net of modes."""
    graph = _graph(title, [_KEY, _MODES_KEY if model.has_modes else ""], _WIDE + 14)
    _draw(graph, "a", model, _WIDE, lambda habit: False)
    return _svg(graph)


def differences_svg(models: Sequence[tuple[str, Behaviour]], differences: Sequence[Habit], title: str) -> str:
    """Draw named models side by side. A habit is marked if it speaks of the same facts of a move as a difference."""
    facts = {term.fact for habit in differences for term in habit.move}
    marks = (
        "Orange habits are about a kind of move on which the two differ."
        if facts
        else "No difference is confirmed."
    )
    graph = _graph(
        title, [marks, _KEY, _MODES_KEY if any(model.has_modes for _, model in models) else ""], _WIDE + 30
    )
    for number, (name, model) in enumerate(models):
        with graph.subgraph(name=f"cluster{number}") as part:
            part.attr(
                label=_table([f"<b>{line}</b>" for line in _lines(name, _NARROW)]),
                color="#cbd2d9",
                fontsize="14",
            )
            _draw(
                part,
                f"m{number}",
                model,
                _NARROW,
                lambda habit: any(term.fact in facts for term in habit.move),
            )
    return _svg(graph)


def _graph(title: str, key: Sequence[str], width: int) -> graphviz.Digraph:
    font = {"fontname": "Helvetica", "fontcolor": INK, "fontsize": "13"}
    rows = [f'<font point-size="16"><b>{line}</b></font>' for line in _lines(title, width * 2 // 3)]
    rows += [f'<font color="{MUTED}">{line}</font>' for text in key for line in _lines(text, width)]
    layout = {"labelloc": "t", "labeljust": "l", "nodesep": "0.25", "ranksep": "0.25", "pad": "0.15"}
    return graphviz.Digraph(
        "behaviour",
        graph_attr=font | layout | {"label": _table(rows)},
        node_attr=font | {"shape": "box", "color": MUTED},
        edge_attr={"color": MUTED, "arrowsize": "0.7"},
    )


def _draw(
    graph: graphviz.Digraph, prefix: str, model: Behaviour, width: int, is_marked: Callable[[Habit], bool]
) -> None:
    def box(node: str, heading: str, habits: Sequence[Habit], most: int, fill: str) -> None:
        label = _habits_table(heading, habits, most, width, is_marked)
        graph.node(node, label, style="rounded,filled", fillcolor=fill, margin="0.12,0.08")

    heading = "In every mode" if model.has_modes else "Throughout the game"
    box(prefix, heading, model.habits, _SHOWN, "white")
    if not model.has_modes:
        return
    above = prefix
    for index, place in enumerate(model.places):
        name = place.name[:1].upper() + place.name[1:]
        box(
            f"{prefix}p{index}",
            f"\N{BLACK CIRCLE} {name}" if place.initial else name,
            place.habits,
            _SHOWN_IN_A_MODE,
            PLAIN,
        )
        graph.edge(
            above,
            above := f"{prefix}p{index}",
            style="invis",
            minlen="1" if place.initial else "2",
            weight="10",
        )
    for index, step in enumerate(model.transitions):
        node, source, target = f"{prefix}t{index}", f"{prefix}p{step.source}", f"{prefix}p{step.target}"
        label = _table(_lines(step.label + (" again" if source == target else ""), 16))
        graph.node(
            node, label, style="filled", fillcolor=INK, fontcolor="white", height="0.3", margin="0.05,0.02"
        )
        # Every transition is set between its places, or above the one that it returns to.
        if step.source < step.target:
            graph.edges([(source, node), (node, target)])
        elif step.source > step.target:
            graph.edge(target, node, dir="back")
            graph.edge(node, source, dir="back")
        else:
            graph.edge(node, source, dir="both")


def _habits_table(
    heading: str, habits: Sequence[Habit], most: int, width: int, is_marked: Callable[[Habit], bool]
) -> str:
    def row(text: str, figures: str = "", look: str = "") -> str:
        lines = "".join(f'{line}<br align="left"/>' for line in _lines(text, width))
        return (
            f'<tr><td align="left"{look}>{lines}</td><td align="right"{look}>&#160;&#160;{figures}</td></tr>'
        )

    own = [habit for habit in habits if not habit.good_play]
    title = "".join(f'<b>{line}</b><br align="left"/>' for line in _lines(heading, width))
    rows = [f'<tr><td align="left" colspan="2">{title}</td></tr>']
    if good := [habit for habit in habits if habit.good_play]:
        rows.append(row(f"Good play: {good[0].text[0].lower()}{good[0].text[1:]}", _figures(good[0])))
    rows += [
        row(habit.text, _figures(habit), f' bgcolor="{_MARKED}"' if is_marked(habit) else "")
        for habit in own[:most]
    ]
    if own[most:]:
        rows.append(row(f"And {len(own) - most} weaker."))
    if not habits:
        rows.append(row("No habit of its own."))
    return f'<<table border="0" cellspacing="0" cellpadding="3">{"".join(rows)}</table>>'


def _figures(habit: Habit) -> str:
    if not habit.tally or not (occasions := habit.tally.occasions):
        return ""
    return f"{habit.tally.played / occasions:.0%} v {habit.tally.expected / occasions:.0%}"


def _lines(text: str, width: int) -> list[str]:
    return [markup(line) for line in textwrap.wrap(text, width, break_on_hyphens=False)]


def _table(rows: Sequence[str]) -> str:
    cells = "".join(f'<tr><td align="left">{row}</td></tr>' for row in rows or [" "])
    return f'<<table border="0" cellspacing="0" cellpadding="1">{cells}</table>>'


def _svg(graph: graphviz.Digraph) -> str:
    drawing = laid_out(graph)
    return drawing[drawing.index("<svg") :]
