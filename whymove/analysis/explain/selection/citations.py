"""What a study adds to an answer."""

from typing import Any

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.behaviour import Chances, HabitAtWork
from whymove.analysis.claims.model import NetPlace, NoEvidence, Outlook, Results, Scope, TrackRecord
from whymove.analysis.explain.behaviour import Prediction
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.logs import Logs, Reading
from whymove.records.counts import ActivityCounts, counted_games
from whymove_base.state import Move


def of_move(evidence: Evidence, move: Move) -> list[Claim]:
    """What the study shows of a move."""
    if not (logs := evidence.logs):
        return []
    if unfit := mismatch(logs):
        return unfit
    return [
        _scope_for_agent(evidence, logs),
        *_behaviour(logs, move),
        *_precedent(logs, move),
        *standing(logs),
    ]


def of_future(evidence: Evidence) -> list[Claim]:
    """Where the study's games went from such a position."""
    if not (logs := evidence.logs):
        return []
    if unfit := mismatch(logs):
        return unfit
    claims = [*standing(logs), *outlook(logs)]
    return [_scope_for_agent(evidence, logs), *claims] if claims else []


def mismatch(logs: Logs) -> list[Claim]:
    """Why the study has nothing to say of this position, if that is so."""
    if not logs.has_same_rules:
        return [nothing(logs, "rules", rules=logs.setting.study.plan.rules)]
    return [] if logs.labels.can_reach(logs.position) else [nothing(logs, "pieces")]


def nothing(logs: Logs, cause: Any, rules: str | None = None) -> NoEvidence:
    return NoEvidence(side=logs.side, study=logs.name, cause=cause, rules=rules)


def scope(logs: Logs, side: str, asked: str | None = None, changed: str | None = None) -> Scope:
    setting = logs.setting
    games: dict[str, Any] = {"games": counted_games(setting), "played": setting.study.plan.games}
    return Scope(
        side=side, study=logs.name, played_by=setting.agents[side], asked=asked, changed=changed, **games
    )


def _scope_for_agent(evidence: Evidence, logs: Logs) -> Scope:
    # An agent that was edited since the study has the same spec, but those games are not its own.
    may_differ = evidence.spec == logs.setting.agents[logs.side] and not evidence.logged
    changed = logs.setting.difference(logs.side, evidence.agent) if may_differ else None
    return scope(logs, logs.side, evidence.spec, changed)


def _behaviour(logs: Logs, move: Move) -> list[Claim]:
    """The move's chance in the stored model, and the habit that does most for that. Decision rules give no chance."""
    if not (prediction := logs.stored_prediction) or len(prediction.moves) == 1:
        return []
    if not (claims := habits(logs, prediction, move)[:1]):
        return []
    if claims[0].log_odds is None:
        return [*claims]
    return [Chances(side=logs.side, line=(str(move),), chances=prediction.chances), *claims, *past(logs)]


def habits(logs: Logs, prediction: Prediction, move: Move) -> list[HabitAtWork]:
    """The habits that put a move ahead of the next likeliest, or behind the likeliest."""
    if not (pair := prediction.contrast(move)):
        return []
    favoured, rival = map(str, pair)
    return [
        HabitAtWork(
            side=logs.side,
            line=(favoured if habit.weight > 0 else rival,),
            habit=habit.text,
            mode=mode,
            favoured=favoured,
            rival=rival,
            log_odds=None if habit.strict else round(log_odds, 4),
            occasions=habit.tally.occasions if habit.tally else None,
            played=habit.tally.played if habit.tally else None,
            by_chance=habit.tally.by_chance if habit.tally else None,
        )
        for habit, mode, log_odds in prediction.reasons(*pair)
    ]


def past(logs: Logs) -> list[Claim]:
    """The claim that the study's labels do not fit the game so far, or no claim if they do."""
    return [] if logs.labels.fit(logs.history) else [nothing(logs, "history")]


def record(logs: Logs, reading: Reading, move: Move) -> TrackRecord:
    tallies = logs.tallies(reading.view, reading.context)
    tally = tallies.get(reading.activities[move], ActivityCounts())
    return TrackRecord(
        side=logs.side,
        enemy=logs.enemy,
        line=(str(move),),
        view=reading.view,
        context=reading.context,
        activity=reading.activities[move],
        times=tally.times,
        among=sum(other.times for other in tallies.values()),
        results=Results(tally.wins, tally.draws, tally.losses) if tally.times else None,
    )


def _precedent(logs: Logs, move: Move) -> list[Claim]:
    """The move's record in this very position, or else after the same move of the enemy."""
    if logs.here.tallies:
        return [record(logs, logs.here, move)]
    paper = next(logs.readings())
    return [nothing(logs, "position"), *([record(logs, paper, move)] if paper.tallies else [])]


def standing(logs: Logs) -> list[Claim]:
    if not (replayed := logs.milestones()):
        return []
    trace, place = replayed
    impossible = tuple(name for name in logs.labels.impossible(logs.position) if name in place.enabled)
    return [
        NetPlace(
            side=logs.side, trace=trace, fitted=place.fitted, enabled=place.enabled, impossible=impossible
        )
    ]


def outlook(logs: Logs) -> list[Claim]:
    if not (forces := logs.labels.forces(logs.here.context, logs.side)):
        return []
    if not (tallies := logs.tallies("milestones", forces)):
        return [nothing(logs, "forces")]
    following = sorted(((name, tally.times) for name, tally in tallies.items()), key=lambda pair: -pair[1])
    total = ActivityCounts(*map(sum, zip(*tallies.values(), strict=True)))
    results = Results(total.wins, total.draws, total.losses)
    return [Outlook(side=logs.side, forces=forces, milestones=tuple(following), results=results)]
