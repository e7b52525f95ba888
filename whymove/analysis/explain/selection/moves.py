"""The claims of `why` and `why-not`: the agent's reason, the verdict on the move, and what would change either."""

from dataclasses import replace

from whymove.analysis.claims.agent import Agreement, Expectation
from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.board import Observation
from whymove.analysis.claims.changes import Counterfactual, TurningPoint
from whymove.analysis.claims.experiments import Failure, Firmness
from whymove.analysis.claims.proofs import Shown
from whymove.analysis.explain.counterfactual import changes
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.futures import PLIES, likeliest
from whymove.analysis.explain.selection import Selection, agent, as_details, citations, experiments, verdict
from whymove.analysis.explain.selection.reason import Finding, nearest_rival, reason_for
from whymove.analysis.explain.turning import turning_point
from whymove.analysis.explanation import arrows_of
from whymove.analysis.futures import Futures
from whymove_base.state import Move


def about_move(evidence: Evidence, asked: Move | None) -> Selection:
    """Set the agent's move against the one that was asked about, or else against its nearest rival."""
    chosen = evidence.decision.move
    move = chosen if asked is None else asked
    if len(evidence.analysis.findings) == 1:
        claims = [*_about(move, verdict.on_forced(evidence)), *as_details(citations.of_move(evidence, move))]
        return Selection(
            move, claims, "forced", chosen, _arrows(evidence, move, claims), "forced", firmness=1.0
        )

    rival = nearest_rival(evidence) if move == chosen else move
    judgement = verdict.on_choice(evidence, rival) if move == chosen else verdict.on_other(evidence, move)
    reason = reason_for(evidence, rival, asked=move != chosen)
    rival = rival if reason.rival is None else reason.rival
    stated = list(judgement.claims)
    if asked == chosen and not judgement.instead:
        stated.insert(reason.kind == "proof", Agreement(line=(str(move),)))
    support = list(reason.support)
    # Where nothing was tried, the verdict opens the answer.
    if reason.kind == "unknown" and not evidence.experimenter.seconds:
        claims, support = _about(move, stated), as_details([*reason.claims, *support])
    else:
        brief = 2 if judgement.verdict in ("mistake", "doubtful", "better") or asked == chosen else 1
        brief = brief if reason.claims else len(stated)  # Beside another reason, the verdict is kept short.
        claims = _about(move, [*reason.claims, *stated[:brief], *as_details(stated[brief:])])
    claims += [*_changes(evidence, move, rival, reason, judgement), *support]
    further = [
        *_figures(evidence, rival, claims),
        *judgement.second_look,
        *citations.of_move(evidence, move, rival),
    ]
    return Selection(
        move,
        [*claims, *as_details(further)],
        judgement.verdict,
        chosen,
        _arrows(evidence, move, claims, judgement, rival if reason.claims and move == chosen else None),
        reason.kind,
        reason.claims,
        rival,
        evidence.inquiry.firmness,
        _futures(evidence, rival, reason),
    )


def _changes(
    evidence: Evidence, asked: Move, rival: Move, reason: Finding, judgement: verdict.Judgement
) -> list[Claim]:
    """What would turn the verdict or the agent's choice. Only what teaches something is more than a detail."""
    move = evidence.decision.move
    pair = (move, rival) if asked == move else (rival, move)
    is_critical = reason.kind == "proof" or judgement.verdict not in ("best", "equal")
    claims = turning_point(evidence, *pair, evidence.details) if is_critical or evidence.details else []
    if reason.kind != "toss-up":
        claims += changes(evidence, move, rival)

    def teaches(claim: Claim) -> bool:
        if isinstance(claim, TurningPoint):
            return is_critical and (bool(claim.idea) or judgement.verdict == "mistake")
        return isinstance(claim, Counterfactual) and not claim.tactic

    return [replace(claim, detail=not teaches(claim)) for claim in claims]


def _figures(evidence: Evidence, rival: Move, said: list[Claim]) -> list[Claim]:
    """The agent's figures that the answer has not given yet."""
    inquiry, move = evidence.inquiry, str(evidence.decision.move)
    claims = [*agent.figures(evidence, rival), *agent.untried(evidence, rival)]
    if inquiry.repeats and not any(isinstance(claim, Firmness) for claim in said):
        claims.append(experiments.votes(inquiry))
    line = likeliest(inquiry.log(move), (move,))[:PLIES]
    if line[1:] and evidence.position.play(move).side != evidence.position.side:
        claims.append(Expectation(line=line))
    if failure := evidence.experimenter.failure:
        claims.append(Failure(message=failure))
    return [claim for claim in claims if claim not in said]


def _futures(evidence: Evidence, rival: Move, reason: Finding) -> Futures | None:
    inquiry = evidence.inquiry
    if reason.futures or not inquiry.repeats:
        return reason.futures
    logs = {move: inquiry.log(move) for move in map(str, (inquiry.decision.move, rival))}
    return Futures(evidence.vocabulary, logs, inquiry.seeds)


def _arrows(
    evidence: Evidence,
    move: Move,
    claims: list[Claim],
    judgement: verdict.Judgement | None = None,
    rival: Move | None = None,
) -> tuple:
    """The line that shows what the move does, beside the better move or the rival."""
    lines = (claim.line for claim in claims if isinstance(claim, Shown | Observation))
    line = next((line for line in lines if line[0] == str(move)), (str(move),))
    if judgement and judgement.verdict in ("mistake", "doubtful"):
        return arrows_of(evidence.position, line, True, judgement.instead)
    passed_over = () if rival is None else arrows_of(evidence.position, (str(rival),), doubted=True)
    return (*arrows_of(evidence.position, line), *passed_over)


def _about(move: Move, claims: list[Claim]) -> list[Claim]:
    """Let the opening claims call the move "it", for as long as no other move has come between."""
    spoken, others_named = [], False
    for claim in claims:
        on_move = claim.line[:1] == (str(move),) and getattr(claim, "stance", None) != "agent is wrong"
        spoken.append(replace(claim, named=on_move and not others_named))
        others_named |= not on_move or not isinstance(claim, Observation | Agreement)
    return spoken
