"""The claims about what the agent made of the moves."""

from collections.abc import Iterable
from dataclasses import replace
from math import hypot
from typing import Any

from search.decision import Candidate, Decision
from whymove.analysis.claims.agent import (
    Expectation,
    Leaning,
    Prior,
    Rating,
    Sampled,
    SearchChoice,
    SecondLook,
    Untried,
    ValueUnit,
)
from whymove.analysis.claims.base import Claim
from whymove.analysis.explain.evidence import Evidence
from whymove_base.state import Move

# Two gaps between values, and a value, on the scale from -1 to 1. docs/explanations.md says how they were set.
LEVEL_GAP = 0.05
FAR_GAP = 0.25
STILL_WINNING = 0.15

_EXPECTED_PLIES = 6


def favourites(decision: Decision, moves: Iterable[Move]) -> list[Move]:
    """The moves in the order in which the agent likes them."""

    candidates = {candidate.move: candidate for candidate in decision.candidates}
    return sorted(moves, key=lambda move: (move == decision.move, *_liking(candidates[move])), reverse=True)


def _liking(candidate: Candidate) -> tuple[bool, int, float, float]:
    return candidate.proof != "loss", candidate.visits, candidate.value or 0.0, candidate.prior or 0.0


def simulations(decision: Decision) -> int | None:
    """How many the agent ran, if it is one that samples."""
    visits = [candidate.visits for candidate in decision.candidates]
    return sum(visits) if max(visits) > 1 else None


def choice(evidence: Evidence, expectation: bool = True) -> list[Claim]:
    """What made the agent choose its move, and the play that it expects."""
    chosen = evidence.decision.chosen
    claims = [_cause(evidence)] if evidence.decision.candidates[1:] else []
    if expectation and len(chosen.line) > 1 and not chosen.proof:
        claims.append(Expectation(line=chosen.line[:_EXPECTED_PLIES]))
    return claims


def _cause(evidence: Evidence) -> Claim:
    decision = evidence.decision
    chosen, rival = (
        decision.chosen,
        decision.candidate(favourites(decision, evidence.position.legal_moves())[1]),
    )
    stated: dict[str, Any] = {
        "line": (str(chosen.move),),
        "chosen": _rating(chosen),
        "simulations": simulations(decision),
        "scale": _scale(evidence),
    }
    if decision.sampled:
        return Sampled(rival=_rating(rival), favourite=_liking(chosen) >= _liking(rival), **stated)
    if passed_over := _outweighed_by_prior(decision):
        return Prior(rival=_rating(passed_over), **stated)
    return SearchChoice(rival=_rating(rival), **stated)


def _outweighed_by_prior(decision: Decision) -> Candidate | None:
    """The move that shows that the prior decided: the best valued, or the next by prior if no other has a value."""
    chosen = decision.chosen
    others = [other for other in decision.candidates if other.move != chosen.move]
    if chosen.prior is None or chosen.proof == "win":
        return None
    if valued := [other for other in others if other.value is not None]:
        rival = max(valued, key=lambda other: (other.value, other.visits))
        if chosen.value is None or (rival.value or 0.0) < chosen.value or rival.proof == "loss":
            return None
    elif any(other.visits for other in others):  # a search that gives no values may have overruled the prior
        return None
    else:
        rival = max(others, key=lambda other: other.prior or 0.0)
    return rival if rival.prior is not None and rival.prior < chosen.prior else None


def untried(evidence: Evidence, move: Move) -> list[Claim]:
    """That none of the agent's simulations went to a move, if that is so and no proven win made them needless."""
    decision = evidence.decision
    candidate, total = decision.candidate(move), simulations(decision)
    if not total or candidate.visits or candidate.proof or decision.chosen.proof == "win":
        return []
    return [Untried(line=(str(move),), simulations=total, prior=_rating(candidate).prior)]


def on_other(evidence: Evidence, asked: Candidate, budget: int | None) -> list[Claim]:
    """What the agent makes of a move that it did not choose, given the result of `Evidence.second_look`."""
    claims = untried(evidence, asked.move)
    if asked.value is None:
        return [*claims, *choice(evidence, expectation=False)]
    ratings: dict[str, Any] = {"asked": _rating(asked), "chosen": _rating(evidence.decision.chosen)}
    claims.append(SecondLook(line=(str(asked.move),), **ratings, budget=budget, scale=_scale(evidence)))
    # The values alone would mislead if they did not make the choice.
    return claims if isinstance(cause := _cause(evidence), SearchChoice) else [*claims, cause]


def leaning(evidence: Evidence, this: Candidate, other: Candidate) -> Leaning | None:
    if this.value is None or other.value is None or _scale(evidence) != "result":
        return None
    gap = this.value - other.value
    noise = 2 * hypot(this.error or 0.0, other.error or 0.0)
    stated = Leaning(line=(str(this.move),), other=str(other.move), leaning="level")
    if abs(gap) <= max(LEVEL_GAP, noise):
        return stated
    # A move that the agent still takes for winning may be slower, but that makes it no mistake.
    far = -gap > FAR_GAP + noise and this.value < STILL_WINNING
    return replace(stated, leaning="better" if gap > 0 else "far worse" if far else "worse")


def _rating(candidate: Candidate) -> Rating:
    figures = candidate.value, candidate.error, candidate.prior
    value, error, prior = (None if figure is None else round(figure, 4) for figure in figures)
    return Rating(str(candidate.move), candidate.visits, value, error, candidate.proof, prior)


def _scale(evidence: Evidence) -> ValueUnit:
    if not evidence.trusted:
        return "own"
    return "points" if "objective=points" in evidence.spec else "result"
