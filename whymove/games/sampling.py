"""The referee's estimates for a table of games. Each takes some milliseconds, so only a seeded sample gets them."""

from collections.abc import Callable, Iterator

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
MOST_SUSPECTS = 300  # likewise, for plain blunders


def _games_in_turn(moves: pd.DataFrame) -> Iterator[np.ndarray]:
    """The rows of each game, in an order that depends on its number, and not on what was played."""
    games = moves.groupby("game").indices
    return (games[number] for number in sorted(games, key=lambda number: child_seed(int(number), "judged")))


def _choices(moves: pd.DataFrame, rows: np.ndarray, start: State) -> Iterator[tuple[int, State, Move]]:
    """Replay the first rows of one game."""
    return zip(rows, *replay_plies(plies_of(moves.iloc[rows]), {0: start}.get), strict=True)


def estimate_table(referee: Referee, moves: pd.DataFrame, wanted: np.ndarray, start: State) -> pd.DataFrame:
    """The `VALUE_COLUMNS` of the `wanted` choices that the referee cannot prove, in a sample of whole games."""
    choices, size = dict[int, tuple[State, Move]](), min(max(SHARE * len(moves), FEWEST), MOST)
    for rows in _games_in_turn(moves):
        if len(choices) >= size:
            break
        for row, position, move in _choices(moves, rows, start):
            if wanted[row] and position.legal_moves()[1:] and not referee.covers(position):
                choices[row] = position, move

    chosen = sorted(choices)
    estimates = in_threads(lambda row: referee.estimate(*choices[row]), chosen)
    figures = [
        (one.is_critical, one.fault == "mistake", 0, one.best.chances, one.played.chances)
        for one in filter(None, estimates)
    ]
    types = {"critical": int, "blunder": int, "proven": int, "chances_before": float, "chances_after": float}
    judged = pd.DataFrame(figures, moves.index[chosen], list(types)).astype(types).round(4)
    return moves.iloc[chosen][list(VALUE_COLUMNS[:4])].join(judged).reindex(columns=VALUE_COLUMNS)


def plain_blunders(
    referee: Referee,
    moves: pd.DataFrame,
    wanted: np.ndarray,
    suspect: np.ndarray,
    start_of: Callable[[pd.DataFrame], State],
) -> BlunderMarks:
    """The blunders that a glance finds and the referee confirms. Far more games can be searched for those than for all.

    Parameters
    ----------
    referee : Referee
    moves : DataFrame
        A move table.
    wanted, suspect : array of bool
        The rows to judge, and those that look bad at a glance.
    start_of : callable
        Gives the first position of one game's rows.
    """
    marks, suspects = np.full(len(moves), np.nan), dict[int, tuple[State, Move]]()
    for rows in _games_in_turn(moves):
        if len(suspects) >= MOST_SUSPECTS:
            break
        marks[rows[wanted[rows]]] = 0
        if len(found := rows[(wanted & suspect)[rows]]):
            played = _choices(moves, rows[rows <= found[-1]], start_of(moves.iloc[rows]))
            suspects |= {row: (position, move) for row, position, move in played if row in found}
    marks[list(suspects)] = in_threads(lambda row: _is_blunder(referee, *suspects[row]), list(suspects))
    meaning = "a three-ply search sees to be bad, and that the referee calls a clear mistake"
    if (games := moves["game"][~np.isnan(marks)].nunique()) < moves["game"][wanted].nunique():
        meaning += f" (in a sample of {counted(games, 'game')})"
    return BlunderMarks(marks, meaning, "plain blunder")


def _is_blunder(referee: Referee, position: State, move: Move) -> bool:
    if referee.covers(position):
        verdicts = referee.judge(position)
        return verdicts[move].is_blunder(verdicts.values())
    return referee.is_plain_mistake(position, move)
