"""How a setting's games ended, and how often the studied agent threw a result away."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from whymove.common.intervals import Share, clustered, wilson
from whymove.experiments.study.jobs import Job, Made
from whymove.games import Game
from whymove.records.study import Setting
from whymove.records.values import read_values, stored_reach, verdicts_basis


def outcome_columns(game: Game) -> dict[str, str]:
    """The columns of results.csv that count games, such as `red_wins`, each with its result."""
    first, second = game.sides
    return {f"{first}_wins": "1-0", "draws": "1/2-1/2", f"{second}_wins": "0-1"}


def judges_only_endings(results: pd.DataFrame) -> bool:
    """Whether the blunder rates leave out the moves before the referee's reach.

    They then rank nothing: a weak agent has thrown its games away by the time that they are judged.
    """
    return bool((results["covered_moves"] < results["moves"]).any() and not results["estimated_moves"].any())


def results_job(setting: Setting) -> Job:
    return Job(setting.folder, "results", partial(_tally, setting), [verdicts_basis(setting)])


def _tally(setting: Setting) -> Made:
    plan, endings, own_moves = setting.study.plan, [], 0
    for moves in setting.move_tables():
        endings.append(moves.drop_duplicates("game", keep="last")[["ply", "result"]])
        own_moves += int(moves["side"].isin(plan.sides).sum())
    games = pd.concat(endings)
    row: dict[str, Any] = {"games": len(games), "mean_plies": float(games["ply"].mean())}
    for name, result in outcome_columns(setting.study.game).items():
        count = int((games["result"] == result).sum())
        row |= {name: count} | _columns(f"{name}_share", wilson(count, len(games)))
    return Made([], row | {"moves": own_moves} | _blunders(setting))


def _blunders(setting: Setting) -> dict[str, Any]:
    plan, reach = setting.study.plan, stored_reach(setting)
    is_judged = reach is not None
    counts = np.zeros((5, plan.games + 1), np.int64)  # for each game
    for values in (
        read_values(setting, ["game", "side", "critical", "blunder", "proven"]) if is_judged else ()
    ):
        own = values[values["side"].isin(plan.sides)]
        estimated = 1 - own["proven"]
        columns = 1, own["critical"], own["blunder"], estimated, estimated * own["blunder"]
        for tally, more in zip(counts, columns, strict=True):
            np.add.at(tally, own["game"].to_numpy(np.int64), np.asarray(more, np.int64))
    if (is_sampled := counts[3] > 0).any():  # proofs from the other games would overweigh endings
        counts = counts[:, is_sampled]
    names = "covered_moves", "critical_moves", "blunders", "estimated_moves", "estimated_blunders"
    totals = dict(zip(names, counts.sum(axis=1).tolist(), strict=True))
    totals["judged_games"] = int(is_sampled.sum()) or plan.games
    return {
        "table_pieces": reach or None,
        **{name: total if is_judged else None for name, total in totals.items()},
        **_columns("blunder_rate", clustered(counts[2], counts[1])),
    }


def _columns(name: str, share: Share) -> dict[str, float | None]:
    names = name, f"{name}_low", f"{name}_high"
    return {name: None if np.isnan(value) else value for name, value in zip(names, share, strict=True)}
