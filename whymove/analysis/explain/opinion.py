"""What the agent made of the moves."""

from collections.abc import Iterable
from dataclasses import replace
from math import hypot
from typing import Any

from checkers.move import Move
from search.decision import Candidate, Decision
from search.montecarlo import TreeAgent
from whymove.analysis.explain.claims.agent import Choice, Expectation, Leaning, Rating, Scale, SecondLook
from whymove.analysis.explain.claims.base import Claim
from whymove.analysis.explain.inquiry import Inquiry

# Two gaps between values, and a value, on the scale from -1 to 1. docs/explanations.md says how they were set.
LEVEL_GAP = 0.05
FAR_GAP = 0.25
STILL_WINNING = 0.15

_EXPECTED_PLIES = 6


def favourites(decision: Decision, moves: Iterable[Move]) -> list[Move]:
    """The moves in the order in which the agent likes them."""

    def liking(move: Move) -> tuple[bool, bool, int, float]:
        candidate = decision.candidate(move)
        return move == decision.move, candidate.proof != "loss", candidate.visits, candidate.value or 0.0

    return sorted(moves, key=liking, reverse=True)


def simulations(decision: Decision) -> int | None:
    """How many the agent ran, if it is one that samples."""
    visits = [candidate.visits for candidate in decision.candidates]
    return sum(visits) if max(visits) > 1 else None


def choice(inquiry: Inquiry, expectation: bool = True) -> list[Claim]:
    decision = inquiry.decision
    chosen, claims = decision.chosen, list[Claim]()
    if rivals := favourites(decision, inquiry.position.legal_moves())[1:]:
        rival = decision.candidate(rivals[0])
        claims.append(
            Choice(
                line=(str(chosen.move),),
                chosen=_rating(chosen),
                rival=_rating(rival),
                simulations=simulations(decision),
                scale=_scale(inquiry),
            )
        )
    if expectation and len(chosen.line) > 1 and not chosen.proof:
        claims.append(Expectation(line=chosen.line[:_EXPECTED_PLIES]))
    return claims


def second_look(inquiry: Inquiry, move: Move) -> tuple[Candidate, list[Claim]]:
    """Search the move as hard as the chosen one was. A tree search will have starved it of simulations."""
    agent, decision = inquiry.agent, inquiry.decision
    asked, chosen, budget = decision.candidate(move), decision.chosen, None
    was_searched = chosen.visits or chosen.proof  # not so if the budget was too small for one iteration
    if isinstance(agent, TreeAgent) and agent.spec == inquiry.spec and was_searched and not asked.proof:
        # A proof ends the search early, so the visits of a proven move understate its budget.
        budget = agent.iterations if chosen.proof else chosen.visits
        tree = replace(agent, iterations=budget, budget=0).grow(inquiry.position, inquiry.seed, only=move)
        asked = tree.decision().chosen
    if asked.value is None:
        return asked, choice(inquiry, expectation=False)
    ratings: dict[str, Any] = {"asked": _rating(asked), "chosen": _rating(chosen)}
    return asked, [SecondLook(line=(str(move),), **ratings, budget=budget, scale=_scale(inquiry))]


def leaning(inquiry: Inquiry, this: Candidate, other: Candidate) -> Leaning | None:
    if this.value is None or other.value is None or _scale(inquiry) != "result":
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
    value, error = (
        None if figure is None else round(figure, 4) for figure in (candidate.value, candidate.error)
    )
    return Rating(str(candidate.move), candidate.visits, value, error, candidate.proof)


def _scale(inquiry: Inquiry) -> Scale:
    if not inquiry.trusted:
        return "own"
    return "points" if "objective=points" in inquiry.spec else "result"
