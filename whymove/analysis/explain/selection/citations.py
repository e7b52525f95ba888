"""What a study adds to an answer."""

from typing import Any

from mining.behaviour import Behaviour
from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.model import NetPlace, NoEvidence, Outlook, Record, Results, Ruling, Scope
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.logs import Logs, Reading
from whymove.records.counts import Tally, counted_games
from whymove_base.state import Move


def of_move(evidence: Evidence, move: Move) -> list[Claim]:
    """What the study shows of a move."""
    if not (logs := evidence.logs):
        return []
    return mismatch(logs) or [scope(evidence), *ruling(logs, move), *_precedent(logs, move), *standing(logs)]


def of_future(evidence: Evidence) -> list[Claim]:
    """Where the study's games went from such a position."""
    if not (logs := evidence.logs):
        return []
    if unfit := mismatch(logs):
        return unfit
    claims = [*standing(logs), *outlook(logs)]
    return [scope(evidence), *claims] if claims else []


def mismatch(logs: Logs) -> list[Claim]:
    """Why the study has nothing to say of this position, if that is so."""
    if not logs.has_same_rules:
        return [nothing(logs, "rules", rules=logs.setting.study.plan.rules)]
    return [] if logs.labels.can_reach(logs.position) else [nothing(logs, "pieces")]


def nothing(logs: Logs, cause: Any, rules: str | None = None) -> NoEvidence:
    return NoEvidence(side=logs.side, study=logs.name, cause=cause, rules=rules)


def scope(evidence: Evidence) -> Scope:
    logs = evidence.logs
    assert logs
    setting, asked = logs.setting, None if evidence.from_study_alone else evidence.spec
    played_by = setting.agents[logs.side]
    # An agent that was edited since the study has the same spec, but those games are not its own.
    is_new = asked == played_by and not evidence.logged
    return Scope(
        side=logs.side,
        study=logs.name,
        games=counted_games(setting),
        played=setting.study.plan.games,
        played_by=played_by,
        asked=asked,
        changed=setting.difference(logs.side, evidence.agent) if is_new else None,
    )


def ruling(logs: Logs, move: Move) -> list[Claim]:
    if not logs.rulebook or not logs.ruled or not (habit := logs.ruled.rule_for(move)):
        return []
    rule = logs.rulebook.rules[Behaviour.of_rules(logs.rulebook).habits.index(habit)]
    return [
        Ruling(
            side=logs.side,
            line=(str(move),),
            number=logs.rulebook.rules.index(rule) + 1,
            rule=rule.text,
            favours=move in logs.ruled.best,
            support=rule.support,
            confidence=rule.confidence,
            chance=rule.chance,
        )
    ]


def record(logs: Logs, reading: Reading, move: Move) -> Record:
    tallies = logs.tallies(reading.view, reading.context)
    tally = tallies.get(reading.activities[move], Tally())
    return Record(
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
    total = Tally(*map(sum, zip(*tallies.values(), strict=True)))
    results = Results(total.wins, total.draws, total.losses)
    return [Outlook(side=logs.side, forces=forces, milestones=tuple(following), results=results)]
