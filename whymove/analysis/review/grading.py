"""A grade for each move, with its reasons."""

from dataclasses import dataclass
from typing import Any, Literal

from checkers.pdn import Game
from checkers.pdn.game import move_number
from checkers.picture import status
from checkers.position import Position
from whymove.analysis.claims.base import Claim, Source
from whymove.analysis.claims.proofs import Safe, Shown
from whymove.analysis.explanation import Explanation, arrows_of
from whymove.analysis.findings import Analysis
from whymove.analysis.reasons import consequence, contrast, merit
from whymove.analysis.review.hindsight import Assessment, Stage

Grade = Literal["forced", "best", "good", "unclear", "doubtful", "mistake", "blunder"]

GRADES: tuple[Grade, ...] = ("forced", "best", "good", "unclear", "doubtful", "mistake", "blunder")
MARKS = {"unclear": "!?", "doubtful": "?!", "mistake": "?", "blunder": "??"}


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

    @property
    def label(self) -> str:
        """The move with its number and mark, as in `12... 23-19?`."""
        dots = "." if self.position.side == "red" else "..."
        return f"{self.number}{dots} {self.move}{MARKS.get(self.grade, '')}"

    @property
    def is_turning_point(self) -> bool:
        return self.grade in ("mistake", "blunder")

    @property
    def note(self) -> str:
        """The grade, what it rests on, and the reasons."""
        basis = _basis(self.source, self.proven, self.depth)
        reasons = [claim.text for claim in self.explanation.claims] if self.explanation else []
        if self.explanation and len(reasons) == 1 and isinstance(self.explanation.claims[0], Shown):
            reasons.append(f"Better is {self.better}.")
        if self.grade == "unclear":
            reasons.append("Yet the game makes up for it, and no fault was found in the other side's play.")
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
        f", from material {depth} plies ahead" if depth else ": a draw rule may come first"
    )


def grade_moves(game: Game, stages: list[Stage]) -> tuple[GradedMove, ...]:
    return tuple(_graded(game, stages, ply) for ply in range(1, len(stages)))


def _graded(game: Game, stages: list[Stage], ply: int) -> GradedMove:
    stage = stages[ply - 1]
    analysis, move = stage.analysis, stage.move
    assert move is not None
    played = ply, move_number(game.start, ply), stage.position, str(move)
    if analysis is None:
        return GradedMove(*played, "forced", stages[ply].standing)

    best, fault = analysis.best, analysis.fault(move)
    # That a move has no fault takes the results of all moves to prove.
    proven = analysis.is_blunder(move) if fault else all(map(analysis.result, analysis.findings))
    basis = stages[ply].standing, analysis.source, proven, analysis.depth
    if not fault:
        return GradedMove(*played, "best" if len(best) == 1 else "good", *basis)

    grade: Grade = fault
    if proven:
        grade = "blunder"
    elif analysis.findings[move].proof and analysis.findings[best[0]].proof:
        grade = "doubtful"  # a draw rule may give both moves the same result
    elif not analysis.findings[move].proof and _is_made_up_for(stages, ply):
        grade = "unclear"
    refutation = consequence(analysis, move) if analysis.findings[move].worth < 0 else []
    if refutation:
        remedy = merit(analysis, best[0])[0]
        # That several moves lose nothing takes many words, and `note` names one.
        claims = refutation[:1] if isinstance(remedy, Safe) and best[1:] else [refutation[0], remedy]
    else:
        claims = [contrast(analysis, "misses", move, best[0]), *consequence(analysis, best[0])[:1]]
    arrows = arrows_of(stage.position, claims[0].line, True, best[0])
    explanation = Explanation("why-not", stage.position, str(move), tuple(claims), fault, arrows=arrows)
    return GradedMove(*played, grade, *basis, str(best[0]), explanation)


def _is_made_up_for(stages: list[Stage], ply: int) -> bool:
    """Whether the mover gets back what the search missed without the enemy's help, as after a sacrifice."""
    side, before = stages[ply - 1].position.side, stages[ply - 1].standing
    for later in stages[ply:]:
        if later.standing.worth(side) >= before.worth(side):
            return True
        if later.position.side != side and later.analysis and later.move and later.analysis.fault(later.move):
            break
    return False


def outlook(analysis: Analysis) -> tuple[Claim, str]:
    """The best move where the record stops, which solves a problem, and a sentence on it."""
    move = analysis.best[0]
    claim = merit(analysis, move)[0]
    basis = _basis(analysis.source, claim.result is not None, analysis.depth)
    own, enemy, _ = analysis.position.board
    turn = f"{status(analysis.position)}, with {own.bit_count()} against {enemy.bit_count()}"
    return claim, f"{turn} ({basis}). {claim.text}"
