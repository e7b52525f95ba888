"""A playtest's pictures: the plot of the skill levels, and a board for each route and exploit."""

from collections.abc import Sequence
from math import isnan
from typing import TYPE_CHECKING

from checkers.position import Position
from checkers.rules import Side
from whymove.experiments.playtest.exploits import Exploit
from whymove.experiments.playtest.result import Playtest
from whymove.experiments.playtest.routes import Route
from whymove.report import Board
from whymove.report.dots import draw_dots, label_of
from whymove_base.arrow import Arrow

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def route_board(start: Position, route: Route) -> Board:
    arrows, name = _arrows(start, route.line, route.side), f"route-{route.goal}-{route.side}"
    return Board(start, arrows, " ".join(route.line), str(route).capitalize(), name)


def exploit_board(start: Position, exploit: Exploit) -> Board:
    position, side = Position.from_fen(exploit.fen, start.rules), exploit.side
    caption = f"The cycle is {' '.join(exploit.cycle)}."
    if exploit.lead:
        caption += f" It follows {' '.join(exploit.lead)}."
    title = f"{side.capitalize()} earns {exploit.points:,} a lap"
    return Board(position, _arrows(position, exploit.cycle, side), caption, title, f"exploit-{side}")


def _arrows(position: Position, line: Sequence[str], side: Side) -> list[Arrow]:
    return [
        Arrow(move, "move" if (ply % 2 == 1) == (position.side == side) else "reply", str(ply))
        for ply, move in enumerate(line, start=1)
    ]


def draw_levels(found: Playtest, figure: "Figure") -> None:
    figure.set_size_inches(10, 1.3 + 0.35 * len(found.levels))
    score, draws, length, king = figure.subplots(1, 4, sharey=True)
    labels, balances = (
        [label_of(level.agent) for level in found.levels],
        [level.balance for level in found.levels],
    )
    draw_dots(score, labels, [balance.red_score for balance in balances], 0.5)
    draw_dots(draws, labels, [balance.draws for balance in balances], 0)
    draw_dots(length, labels, [balance.plies for balance in balances], 0)
    draw_dots(king, labels, [level.king for level in found.levels], 1)
    for axes, meaning in zip(
        figure.axes, ("red's score", "draws", "plies in a game", "a king, in men"), strict=True
    ):
        axes.set_xlabel(meaning)
    # A very wide interval runs off the edge, since it would squeeze the others.
    worths = [level.king.value for level in found.levels if not isnan(level.king.value)]
    king.set_xlim(min([1, *worths]) - 0.3, max([1, *worths]) + 0.7)
    for axes in score, draws:
        axes.set(xlim=(-0.03, 1.03), xticks=[0, 0.5, 1], xticklabels=["0%", "50%", "100%"])
    figure.suptitle("The game at each level of skill, with 95% intervals")
