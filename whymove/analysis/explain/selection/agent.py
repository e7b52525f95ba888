"""The claims about what the agent made of the moves."""

from collections.abc import Iterable
from math import hypot
from typing import Any

from search.decision import Candidate, Decision
from whymove.analysis.claims.agent import (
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

# A gap between values, and a value, on the scale from -1 to 1. docs/reference/explanations.md tells their origin.
FAR_GAP = 0.25
STILL_WINNING = 0.15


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


def figures(evidence: Evidence, rival: Move, of_prior: bool = False) -> list[Claim]:
    """What the decision shows of the agent's move and a rival, if anything."""
    decision = evidence.decision
    chosen, other = decision.chosen, decision.candidate(rival)
    stated: dict[str, Any] = {
        "line": (str(chosen.move),),
        "chosen": _rating(chosen),
        "rival": _rating(other),
        "simulations": simulations(decision),
        "scale": _scale(evidence),
    }
    if decision.sampled:
        return [Sampled(favourite=_liking(chosen) >= _liking(other), **stated)]
    if of_prior and (chosen.prior or 0) > (other.prior or 0):
        return [Prior(**stated)]
    return [SearchChoice(**stated)] if chosen.value is not None or stated["simulations"] else []


def untried(evidence: Evidence, move: Move) -> list[Claim]:
    """That none of the agent's simulations went to a move, if that is so and no proven win made them needless."""
    decision = evidence.decision
    candidate, total = decision.candidate(move), simulations(decision)
    if not total or candidate.visits or candidate.proof or decision.chosen.proof == "win":
        return []
    return [Untried(line=(str(move),), simulations=total, prior=_rating(candidate).prior)]


def second_look(evidence: Evidence, asked: Candidate, budget: int | None) -> list[Claim]:
    """The result of `Evidence.second_look`, if that was a new search."""
    if budget is None or asked.value is None:
        return []
    ratings: dict[str, Any] = {"asked": _rating(asked), "chosen": _rating(evidence.decision.chosen)}
    return [SecondLook(line=(str(asked.move),), **ratings, budget=budget, scale=_scale(evidence))]


def doubt(evidence: Evidence, this: Candidate, other: Candidate) -> Leaning | None:
    """That the agent rates one move far below another, if it does."""
    if this.value is None or other.value is None or _scale(evidence) != "result":
        return None
    noise = 2 * hypot(this.error or 0.0, other.error or 0.0)
    # A move that the agent still takes for winning may be slower, but that makes it no mistake.
    if other.value - this.value > FAR_GAP + noise and this.value < STILL_WINNING:
        return Leaning(line=(str(this.move),), other=str(other.move))
    return None


def _rating(candidate: Candidate) -> Rating:
    figures = candidate.value, candidate.error, candidate.prior
    value, error, prior = (None if figure is None else round(figure, 4) for figure in figures)
    return Rating(str(candidate.move), candidate.visits, value, error, candidate.proof, prior)


def _scale(evidence: Evidence) -> ValueUnit:
    if not evidence.trusted:
        return "own"
    return "points" if "objective=points" in evidence.spec else "result"
