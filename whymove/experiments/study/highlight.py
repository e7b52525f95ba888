"""The logged decisions that a study explains."""

from io import BytesIO

import pandas as pd

from whymove.analysis.explain.questions import why
from whymove.analysis.explanation import Explanation
from whymove.analysis.locating import locate
from whymove.records import record
from whymove.records.study import Setting
from whymove.records.values import with_blunders

_GAMES_LOOKED_AT = 100
_SOON = 6  # plies
_OF_EACH_KIND = 2


def explain_highlight(setting: Setting) -> Explanation:
    game, ply = _plies(_telling(setting, setting.move_table(last=_GAMES_LOOKED_AT)).head(1))[0]
    return why(locate(study=setting, game=game, ply=ply), budget=0)


def turning_plies(setting: Setting) -> list[tuple[int, int]]:
    """The game and ply of a few of the studied agent's telling choices and blunders, each in another position."""
    moves = setting.move_table(last=_GAMES_LOOKED_AT)
    kinds = _telling(setting, moves), _blunders(setting, moves)
    key = setting.study.game.position_column
    firsts = (kind.drop_duplicates("game").drop_duplicates(key).head(_OF_EACH_KIND) for kind in kinds)
    return _plies(pd.concat(firsts).drop_duplicates(key))


def _plies(moves: pd.DataFrame) -> list[tuple[int, int]]:
    return [(int(game), int(ply)) for game, ply in zip(moves["game"], moves["ply"], strict=True)]


def _blunders(setting: Setting, moves: pd.DataFrame) -> pd.DataFrame:
    """The agent's blunders: first those in games that were then lost, and of these the ones that soon cost most."""
    study = setting.study
    moves = study.game.add_facts(with_blunders(setting, moves), study.start)
    moves["lost"] = moves["result"] == moves["side"].map(
        dict(zip(study.game.sides, ("0-1", "1-0"), strict=True))
    )
    blunders = moves.assign(soon=_soon_earned(moves))[moves["blunder"] & moves["side"].isin(study.plan.sides)]
    return blunders.sort_values(["lost", "soon", "ply"], ascending=[False, True, True], kind="stable")


def _soon_earned(moves: pd.DataFrame) -> pd.Series:
    """The mover's rewards in the next few plies, less the enemy's."""
    sign = moves["side"].eq(moves["side"].iloc[0]) * 2 - 1
    rewards = (moves["reward"] * sign).groupby(moves["game"])
    return sign * sum(rewards.shift(-ahead, fill_value=0) for ahead in range(_SOON))


def _telling(setting: Setting, moves: pd.DataFrame) -> pd.DataFrame:
    """The moves, starting with choices that mattered and whose point a reader can see.

    At best that is a quiet move among several, which the agent put well above the rest, and which soon earned a reward.
    """
    rows = record.read_games(setting.folder / record.CANDIDATES, 1, _GAMES_LOOKED_AT)
    types = {"game": int, "ply": int, "move": str, "value": float}
    options = pd.read_csv(
        BytesIO(rows), usecols=list(types), dtype=types, keep_default_na=False, na_values=[""]
    )
    options = options.merge(moves[["game", "ply", "move"]], on=["game", "ply"], suffixes=("", "_played"))
    others = options[options["move"] != options["move_played"]].groupby(["game", "ply"])["value"]
    moves = moves.join(others.agg(rivals="size", next_best="max"), on=["game", "ply"])
    margin = (moves["value"] - moves["next_best"]).fillna(0)
    ranking = pd.DataFrame(
        {
            "studied": moves["side"].isin(setting.study.plan.sides),
            "a choice": moves["rivals"].fillna(0).clip(upper=2),
            "quiet": moves["reward"] == 0,
            "mattered": margin > margin.max() / 5,
            "paid": _soon_earned(moves) > 0,
            "margin": margin,
        }
    )
    order = ranking.sort_values(list(ranking.columns), ascending=False, kind="stable").index
    return moves.loc[order[ranking["studied"][order] == ranking["studied"].max()]]
