"""The situations in which one of two agents throws a result away and the other does not."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mining.behaviour.habit import situation_text
from mining.behaviour.miner import Split
from mining.behaviour.spots import mine_spots
from whymove.common.wording import sentence
from whymove.experiments.compare.plan import Plan
from whymove.experiments.compare.record import Row
from whymove.experiments.compare.verdicts import PairVerdict, closest_first, thrown_away
from whymove.games.watcher import Watcher
from whymove.records.movetable import move_table
from whymove_base.state import replay

MOST_PAIRS = 3


def with_partings(
    plan: Plan, games: list[Row], measures: pd.DataFrame, verdicts: list[PairVerdict]
) -> list[PairVerdict]:
    """Fill in `where` for the closest pairs in which one agent is the sounder."""
    closest = [verdict for verdict in closest_first(verdicts) if verdict.sounder][:MOST_PAIRS]
    if not closest:
        return verdicts
    courses = (replay(plan.start, game["moves"].split()) for game in games)
    moves = move_table(
        plan.game, (row for number, course in enumerate(courses) for row in plan.game.rows(number, course))
    )
    places = pd.MultiIndex.from_arrays(
        [moves["game"] // plan.games, moves["game"] % plan.games + 1, moves["ply"]]
    )
    thrown = thrown_away(measures).reindex(places).set_axis(plan.names, axis="columns")
    is_critical = thrown.notna().any(axis="columns").to_numpy()
    watcher = Watcher(plan.game)
    record = watcher.table(moves, plan.start)
    split, language = Split.of(record, is_critical), watcher.language(record)

    def where(verdict: PairVerdict) -> str:
        careless = verdict.first if verdict.sounder == verdict.second else verdict.second
        alone = (thrown[careless] * (1 - thrown[verdict.sounder])).to_numpy()
        if not (spots := mine_spots(split, language, alone)):
            return ""
        here = alone[spots[0].rows]
        others = f"{np.nansum(alone) - here.sum():,.0f} of the other {is_critical.sum() - len(here):,}"
        return sentence(
            f"{situation_text(spots[0].when)}, {careless} alone throws away {here.sum():,.0f} of {len(here):,}, "
            f"against {others}"
        )

    return [replace(one, where=where(one)) if one in closest else one for one in verdicts]
