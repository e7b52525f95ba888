"""The three questions. Each gathers the evidence, chooses the claims, and words them."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from search.decision import Decision
from whymove.agents.registry import short_spec
from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.board import Illegal
from whymove.analysis.explain.evidence import Evidence, gather
from whymove.analysis.explain.selection import Selection, futures, model, moves, paper
from whymove.analysis.explanation import SENTENCES, Explanation, Question, Reason
from whymove.analysis.locating import Location, StudyChoice, naming_start
from whymove_base.state import IllegalMoveError, Move, State

_ALONE = {frozenset({"model"}): model, frozenset({"paper"}): paper}


@contextmanager
def _without_collection() -> Iterator[None]:
    """A question's many objects die with it. Until then they would set off full collections, of 50 ms each."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collection()
def why(
    at: State | Location | str,
    *,
    agent: Any = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
    details: bool = False,
    budget: float | None = None,
    facts: str | Path | None = None,
) -> Explanation:
    """Say why the agent plays its move and not its nearest rival, and whether the move is sound.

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
    details : bool
        Give every claim in the text, not only five sentences, and the experiments' data in `to_dict`.
    budget : float, optional
        The seconds that the agent may spend on experiments, by default 10. With 0 there are none.
    facts : str or Path, optional
        A Python file with facts and events of your own, which reasons and plans may then name. It is run.

    Returns
    -------
    Explanation

    Raises
    ------
    ValueError
        If the game is over, the position or agent is unknown, or a source that must answer alone is missing.
    """
    evidence = gather(at, agent, seed, source, study, decision, budget, facts, details)
    return _worded("why", evidence, _about_move(evidence, None))


@_without_collection()
def why_not(
    at: State | Location | str,
    move: Move | str,
    *,
    agent: Any = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
    details: bool = False,
    budget: float | None = None,
    facts: str | Path | None = None,
) -> Explanation:
    """Say why the agent does not play a move, and what is wrong with it, if anything is.

    Parameters
    ----------
    at, agent, seed, source, study, decision, details, budget, facts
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
    evidence = gather(at, agent, seed, source, study, decision, budget, facts, details)
    try:
        with naming_start(evidence.location.start_note):
            move = evidence.position.parse_move(move)
    except IllegalMoveError as error:
        claim = Illegal(move=error.move, reason=error.reason, named=True)
        return _worded("why-not", evidence, Selection(error.move, [claim], "illegal", reason="forced"))
    return _worded("why-not", evidence, _about_move(evidence, move))


@_without_collection()
def what_next(
    at: State | Location | str,
    future: str | Iterable[Move] = (),
    *,
    agent: Any = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
    details: bool = False,
    budget: float | None = None,
    facts: str | Path | None = None,
) -> Explanation:
    """Give the agent's plan, the enemy's likely replies to its move, and the answer to each.

    Parameters
    ----------
    at, agent, seed, source, study, decision, details, budget, facts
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
    evidence = gather(at, agent, seed, source, study, decision, budget, facts, details)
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
    claims = [
        replace(claim, phrasing=phrasing)
        for claim in selection.claims
        if claim.part != "agent" or "search" in evidence.sources
    ]
    because = [replace(claim, phrasing=phrasing) for claim in selection.because] or claims[:1]
    kind = selection.reason or (None if question == "what-next" else "unknown")
    return Explanation(
        question,
        evidence.position,
        None if selection.move is None else str(selection.move),
        _shortened(claims),
        selection.verdict,
        chosen=None if selection.chosen is None else str(selection.chosen),
        agent=evidence.spec if has_agent else None,
        seed=evidence.seed if has_agent else None,
        study=f"{setting.study.name}/{setting.name}" if setting and (logged or evidence.setting) else None,
        game=logged and logged.game,
        ply=logged and logged.ply,
        arrows=selection.arrows,
        reason=kind and Reason(kind, " ".join(claim.text for claim in because)),
        rival=None if selection.rival is None else str(selection.rival),
        firmness=selection.firmness and round(selection.firmness, 4),
        details=evidence.details,
        agent_name=short_spec(evidence.agent) if evidence.agent.spec == evidence.spec else None,
        futures=selection.futures,
    )


def _shortened(claims: list[Claim]) -> tuple[Claim, ...]:
    """Make details of the claims that come after `SENTENCES` sentences, and put all details last."""
    sentences, marked = 0, []
    for place, claim in enumerate(claims):
        sentences += 0 if claim.detail else claim.sentences
        marked.append(replace(claim, detail=True) if sentences > SENTENCES and place else claim)
    return tuple(sorted(marked, key=attrgetter("detail")))
