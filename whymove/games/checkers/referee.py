"""The referee of checkers: the endgame tables, and beyond them the selective search."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from checkers import referee
from checkers.move import Move
from checkers.position import Position
from checkers.rules import ENGLISH
from checkers.tables import probe
from checkers.tables.layout import MAX_PIECES
from whymove.common.threads import in_threads
from whymove.games.checkers.ideas import ideas
from whymove.games.estimates import Estimate, Setback
from whymove.games.referee import Idea, Referee, value_table
from whymove_base.verdict import Verdict

if TYPE_CHECKING:
    import pandas as pd

_PIECES_UNASKED = 4  # tables up to this size are made on first use
_PART = 2000  # positions, for one thread


class Tables(Referee):
    source = "tables"
    title = "the endgame tables"

    def judge(self, position: Position) -> dict[Move, Verdict]:
        return referee.judge(position)

    def why_not_covered(self, position: Position) -> str | None:
        return probe.why_not_covered(position)

    def estimate(self, position: Position, move: Move, nodes: int | None = None) -> Estimate:
        from whymove.games.checkers.estimates import NODES, estimate

        return estimate(position, move, nodes or NODES)

    def is_plain_mistake(self, position: Position, move: Move) -> bool:
        from whymove.games.checkers.estimates import NODES, is_plain_mistake

        return is_plain_mistake(position, move, NODES)

    def setbacks(self, position: Position, estimate: Estimate) -> Iterable[Setback]:
        from whymove.games.checkers.setbacks import setbacks

        return setbacks(position, estimate)

    def ideas(self, position: Position, move: Move) -> Iterable[Idea]:
        return ideas(position, move)

    def why_silent(self, start: Position) -> str | None:
        return None if start.rules == ENGLISH else f"the endgame tables do not hold under {start.rules} rules"

    def must_estimate(self, start: Position) -> bool:
        own, enemy, _ = start.board
        return start.rules == ENGLISH and 2 * max(own.bit_count(), enemy.bit_count()) > MAX_PIECES

    def reach(self) -> int:
        return probe.pieces_covered()

    def advice(self, reach: int) -> str | None:
        if reach >= MAX_PIECES:
            return None
        return (
            f"The endgame tables reach {reach} pieces so far. To judge all of 3v3, run `whymove solve` first."
        )

    def preparation(self, reach: int) -> str | None:
        if reach <= _PIECES_UNASKED:
            return None
        return "whymove solve" if reach >= MAX_PIECES else f"whymove solve --pieces {reach}"

    def judge_table(self, moves: pd.DataFrame, start: Position) -> pd.DataFrame:
        from whymove.games.checkers.features import Choices

        # Only a capture brings a game within reach, so no history is cut off.
        moves = moves[moves["fen"].str.count(",") + 2 <= self.reach()]
        choices = Choices.of(moves, start.rules)
        parts = np.array_split(np.arange(len(moves)), 1 + len(moves) // _PART)
        judged = in_threads(partial(referee.judge_rows, choices.boards), parts)
        found = referee.Verdicts(*map(np.concatenate, zip(*judged, strict=True)))
        is_played = np.zeros(len(found.rows), bool)
        is_played[choices.played] = True
        columns = found.rows, is_played, found.at_least, found.at_most, found.plies
        return value_table(moves, *(column[found.covered] for column in columns))
