"""A grade for each move, with its reasons."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from checkers.move import Move
from checkers.picture import status
from checkers.position import Position
from whymove.analysis.claims.base import Claim, Source
from whymove.analysis.explanation import Explanation, arrows_of
from whymove.analysis.findings import Analysis
from whymove.analysis.reasons import advice, chances, consequence, contrast, merit, objection
from whymove.analysis.review.standing import Assessment
from whymove.games.checkers.estimates import best_move
from whymove.games.estimates import Estimate

Grade = Literal["forced", "best", "good", "plausible", "unclear", "doubtful", "mistake", "blunder"]

GRADES: tuple[Grade, ...] = get_args(Grade)
MARKS = {"unclear": "!?", "doubtful": "?!", "mistake": "?", "blunder": "??"}

_BALANCED = (0.4, 0.9)  # the chances within which a piece is given up neither in despair nor from plenty


@dataclass(frozen=True)
class GradedMove:
    ply: int
    number: int  # as PDN numbers moves
    position: Position  # before the move
    move: str
    grade: Grade
    standing: Assessment  # after the move
    source: Source = "board"
    proven: bool = True  # whether the grade is a fact about the game's result, and not an estimate
    depth: int | None = None  # of the search
    better: str | None = None
    explanation: Explanation | None = None  # of a move that gets a mark
    drifts: bool = False  # it is the costliest move of a side that drifts into a loss without a mistake

    @property
    def label(self) -> str:
        """The move with its number and mark, as in `12... 23-19?`."""
        dots = "." if self.position.side == "red" else "..."
        return f"{self.number}{dots} {self.move}{MARKS.get(self.grade, '')}"

    @property
    def is_mistake(self) -> bool:
        return self.grade in ("mistake", "blunder")

    @property
    def is_turning_point(self) -> bool:
        return self.is_mistake or self.drifts

    @property
    def note(self) -> str:
        """The grade, what it rests on, and the reasons."""
        reasons = [claim.text for claim in self.explanation.claims] if self.explanation else []
        basis = _basis(self.source, self.proven, self.depth)
        if self.drifts:
            reasons.append(
                f"{self.position.side.capitalize()} drifts into a loss, and no other move costs it more."
            )
        if self.grade == "plausible":
            return f"No fault found ({basis})."
        return " ".join([f"{self.grade.capitalize()} ({basis}).", *reasons])

    def to_dict(self) -> dict[str, Any]:
        stated = ("move", "grade", "proven", "source", "depth", "better")
        return {
            "ply": self.ply,
            "side": self.position.side,
            "fen": self.position.fen(),
            **{name: getattr(self, name) for name in stated},
            "standing": self.standing._asdict(),
            "claims": [claim.to_dict() for claim in self.explanation.claims] if self.explanation else [],
        }


def _basis(source: Source, proven: bool, depth: int | None) -> str:
    if proven:
        return f"proven by the {'endgame tables' if source == 'tables' else source}"
    return "an estimate" + (
        f", from a search {depth} plies deep" if depth else ": a draw rule may come first"
    )


def graded(ply: int, number: int, analysis: Analysis, move: Move, standing: Assessment) -> GradedMove:
    position = analysis.position
    played = ply, number, position, str(move)
    if len(position.legal_moves()) == 1:
        return GradedMove(*played, "forced", standing)

    estimate, fault = analysis.estimate(move), analysis.fault(move)
    basis, depth = (standing, analysis.source), estimate.depth if estimate else None
    if fault:
        proven, better = analysis.is_blunder(move), analysis.better(move)
        claims = objection(analysis, move) if estimate else _refutation(analysis, move, better)
        shown = max((claim.line for claim in claims if claim.line[0] == str(move)), key=len)
        arrows = arrows_of(position, shown, True, better)
        explanation = Explanation("why-not", position, str(move), tuple(claims), fault, arrows=arrows)
        return GradedMove(
            *played, "blunder" if proven else fault, *basis, proven, depth, str(better), explanation
        )
    if not estimate:
        # That a move has no fault takes the results of all moves to prove.
        proven = all(map(analysis.result, analysis.findings))
        return GradedMove(*played, "good" if analysis.best[1:] else "best", *basis, proven)
    if not _is_sacrifice(analysis, move, estimate):
        return GradedMove(*played, "plausible", *basis, False, depth)
    claims = [consequence(analysis, move)[0], chances(estimate)]
    arrows = arrows_of(position, claims[0].line)
    explanation = Explanation("why-not", position, str(move), tuple(claims), "equal", arrows=arrows)
    return GradedMove(*played, "unclear", *basis, False, depth, None, explanation)


def _refutation(analysis: Analysis, move: Move, better: Move) -> list[Claim]:
    if analysis.findings[move].worth < 0:
        return [consequence(analysis, move)[0], merit(analysis, better)[0]]
    return [contrast(analysis, "misses", move, better), *consequence(analysis, better)[:1]]


def _is_sacrifice(analysis: Analysis, move: Move, estimate: Estimate) -> bool:
    """Whether the move offers a piece at once that it cannot soon win back, although another move keeps them all."""
    reply = estimate.played.line[1:2]
    if not (reply and "x" in reply[0] and _BALANCED[0] < estimate.played.chances < _BALANCED[1]):
        return False
    return (
        analysis.findings[move].gain is not None
        and analysis.findings[move].worth < 0 <= analysis.findings[analysis.best[0]].worth
    )


def outlook(analysis: Analysis, nodes: int) -> tuple[Claim, str]:
    """The best move where the record stops, which solves a problem, and a sentence on it."""
    estimate = None if analysis.exact else best_move(analysis.position, nodes)
    claim = advice(analysis, estimate) if estimate else merit(analysis, analysis.best[0])[0]
    basis = _basis(analysis.source, claim.result is not None, estimate.depth if estimate else None)
    own, enemy, _ = analysis.position.board
    turn = f"{status(analysis.position)}, with {own.bit_count()} against {enemy.bit_count()}"
    return claim, f"{turn} ({basis}). {claim.text}"
