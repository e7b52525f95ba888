"""Choosing the agent's reason for playing its move and not a rival."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.experiments import CLOSE, Limit, Unexplained
from whymove.analysis.explain.causes import CONCERNS, Cause, Contest
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.inquiry import Inquiry
from whymove.analysis.explain.selection import agent, citations, experiments
from whymove.analysis.explanation import ReasonKind
from whymove.analysis.features import Feature, is_material, is_place
from whymove.analysis.findings import Analysis
from whymove.analysis.futures import Futures
from whymove_base.state import Move

LOOSE = 0.7  # the firmness below which a choice is a toss-up
CONTESTED = 0.25  # the share of seeds with which a rival makes it one
MOTIVES = 2  # that an answer has room for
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
        found = _by_chance(evidence, rival, "toss-up", [experiments.toss_up(inquiry, rival)])
    else:
        found = _on_purpose(evidence, rival)
        gap = inquiry.gap(str(decision.move), str(rival), "value")
        # No seed happened to play one of many equals.
        if found.kind == "unknown" and is_loose and (gap or 0) < CLOSE:
            return _by_chance(evidence, rival, "toss-up", [experiments.toss_up(inquiry, rival)])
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
    [options] = inquiry.features.options([()])
    tactics = dict(zip(options.moves, options.tactics, strict=True))
    lesser = [
        other
        for other in _ranked(evidence)
        if inquiry.votes[str(other)] <= inquiry.votes[str(move)] / 4
        and tactics[str(other)] >= tactics[str(move)]
        and (other != rival or found.kind == "toss-up" or evidence.decision.sampled)
    ]
    contests = [
        Contest(
            inquiry, str(move), str(other), True, at_once=place >= PLAYED_ON and not inquiry.shows_futures
        )
        for place, other in enumerate(lesser)
    ]
    said = [found] if found.feature and not is_place(found.feature) else []
    room = 1 if found.claims and not found.futures and found.kind != "unknown" else MOTIVES
    for rank, (other, contest) in product(range(CONCERNS), zip(lesser, contests, strict=True)):
        concerns = contest.concerns[: rank + 1]
        if len(said) == room or found.feature in concerns or not concerns[rank:]:
            continue
        if all(one.feature != concerns[rank] for one in said) and (cause := contest.cause_in(concerns[rank])):
            said.append(_motivated(contest, cause)._replace(rival=other))
    added = [one for one in said if one is not found]
    return _joined(found, added, is_kept=len(added) < room) if added else found


def _joined(found: Finding, added: list[Finding], is_kept: bool) -> Finding:
    """The concerns lead, save that chance comes before all. A key move says less than a concern, and takes longer."""
    best, motives = added[0], [*added, found] if is_kept and found.feature else added
    assert best.futures
    logs = {move: log for one in motives if one.futures for move, log in one.futures.logs.items()}
    best = best._replace(
        claims=[claim for one in motives for claim in one.claims], futures=best.futures._replace(logs=logs)
    )
    if found.kind == "unknown":
        return best._replace(support=[*found.claims, *best.support])
    if found.futures:
        return best
    return Finding(found.kind, [*found.claims, *best.claims], [*found.support, *best.support], best.futures)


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
    # A piece is tested by moving it, and so says more than a trait that goes along with the values.
    square = _by_square(inquiry, *contest.moves)
    if square and square.support:
        return Finding("proof") if _may_be_tactical(evidence, contest, rival) else square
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
    return _by_search(evidence, rival, square) or _unknown(evidence, rival)


def _by_square(inquiry: Inquiry, move: str, rival: str) -> Finding | None:
    """Its support is the test of the square's role, if it has one."""
    found = experiments.square(inquiry, move, rival)
    return found and Finding("futures", found[0][:1], found[0][1:], found[1])


def _by_search(evidence: Evidence, rival: Move, square: Finding | None) -> Finding | None:
    """The reasons that name no taste of the agent, the most telling first."""
    inquiry, moves = evidence.inquiry, (str(evidence.decision.move), str(rival))
    if key := experiments.key_move(inquiry, *moves):
        return Finding("futures", [key[0]], futures=key[1])
    if square:
        return square
    if seen := experiments.foresight(inquiry, *moves):
        return Finding("futures", seen)
    early = experiments.head_start(inquiry, *moves) if evidence.trusted else []
    return Finding("prior", early) if early else None


def _unknown(evidence: Evidence, rival: Move) -> Finding:
    inquiry, move = evidence.inquiry, evidence.decision.move
    gap = inquiry.gap(str(move), str(rival), "value")
    close = bool(inquiry.repeats) and gap is not None and abs(gap) < (CLOSE if evidence.trusted else 1e-9)
    unexplained = Unexplained(move=str(move), rival=str(rival), close=close, limit=_limit(evidence))
    return Finding(
        "unknown",
        [unexplained],
        experiments.practice(evidence, move, rival) or agent.figures(evidence, rival),
    )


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
        is_wide = gap > (TACTICAL_GAP if first > second or not evidence.analysis.exact else DECISIVE_GAP)
        return is_wide or (gap > 0 and contest.sees_result())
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
