"""The verdict on a move: what is so about it, whatever made the agent choose as it did."""

from collections.abc import Sequence
from typing import NamedTuple

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.board import Ending, Observation
from whymove.analysis.claims.proofs import Shown
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.selection import agent
from whymove.analysis.explanation import Appraisal
from whymove.analysis.reasons import chances, consequence, contrast, forced, merit, objection
from whymove.games.estimates import Estimate
from whymove_base.state import Move


class Judgement(NamedTuple):
    verdict: Appraisal
    claims: list[Claim]  # the one that states the verdict first
    instead: Move | None = None  # a move that is known to be better
    second_look: Sequence[Claim] = ()


def on_forced(evidence: Evidence) -> list[Claim]:
    """That the move is the only one, and what it leads to."""
    move = evidence.decision.move
    return [forced(evidence.position), *(consequence(evidence.analysis, move) or _remarks(evidence, move))]


def on_choice(evidence: Evidence, rival: Move) -> Judgement:
    """What the agent's move achieves and what goes wrong with the rival or another, or that the agent is wrong."""
    analysis, decision = evidence.analysis, evidence.decision
    move = decision.move
    if estimate := analysis.estimate(move):
        return _on_estimated_choice(evidence, estimate, rival)
    if fault := analysis.fault(move):
        better = _best(evidence)
        claims = [contrast(analysis, "agent is wrong", move, better), *_refutation(evidence, move)]
        claims += _flaws(evidence, move)
        claims += consequence(analysis, better)[:1] or _remarks(evidence, better)
        return Judgement(fault, claims, better)

    claims = merit(analysis, move)
    claims += [*_remarks(evidence, move, claims), *_worse_move(evidence, rival)]
    return Judgement("equal" if analysis.best[1:] else "best", claims)


def on_other(evidence: Evidence, move: Move) -> Judgement:
    """What is wrong with a legal move that the agent did not choose, or that nothing is."""
    analysis, decision = evidence.analysis, evidence.decision
    chosen = decision.move
    asked, budget = evidence.second_look(move)
    rated = agent.second_look(evidence, asked, budget)
    if evidence.trusted:
        analysis.adopt([asked])
    if estimate := analysis.estimate(move):
        return _on_estimated_other(evidence, move, estimate)._replace(second_look=rated)
    if fault := analysis.fault(move):
        better = _best(evidence)
        refutation = _refutation(evidence, move)
        claims = [*(refutation or [contrast(analysis, "misses", move, better)]), *_flaws(evidence, move)]
        claims += merit(analysis, better)[:1] if refutation else consequence(analysis, better)[:1]
        if analysis.fault(chosen):
            claims.append(contrast(analysis, "agent is wrong", chosen, better))
        return Judgement(fault, claims, better, rated)

    if analysis.fault(chosen):
        claims = [contrast(analysis, "better", move, chosen), *consequence(analysis, move)[:1]]
        return Judgement("better", [*claims, *_refutation(evidence, chosen)[:1]], None, rated)

    claims = [contrast(analysis, "as good", move, chosen)]
    if not analysis.fate(move).plies:
        claims += consequence(analysis, move)
    claims += _remarks(evidence, move, claims)
    claims.sort(key=lambda claim: not isinstance(claim, Ending))
    settled = analysis.findings[move].proof and analysis.findings[chosen].proof
    if not settled and (doubt := agent.doubt(evidence, asked, decision.chosen)):
        return Judgement("doubtful", [doubt, claims[0]], None, rated)
    return Judgement("equal", claims, None, rated)


def _on_estimated_choice(evidence: Evidence, estimate: Estimate, rival: Move) -> Judgement:
    analysis, move = evidence.analysis, evidence.decision.move
    if estimate.fault:
        return Judgement(estimate.fault, objection(analysis, move, "agent is wrong"), analysis.better(move))
    if move not in analysis.best:  # a sacrifice, or a win that can wait
        return Judgement("equal", _faultless(evidence, move, estimate))
    # What is proven says more than an estimate does, if it sets the move apart from its rival.
    proven = merit(analysis, move) if analysis.worse or analysis.findings[move].worth else []
    if analysis.result(move):
        claims = proven or merit(analysis, move)
    else:
        claims = [*proven, chances(estimate)] if rival in analysis.worse else [chances(estimate), *proven]
    claims += [*_remarks(evidence, move, claims), *_worse_move(evidence, rival)]
    return Judgement("equal" if analysis.best[1:] else "best", claims)


def _on_estimated_other(evidence: Evidence, move: Move, estimate: Estimate) -> Judgement:
    analysis, chosen = evidence.analysis, evidence.decision.move
    is_wrong = analysis.fault(chosen)
    if estimate.fault:
        blame = objection(analysis, chosen, "agent is wrong")[:1] if is_wrong else []
        return Judgement(estimate.fault, [*objection(analysis, move), *blame], analysis.better(move))
    claims = _faultless(evidence, move, estimate)
    if is_wrong:
        return Judgement("better", [*objection(analysis, chosen, "better"), *claims])
    return Judgement("equal", claims)


def _faultless(evidence: Evidence, move: Move, estimate: Estimate) -> list[Claim]:
    """What a move comes to in which the referee finds no fault. A proof needs no estimate beside it."""
    analysis = evidence.analysis
    claims = consequence(analysis, move)
    if not (claims and analysis.result(move)):
        claims.insert(0, chances(estimate))
    return [*claims, *_remarks(evidence, move, claims)]


def _worse_move(evidence: Evidence, rival: Move) -> list[Claim]:
    """What the rival is proven to lose or miss, or else the likeliest move that is proven worse than the agent's."""
    analysis, decision = evidence.analysis, evidence.decision
    if not (worse := analysis.worse):
        return []
    top = max(analysis.findings[other].worth for other in worse)
    nearest = (other for other in worse if analysis.findings[other].worth == top)
    other = rival if rival in worse else agent.favourites(decision, nearest)[0]
    return _refutation(evidence, other)[:1] or [contrast(analysis, "misses", other, decision.move)]


def _best(evidence: Evidence) -> Move:
    """The agent's move if nothing beats it, and else the soundest one, which no seed decides."""
    best = evidence.analysis.best
    return evidence.decision.move if evidence.decision.move in best else best[0]


def _refutation(evidence: Evidence, move: Move) -> list[Claim]:
    """What the move loses, if anything."""
    analysis = evidence.analysis
    return consequence(analysis, move) if analysis.findings[move].worth < 0 else []


def _flaws(evidence: Evidence, move: Move) -> list[Observation]:
    """What a faulty move does on the board. In a game with material, its refutation tells that."""
    if evidence.analysis.tactics.lead(evidence.position) is not None:
        return []
    return _remarks(evidence, move)


def _remarks(evidence: Evidence, move: Move, said: list[Claim] | None = None) -> list[Observation]:
    """What the move does on the board, unless a line has shown that already."""
    if any(isinstance(claim, Shown) and (claim.material or claim.ending) for claim in said or ()):
        return []
    remarks = evidence.game.remarks(evidence.position, move)
    return [
        Observation(line=(str(move), *remark.replies), remark=remark)
        for remark in remarks
        if not remark.slight
    ]
