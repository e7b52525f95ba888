"""Choosing and ordering the claims of `why` and `why-not`."""

from dataclasses import replace
from typing import NamedTuple

from checkers.move import Move
from whymove.analysis.explain import opinion
from whymove.analysis.explain.claims.agent import Agreement
from whymove.analysis.explain.claims.base import Claim
from whymove.analysis.explain.claims.board import Ending
from whymove.analysis.explain.claims.proofs import Safe, Shown
from whymove.analysis.explain.claims.remarks import Remark, remarks
from whymove.analysis.explain.explanation import Verdict, arrows_of
from whymove.analysis.explain.inquiry import Inquiry
from whymove.analysis.explain.reasons import consequence, contrast, forced, merit
from whymove_base.arrow import Arrow


class Judgement(NamedTuple):
    verdict: Verdict
    claims: list[Claim]
    instead: Move | None = None  # a move that is known to be better

    def arrows(self, move: Move) -> tuple[Arrow, ...]:
        """The move, with the first line that shows what it leads to."""
        lines = (claim.line for claim in self.claims if isinstance(claim, Shown | Remark))
        line = next((line for line in lines if line[0] == str(move)), (str(move),))
        return arrows_of(line, self.verdict in ("mistake", "doubtful"), self.instead)


def judge_choice(inquiry: Inquiry) -> Judgement:
    """What the agent's move achieves and what goes wrong with the best other move, or that the agent is wrong."""
    analysis, decision = inquiry.analysis, inquiry.decision
    move = decision.move
    if len(analysis.findings) == 1:
        outlook = consequence(analysis, move)
        return Judgement(
            "forced", _about(move, [forced(inquiry.position), *(outlook or _remarks(inquiry, move))])
        )

    if fault := analysis.fault(move):
        better = _best(inquiry)
        claims = [contrast(analysis, "agent is wrong", move, better), *_refutation(inquiry, move)]
        claims += consequence(analysis, better)[:1] or _remarks(inquiry, better)
        return Judgement(fault, [*claims, *opinion.choice(inquiry)], better)

    claims = merit(analysis, move)
    doing = _remarks(inquiry, move, claims)
    peers = opinion.favourites(decision, analysis.best)[1:]
    level = isinstance(claims[0], Safe) and bool(peers)
    # Among moves that are all safe, what this one does is more to the point than how many there are.
    claims = [*doing, *claims] if level and doing and not doing[0].slight else [*claims, *doing]
    claims = _about(move, claims)
    if level and (leaning := opinion.leaning(inquiry, decision.chosen, decision.candidate(peers[0]))):
        claims.append(leaning)
    if worse := analysis.worse:
        top = max(analysis.findings[other].worth for other in worse)
        rival = opinion.favourites(
            decision, (other for other in worse if analysis.findings[other].worth == top)
        )[0]
        claims += _refutation(inquiry, rival)[:1] or [contrast(analysis, "misses", rival, move)]
    return Judgement("equal" if peers else "best", [*claims, *opinion.choice(inquiry)])


def judge_other(inquiry: Inquiry, move: Move) -> Judgement:
    """What is wrong with a legal move, or that nothing is."""
    analysis, decision = inquiry.analysis, inquiry.decision
    chosen = decision.move
    if move == chosen:
        judgement = judge_choice(inquiry)
        if judgement.verdict == "forced" or judgement.instead:
            return judgement
        return judgement._replace(claims=_about(move, [Agreement(line=(str(move),)), *judgement.claims]))

    asked, rated = opinion.second_look(inquiry, move)
    if inquiry.trusted:
        analysis.adopt([asked])
    if fault := analysis.fault(move):
        better = _best(inquiry)
        refutation = _refutation(inquiry, move)
        claims = refutation or [contrast(analysis, "misses", move, better)]
        claims += merit(analysis, better)[:1] if refutation else consequence(analysis, better)[:1]
        if analysis.fault(chosen):
            claims.append(contrast(analysis, "agent is wrong", chosen, better))
        return Judgement(fault, [*_about(move, claims), *rated], better)

    if analysis.fault(chosen):
        claims = [contrast(analysis, "better", move, chosen), *consequence(analysis, move)[:1]]
        return Judgement("better", [*_about(move, claims), *_refutation(inquiry, chosen)[:1], *rated])

    claims = [contrast(analysis, "as good", move, chosen)]
    if not analysis.findings[move].fate.plies:
        claims += consequence(analysis, move)
    claims += _remarks(inquiry, move, claims)
    claims.sort(key=lambda claim: not isinstance(claim, Ending))
    settled = analysis.findings[move].proof and analysis.findings[chosen].proof
    leaning = None if settled else opinion.leaning(inquiry, asked, decision.chosen)
    if leaning and leaning.leaning == "far worse":
        return Judgement("doubtful", [*_about(move, [leaning, claims[0]]), *rated])
    return Judgement("equal", [*_about(move, claims), *([leaning] if leaning else []), *rated])


def _best(inquiry: Inquiry) -> Move:
    """The agent's move if nothing beats it, and else the soundest one, which no seed decides."""
    best = inquiry.analysis.best
    return inquiry.decision.move if inquiry.decision.move in best else best[0]


def _refutation(inquiry: Inquiry, move: Move) -> list[Claim]:
    """What the move loses, if anything."""
    analysis = inquiry.analysis
    return consequence(analysis, move) if analysis.findings[move].worth < 0 else []


def _remarks(inquiry: Inquiry, move: Move, said: list[Claim] | None = None) -> list[Remark]:
    """What the move does on the board, unless a line has shown that already."""
    if any(isinstance(claim, Shown) and (claim.material or claim.ending) for claim in said or ()):
        return []
    return remarks(inquiry.position, move, inquiry.facts[move])


def _about(move: Move, claims: list[Claim]) -> list[Claim]:
    """Let the opening claims call the move "it", for as long as no other move has come between."""
    spoken, others_named = [], False
    for claim in claims:
        on_move = claim.line[:1] == (str(move),)
        spoken.append(replace(claim, named=on_move and not others_named))
        others_named |= not on_move or not isinstance(claim, Remark | Agreement)
    return spoken
