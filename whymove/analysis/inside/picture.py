"""The search tree, pruned to what can be read at a glance."""

from collections.abc import Sequence

from checkers.position import Position
from mining.pictures.canvas import INK, Canvas
from whymove.analysis.inside.branches import Branch, path_to, pruned
from whymove.common.wording import counted

_FILLS = {"red": "#f2b8b0", "white": "#ffffff"}
_INCHES_PER_LETTER = 0.082


def tree_svg(position: Position, branches: Sequence[Branch], title: str) -> str:
    shown = pruned(branches)
    canvas = Canvas(title, None, max(branch.visits for branch in shown))
    canvas.symbol("n0", position.fen(), shape="circle", width="0.16", fillcolor=INK)
    for branch in shown:
        figures = f"{branch.visits:,} \N{MIDDLE DOT} {branch.outlook()}"
        tooltip = f"{' '.join(path_to(branch, branches))}: {counted(branch.visits, 'visit')}"
        look = {"penwidth": "2.6", "color": INK} if branch.expected else {}
        canvas.symbol(
            f"n{branch.id}",
            f"{tooltip}; rollout {branch.rollout} starts here",
            f'<<b>{branch.move}</b><br/><font point-size="9">{figures}</font>>',
            shape="box",
            style="rounded,filled",
            fillcolor=_FILLS[branch.side],
            width=f"{0.2 + _INCHES_PER_LETTER * max(len(figures) * 0.8, len(branch.move), 9):.2f}",
            height="0.42",
            **look,
        )
        canvas.arrow(
            f"n{branch.parent}",
            f"n{branch.id}",
            branch.visits,
            tooltip,
            tailport="e",
            headport="w",
            minlen="2",
        )
    return canvas.svg(
        "A box is a move by red or by white, with its visits and its value for the side that makes it. "
        "Heavy frames mark the line that the agent expects.",
        f"{len(shown):,} of the {len(branches):,} moves in the tree are shown."
        * (len(shown) < len(branches)),
    )
