"""The three questions. Each gathers the evidence, chooses the claims, and words them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from search.decision import Decision
from whymove.analysis.claims.board import Illegal
from whymove.analysis.explain.evidence import Evidence, gather
from whymove.analysis.explain.selection import Selection, futures, model, moves, paper
from whymove.analysis.explanation import Explanation, Question
from whymove.analysis.locating import Location, StudyChoice, naming_start
from whymove_base.state import IllegalMoveError, Move, State

_ALONE = {frozenset({"model"}): model, frozenset({"paper"}): paper}


def why(
    at: State | Location | str,
    *,
    agent: Any = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
) -> Explanation:
    """Say what the agent's move achieves, what goes wrong with the best other move, and why the agent chose it.

    Parameters
    ----------
    at : Position, str or Location
        A position of any game, a checkers FEN, or what `locate` returns.
    agent : str or Agent, optional
        The one to explain. By default that of a study which is named, or else `hybrid` in checkers and `uct` elsewhere.
    seed : int, optional
        For the agent's searches. By default 0, or that of a logged decision.
    source : str or list
        `all`, or some of `search`, `tables` and `model`, or `paper` alone.
    study : str, Path, Study, Setting, True or None
        Whose games to cite: `NAME`, `NAME/SETTING`, True for the newest study, or None for none.
    decision : Decision, optional
        One that the agent has already made here, to explain in place of a new one.

    Returns
    -------
    Explanation

    Raises
    ------
    ValueError
        If the game is over, the position or agent is unknown, or a source that must answer alone is missing.
    """
    evidence = gather(at, agent, seed, source, study, decision)
    return _worded("why", evidence, _about_move(evidence, None))


def why_not(
    at: State | Location | str,
    move: Move | str,
    *,
    agent: Any = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
) -> Explanation:
    """Say what is wrong with a move, if anything is.

    Parameters
    ----------
    at, agent, seed, source, study, decision
        As for `why`.
    move : Move or str
        An illegal one gets the reason for that as its answer.

    Returns
    -------
    Explanation

    Raises
    ------
    ValueError
        As `why` does, or if `move` is not a move or fits several.
    """
    evidence = gather(at, agent, seed, source, study, decision)
    try:
        with naming_start(evidence.location.start_note):
            move = evidence.position.parse_move(move)
    except IllegalMoveError as error:
        claim = Illegal(move=error.move, reason=error.reason, named=True)
        return _worded("why-not", evidence, Selection(error.move, [claim], "illegal"))
    return _worded("why-not", evidence, _about_move(evidence, move))


def what_next(
    at: State | Location | str,
    future: str | Iterable[Move] = (),
    *,
    agent: Any = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
) -> Explanation:
    """Give the enemy's likely replies to the agent's move, and the answer to each.

    Parameters
    ----------
    at, agent, seed, source, study, decision
        As for `why`.
    future : str or list
        Moves to follow first. If the first is not the mover's, it is the enemy's reply to the agent's move.

    Returns
    -------
    Explanation

    Raises
    ------
    ValueError
        As `why` does, or if a move of `future` is illegal.
    """
    evidence = gather(at, agent, seed, source, study, decision)
    choose = _ALONE[evidence.sources].about_future if evidence.from_study_alone else futures.about_future
    with naming_start(evidence.location.start_note):
        selection = choose(evidence, future if isinstance(future, str) else " ".join(map(str, future)))
    return _worded("what-next", evidence, selection)


def _about_move(evidence: Evidence, move: Move | None) -> Selection:
    choose = _ALONE[evidence.sources].about_move if evidence.from_study_alone else moves.about_move
    return choose(evidence, move)


def _worded(question: Question, evidence: Evidence, selection: Selection) -> Explanation:
    setting, logged = evidence.location.setting, evidence.logged
    has_agent = logged or not evidence.from_study_alone
    phrasing = evidence.game.tactics().phrasing
    claims = [claim for claim in selection.claims if claim.part != "agent" or "search" in evidence.sources]
    return Explanation(
        question,
        evidence.position,
        None if selection.move is None else str(selection.move),
        tuple(replace(claim, phrasing=phrasing) for claim in claims),
        selection.verdict,
        chosen=None if selection.chosen is None else str(selection.chosen),
        agent=evidence.spec if has_agent else None,
        seed=evidence.seed if has_agent else None,
        study=f"{setting.study.name}/{setting.name}" if setting and (logged or evidence.setting) else None,
        game=logged and logged.game,
        ply=logged and logged.ply,
        arrows=selection.arrows,
    )
