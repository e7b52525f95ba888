"""The logged decision that a study ends by explaining."""

from io import BytesIO

import pandas as pd

from whymove.explain.explanation import Explanation
from whymove.explain.moment import locate
from whymove.explain.questions import why
from whymove.study import record
from whymove.study.store import Setting

_GAMES_LOOKED_AT = 100
_SOON = 6  # plies


def explain_highlight(setting: Setting) -> Explanation:
    game, ply = telling_ply(setting)
    return why(locate(study=setting, game=game, ply=ply))


def telling_ply(setting: Setting) -> tuple[int, int]:
    """The game and ply of a choice that mattered, and whose point a reader can see.

    At best that is a quiet move among several, which the agent put well above the rest, and which soon won a piece.
    """
    moves = setting.move_table(last=_GAMES_LOOKED_AT)
    rows = record.read_games(setting.folder / record.CANDIDATES, 1, _GAMES_LOOKED_AT)
    options = pd.read_csv(BytesIO(rows), usecols=["game", "ply", "move", "value"], dtype={"value": float})
    options = options.merge(moves[["game", "ply", "move"]], on=["game", "ply"], suffixes=("", "_played"))
    others = options[options["move"] != options["move_played"]].groupby(["game", "ply"])["value"]
    moves = moves.join(others.agg(rivals="size", next_best="max"), on=["game", "ply"])
    margin = (moves["value"] - moves["next_best"]).fillna(0)
    taken = moves["captured"].str.count("[0-9]+").groupby(moves["game"])
    soon_won = sum((-1) ** ahead * taken.shift(-ahead, fill_value=0) for ahead in range(_SOON))
    ranking = pd.DataFrame(
        {
            "studied": moves["side"].isin(setting.study.plan.sides),
            "a choice": moves["rivals"].fillna(0).clip(upper=2),
            "quiet": moves["captured"] == "",
            "mattered": margin > margin.max() / 5,
            "paid": soon_won > 0,
            "pieces": moves["fen"].str.count(","),
            "margin": margin,
        }
    )
    best = ranking.sort_values(list(ranking.columns), ascending=False, kind="stable").index[0]
    return int(moves["game"][best]), int(moves["ply"][best])
