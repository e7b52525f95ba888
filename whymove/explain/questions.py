"""The three questions.

Each takes a Position, a FEN or a `Moment` from `locate`, and these options:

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
from whymove.explain import futures
from whymove.explain.claims.board import Illegal
from whymove.explain.explanation import Explanation
from whymove.explain.inquiry import Inquiry
from whymove.explain.judging import judge_choice, judge_other
from whymove.explain.moment import Moment, StudyChoice, split_moves


def why(
    at: Position | Moment | str,
    *,
    agent: Agent | str | None = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
) -> Explanation:
    """What the agent's move achieves, what goes wrong with the best other move, and why the agent chose it."""
    inquiry = Inquiry.of(at, agent, seed, source, study, decision)
    move, judgement = inquiry.decision.move, judge_choice(inquiry)
    return inquiry.answer("why", move, move, judgement.verdict, judgement.claims, judgement.arrows(move))


def why_not(
    at: Position | Moment | str,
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
        move = inquiry.position.parse_move(move)
    except IllegalMoveError as error:
        claim = Illegal(move=error.move, reason=error.reason, named=True)
        return inquiry.answer("why-not", error.move, None, "illegal", [claim], ())
    chosen, judgement = inquiry.decision.move, judge_other(inquiry, move)
    return inquiry.answer(
        "why-not", move, chosen, judgement.verdict, judgement.claims, judgement.arrows(move)
    )


def what_next(
    at: Position | Moment | str,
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
    line, claims = futures.outlook(inquiry, split_moves(future))
    return inquiry.answer("what-next", line.moves[0], None, "unknown", claims, futures.arrows(line, claims))
