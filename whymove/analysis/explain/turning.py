"""The nearest solved position in which the verdict on a move turns, and the idea that makes the difference."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import Literal

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.changes import Change, NamedIdea, TurningPoint
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.nearby import NewTactics, edits_keeping, without_history
from whymove.games.edits import ADDED_OR_REMOVED, Edit
from whymove.games.referee import Referee
from whymove_base.state import Move, State
from whymove_base.verdict import RESULTS, Result

_VALUES = {result: value for value, result in RESULTS.items()}
_LOOKUPS = 24  # edits that the referee is asked about
_TURNS = 3  # of the nearest edits that turn the verdict, one with an idea is preferred


def turning_point(evidence: Evidence, move: Move, rival: Move, patient: bool = False) -> list[Claim]:
    """The claim on the worse of two moves, or on `move` if they are level. Only if `patient`, it may take seconds."""
    game, referee, verdicts = evidence.game, evidence.game.referee, evidence.analysis.verdicts
    if not (referee and verdicts and (patient or referee.is_quick(evidence.position))):
        return []
    subject, other = sorted((move, rival), key=lambda one: verdicts[one].at_most)
    position, name = without_history(game, evidence.position), str(subject)
    here, is_mistake = verdicts[subject].result, evidence.analysis.is_blunder(subject)
    if _standing(referee, position, name) != (here, is_mistake):  # A draw rule decides, not the board.
        return []

    tactics = NewTactics(game, position, *map(str, (other, subject) if is_mistake else (subject, other)))
    # A piece more or less changes most results, which teaches nothing.
    edits = [edit for edit in edits_keeping(game, position, subject, other) if edit.size < ADDED_OR_REMOVED]
    quiet = (edit for edit in sorted(edits, key=attrgetter("size")) if not tactics.made_by(edit))

    def turns() -> Iterator[tuple[Edit, Result]]:
        for edit in islice(quiet, _LOOKUPS):
            there = referee.result(edit.position, edit.position.parse_move(name))
            has_turned = there and (_VALUES[there] - _VALUES[here]) * (1 if is_mistake else -1) > 0
            if there and has_turned and _standing(referee, edit.position, name) == (there, not is_mistake):
                yield edit, there

    # An idea counts where its side does better. What the better move achieves is what a mistake misses.
    idea_here = _idea(referee, position, subject, "here", for_mover=not is_mistake)
    if not idea_here and verdicts[other].at_least > verdicts[subject].at_most:
        idea_here = _idea(referee, position, other, "here", for_mover=True)
    nearest: list[Claim] = []
    for edit, there in islice(turns(), _TURNS):
        idea = idea_here or _idea(referee, edit.position, subject, "there", for_mover=is_mistake)
        change = Change.of(game, edit)
        claim = TurningPoint(
            source=referee.source, move=name, here=here, there=there, change=change, idea=idea
        )
        if idea:
            return [claim]
        nearest = nearest or [claim]
    return nearest


def _standing(referee: Referee, position: State, move: str) -> tuple[Result | None, bool]:
    """The result of a move, and whether another has a better one."""
    result = referee.result(position, position.parse_move(move))
    better = [other for other in _VALUES if result and _VALUES[other] > _VALUES[result]]
    return result, bool(better) and any(
        referee.result(position, one) in better for one in position.legal_moves()
    )


def _idea(
    referee: Referee, position: State, move: Move, where: Literal["here", "there"], for_mover: bool
) -> NamedIdea | None:
    """The first idea after a move that is the mover's, or else the enemy's."""
    ideas = referee.ideas(position, position.parse_move(str(move)))
    return next(
        (NamedIdea(*idea, where) for idea in ideas if (idea.side == position.side) == for_mover), None
    )
