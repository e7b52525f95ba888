"""Choosing the agent's reason for playing its move and not a rival."""

from collections.abc import Sequence
from typing import NamedTuple

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.experiments import CLOSE, Limit, TossUp, Unexplained
from whymove.analysis.explain.causes import Cause, Contest
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.selection import agent, citations, experiments
from whymove.analysis.explanation import ReasonKind
from whymove.analysis.features import Feature, is_material
from whymove.analysis.findings import Analysis
from whymove.analysis.futures import Futures
from whymove_base.state import Move

LOOSE = 0.7  # the firmness below which a choice is a toss-up
CONTESTED = 0.25  # the share of seeds with which a rival makes it one
PLAYED_ON = 3  # lesser moves after which an own agent may be asked to play on
# Gaps between values, on the scale from -1 to 1: one that may be a tactic's, and one between different results.
TACTICAL_GAP, DECISIVE_GAP = 0.1, 0.4


class Finding(NamedTuple):
    """A reason. Those of the kinds `forced` and `proof` have no claims of their own, as the verdict states them."""

    kind: ReasonKind
    claims: Sequence[Claim] = ()
    support: Sequence[Claim] = ()  # these follow the verdict
    futures: Futures | None = None  # if a motive was found in them
    feature: Feature | None = None  # of that motive
    rival: Move | None = None  # if the reason is against another move than the nearest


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
    inquiry, decision = evidence.inquiry, evidence.decision
    is_loose = inquiry.firmness is not None and inquiry.firmness < LOOSE
    votes = inquiry.votes[str(rival)]
    if decision.sampled:
        found = _by_chance(evidence, rival, "prior", agent.figures(evidence, rival))
    elif votes > CONTESTED * len(inquiry.repeats) or (is_loose and (votes or not asked)):
        found = _by_chance(evidence, rival, "toss-up", [experiments.votes(inquiry, TossUp)])
    else:
        found = _on_purpose(evidence, rival)
        gap = inquiry.gap(str(decision.move), str(rival), "value")
        if (
            found.kind == "unknown" and is_loose and (gap or 0) < CLOSE
        ):  # No seed happened to play one of many equals.
            return _by_chance(evidence, rival, "toss-up", [experiments.votes(inquiry, TossUp)])
        if asked or found.kind in ("proof", "habit"):
            return found
    return _with_chief_concern(evidence, rival, found)


def _by_chance(evidence: Evidence, rival: Move, kind: ReasonKind, claims: list[Claim]) -> Finding:
    return Finding(kind, claims, experiments.practice(evidence, evidence.decision.move, rival))


def _with_chief_concern(evidence: Evidence, rival: Move, found: Finding) -> Finding:
    """Add what puts the move ahead of a lesser one, if the agent cares more about that.

    What an agent cares about most is often common to its move and the nearest rival. Built-in agents are spared this
    search, which would double the time of an answer.
    """
    inquiry, move = evidence.inquiry, evidence.decision.move
    if evidence.trusted or not inquiry.repeats:
        return found
    lesser = [
        other
        for other in _ranked(evidence)
        if inquiry.votes[str(other)] <= inquiry.votes[str(move)] / 4
        and not _is_worse(evidence.analysis, move, other)
        and (other != rival or found.kind == "toss-up" or evidence.decision.sampled)
    ]
    for place, other in enumerate(lesser):
        at_once = place >= PLAYED_ON and not inquiry.shows_futures
        contest = Contest(inquiry, str(move), str(other), thorough=True, at_once=at_once)
        concerns = contest.chief_concerns
        unsaid = concerns[concerns.index(found.feature) + 1 :] if found.feature in concerns else concerns
        if cause := contest.cause_among(unsaid):
            return _joined(found, _motivated(contest, cause)._replace(rival=other))
    return found


def _joined(found: Finding, best: Finding) -> Finding:
    if found.kind == "unknown":
        return best._replace(support=[*found.claims, *best.support])
    if (
        found.kind == "futures" and not found.feature
    ):  # A key move says less than a concern, and takes longer.
        return best
    if not (found.futures and best.futures):
        return Finding(
            found.kind, [*found.claims, *best.claims], [*found.support, *best.support], best.futures
        )
    futures = found.futures._replace(logs={**found.futures.logs, **best.futures.logs})
    return found._replace(claims=[*found.claims, *best.claims], futures=futures)


def _motivated(contest: Contest, cause: Cause) -> Finding:
    motive, liking, futures = experiments.motive(contest, cause)
    overrules_values = contest.basis != "value" and contest.inquiry.gap(*contest.moves, "value") is not None
    kind: ReasonKind = "prior" if contest.basis == "prior" or overrules_values else "futures"
    return Finding(kind, [motive], [liking], futures, cause.feature)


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
    if (not cause or is_material(cause.feature)) and _may_be_tactical(evidence, contest, rival):
        return Finding("proof")
    prior = agent.figures(evidence, rival, of_prior=True) if contest.basis == "prior" else []
    if cause:
        found = _motivated(contest, cause)
        return found._replace(support=[*prior, *found.support])
    if prior:
        return Finding("prior", prior)
    if habit:
        return Finding("habit", [habit])
    if key := experiments.key_move(inquiry, *contest.moves):
        return Finding("futures", [key[0]], futures=key[1])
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
        sees = gap > TACTICAL_GAP
    else:
        sees = bool(gap) if (heeds := contest.sees_tactic()) is None else heeds
    return sees and _is_worse(Analysis(evidence.position, refereed=False), move, rival)


def _limit(evidence: Evidence) -> Limit | None:
    experimenter = evidence.experimenter
    if evidence.is_stand_in:
        return "changed" if evidence.agent.spec == evidence.spec else "not loaded"
    return "fault" if experimenter.failure else "time" if experimenter.out_of_time else None
