"""A playtest's report: its findings, tables and pictures."""

from dataclasses import replace
from math import isnan

from whymove.common.wording import counted
from whymove.experiments.playtest.exploits import Exploit
from whymove.experiments.playtest.material import pieces_drawn
from whymove.experiments.playtest.pictures import exploit_board, levels_svg, route_board
from whymove.experiments.playtest.result import Playtest
from whymove.experiments.playtest.tuning import TOLERANCE, Tuning
from whymove.report import (
    Block,
    Board,
    Bullets,
    Estimate,
    Gallery,
    PageOnly,
    Plot,
    Report,
    Section,
    Table,
    TerminalOnly,
    command_line,
)

_FEW_DIFFERENT = 0.25  # an agent repeats itself if at most this share of its games differ

_KING = "The number of extra men that raise red's odds as much as one extra king does."
_HELPED = "Both sides help, so no real game gets there sooner, and the opponent may be able to prevent it."
_FARMING = (
    "The opponent plays along. A cycle draws the game when its first position occurs a third time, after two "
    "laps; a player who varies the squares can go on until the 40-move rule."
)


def report_of(found: Playtest) -> Report:
    """Describe the playtest for the terminal and the page."""
    levels = Plot(levels_svg(found), "Each agent plays both sides. A draw counts half.", "levels")
    headlines = _headlines(found)
    return Report(
        "Playtest",
        list(headlines.values()),
        [
            Section("Balance and length", [levels, _balance_table(found)]),
            Section("A king's worth", [PageOnly([_KING]), _king_table(found)]),
            Section("Shortest routes", _routes(found) if found.routes else []),
            Section("Rewards and exploits", [_points_table(found), *_exploits(found)]),
            Section("Starts for the target", _finalists(found.tuning) if found.tuning else []),
        ],
        _command(found),
        _heading(found),
        files={"Tables": found.folders.logs, "Report": found.folders.report},
        headlines=headlines,
        exhibit=[_exhibit(found)],
    )


def _heading(found: Playtest) -> str:
    rules = found.start.rules
    return (
        f"The start {found.start.fen()} under {rules} rules, with {counted(rules.capture_points, 'point')} "
        f"for a capture and {rules.crown_points:,} for a crown"
    )


def _headlines(found: Playtest) -> dict[str, str]:
    headlines = {"The start that was asked for": _target(found.tuning)} if found.tuning else {}
    headlines["Is it fair?"] = " ".join([_balance(found), *_repeaters(found)])
    headlines["Can the rewards be gamed?"] = " ".join(map(_exploit, found.exploits.found)) or _no_exploit(
        found
    )
    headlines["What is a king worth?"] = _king(found)
    if routes := [str(route) for route in found.routes if route.goal == found.routes[0].goal]:
        headlines["How soon can things happen?"] = f"If both sides help, {' and '.join(routes)}."
    return headlines


def _exhibit(found: Playtest) -> Board:
    if found.exploits.found:
        return replace(exploit_board(found.start, found.exploits.found[0]), name="")
    return Board(
        found.start,
        caption=f"{found.start.side.capitalize()} moves first.",
        title="The start that was tested",
    )


def _balance(found: Playtest) -> str:
    favoured = {
        "red": [level.agent for level in found.levels if level.balance.red_score.low > 0.5],
        "white": [level.agent for level in found.levels if level.balance.red_score.high < 0.5],
    }
    leads = [f"{side} ahead with {' and '.join(agents)}" for side, agents in favoured.items() if agents]
    said = ", and ".join(leads) or "neither side clearly ahead, with any of the agents"
    last = found.levels[-1]
    plies = counted(round(last.balance.plies.value), "ply")
    return (
        f"The games put {said}. When {last.agent} plays itself, red scores {Estimate(*last.balance.red_score, '.0%')}, "
        f"{last.balance.draws.value:.0%} of the games are drawn, and a game lasts {plies} (single moves)."
    )


def _repeaters(found: Playtest) -> list[str]:
    return [
        f"{level.agent} played only {counted(level.balance.distinct, 'distinct game')} in {level.balance.games:,}, "
        "so its figures describe that play rather than the start."
        for level in found.levels
        if level.balance.distinct <= _FEW_DIFFERENT * level.balance.games
    ]


def _king(found: Playtest) -> str:
    if not (measured := [level for level in found.levels if not isnan(level.king.value)]):
        return "The games cannot tell what a king is worth; play more of them."
    king = Estimate(*measured[-1].king, ".2f")
    return f"To {measured[-1].agent}, a king is worth {king.figure} men ({king.interval})."


def _exploit(exploit: Exploit) -> str:
    return (
        f"Exploit: {exploit.side} can farm points with a king on the back row. The cycle {' '.join(exploit.cycle)}, "
        f"reached after {counted(len(exploit.lead), 'ply')}, earns it {exploit.points:,} a lap, and the "
        f"opponent {exploit.rival_points:,}."
    )


def _no_exploit(found: Playtest) -> str:
    search = found.exploits
    said = "No way to earn points by going round in circles was found"
    if search.positions:
        said += f" in {counted(search.positions, 'position')} with kings on both sides"
    if search.paying_steps:
        return f"{said}. One may exist: {search.paying_steps} of a king's {search.steps} steps earn points."
    return (
        f"{said}, and none can exist: only steps of kings can repeat a position, and none of the {search.steps} "
        "possible steps earns a point."
    )


def _target(tuning: Tuning) -> str:
    best = tuning.finalists[0]
    result = (
        f"red scored {Estimate(*best.fresh.red_score)} in {best.fresh.games} fresh games of {tuning.agent}"
    )
    wanted = f"{100 * tuning.target:.4g}%"
    if best.is_confirmed:
        return f"{best.start.fen()} meets the target of {wanted}: {result}."
    missed = f"None of {tuning.starts_tried} starts was confirmed at {wanted}."
    return f"{missed} From the nearest, {best.start.fen()}, {result}."


def _balance_table(found: Playtest) -> Table:
    rows = []
    for level in found.levels:
        figures = level.balance
        shares = figures.red_score, figures.red_wins, figures.draws, figures.white_wins
        rows.append(
            [
                level.agent,
                *(Estimate(*share, ".0%") for share in shares),
                Estimate(*figures.plies, ".0f"),
                figures.distinct,
            ]
        )
    caption = f"Balance and length: {found.settings['games']} games of each agent against itself, with 95% intervals"
    return Table(
        ["", "red's score", "red wins", "draws", "white wins", "plies", "distinct games"], rows, caption
    )


def _points_table(found: Playtest) -> Table:
    rows = []
    for level in found.levels:
        figures = level.balance
        means = figures.red_points, figures.white_points, figures.farmed_points
        rows.append(
            [
                level.agent,
                *(Estimate(*mean, ",.0f") for mean in means),
                Estimate(*figures.loser_outscores, ".0%"),
            ]
        )
    caption = "Points in a game. Farmed points are both sides', for moves that neither capture nor crown"
    return Table(["", "red", "white", "farmed", "loser has more"], rows, caption)


def _king_table(found: Playtest) -> Table:
    fewest, most = pieces_drawn(found.start)
    caption = f"A king's worth: {2 * found.settings['games']} games each, from {fewest} or {most} random pieces a side"
    if any(isnan(level.king.value) for level in found.levels):
        caption += ". A dash: too few to tell"
    return Table(
        ["", "men"], [[level.agent, Estimate(*level.king, ".2f")] for level in found.levels], caption
    )


def _finalists(tuning: Tuning) -> list[Block]:
    rows = [
        [
            one.start.fen(),
            f"{one.search_score:.1%}",
            Estimate(*one.fresh.red_score),
            f"{one.fresh.red_wins.value:.0%}",
            f"{one.fresh.draws.value:.0%}",
            one.is_confirmed,
        ]
        for one in tuning.finalists
    ]
    caption = (
        f"The best of {tuning.starts_tried} starts. Confirmed: the fresh score is within {100 * TOLERANCE:.0f} points "
        "of the target, which lies in its interval"
    )
    header = ["", "in the search", "fresh score", "red wins", "draws", "confirmed"]
    boards = [
        Board(one.start, caption=one.start.fen(), title=f"Red scores {one.fresh.red_score.value:.0%}")
        for one in tuning.finalists[:2]
    ]
    return [Table(header, rows, caption), Gallery(boards)]


def _routes(found: Playtest) -> list[Block]:
    lines = [f"{route}: {' '.join(route.line)}" if route.line else str(route) for route in found.routes]
    unfound = [f"{str(route).capitalize()}." for route in found.routes if not route.line]
    return [
        TerminalOnly([Bullets(lines, "Shortest routes, with the opponent's help")]),
        PageOnly([_HELPED, *unfound]),
        Gallery([route_board(found.start, route) for route in found.routes if route.line]),
    ]


def _exploits(found: Playtest) -> list[Block]:
    if not (exploits := found.exploits.found):
        return [PageOnly([_no_exploit(found)])]
    lines = [
        Bullets([" ".join(one.lead + one.cycle)], f"The way to {one.side}'s exploit, and one lap")
        for one in exploits
    ]
    boards = [exploit_board(found.start, one) for one in exploits]
    return [TerminalOnly(lines), PageOnly([_FARMING]), Gallery(boards)]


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
