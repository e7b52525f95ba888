"""Analysing a whole game. What happened later shows where a quick search was too shallow."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from checkers.move import Move
from checkers.pdn import Game
from checkers.position import Position
from checkers.rules import Side, other
from whymove.analysis.findings import Analysis

NODES = 100_000
DEEPER = 16  # times the nodes, for a second look
SECOND_LOOKS = 12  # per game
PLAIN_DEPTH = 4  # a loss that shows within so many plies needs no second look

_WON = 100  # more than any lead in pieces


class Assessment(NamedTuple):
    """How a position stands, from red's side."""

    lead: int  # in pieces on the board
    expected: int | None = None  # the lead once the tactics in sight are played out; an estimate
    result: str | None = None  # with best play, if that is proven: "1-0", "0-1" or "1/2-1/2"
    barring_draw: str | None = None  # the result on the board alone, where a draw rule may come first

    def worth(self, side: Side) -> int:
        proven = {"1-0": _WON, "0-1": -_WON, "1/2-1/2": 0}
        if result := self.result or self.barring_draw:
            red = proven[result]
        else:
            red = self.lead if self.expected is None else self.expected
        return red if side == "red" else -red


@dataclass
class Stage:
    position: Position
    move: Move | None  # None at the end of the game
    analysis: Analysis | None  # None where there is no choice
    standing: Assessment


class Analyst:
    """Analyses the positions of games. It keeps recent analyses, since games share their openings."""

    def __init__(self, nodes: int, tables: bool) -> None:
        self._nodes, self._stopped = nodes, False
        self._analyse = lru_cache(maxsize=4096)(lambda position, nodes: Analysis(position, tables, nodes))

    def stop(self) -> None:
        """Make the threads that are still analysing give up."""
        self._stopped = True

    def prepare(self, game: Game) -> None:
        """Analyse from the start on. Run in another thread, this meets `stages` halfway."""
        for position, move in _course(game):
            if self._stopped:
                return
            if move and len(position.legal_moves()) > 1:
                self._analyse(position, self._nodes)

    def stages(self, game: Game) -> list[Stage]:
        """Each position of the game, the last one too. They are analysed from the end back."""
        *played, (last, _) = _course(game)
        stages, looks = [self._last(last)], SECOND_LOOKS
        for position, move in reversed(played):
            assert move is not None
            if self._stopped:
                raise InterruptedError("the review was stopped")
            later = stages[-1].standing
            if len(position.legal_moves()) == 1:
                stages.append(Stage(position, move, None, later._replace(lead=_lead(position))))
                continue
            analysis = self._analyse(position, self._nodes)
            if looks and _is_in_doubt(analysis, move, later):
                analysis, looks = self._analyse(position, DEEPER * self._nodes), looks - 1
            stages.append(Stage(position, move, analysis, standing_after(analysis, analysis.best[0])))
        return stages[::-1]

    def _last(self, position: Position) -> Stage:
        if outcome := position.outcome():
            return Stage(position, None, None, Assessment(_lead(position), result=outcome.result))
        analysis = self._analyse(position, DEEPER * self._nodes)
        return Stage(position, None, analysis, standing_after(analysis, analysis.best[0]))


def standing_after(analysis: Analysis, move: Move) -> Assessment:
    """How the analysed position stands if this move is played."""
    side, lead, finding = analysis.position.side, _lead(analysis.position), analysis.findings[move]
    if not finding.proof:
        return Assessment(lead, lead + (finding.worth if side == "red" else -finding.worth))
    winner = {"win": side, "loss": other(side), "draw": None}[finding.proof.outcome]
    # One move that draws says nothing of the others, unless they are proven too.
    if not winner and not all(found.proof for found in analysis.findings.values()):
        return Assessment(lead, 0)
    result = {"red": "1-0", "white": "0-1", None: "1/2-1/2"}[winner]
    return Assessment(lead, result=result) if analysis.result(move) else Assessment(lead, barring_draw=result)


def _is_in_doubt(analysis: Analysis, move: Move, later: Assessment) -> bool:
    finding, side = analysis.findings[move], analysis.position.side
    if finding.proof:
        return False
    if analysis.fault(move) == "mistake" and (finding.turning_depth(-1) or 0) > PLAIN_DEPTH:
        return True
    return (standing_after(analysis, move).worth(side) < 0) != (later.worth(side) < 0)


def _course(game: Game) -> list[tuple[Position, Move | None]]:
    position, course = game.start, list[tuple[Position, Move | None]]()
    for text in game.moves:
        if position.outcome():  # nobody claimed the draw, so the count starts again
            position = replace(position, history=())
        course.append((position, position.parse_move(text)))
        position = position.play(text)
    return [*course, (position, None)]


def _lead(position: Position) -> int:
    return position.setup.red.bit_count() - position.setup.white.bit_count()
