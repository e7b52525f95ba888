"""Saving a playtest's tables, pictures and page."""

from collections.abc import Sequence
from functools import partial
from math import isnan
from typing import TYPE_CHECKING

import pandas as pd

from checkers import pdn
from checkers.move import parse_squares
from checkers.picture import Arrow, board_svg
from checkers.position import Position
from checkers.rules import Side
from whymove.playtest import summary
from whymove.playtest.result import Playtest
from whymove.report import Block, Board, Gallery, Plot, Report, Section, command_line, plot_svg
from whymove.report.dots import draw_dots, label_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def save(found: Playtest) -> None:
    described = found.to_dict()
    logs: dict[str, pd.DataFrame | str] = {"games.csv": found.games, "levels.csv": _flat(described["levels"])}
    if found.tuning:
        logs["starts.csv"] = _flat(described["target"]["starts"])
    if lines := _lines(found):
        logs["lines.pdn"] = "\n".join(map(pdn.format_game, lines))
    plot, routes, exploits = (
        plot_svg(partial(_draw_levels, found)),
        _route_boards(found),
        _exploit_boards(found),
    )
    figures = {
        f"{name}.svg": board_svg(board.position, board.arrows, [board.title, board.caption])
        for name, board in (routes | exploits).items()
    }
    page = _page(found, plot, list(routes.values()), list(exploits.values()))
    found.folders.save(logs, figures | {"levels.svg": plot, "report.html": page.html()})


def _flat(rows: list[dict]) -> pd.DataFrame:
    return pd.json_normalize(rows, sep="_").rename(columns=lambda name: name.removesuffix("_value"))


def _lines(found: Playtest) -> list[pdn.Game]:
    routes = [
        pdn.Game(found.start, route.line, tags={"Event": summary.route_text(route)})
        for route in found.routes
        if route.line
    ]
    return routes + [
        pdn.Game(
            found.start,
            one.lead + 2 * one.cycle,
            tags={"Event": f"{one.side} farms points"},
            comments={len(one.lead): "Two laps of the cycle follow."},
        )
        for one in found.exploits.found
    ]


def _arrows(position: Position, line: Sequence[str], side: Side) -> list[Arrow]:
    return [
        Arrow(parse_squares(move), "move" if (ply % 2 == 1) == (position.side == side) else "reply", str(ply))
        for ply, move in enumerate(line, start=1)
    ]


def _route_boards(found: Playtest) -> dict[str, Board]:
    return {
        f"route-{route.goal}-{route.side}": Board(
            found.start,
            _arrows(found.start, route.line, route.side),
            " ".join(route.line),
            summary.route_text(route).capitalize(),
        )
        for route in found.routes
        if route.line
    }


def _exploit_boards(found: Playtest) -> dict[str, Board]:
    boards = {}
    for one in found.exploits.found:
        position = Position.from_fen(one.fen, found.start.rules)
        caption = f"The cycle is {' '.join(one.cycle)}." + f" It follows {' '.join(one.lead)}." * bool(
            one.lead
        )
        title = f"{one.side.capitalize()} earns {one.points:,} a lap"
        boards[f"exploit-{one.side}"] = Board(
            position, _arrows(position, one.cycle, one.side), caption, title
        )
    return boards


def _draw_levels(found: Playtest, figure: "Figure") -> None:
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
    # One vague level must not flatten the others, so its line runs off the edge.
    worths = [level.king.value for level in found.levels if not isnan(level.king.value)]
    king.set_xlim(min([1, *worths]) - 0.3, max([1, *worths]) + 0.7)
    for axes in score, draws:
        axes.set(xlim=(-0.03, 1.03), xticks=[0, 0.5, 1], xticklabels=["0%", "50%", "100%"])
    figure.suptitle("The game at each level of skill, with 95% intervals")


def _page(found: Playtest, plot: str, routes: list[Board], exploits: list[Board]) -> Report:
    unfound = [f"{summary.route_text(route).capitalize()}." for route in found.routes if not route.line]
    helped = "Both sides help, so no real game gets there sooner, and the opponent may be able to prevent it."
    farming = (
        "The opponent plays along. A cycle draws the game when its first position occurs a third time, after two "
        "laps; a player who varies the squares can go on until the 40-move rule."
    )
    tuned: list[Block] = []
    if found.tuning:
        boards = [
            Board(one.start, caption=one.start.fen(), title=f"Red scores {one.fresh.red_score.value:.0%}")
            for one in found.tuning.finalists[:2]
        ]
        tuned = [summary.targets(found.tuning), Gallery(boards)]
    sections = [
        Section(
            "Balance and length",
            [Plot(plot, "Each agent plays both sides. A draw counts half."), summary.balance(found)],
        ),
        Section(
            "A king's worth",
            [
                "The number of extra men that raise red's odds as much as one extra king does.",
                summary.kings(found),
            ],
        ),
        Section("Shortest routes", [helped, *unfound, Gallery(routes)] if found.routes else []),
        Section(
            "Rewards and exploits",
            [
                summary.points(found),
                *([farming, Gallery(exploits)] if exploits else [summary.no_exploit(found)]),
            ],
        ),
        Section("Starts for the target", tuned),
    ]
    return Report("Playtest", summary.findings(found), sections, _command(found), summary.heading(found))


def _command(found: Playtest) -> str:
    settings, rules = found.settings, found.start.rules
    return command_line(
        "playtest",
        *(word for level in found.levels for word in ("--agent", level.agent)),
        rules=rules.name,
        capture_points=rules.capture_points,
        crown_points=rules.crown_points,
        goal=settings["goals"],
        **{option: settings[option] for option in ("start", "games", "target", "seed")},
    )
