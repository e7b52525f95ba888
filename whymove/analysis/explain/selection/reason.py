"""Choosing the agent's reason for playing its move and not a rival."""

from collections.abc import Sequence
from typing import NamedTuple

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.experiments import CLOSE, Limit, TossUp, Unexplained
from whymove.analysis.explain.causes import Contest
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.selection import agent, citations, experiments
from whymove.analysis.explanation import ReasonKind
from whymove.analysis.findings import Analysis
from whymove.analysis.futures import Futures
from whymove_base.state import Move

LOOSE = 0.7  # the firmness below which a choice is a toss-up
CONTESTED = 0.25  # the share of seeds with which a rival makes it one
# Gaps between values, on the scale from -1 to 1: one that may be a tactic's, and one between different results.
TACTICAL_GAP, DECISIVE_GAP = 0.1, 0.4


class Finding(NamedTuple):
    """A reason. Those of the kinds `forced` and `proof` have no claims of their own, as the verdict states them."""

    kind: ReasonKind
    claims: Sequence[Claim] = ()
    support: Sequence[Claim] = ()  # these follow the verdict
    futures: Futures | None = None  # if a motive was found in them


def nearest_rival(evidence: Evidence) -> Move:
    """The other move that the agent likes best, over all seeds. Where it shows no liking, the soundest."""
    return _ranked(evidence)[0]


def _ranked(evidence: Evidence) -> list[Move]:
    opinions, findings, decision = evidence.inquiry.opinions, evidence.analysis.findings, evidence.decision

    def liking(move: Move) -> tuple[float, ...]:
        chosen, visits, value, prior = opinions[str(move)]
        is_lost = decision.candidate(move).proof == "loss"
        return chosen, not is_lost, visits, value is not None, value or 0, prior or 0, findings[move].worth

    return sorted((move for move in findings if move != decision.move), key=liking, reverse=True)


def reason_for(evidence: Evidence, rival: Move, asked: bool) -> Finding:
    """Why the agent plays its move and not the rival, which was `asked` about or else is the nearest."""
    if "search" not in evidence.sources:
        return Finding("proof")
    if evidence.decision.sampled or _is_toss_up(evidence, str(rival), asked):
        return _by_chance(evidence, rival, asked)
    return _on_purpose(evidence, rival)


def _is_toss_up(evidence: Evidence, rival: str, asked: bool) -> bool:
    inquiry, move = evidence.inquiry, str(evidence.decision.move)
    if inquiry.firmness is None:
        return False
    if inquiry.firmness >= LOOSE:
        return inquiry.votes[rival] > CONTESTED * len(inquiry.repeats)
    # A move that no seed happens to play may still be one of many equals.
    return (
        not asked
        or rival in inquiry.votes
        or (not inquiry.gap(move, rival, "value") and len(inquiry.votes) > 3)
    )


def _by_chance(evidence: Evidence, rival: Move, asked: bool) -> Finding:
    """The seed decided among some moves. The agent may still have a motive for playing those and no others."""
    inquiry, decision = evidence.inquiry, evidence.decision
    if decision.sampled:
        found = Finding("prior", agent.figures(evidence, rival))
    else:
        found = Finding("toss-up", [experiments.votes(inquiry, TossUp)])
    found = found._replace(support=experiments.practice(evidence, decision.move, rival))
    # The built-in agents' tastes are known, and their toss-ups are many.
    outsiders = [move for move in _ranked(evidence) if str(move) not in inquiry.votes]
    other = rival if decision.sampled else None if asked else next(iter(outsiders), None)
    if (
        evidence.trusted
        or other is None
        or not inquiry.repeats
        or _is_worse(evidence.analysis, decision.move, other)
    ):
        return found
    contest = Contest(inquiry, str(decision.move), str(other), thorough=True)
    if not (cause := contest.cause()):
        return found
    motive, liking, futures = experiments.motive(contest, cause)
    return Finding(found.kind, [*found.claims, motive], [*found.support, liking], futures)


def _on_purpose(evidence: Evidence, rival: Move) -> Finding:
    inquiry, move = evidence.inquiry, evidence.decision.move
    contest = Contest(inquiry, str(move), str(rival), thorough=not evidence.trusted)
    if _is_plainly_tactical(evidence, contest, rival):
        return Finding("proof")
    habit = citations.deciding_habit(evidence, rival)
    # An agent's figures say more than its record does, but a bare choice says less.
    if habit and contest.basis == "choice":
        return Finding("habit", [habit])
    cause = contest.cause() if inquiry.repeats else None
    is_material = cause and getattr(cause.feature, "name", None) == "pieces"
    if (not cause or is_material) and _may_be_tactical(evidence, contest, rival):
        return Finding("proof")
    prior = agent.figures(evidence, rival, of_prior=True) if contest.basis == "prior" else []
    if cause:
        motive, liking, futures = experiments.motive(contest, cause)
        overrules_values = contest.basis != "value" and inquiry.gap(*contest.moves, "value") is not None
        kind: ReasonKind = "prior" if prior or overrules_values else "futures"
        return Finding(kind, [motive], [*prior, liking], futures)
    if prior:
        return Finding("prior", prior)
    if habit:
        return Finding("habit", [habit])
    gap = inquiry.gap(*contest.moves, "value")
    close = bool(inquiry.repeats) and gap is not None and abs(gap) < (CLOSE if evidence.trusted else 1e-9)
    unexplained = Unexplained(move=str(move), rival=str(rival), close=close, limit=_limit(evidence))
    return Finding("unknown", [unexplained], agent.figures(evidence, rival))


def _is_worse(analysis: Analysis, move: Move, rival: Move) -> bool:
    return analysis.findings[rival].worth < analysis.findings[move].worth


def _is_plainly_tactical(evidence: Evidence, contest: Contest, rival: Move) -> bool:
    """Whether the agent has proved the difference between the moves, or surely sees it."""
    chosen, other = evidence.decision.chosen, evidence.decision.candidate(rival)
    if evidence.trusted and (chosen.proof in ("win", "loss") or other.proof == "loss"):
        return True
    if not _is_worse(evidence.analysis, chosen.move, rival):
        return False
    [options] = contest.features.options([()])
    first, second = (options.tactics[options.moves.index(one)] for one in contest.moves)
    gap = evidence.inquiry.gap(*contest.moves, "value")
    if evidence.trusted and gap is not None:
        return gap > (TACTICAL_GAP if first > second or not evidence.analysis.exact else DECISIVE_GAP)
    return first > second and _may_be_tactical(evidence, contest, rival)


def _may_be_tactical(evidence: Evidence, contest: Contest, rival: Move) -> bool:
    """Whether the rival is proven worse, in a way that the agent can see. A referee sees further than most agents."""
    move, gap = evidence.decision.move, evidence.inquiry.gap(*contest.moves, "value")
    if not _is_worse(evidence.analysis, move, rival) or (gap is not None and contest.basis != "value"):
        return False
    if evidence.trusted and gap is not None:
        return gap > TACTICAL_GAP
    heeds = contest.heeds_tactics()
    return (bool(gap) if heeds is None else heeds) and _is_worse(
        Analysis(evidence.position, False), move, rival
    )


def _limit(evidence: Evidence) -> Limit | None:
    experimenter = evidence.experimenter
    if evidence.agent.spec != evidence.spec:
        return "not loaded"
    return "fault" if experimenter.failure else "time" if experimenter.out_of_time else None
