"""A playtest in sentences and tables, for the terminal and the report alike."""

from math import isnan

from whymove.playtest.exploits import Exploit
from whymove.playtest.material import pieces_drawn
from whymove.playtest.result import Playtest
from whymove.playtest.routes import GOALS, Route
from whymove.playtest.tuning import TOLERANCE, Tuning
from whymove.report import Estimate, Table
from whymove.report.text import table_lines
from whymove.terminal import counted, folded, printable

_FEW_DIFFERENT = 0.25  # of the games


def heading(found: Playtest) -> str:
    rules = found.start.rules
    return (
        f"{found.start.fen()} under {rules} rules, with {counted(rules.capture_points, 'point')} for a capture "
        f"and {rules.crown_points:,} for a crown"
    )


def findings(found: Playtest) -> list[str]:
    routes = [route for route in found.routes if route.goal == found.routes[0].goal]
    said = [_balance(found), *_repeaters(found), _king(found)]
    said += [f"If both sides help, {' and '.join(map(route_text, routes))}."] * bool(routes)
    said += [*map(exploit_text, found.exploits.found)] or [no_exploit(found)]
    return said + ([_target(found.tuning)] if found.tuning else [])


def _balance(found: Playtest) -> str:
    favoured = {
        "red": [level.agent for level in found.levels if level.balance.red_score.low > 0.5],
        "white": [level.agent for level in found.levels if level.balance.red_score.high < 0.5],
    }
    leads = [f"{side} ahead with {' and '.join(agents)}" for side, agents in favoured.items() if agents]
    said = ", and ".join(leads) or "neither side ahead at any level"
    last = found.levels[-1]
    plies = counted(round(last.balance.plies.value), "ply", "plies")
    return (
        f"The 95% intervals put {said}. With {last.agent}, red scores {Estimate(*last.balance.red_score, '.0%')}, "
        f"{last.balance.draws.value:.0%} of the games are drawn, and a game lasts {plies}."
    )


def _repeaters(found: Playtest) -> list[str]:
    return [
        f"{level.agent} played only {counted(level.balance.distinct, 'different game')} in {level.balance.games:,}, "
        "so its figures describe that play rather than the start."
        for level in found.levels
        if level.balance.distinct <= _FEW_DIFFERENT * level.balance.games
    ]


def _king(found: Playtest) -> str:
    if not (measured := [level for level in found.levels if not isnan(level.king.value)]):
        return "The games cannot tell what a king is worth; play more of them."
    king = Estimate(*measured[-1].king, ".2f")
    return f"To {measured[-1].agent}, a king is worth {king.figure} men ({king.interval})."


def route_text(route: Route) -> str:
    words = GOALS[route.goal].words
    if route.at_least is None:
        return f"{route.side} can never {words}"
    if route.line:
        return f"{route.side} can {words} at ply {route.at_least}"
    return f"{route.side} cannot {words} before ply {route.at_least} (the search stopped there)"


def exploit_text(exploit: Exploit) -> str:
    return (
        f"Exploit: {exploit.side} can farm points with a king on the back row. The cycle {' '.join(exploit.cycle)}, "
        f"reached after {counted(len(exploit.lead), 'ply', 'plies')}, earns it {exploit.points:,} a lap, and the "
        f"opponent {exploit.rival_points:,}."
    )


def no_exploit(found: Playtest) -> str:
    search = found.exploits
    where = f" in {counted(search.positions, 'position')} with kings on both sides" * bool(search.positions)
    said = f"No reward exploit was found{where}"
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


def balance(found: Playtest) -> Table:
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
    return Table(["", "red's score", "red wins", "draws", "white wins", "plies", "different"], rows, caption)


def points(found: Playtest) -> Table:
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


def kings(found: Playtest) -> Table:
    fewest, most = pieces_drawn(found.start)
    caption = f"A king's worth: {2 * found.settings['games']} games each, from {fewest} or {most} random pieces a side"
    caption += ". A dash: too few to tell" * any(isnan(level.king.value) for level in found.levels)
    return Table(
        ["", "men"], [[level.agent, Estimate(*level.king, ".2f")] for level in found.levels], caption
    )


def targets(tuning: Tuning) -> Table:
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
    return Table(["", "in the search", "fresh score", "red wins", "draws", "confirmed"], rows, caption)


def summary(found: Playtest) -> str:
    lines = [heading(found), ""]
    for table in (
        balance(found),
        points(found),
        kings(found),
        *([targets(found.tuning)] if found.tuning else []),
    ):
        lines += [*table_lines(table), ""]
    if found.routes:
        routes = (
            f"{route_text(route)}{': ' * bool(route.line)}{' '.join(route.line)}" for route in found.routes
        )
        lines += ["Shortest routes, with the opponent's help", *folded(routes), ""]
    for exploit in found.exploits.found:
        lines += [
            f"The way to {exploit.side}'s exploit, and one lap",
            *folded([" ".join(exploit.lead + exploit.cycle)]),
            "",
        ]
    return printable([*lines, *folded(findings(found)), *found.folders.lines()])
