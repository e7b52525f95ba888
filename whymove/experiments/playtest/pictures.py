"""A playtest's pictures: the plot of the skill levels, and a board for each route and exploit."""

from collections.abc import Sequence
from operator import attrgetter

from checkers.position import Position
from checkers.rules import Side
from whymove.experiments.playtest.exploits import Exploit
from whymove.experiments.playtest.result import Playtest
from whymove.experiments.playtest.routes import Route
from whymove.report import Board, Estimate
from whymove.report.charts import Panel, dots_svg
from whymove_base.arrow import Arrow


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


def levels_svg(found: Playtest) -> str:
    def rows(figure: str, style: str) -> list[tuple[str, Estimate]]:
        return [(level.agent, Estimate._make([*attrgetter(figure)(level), style])) for level in found.levels]

    panels = [
        Panel("Red's score", rows("balance.red_score", ".0%"), 0.5, (0, 1)),
        Panel("Draws", rows("balance.draws", ".0%"), 0, (0, 1)),
        Panel("Plies in a game", rows("balance.plies", ".0f")),
        Panel("A king's worth, in men", rows("king", ".2f"), 1),
    ]
    return dots_svg("The game at each skill, with 95% intervals", panels)
