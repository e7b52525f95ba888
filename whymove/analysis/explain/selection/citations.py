"""What a study adds to an answer."""

from math import log
from typing import Any

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.behaviour import Chances, HabitAtWork
from whymove.analysis.claims.model import NoEvidence, Outlook, Results, Scope, TrackRecord
from whymove.analysis.explain.behaviour import Prediction
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.logs import Logs, Reading
from whymove.records.counts import ActivityCounts, counted_games
from whymove_base.state import Move

# In log-odds: a habit that adds less than the first accounts for nothing, and from the second it can be a reason.
SLIGHT, DECIDING = 0.1, 0.7


def of_move(evidence: Evidence, move: Move, rival: Move | None = None) -> list[Claim]:
    """What a study of this very agent shows of a move."""
    if not (logs := _own_games(evidence)):
        return []
    claims = [] if rival is None else _behaviour(logs, move, evidence.decision.move, rival)
    claims += _precedent(logs, move)
    return [scope(logs, logs.side, evidence.spec), *claims] if claims else []


def of_future(evidence: Evidence) -> list[Claim]:
    """Where this very agent's games went from such a position."""
    claims = outlook(logs) if (logs := _own_games(evidence)) else []
    return [scope(logs, logs.side, evidence.spec), *claims] if logs and claims else []


def deciding_habit(evidence: Evidence, rival: Move) -> HabitAtWork | None:
    """The habit of this very agent that does most of the work of putting its move ahead of a rival."""
    move, logs = evidence.decision.move, _own_games(evidence)
    if not (logs and (prediction := logs.stored_prediction)):
        return None
    chance, claims = prediction.chance, habits(logs, prediction, move, rival, good_play=False)
    if not claims or not 0 < chance[rival] < chance[move]:
        return None
    return (
        claims[0]
        if (claims[0].log_odds or 0) >= max(DECIDING, log(chance[move] / chance[rival]) / 2)
        else None
    )


def _own_games(evidence: Evidence) -> Logs | None:
    """The study, if this agent played this side in it. One that was edited since is another agent."""
    logs = evidence.logs
    if not logs or mismatch(logs):
        return None
    return logs if evidence.is_studied else None


def mismatch(logs: Logs) -> list[Claim]:
    """Why the study has nothing to say of this position, if that is so."""
    if not logs.has_same_rules:
        return [nothing(logs, "rules", rules=logs.setting.study.plan.rules)]
    return [] if logs.labels.can_reach(logs.position) else [nothing(logs, "pieces")]


def nothing(logs: Logs, cause: Any, rules: str | None = None) -> NoEvidence:
    return NoEvidence(side=logs.side, study=logs.name, cause=cause, rules=rules)


def scope(logs: Logs, side: str, asked: str | None = None) -> Scope:
    setting = logs.setting
    games: dict[str, Any] = {"games": counted_games(setting), "played": setting.study.plan.games}
    return Scope(side=side, study=logs.name, played_by=setting.agents[side], asked=asked, **games)


def _behaviour(logs: Logs, move: Move, chosen: Move, rival: Move) -> list[Claim]:
    """The move's chance in the stored model, if a habit bears on the choice. Decision rules give no chance."""
    prediction = logs.stored_prediction
    if not prediction or prediction.chance[chosen] <= prediction.chance[rival] + 1e-9:
        return []
    claims = habits(logs, prediction, chosen, rival, good_play=False)[:1]
    if not claims or claims[0].log_odds is None:
        return [*claims]
    return [Chances(side=logs.side, line=(str(move),), chances=prediction.chances), *claims, *past(logs)]


def habits(
    logs: Logs, prediction: Prediction, move: Move, rival: Move, good_play: bool = True
) -> list[HabitAtWork]:
    """The habits that put a move ahead of a rival, the weightiest first. A strict one decides alone."""
    return [
        HabitAtWork(
            side=logs.side,
            line=(str(move if habit.weight > 0 else rival),),
            habit=habit.text,
            mode=mode,
            favoured=str(move),
            rival=str(rival),
            log_odds=None if habit.strict else round(log_odds, 4),
            occasions=habit.tally.occasions if habit.tally else None,
            played=habit.tally.played if habit.tally else None,
            by_chance=habit.tally.by_chance if habit.tally else None,
        )
        for habit, mode, log_odds in prediction.model.reasons(logs.position, move, rival)
        if log_odds >= SLIGHT and (good_play or not habit.good_play)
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
    return [record(logs, paper, move)] if paper.tallies else []


def outlook(logs: Logs) -> list[Claim]:
    if not (forces := logs.labels.forces(logs.here.context, logs.side)):
        return []
    if not (tallies := logs.tallies("milestones", forces)):
        return []
    following = sorted(((name, tally.times) for name, tally in tallies.items()), key=lambda pair: -pair[1])
    total = ActivityCounts(*map(sum, zip(*tallies.values(), strict=True)))
    results = Results(total.wins, total.draws, total.losses)
    return [Outlook(side=logs.side, forces=forces, milestones=tuple(following), results=results)]
