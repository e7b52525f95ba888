"""The source of a game's verdicts. Study, compare, review, explanations and the page all ask the same one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from whymove.games.estimates import Estimate, Setback
from whymove_base.shading import Place
from whymove_base.state import Move
from whymove_base.verdict import Result, Verdict

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

VALUE_COLUMNS = (
    "game",
    "ply",
    "side",
    "move",
    "before",
    "after",
    "plies_before",
    "plies_after",
    "critical",
    "blunder",
    "proven",
    "chances_before",
    "chances_after",
)
# Indexed by the sum of a result's two bounds, plus 2.
_RESULTS = ("loss", "draw or loss", "draw", "win or draw", "win")


class Idea(NamedTuple):
    """A means that players have a name for, by which one side gets its result once a move is played."""

    name: str  # such as `opposition`
    side: str
    words: str  # without their subject, which is the side
    line: tuple[str, ...]  # the best play that shows it, from the move on
    place: Place = None


class Referee(ABC):
    """Knows the true result of some moves, and may estimate that of the others. Agents never ask it while they play."""

    source: ClassVar[str]  # the `source` of its claims, such as `tables`
    title: ClassVar[str]  # its name in a sentence, such as `the endgame tables`
    version: ClassVar[int] = 2  # raise it whenever a verdict can change, so that stored ones are made again

    @abstractmethod
    def judge(self, position: Any) -> dict[Move, Verdict]:
        """The verdict on every legal move of a position that is covered, and otherwise on those that it knows."""

    def why_not_covered(self, position: Any) -> str | None:
        """The reason why some legal move has no verdict, or None if all have one."""
        return None

    def covers(self, position: Any) -> bool:
        """Whether every legal move has a verdict. That then holds in every position that can follow."""
        return self.why_not_covered(position) is None

    def estimate(self, position: Any, move: Move, nodes: int | None = None) -> Estimate | None:
        """The verdict on a move in a position that is not covered, or None if this referee only proves.

        It is the same on every call. `nodes` replaces the usual budget of the search.
        """
        return None

    def is_plain_mistake(self, position: Any, move: Move) -> bool:
        """Whether the `estimate` is so clearly a mistake that a part of its search shows it."""
        return False

    def setbacks(self, position: Any, estimate: Estimate) -> Iterable[Setback]:
        """What goes wrong in the line of an estimate's move and not in the best move's, the most telling first."""
        return ()

    # Explanations use the next three to find the nearest position in which a verdict turns.

    def result(self, position: Any, move: Move) -> Result | None:
        """The proven result of one move. A referee overrides this if that is less work than `judge`."""
        verdict = self.judge(position).get(move)
        return verdict.result if verdict and verdict.proven else None

    def is_quick(self, position: Any) -> bool:
        """Whether a `result` takes a millisecond or so, here and in positions like this one."""
        return True

    def ideas(self, position: Any, move: Move) -> Iterable[Idea]:
        """The ideas that follow a move in a position that is covered, the most telling first."""
        return ()

    # A study uses the members below. Their defaults suit a referee that is always the same.

    def why_silent(self, start: Any) -> str | None:
        """The reason why no game from `start` can ever be judged, or None."""
        return None

    def must_estimate(self, start: Any) -> bool:
        """Whether games from `start` lie beyond any `reach`, so that a study needs estimates to judge them."""
        return False

    def reach(self) -> int:
        """A number that grows with what the referee knows, such as the pieces in its tables. 0 if it never grows."""
        return 0

    def advice(self, reach: int) -> str | None:
        """A sentence on how to have more moves judged than at this `reach`, or None if there is no way."""
        return None

    def preparation(self, reach: int) -> str | None:
        """The command that brings a new installation to this `reach`, or None if it needs none."""
        return None

    def judge_table(self, moves: pd.DataFrame, start: Any) -> pd.DataFrame:
        """The `VALUE_COLUMNS` of each covered row of a move table, whose whole games begin at `start`."""
        import numpy as np

        from whymove.games.facts import plies_of, replay_plies

        plies = plies_of(moves)
        judge: Any = cache(self.judge)  # games share their openings
        positions, played = replay_plies(plies, lambda row: start if plies[row][1] == 1 else None)
        options = [
            (row, move == played[row], verdict.at_least, verdict.at_most, verdict.plies or 0)
            for row, position in enumerate(positions)
            if self.covers(position)
            for move, verdict in judge(position).items()
        ]
        return value_table(moves, *np.array(options, np.int64).reshape(-1, 5).T)


def value_table(
    moves: pd.DataFrame,
    rows: np.ndarray,
    is_played: np.ndarray,
    at_least: np.ndarray,
    at_most: np.ndarray,
    plies: np.ndarray,
) -> pd.DataFrame:
    """The `VALUE_COLUMNS` of some rows of a move table. The arrays have an entry for each legal move, row by row."""
    import numpy as np
    import pandas as pd

    starts, played = np.flatnonzero(np.diff(rows, prepend=-1)), np.flatnonzero(is_played)
    owner = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(rows)))

    def highest(values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, starts)

    worth = at_least.astype(np.int64) + at_most
    best, blunders = highest(worth), highest(at_least)[owner] > at_most
    # The winner hurries and the loser delays, so each takes the highest of the plies with this sign.
    pace = highest(np.where(worth == best[owner], -np.sign(worth) * plies, np.iinfo(np.int64).min))
    return moves.iloc[rows[played]][list(VALUE_COLUMNS[:4])].assign(
        before=np.take(_RESULTS, best + 2),
        after=np.take(_RESULTS, worth[played] + 2),
        plies_before=pd.arrays.IntegerArray(abs(pace), mask=abs(best) < 2),
        plies_after=pd.arrays.IntegerArray(plies[played], mask=abs(worth[played]) < 2),
        critical=highest(blunders).astype(int),
        blunder=blunders[played].astype(int),
        proven=1,
        chances_before=np.nan,
        chances_after=np.nan,
    )
