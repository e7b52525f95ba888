"""The three questions.

Each takes a Position, a FEN or a `Location` from `locate`, and these options:

    agent     the one to explain: by default `hybrid`, or the agent of a study that is named
    seed      for its searches: by default 0, or that of a logged decision
    source    `all`, or some of `search`, `tables` and `model`
    study     whose games to cite: True for the newest, None for none, or `NAME` or `NAME/SETTING`
    decision  one that the agent has already made here, to explain in place of a new one
"""

from collections.abc import Iterable

from checkers.errors import IllegalMoveError
from checkers.move import Move
from checkers.position import Position
from search.agent import Agent
from search.decision import Decision
from whymove.analysis.explain import advising, futures
from whymove.analysis.explain.claims.board import Illegal
from whymove.analysis.explain.explanation import Explanation, Question, arrows_of
from whymove.analysis.explain.inquiry import Inquiry
from whymove.analysis.explain.judging import Judgement, judge_choice, judge_other
from whymove.analysis.locating import Location, StudyChoice, naming_start
from whymove.games.checkers.notation import split_moves


def why(
    at: Position | Location | str,
    *,
    agent: Agent | str | None = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
) -> Explanation:
    """What the agent's move achieves, what goes wrong with the best other move, and why the agent chose it."""
    inquiry = Inquiry.of(at, agent, seed, source, study, decision)
    if inquiry.model_only:
        return _from_model(inquiry, "why", None)
    return _judged(inquiry, "why", inquiry.decision.move, judge_choice(inquiry))


def why_not(
    at: Position | Location | str,
    move: Move | str,
    *,
    agent: Agent | str | None = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
) -> Explanation:
    """What is wrong with a move, if anything is. A move that is illegal gets the reason for that."""
    inquiry = Inquiry.of(at, agent, seed, source, study, decision)
    try:
        with naming_start(inquiry.location.start_of):
            move = inquiry.position.parse_move(move)
    except IllegalMoveError as error:
        claim = Illegal(move=error.move, reason=error.reason, named=True)
        return inquiry.answer("why-not", error.move, None, "illegal", [claim], ())
    if inquiry.model_only:
        return _from_model(inquiry, "why-not", move)
    return _judged(inquiry, "why-not", move, judge_other(inquiry, move))


def what_next(
    at: Position | Location | str,
    future: str | list[str] | tuple[str, ...] = (),
    *,
    agent: Agent | str | None = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
) -> Explanation:
    """The enemy's likely replies to the agent's move, and the answer to each.

    `future` is a list of moves to follow first. It may start with the enemy's reply to the agent's move.
    """
    inquiry = Inquiry.of(at, agent, seed, source, study, decision)
    with naming_start(inquiry.location.start_of):
        if inquiry.model_only:
            line, claims = advising.foresee(inquiry, split_moves(future))
        else:
            line, claims = futures.outlook(inquiry, split_moves(future))
            claims += advising.cite(inquiry)
    first = line.moves[0] if line.moves else None
    return inquiry.answer("what-next", first, None, "unknown", claims, futures.arrows(line, claims))


def _judged(inquiry: Inquiry, question: Question, move: Move, judgement: Judgement) -> Explanation:
    claims = [*judgement.claims, *advising.cite(inquiry, move)]
    return inquiry.answer(
        question, move, inquiry.decision.move, judgement.verdict, claims, judgement.arrows(move)
    )


def _from_model(inquiry: Inquiry, question: Question, asked: Move | None) -> Explanation:
    move, best, claims = advising.counsel(inquiry, asked)
    instead = best if best != move else None
    arrows = arrows_of((str(move),), instead is not None, instead) if move else ()
    return inquiry.answer(
        question, move, best, "forced" if claims[0].kind == "forced" else "unknown", claims, arrows
    )
