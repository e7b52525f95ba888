"""Turning the results of experiments into claims."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.experiments import (
    Concern,
    Demands,
    Firmness,
    Foresight,
    HeadStart,
    KeyMove,
    Liking,
    Motive,
    Plan,
    Practice,
    Share,
    Square,
    Step,
    Steps,
    TossUp,
    Vote,
)
from whymove.analysis.explain.causes import Cause, Contest
from whymove.analysis.explain.depth import turn_of
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.inquiry import Inquiry
from whymove.analysis.explain.key_moves import has_key_move, key_move_of
from whymove.analysis.explain.placement import placement_of
from whymove.analysis.features import Features, Moves
from whymove.analysis.futures import Comparison, Futures
from whymove.games.traits import Trait
from whymove_base.state import Move

PLAN_PLIES, PLAN_STEPS = 8, 3
PLAN_SUPPORT = 0.4  # the least share of the futures that follow a plan
SLIGHT_SUPPORT = 0.8  # below which a plan that only says where moves go is a detail


def votes(inquiry: Inquiry) -> Firmness:
    return Firmness(seeds=inquiry.seeds, votes=tuple(Vote(*vote) for vote in inquiry.votes.most_common()))


def toss_up(inquiry: Inquiry, rival: Move) -> TossUp:
    return TossUp(
        move=str(inquiry.decision.move), rival=str(rival), seeds=inquiry.seeds, votes=votes(inquiry).votes
    )


def motive(contest: Contest, cause: Cause) -> tuple[Motive, Liking, Futures]:
    """What the cause is, the test that bore it out, and the logs that both were counted in."""
    features, feature, parting = contest.features, cause.feature, cause.parting
    own, wanted = features.at(()).side, cause.weight > 0
    concern: dict[str, Any] = {"wanted": wanted, "basis": contest.basis}
    if isinstance(feature, Trait):
        words = feature.more if wanted else feature.less
        concern |= {"trait": feature, "feature": Concern(words, feature.name, whose=feature.whose)}
    else:
        concern["feature"] = Concern(feature.words, None, feature.fact, feature.test, feature.value)
    first, second = (Share(int((log >= parting.bound).sum()), len(log)) for log in parting.counts)
    at_once = parting.plies == 1 or parting.at_worst
    reached = [features.at((move,)) for move in contest.moves]
    stated = Motive(
        move=contest.moves[0],
        rival=contest.moves[1],
        whose="lead" if parting.side is None else "own" if parting.side == own else "enemy",
        enemy=features.game.other(own),
        plies=parting.plies,
        bound=parting.sign * parting.bound,
        at_least=parting.sign > 0,
        shares=(first, second),
        counts=tuple(parting.sign * int(log[0]) for log in parting.counts) if at_once else (),
        at_worst=parting.at_worst or None,
        after_exchange=parting.plies == 1 and any(features.traits.settled(one) is not one for one in reached),
        played_on=not at_once and not contest.inquiry.shows_futures,
        **concern,
    )
    liking = Liking(
        alike_in=tuple(Concern(one.more, one.name, whose=one.whose) for one in cause.alike_in),
        agreeing=cause.higher if wanted else cause.lower,
        pairs=cause.higher + cause.lower,
        weight=float(f"{cause.weight:.3g}"),
        share=round(cause.share, 2),
        **concern,
    )
    experimenter, logs = (
        contest.inquiry.experimenter,
        {move: contest.inquiry.log(move) for move in contest.moves},
    )
    has_event = [
        np.broadcast_to(counts >= parting.bound, len(log)).tolist()
        for counts, log in zip(parting.counts, logs.values(), strict=True)
    ]
    comparisons = [
        Comparison(
            group.root,
            (experimenter.quick if group.root else experimenter.agent).spec,
            tuple(map(experimenter.seed_of, group.trials)),
            group.scores,
        )
        for group in cause.groups
    ]
    event = replace(stated, phrasing=features.game.tactics().phrasing).event(own)
    return stated, liking, Futures(features.game, logs, contest.inquiry.seeds, event, has_event, comparisons)


def _weighty(features: Features) -> set[str]:
    """The lesser half of a game's events only say where a move goes."""
    return {term.words for term in features.traits.events[: (len(features.traits.events) + 1) // 2]}


def key_move(inquiry: Inquiry, move: str, rival: str) -> tuple[KeyMove, Futures] | None:
    """The later move on which the preference hangs, if one does, and the logs that it was counted in."""
    if not (key := key_move_of(inquiry, move, rival)):
        return None
    features, line, logs = inquiry.features, key.line, {one: inquiry.log(one) for one in (move, rival)}
    weighty = _weighty(features) - {"captures"}  # as its name shows
    [events] = features.traces([line], since=len(line) - 1)
    first, second = (Share(held, len(log)) for held, log in zip(key.held, logs.values(), strict=True))
    claim = KeyMove(
        line=line,
        move=move,
        rival=rival,
        enemy=features.game.other(features.at(()).side),
        event=next((event.words for event in events if event.words in weighty), None),
        shares=(first, second),
        margin=round(key.margin, 4),
        gap=round(inquiry.gap(move, rival, "value") or 0.0, 4),
    )
    event = f"{features.at(line[:-1]).side} has played {features.game.tactics().phrasing.name(line[-1])}"
    has_event = [[has_key_move(inquiry, future, line) for future in log] for log in logs.values()]
    return claim, Futures(features.game, logs, inquiry.seeds, event, has_event)


def square(inquiry: Inquiry, move: str, rival: str) -> tuple[list[Claim], Futures] | None:
    """The piece whose square makes the difference, if one does, then any test of its role, and the logs."""
    gap = inquiry.gap(move, rival, "value") or 0.0
    if not (found := placement_of(inquiry, move, rival, gap)):
        return None
    features, piece, role = inquiry.features, found.piece, found.role
    first, second = (Share(sum(log), len(log)) for log in found.has_piece)
    claim = Square(
        line=found.line,
        move=move,
        rival=rival,
        side=piece.side,
        is_own=piece.side == features.at(()).side,
        piece=piece.noun,
        square=piece.place,
        instead=found.instead,
        plies=found.plies,
        shares=(first, second),
        worth=round(found.worth, 4),
        gap=round(gap, 4),
    )
    claims: list[Claim] = [claim]
    if role:
        is_own = role.side == features.at(()).side
        aim = role.virtue.own if is_own else role.virtue.enemy.format(role.side)
        concern = Concern(aim, role.virtue.trait, whose="own" if is_own else "enemy")
        [trait] = (one for one in features.traits.counted if one.name == role.virtue.trait)
        tested = Steps(
            feature=concern,
            wanted=role.virtue.sign > 0,
            basis="evaluation",
            trait=trait,
            boards=tuple(map(" ".join, role.lines)),
            besides=(piece.place, found.instead),
            agreeing=role.agreeing,
            pairs=role.pairs,
            detail=True,
        )
        claims = [replace(claim, feature=concern, wanted=tested.wanted), tested]
    span = features.game.tactics().phrasing.length(found.plies)
    event = f"{piece.side} has a {piece.noun} on {piece.place} after {span}"
    logs = {one: inquiry.log(one) for one in (move, rival)}
    return claims, Futures(features.game, logs, inquiry.seeds, event, found.has_piece)


def foresight(inquiry: Inquiry, move: str, rival: str) -> list[Claim]:
    """The depth at which the evaluation turns from the rival to the move, if it does."""
    if not (turn := turn_of(inquiry, move, rival)):
        return []
    first, later = ((round(own, 4), round(other, 4)) for own, other in (turn.first, turn.later))
    # The line to show is the one in which the evaluation changes more.
    falls = first[1] - later[1] >= later[0] - first[0]
    return [
        Foresight(line=turn.lines[falls], move=move, rival=rival, plies=turn.plies, first=first, later=later)
    ]


def head_start(inquiry: Inquiry, move: str, rival: str) -> list[Claim]:
    """That the rival has caught up in value but not in visits, if that is so."""
    own, other = inquiry.opinions[move], inquiry.opinions[rival]
    if not inquiry.repeats or own.value is None or other.value is None:
        return []
    values = round(own.value, 4), round(other.value, 4)
    is_overtaken = own.visits > other.visits and own.value <= other.value
    return [HeadStart(move=move, rival=rival, values=values)] if is_overtaken else []


def practice(evidence: Evidence, move: Move, rival: Move) -> list[Claim]:
    """What separates two moves that a referee gives one result, if anything does."""
    analysis, position, referee = evidence.analysis, evidence.position, evidence.game.referee
    if not (referee and analysis.exact and analysis.result(move)):
        return []
    reached = [analysis.after[one] for one in (move, rival)]
    if analysis.result(move) != analysis.result(rival) or any(
        after.outcome() or after.side == position.side for after in reached
    ):
        return []

    if not all(
        referee.is_quick(after.play(after.legal_moves()[0])) and referee.is_quick(after) for after in reached
    ):
        return []

    def sound(at: Any) -> list[Move]:
        verdicts = referee.judge(at)
        return [one for one, verdict in verdicts.items() if not verdict.is_blunder(verdicts.values())]

    def demands(after: Any) -> Demands:
        replies, answered = len(after.legal_moves()), [after.play(reply) for reply in sound(after)]
        choices = [
            at for at in answered if not at.outcome() and at.side == position.side and at.legal_moves()[1:]
        ]
        only_moves = sum(len(sound(at)) == 1 for at in choices)
        return Demands(str(after.last_move), replies, replies - len(answered), only_moves)

    both: list[Demands] = list(map(demands, reached))
    stated: dict[str, Any] = {"source": referee.source, "enemy": evidence.game.other(position.side)}
    second, first = sorted(both, key=lambda one: one.traps / one.replies)
    if first.traps > second.traps and first.traps * second.replies > second.traps * first.replies:
        return [Practice(first=first, second=second, by="traps", **stated)]
    first, second = sorted(both, key=lambda one: one.only_moves / one.replies)
    if first.only_moves < second.only_moves:
        return [Practice(first=first, second=second, by="only-moves", **stated)]
    return []


def plan(inquiry: Inquiry, line: Moves, log: list[Moves]) -> list[Claim]:
    """The course of events that says most about the futures after a line: a frequent subsequence of their traces."""
    features, side = inquiry.features, inquiry.features.at(()).side
    traces = features.traces([future[: len(line) + PLAN_PLIES] for future in log], since=len(line))
    support = Counter(
        steps
        for trace in traces
        for size in range(1, PLAN_STEPS + 1)
        for steps in dict.fromkeys(combinations(trace, size))
    )
    # A game lists its weightiest events first, and an event that comes again adds little.
    weight = {term.words: 1 / (2 + place) for place, term in enumerate(features.traits.events)}
    frequent = [steps for steps, count in support.items() if count >= PLAN_SUPPORT * len(log)]
    if not frequent:
        return []
    best = max(
        frequent, key=lambda steps: support[steps] ** 0.5 * sum(weight[one.words] for one in set(steps))
    )
    is_slight = _weighty(features).isdisjoint(event.words for event in best)
    return [
        Plan(
            line=line,
            side=side,
            steps=tuple(Step(*event) for event in best),
            plies=PLAN_PLIES,
            share=Share(support[best], len(log)),
            played_on=not inquiry.shows_futures,
            detail=is_slight and support[best] < SLIGHT_SUPPORT * len(log),
        )
    ]
