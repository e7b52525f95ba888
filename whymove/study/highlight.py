"""The logged decision that a study ends by explaining."""

from io import BytesIO

import pandas as pd

from whymove.explain.explanation import Explanation
from whymove.explain.moment import locate
from whymove.explain.questions import why
from whymove.study import record
from whymove.study.store import Setting

_GAMES_LOOKED_AT = 100


def explain_highlight(setting: Setting) -> Explanation:
    game, ply = telling_ply(setting)
    return why(locate(study=setting, game=game, ply=ply))


def telling_ply(setting: Setting) -> tuple[int, int]:
    """The game and ply at which the studied agent saw most between its move and the next best.

    A quiet move among several says more than a capture, and one with many pieces more than a mopping-up.
    """
    moves = setting.move_table(last=_GAMES_LOOKED_AT)
    rows = record.read_games(setting.folder / record.CANDIDATES, 1, _GAMES_LOOKED_AT)
    options = pd.read_csv(BytesIO(rows), usecols=["game", "ply", "move", "value"], dtype={"value": float})
    options = options.merge(moves[["game", "ply", "move"]], on=["game", "ply"], suffixes=("", "_played"))
    others = options[options["move"] != options["move_played"]].groupby(["game", "ply"])["value"]
    moves = moves.join(others.agg(rivals="size", next_best="max"), on=["game", "ply"])
    ranking = pd.DataFrame(
        {
            "studied": moves["side"].isin(setting.study.plan.sides),
            "a choice": moves["rivals"].fillna(0).clip(upper=2),
            "quiet": moves["captured"] == "",
            "margin": (moves["value"] - moves["next_best"]).fillna(0) * (moves["fen"].str.count(",") + 2),
        }
    )
    best = ranking.sort_values(list(ranking.columns), ascending=False, kind="stable").index[0]
    return int(moves["game"][best]), int(moves["ply"][best])
