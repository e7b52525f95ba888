"""The mined model at the sliders' setting, where a game stands in it, and what lies behind an activity."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, cast

import numpy as np
import pandas as pd

from mining.discovery import discover
from mining.errors import LimitError
from mining.net import Net
from mining.pictures.canvas import REDUCED
from mining.process_map import ProcessMap
from mining.replay import Replayer
from mining.views import View, events_of, view_named
from whymove.analysis.rules.learning import ENDING
from whymove.experiments.study.models import PAPER_HEURISTICS_GAMES, MinedGames
from whymove.games import Game, game_of
from whymove.records.movetable import log_of, move_table
from whymove.records.study import Setting
from whymove.web.boards import example_of
from whymove.web.bodies import MOST_ACTIVITIES, MOST_PATHS, Activity, GameSoFar, Place, Sliders
from whymove_base.state import replay

USUAL_PATHS = 20
EXAMPLES = 4
RULES_SHOWN = 3

_NODE = re.compile(r'<g id="([at][0-9]+)" class="node">')


def _view(game: Game, name: str) -> View:
    return view_named(name, game.views())


@lru_cache(maxsize=32)
def _whole(games: MinedGames, view: str, side: str) -> ProcessMap:
    return ProcessMap.of(log_of(games.with_facts, view, side, rules=games.setting.study.game))


@dataclass(frozen=True, eq=False)
class Drawing:
    svg: str
    names: Sequence[str | None]  # the activity of each box, by the number in its id
    known: frozenset[str]  # the activities that the sliders leave
    paths: tuple[int, ...]  # the fewest that there can be, how many there are now, and the most
    coverage: dict[str, float]
    map: ProcessMap | None = None
    net: Net | None = None

    @cached_property
    def boxes(self) -> dict[str, str]:
        return {node: name for node in _NODE.findall(self.svg) if (name := self.names[int(node[1:])])}

    @cached_property
    def replayer(self) -> Replayer:
        assert self.net
        return Replayer(self.net)


@lru_cache(maxsize=64)
def _drawing(games: MinedGames, sliders: Sliders) -> Drawing:
    whole = _whole(games, sliders.view, sliders.side)
    if not whole.activities:
        raise LimitError(f"no game of this study has an event in the view {sliders.view}")
    return (_map if sliders.miner == "directly-follows" else _net)(whole, sliders)


def _map(whole: ProcessMap, sliders: Sliders) -> Drawing:
    """Draw the map of the whole log, with the parts hidden that the sliders leave out."""
    counts = 1, min(sliders.paths or USUAL_PATHS, MOST_PATHS), MOST_PATHS
    fewest, shown, most = (whole.reduced(sliders.activities, count) for count in counts)
    paths = tuple(len(one.paths) + len(one.indirect) for one in (fewest, shown, most))
    coverage = {"events": shown.event_coverage, "steps": shown.coverage}
    svg = shown.svg(downward=sliders.downward)
    return Drawing(svg, whole.log.activities, frozenset(shown.activities), paths, coverage, map=shown)


def _net(whole: ProcessMap, sliders: Sliders) -> Drawing:
    """Mine and draw a net from the log as the sliders filter it. A path is then a distinct trace."""
    log = whole.log.top_activities(sliders.activities)
    variants, variant_of_case = log.variants
    most = len(variants)
    if (sliders.view.strip().lower(), sliders.miner) == ("paper", "heuristics"):
        most = min(most, PAPER_HEURISTICS_GAMES)
    paths = min(sliders.paths or most, most)
    frequent = np.argsort(-np.bincount(variant_of_case), kind="stable")[:paths]
    log = log.select(np.isin(variant_of_case, frequent))
    model = discover(log, sliders.miner)
    coverage = {"events": len(log.events) / len(whole.log.events), "games": len(log) / len(whole.log)}
    # The heuristics miner's own notation is far smaller than its Petri net.
    svg = (model.cnet_svg if model.cnet else model.net_svg)(whole=True, downward=sliders.downward)
    names = log.activities if model.cnet else [step.label for step in model.net.transitions]
    known = frozenset(list(whole.activities)[: sliders.activities])
    return Drawing(svg, names, known, (1, paths, most), coverage, net=model.net)


def model(setting: Setting, sliders: Sliders) -> dict[str, Any]:
    games = MinedGames.of(setting)
    whole = _whole(games, sliders.view, sliders.side)
    sizes = {
        "games": len(whole.log),
        "all_activities": len(whole.activities),
        "activities": [
            min(len(whole.activities), count) for count in (1, sliders.activities, MOST_ACTIVITIES)
        ],
    }
    try:
        drawn = _drawing(games, sliders)
    except LimitError as error:
        return sizes | {"problem": str(error)}
    return sizes | {
        "svg": drawn.svg,
        "boxes": drawn.boxes,
        "paths": drawn.paths,
        "coverage": drawn.coverage,
        "reduced": REDUCED in drawn.svg,
    }


@lru_cache(maxsize=16)
def _events(line: GameSoFar, view: str, side: str) -> pd.Series:
    """A game's activities, indexed by the plies before them."""
    positions = line.positions()
    start, game, outcome = positions[0], game_of(positions[0]), positions[-1].outcome()
    moves = move_table(game, game.rows(1, positions))
    if moves.empty:
        return pd.Series([], dtype="str")
    if _view(game, view).needs_values and (referee := game.referee) and not referee.why_silent(start):
        moves["blunder"] = referee.judge_table(moves, start)["blunder"].astype(float)
    moves = game.add_facts(moves.assign(ending=outcome.reason if outcome else ""), start)
    return cast(pd.Series, events_of(moves, _view(game, view), side, game.sides))


def place(setting: Setting, asked: Place) -> dict[str, Any]:
    """Where the game stands after `ply` moves, in the ids of the picture."""
    sliders = asked.model
    drawn, events = _drawing(MinedGames.of(setting), sliders), _events(asked.line, sliders.view, sliders.side)
    trace = events[events.index < asked.ply].tolist()
    last = trace[-1] if trace else None

    def nodes(*activities: str | None) -> list[str]:
        return [node for node, name in drawn.boxes.items() if name in activities]

    current, trail = nodes(last) if trace else ["start"], nodes(*trace)
    if drawn.map:
        steps = list(pairwise([None, *trace]))
        fits: bool | None = not steps or steps[-1] in drawn.map.paths
        enabled = [after for before, after in drawn.map.paths if before == last and after]
        node_of = {name: node for node, name in drawn.boxes.items()} | {None: "start"}
        trail += [f"{node_of[a]}-{node_of[b]}" for a, b in dict.fromkeys(steps) if (a, b) in drawn.map.paths]
    else:
        standing = drawn.replayer.after([name for name in trace if name in drawn.known])
        fits, enabled = standing.fits if standing.exact else None, list(standing.enabled)
        current += [f"p{place}" for place in standing.marking]
    return {
        "activity": last,
        "drawn": not trace or bool(nodes(last)),
        "fits": fits,
        "enabled": enabled,
        "nodes": {"current": current, "enabled": nodes(*enabled), "trail": trail},
    }


def activity(setting: Setting, asked: Activity) -> dict[str, Any]:
    """The rules that most often single out this activity's moves, and boards on which it happened."""
    games, game = MinedGames.of(setting), setting.study.game
    use = _whole(games, asked.view, asked.side).activities.get(asked.activity)
    if use is None:
        raise ValueError(f"the view {asked.view} has no activity {asked.activity!r}")
    events = cast(pd.Series, events_of(games.with_facts, _view(game, asked.view), asked.side, game.sides))
    rows = np.unique(events.index[events == asked.activity])
    # In a view that sees both sides, the enemy's move may bring an activity about. The side's own come first.
    own = rows[games.with_facts["side"].to_numpy()[rows] == asked.side]
    reasons = games.reasons[games.reasons.index.isin(own[:0] if re.match(ENDING, asked.activity) else own)]
    usual = reasons.value_counts().head(RULES_SHOWN)
    typical = reasons.index[reasons == usual.index[0]] if len(usual) else own if len(own) else rows
    examples = games.with_facts.iloc[typical].drop_duplicates(game.position_column).drop_duplicates("game")
    return {
        "activity": asked.activity,
        "times": use.times,
        "games": use.cases,
        "win_rate": None if np.isnan(use.win_rate) else use.win_rate,
        "rules": [{"text": text, "share": times / len(reasons)} for text, times in usual.items()],
        "examples": [_example(setting, row) for row in examples.head(EXAMPLES).itertuples()],
    }


def _example(setting: Setting, row: Any) -> dict[str, Any]:
    position = replay(setting.study.start, setting.moves(row.game)[: row.ply - 1])[-1]
    return example_of(position, row.game, row.ply, row.move)
