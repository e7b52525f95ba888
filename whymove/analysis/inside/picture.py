"""The search tree, pruned to what can be read at a glance."""

from collections.abc import Sequence

from mining.pictures.canvas import INK, PLAIN, Canvas, markup
from whymove.analysis.inside.branches import Branch, path_to, pruned
from whymove.common.wording import counted
from whymove.games import game_of
from whymove_base.state import State

_COLOURS = {"red": "#f2b8b0", "white": "#ffffff", "yellow": "#fbeaa0"}  # for sides that are named after one
_INCHES_PER_LETTER = 0.106


def tree_svg(position: State, branches: Sequence[Branch], title: str) -> str:
    game, shown = game_of(position), pruned(branches)
    first, second = game.sides
    fills, sides = _COLOURS, f"{first} or by {second}"
    if not {first, second} <= fills.keys():
        fills, sides = {first: PLAIN, second: "#ffffff"}, f"{first} (shaded) or by {second}"
    canvas = Canvas(title, None, max(branch.visits for branch in shown))
    canvas.symbol("n0", game.describe(position) or "the start", shape="circle", width="0.16", fillcolor=INK)
    for branch in shown:
        tooltip = f"{' '.join(path_to(branch, branches))}: {counted(branch.visits, 'visit')}"
        _draw_box(canvas, branch, tooltip, fills[branch.side])
        ends = f"n{branch.parent}", f"n{branch.id}"
        canvas.arrow(*ends, branch.visits, tooltip, tailport="e", headport="w", minlen="2")
    left_out = f"{len(shown):,} of the {len(branches):,} moves in the tree are shown."
    return canvas.svg(
        f"A box is a move by {sides}, with its visits and its value for the side that makes it. "
        "Heavy frames mark the line that the agent expects.",
        left_out if len(shown) < len(branches) else "",
        downward=False,
    )


def _draw_box(canvas: Canvas, branch: Branch, tooltip: str, fill: str) -> None:
    figures = " \N{MIDDLE DOT} ".join(filter(None, (f"{branch.visits:,}", branch.outlook())))
    lines = [figures if branch.visits else "never tried"]
    if branch.prior is not None:
        lines.append(f"prior {branch.prior_text()}")
    look = {"penwidth": "2.6", "color": INK} if branch.expected else {}
    letters = max(max(map(len, lines)) * 0.8, sum(map(_width, branch.move)), 9)
    canvas.symbol(
        f"n{branch.id}",
        f"{tooltip}; rollout {branch.rollout} starts here" if branch.rollout else tooltip,
        f'<<b>{markup(branch.move)}</b><br/><font point-size="12">{"<br/>".join(lines)}</font>>',
        shape="box",
        style="rounded,filled" if branch.visits else "rounded,filled,dashed",
        fillcolor=fill,
        width=f"{0.2 + _INCHES_PER_LETTER * letters:.2f}",
        height=f"{0.33 + 0.17 * len(lines):.2f}",
        **look,
    )


def _width(letter: str) -> float:
    """Roughly how many bold digits wide it is."""
    if letter in "MWmw@%" or not letter.isascii():
        return 2
    return 1 if letter in "0123456789-x" else 1.3
