"""The endgame tables as the referee of checkers."""

from checkers import referee
from checkers.move import Move
from checkers.position import Position
from checkers.tables import probe
from whymove.games.referee import Referee
from whymove_base.verdict import Verdict


class Tables(Referee):
    source = "tables"
    title = "the endgame tables"

    def judge(self, position: Position) -> dict[Move, Verdict]:
        return referee.judge(position)

    def why_not_covered(self, position: Position) -> str | None:
        return probe.why_not_covered(position)
