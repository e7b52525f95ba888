"""The claims of `why` and `why-not`."""

from dataclasses import replace
from typing import NamedTuple

from whymove.analysis.claims.agent import Agreement
from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.board import Ending, Observation
from whymove.analysis.claims.proofs import Safe, Shown
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.selection import Selection, agent, citations
from whymove.analysis.explanation import Appraisal, arrows_of
from whymove.analysis.reasons import consequence, contrast, forced, merit
from whymove_base.state import Move


class _Judgement(NamedTuple):
    verdict: Appraisal
    claims: list[Claim]
    instead: Move | None = None  # a move that is known to be better


def about_move(evidence: Evidence, asked: Move | None) -> Selection:
    """What is so about a move, then what the agent thought, then what a study logged. None means the agent's move."""
    chosen = evidence.decision.move
    move = chosen if asked is None else asked
    verdict, claims, instead = _judge_choice(evidence) if asked is None else _judge_other(evidence, move)
    lines = (claim.line for claim in claims if isinstance(claim, Shown | Observation))
    line = next((line for line in lines if line[0] == str(move)), (str(move),))
    arrows = arrows_of(evidence.position, line, verdict in ("mistake", "doubtful"), instead)
    return Selection(move, [*claims, *citations.of_move(evidence, move)], verdict, chosen, arrows)


def _judge_choice(evidence: Evidence) -> _Judgement:
    """What the agent's move achieves and what goes wrong with the best other move, or that the agent is wrong."""
    analysis, decision = evidence.analysis, evidence.decision
    move = decision.move
    if len(analysis.findings) == 1:
        outlook = consequence(analysis, move)
        return _Judgement(
            "forced", _about(move, [forced(evidence.position), *(outlook or _remarks(evidence, move))])
        )

    if fault := analysis.fault(move):
        better = _best(evidence)
        claims = [contrast(analysis, "agent is wrong", move, better), *_refutation(evidence, move)]
        claims += _flaws(evidence, move)
        claims += consequence(analysis, better)[:1] or _remarks(evidence, better)
        return _Judgement(fault, [*claims, *agent.choice(evidence), *agent.untried(evidence, better)], better)

    claims = merit(analysis, move)
    doing = _remarks(evidence, move, claims)
    peers = agent.favourites(decision, analysis.best)[1:]
    level = isinstance(claims[0], Safe) and bool(peers)
    # Among moves that are all safe, what this one does is more to the point than how many there are.
    claims = [*doing, *claims] if level and doing and not doing[0].remark.slight else [*claims, *doing]
    claims = _about(move, claims)
    if level and (leaning := agent.leaning(evidence, decision.chosen, decision.candidate(peers[0]))):
        claims.append(leaning)
    if worse := analysis.worse:
        top = max(analysis.findings[other].worth for other in worse)
        rival = agent.favourites(
            decision, (other for other in worse if analysis.findings[other].worth == top)
        )[0]
        claims += _refutation(evidence, rival)[:1] or [contrast(analysis, "misses", rival, move)]
    return _Judgement("equal" if peers else "best", [*claims, *agent.choice(evidence)])


def _judge_other(evidence: Evidence, move: Move) -> _Judgement:
    """What is wrong with a legal move, or that nothing is."""
    analysis, decision = evidence.analysis, evidence.decision
    chosen = decision.move
    if move == chosen:
        judgement = _judge_choice(evidence)
        if judgement.verdict == "forced" or judgement.instead is not None:
            return judgement
        return judgement._replace(claims=_about(move, [Agreement(line=(str(move),)), *judgement.claims]))

    asked, budget = evidence.second_look(move)
    rated = agent.on_other(evidence, asked, budget)
    if evidence.trusted:
        analysis.adopt([asked])
    if fault := analysis.fault(move):
        better = _best(evidence)
        refutation = _refutation(evidence, move)
        claims = [*(refutation or [contrast(analysis, "misses", move, better)]), *_flaws(evidence, move)]
        claims += merit(analysis, better)[:1] if refutation else consequence(analysis, better)[:1]
        if analysis.fault(chosen):
            claims.append(contrast(analysis, "agent is wrong", chosen, better))
        return _Judgement(fault, [*_about(move, claims), *rated], better)

    if analysis.fault(chosen):
        claims = [contrast(analysis, "better", move, chosen), *consequence(analysis, move)[:1]]
        return _Judgement("better", [*_about(move, claims), *_refutation(evidence, chosen)[:1], *rated])

    claims = [contrast(analysis, "as good", move, chosen)]
    if not analysis.fate(move).plies:
        claims += consequence(analysis, move)
    claims += _remarks(evidence, move, claims)
    claims.sort(key=lambda claim: not isinstance(claim, Ending))
    settled = analysis.findings[move].proof and analysis.findings[chosen].proof
    leaning = None if settled else agent.leaning(evidence, asked, decision.chosen)
    if leaning and leaning.leaning == "far worse":
        return _Judgement("doubtful", [*_about(move, [leaning, claims[0]]), *rated])
    return _Judgement("equal", [*_about(move, claims), *([leaning] if leaning else []), *rated])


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
    return [claim for claim in _remarks(evidence, move) if not claim.remark.slight]


def _remarks(evidence: Evidence, move: Move, said: list[Claim] | None = None) -> list[Observation]:
    """What the move does on the board, unless a line has shown that already."""
    if any(isinstance(claim, Shown) and (claim.material or claim.ending) for claim in said or ()):
        return []
    remarks = evidence.game.remarks(evidence.position, move)
    return [Observation(line=(str(move), *remark.replies), remark=remark) for remark in remarks]


def _about(move: Move, claims: list[Claim]) -> list[Claim]:
    """Let the opening claims call the move "it", for as long as no other move has come between."""
    spoken, others_named = [], False
    for claim in claims:
        on_move = claim.line[:1] == (str(move),)
        spoken.append(replace(claim, named=on_move and not others_named))
        others_named |= not on_move or not isinstance(claim, Observation | Agreement)
    return spoken
