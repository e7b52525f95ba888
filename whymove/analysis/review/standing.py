"""How each position of a game stands."""

from typing import NamedTuple

from checkers.movegen import jumpers
from checkers.position import Position
from checkers.rules import other
from whymove.analysis.findings import Analysis
from whymove.games.estimates import Rating
from whymove_base.state import replay

_RED_SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class Assessment(NamedTuple):
    """How a position stands, from red's side."""

    lead: int  # in pieces on the board
    chances: float  # of winning, a draw counting as half. They are an estimate unless there is a `result`
    expected: int | None = None  # the lead at the end of the line that the search expects
    result: str | None = None  # with best play, if that is proven: "1-0", "0-1" or "1/2-1/2"
    barring_draw: str | None = None  # the result on the board alone, where a draw rule may come first


def standing(analysis: Analysis, best: Rating | None) -> Assessment:
    """By a proof if there is one, and else by what the search expects of the mover's best move."""
    position = analysis.position
    # An exhaustive search is worth its time only where the selective one sees the game end.
    if analysis.exact or (best and best.chances in (0, 1)):
        move = analysis.best[0]
        if (proof := analysis.findings[move].proof) and (proof.outcome != "draw" or analysis.is_solved):
            winner = {"win": position.side, "loss": other(position.side), "draw": None}[proof.outcome]
            result = {"red": "1-0", "white": "0-1", None: "1/2-1/2"}[winner]
            stated = {"result" if analysis.result(move) else "barring_draw": result}
            return Assessment(_lead(position), _RED_SCORES[result], None, **stated)
    assert best
    quiet = [later for later in replay(position, best.line) if not jumpers(*later.board)]
    chances = best.chances if position.side == "red" else 1 - best.chances
    return Assessment(_lead(position), round(chances, 4), _lead(quiet[-1] if quiet else position))


def final_standing(position: Position, result: str) -> Assessment:
    return Assessment(_lead(position), _RED_SCORES[result], result=result)


def _lead(position: Position) -> int:
    return position.setup.red.bit_count() - position.setup.white.bit_count()
