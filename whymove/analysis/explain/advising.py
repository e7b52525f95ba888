"""What a study adds to an answer, and the answers that its model gives alone."""

from dataclasses import replace
from typing import NamedTuple

from checkers.move import Move
from whymove.analysis.explain.claims.base import Claim
from whymove.analysis.explain.claims.model import Advice, Allowed, Forecast, NoEvidence, Sequel
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.futures import BRANCHES, ending, follow, opens_with_reply
from whymove.analysis.explain.inquiry import Inquiry
from whymove.analysis.explain.lines import Line
from whymove.analysis.explain.reasons import forced


class Counsel(NamedTuple):
    """An answer from the model alone."""

    move: Move | None  # that it is about
    recommended: Move | None
    claims: list[Claim]


def _evidence(inquiry: Inquiry) -> Evidence | NoEvidence | None:
    return (
        Evidence.of(inquiry.setting, inquiry.position, inquiry.location.history) if inquiry.setting else None
    )


def cite(inquiry: Inquiry, move: Move | None = None) -> list[Claim]:
    """What the study shows of the move or, without one, of where such games went."""
    evidence = _evidence(inquiry)
    if not isinstance(evidence, Evidence):
        return [evidence] if evidence else []
    if move is None:
        return [evidence.scope(inquiry.spec), *evidence.standing(), evidence.outlook()]
    return [
        evidence.scope(inquiry.spec),
        *evidence.ruling(move),
        *evidence.precedent(move),
        *evidence.standing(),
    ]


def recommended(evidence: Evidence) -> Move | None:
    reading = evidence.finest
    return evidence.position.parse_move(reading.options[0].move) if reading else None


def counsel(inquiry: Inquiry, move: Move | None = None) -> Counsel:
    """How a move stands in the model: by default the logged one, or else the one that the model recommends."""
    evidence = _evidence(inquiry)
    assert evidence
    played = move is None and inquiry.given is not None
    move = move or (inquiry.given.move if inquiry.given else None)
    if not isinstance(evidence, Evidence):
        return Counsel(move, None, [evidence])
    reading, best = evidence.finest, recommended(evidence)
    if not reading or not best:
        return Counsel(move, None, [evidence.nothing("activities")])

    move = move or best
    claims: list[Claim] = [
        Advice(side=evidence.side, line=(str(move),), named=True, played=played, **reading.menu)
    ]
    ruling = evidence.ruling(move)
    if len(reading.activities) == 1:
        claims = [replace(forced(evidence.position), named=True)]
    elif reading.left and (move not in reading.left or len(reading.left) == 1):
        claims, ruling = [replace(ruling[0], named=True)], []
    if len(reading.options) > 1 or (reading.left and move != best):
        claims.append(Allowed(side=evidence.side, **reading.menu))
    claims += [evidence.scope(None), *evidence.backoff(reading), *ruling, evidence.record(reading, move)]
    if reading.view == "paper" and evidence.position.last_move and evidence.here.tallies:
        claims.append(evidence.record(evidence.here, move))
    return Counsel(move, best, [*claims, *evidence.standing()])


def foresee(inquiry: Inquiry, future: list[str]) -> tuple[Line, list[Claim]]:
    """The line up to the enemy's next choice, the replies that it was seen to make, and the answer to each."""
    root = _evidence(inquiry)
    assert root
    if not isinstance(root, Evidence):
        return Line([inquiry.position]), [root]
    first = inquiry.given.move if inquiry.given else recommended(root)
    if first is None and (not future or opens_with_reply(root.position, future)):
        return Line([root.position]), [root.nothing("activities")]
    line, claims = follow(root.position, future or [str(first)], first), list[Claim]()
    evidence = root
    for move in line.moves:
        evidence = evidence.after(move)
    if len(line.moves) % 2 == 0 and not ending(line):
        claims.append(answered := _sequel(evidence, line))
        if answered.answer:
            line, evidence = line.then(answered.answer.move), evidence.after(answered.answer.move)

    notes: list[Claim] = [root.scope(None)]
    if root.finest and not inquiry.given and (not future or opens_with_reply(root.position, future)):
        notes += root.backoff(root.finest)
    if over := ending(line):
        claims += over
    elif evidence.side != root.side and (reading := evidence.finest):
        replies = tuple(sorted(reading.options, key=lambda option: -option.times))
        claims.append(replace(Forecast(side=evidence.side, line=line.moves, **reading.menu), options=replies))
        claims += [
            _sequel(evidence.after(reply.move), line.then(reply.move), reply.times)
            for reply in replies[:BRANCHES]
        ]
        notes += evidence.backoff(reading, line.moves) if len(notes) == 1 else []
    elif evidence.side != root.side:
        claims.append(evidence.nothing("activities"))
    return line, [*claims, *notes, *root.standing(), root.outlook()]


def _sequel(evidence: Evidence, line: Line, times: int | None = None) -> Sequel:
    over = bool(evidence.position.outcome())
    sequel = Sequel(side=evidence.side, line=line.moves, reply=line.moves[-1], times=times, over=over)
    if over or not (reading := evidence.finest):
        return sequel
    answer = reading.options[0]
    return replace(
        sequel, line=(*line.moves, answer.move), answer=answer, view=reading.view, context=reading.context
    )
