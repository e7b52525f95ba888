"""The referee's estimates for a table of games. Each takes some milliseconds, so only a seeded sample gets them."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from whymove.common.seeds import child_seed
from whymove.common.threads import in_threads
from whymove.common.wording import counted
from whymove.games.facts import plies_of, replay_plies
from whymove.games.observer import BlunderMarks
from whymove.games.referee import VALUE_COLUMNS, Referee
from whymove_base.state import Move, State

# Games are added to the sample until its choices number this share of all games' plies, within these bounds.
SHARE, FEWEST, MOST = 1 / 50, 500, 2000


def estimate_table(
    referee: Referee, moves: pd.DataFrame, wanted: np.ndarray, start_of: Callable[[pd.DataFrame], State]
) -> pd.DataFrame:
    """Estimate the choices that the referee cannot prove, in some whole games.

    Parameters
    ----------
    referee : Referee
    moves : DataFrame
        A move table.
    wanted : array of bool
        The rows to judge, if their game is sampled. That depends on its number, and not on what was played.
    start_of : callable
        Gives the first position of one game's rows.

    Returns
    -------
    DataFrame
        The `VALUE_COLUMNS` of the rows that were judged, with their index.
    """
    games, choices = moves.groupby("game").indices, dict[int, tuple[State, Move]]()
    size = min(max(SHARE * len(moves), FEWEST), MOST)
    for number in sorted(games, key=lambda number: child_seed(int(number), "judged")):
        rows = games[number]
        start = start_of(moves.iloc[rows])
        if len(choices) >= size or not referee.must_estimate(start):
            break
        played = replay_plies(plies_of(moves.iloc[rows]), {0: start}.get)
        for row, position, move in zip(rows, *played, strict=True):
            if wanted[row] and position.legal_moves()[1:] and not referee.covers(position):
                choices[row] = position, move

    rows = sorted(choices)
    estimates = in_threads(lambda row: referee.estimate(*choices[row]), rows)
    figures = [
        (one.is_critical, one.fault == "mistake", 0, one.best.chances, one.played.chances)
        for one in filter(None, estimates)
    ]
    types = {"critical": int, "blunder": int, "proven": int, "chances_before": float, "chances_after": float}
    judged = pd.DataFrame(figures, moves.index[rows], list(types)).astype(types).round(4)
    return moves.iloc[rows][list(VALUE_COLUMNS[:4])].join(judged).reindex(columns=VALUE_COLUMNS)


def sampled(values: pd.DataFrame) -> pd.DataFrame:
    """The verdicts of the sampled games alone, if there are any. Proofs from the others would overweigh endings."""
    games = values["game"][values["proven"] == 0]
    return values[values["game"].isin(games)] if len(games) else values


def marks_of(moves: pd.DataFrame, wanted: np.ndarray, tables: Iterable[pd.DataFrame]) -> BlunderMarks:
    """The blunders among the `wanted` rows of a move table, by some tables of `VALUE_COLUMNS`."""
    values = sampled(pd.concat(table[["game", "ply", "blunder", "proven"]] for table in tables))
    marks = np.where(
        wanted, moves[["game", "ply"]].merge(values, how="left")["blunder"].astype(float), np.nan
    )
    if values["proven"].all():
        return BlunderMarks(marks, "throws away a win or a draw")
    meaning = "gives away much of its winning chances, by the referee's estimate"
    if values["proven"].any():
        meaning += ", or is proven to throw a result away"
    if (games := values["game"].nunique()) < moves["game"][wanted].nunique():
        meaning += f" (in a sample of {counted(games, 'game')})"
    return BlunderMarks(marks, meaning, "estimated blunder")
