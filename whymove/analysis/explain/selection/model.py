"""The claims of `--source model`: advice from the study's behaviour model alone."""

from dataclasses import replace
from typing import Any

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.behaviour import Chances, CurrentMode, LikelyAnswer, LikelyReplies
from whymove.analysis.explain.behaviour import Prediction
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.logs import Logs
from whymove.analysis.explain.selection import Selection, citations, futures
from whymove.analysis.explanation import arrows_of
from whymove.analysis.reasons import ending, forced
from whymove.games.tactics import Line
from whymove.records.study import MINED_GAMES
from whymove_base.state import Move

HABITS = 3  # cited in one answer


def about_move(evidence: Evidence, move: Move | None) -> Selection:
    """How likely a move is, and why: by default the logged one, or else the likeliest."""
    logs, position = evidence.logs, evidence.position
    assert logs
    if evidence.given and move is None:
        move = evidence.given.move
    if unfit := citations.mismatch(logs):
        return Selection(move, unfit, arrows=() if move is None else arrows_of(position, (str(move),)))

    prediction = Prediction(logs.model, position)
    best = prediction.ranked[0]
    move = best if move is None else move
    is_doubted = prediction.chance[move] < prediction.chance[best] - 1e-9
    arrows = arrows_of(position, (str(move),), is_doubted, best if is_doubted else None)
    if len(prediction.moves) == 1:
        return Selection(
            move, [replace(forced(position), named=True), *_scope(logs)], "forced", best, arrows, "forced"
        )
    claims: list[Claim] = [Chances(side=logs.side, line=(str(move),), named=True, chances=prediction.chances)]
    if prediction.net.has_modes:
        claims.append(CurrentMode(side=logs.side, modes=prediction.modes))
    pair = prediction.contrast(move)
    habits = citations.habits(logs, prediction, *pair)[:HABITS] if pair else []
    rival = pair[1] if pair and not is_doubted else move if is_doubted else None
    return Selection(
        move,
        [*claims, *habits, *_scope(logs)],
        "unknown",
        best,
        arrows,
        "habit" if habits else "unknown",
        rival=rival,
    )


def about_future(evidence: Evidence, future: str) -> Selection:
    """The line up to the enemy's next choice, its likeliest replies, and the likeliest answer to each."""
    logs, position, given = evidence.logs, evidence.position, evidence.given
    assert logs
    if unfit := citations.mismatch(logs):
        return Selection(None, unfit)

    def player(later: Any) -> Move:
        return Prediction(logs.model, later).ranked[0]

    line = futures.follow(position, future, lambda: given.move if given else player(position), player)
    claims = list[Claim]()
    if futures.awaits_answer(line):
        claims.append(answered := _answer(logs, line, len(line.moves) - 1))
        line = line.then(answered.line[-1])
    line = futures.finish_turn(line, logs.side, player)
    if over := ending(line):
        return futures.selection(line, [*claims, *over, *_scope(logs)])
    replies = Prediction(logs.model, line.end)
    claims.append(LikelyReplies(side=logs.enemy, line=line.moves, chances=replies.chances))
    for reply in replies.ranked[: futures.BRANCHES]:
        claims.append(
            _answer(logs, futures.finish_turn(line.then(reply), logs.enemy, player), len(line.moves))
        )
    return futures.selection(line, [*claims, *_scope(logs)])


def _answer(logs: Logs, line: Line, ply: int) -> LikelyAnswer:
    """The answer to the enemy's turn, which is the line from the move with index `ply` on."""
    claim = LikelyAnswer(
        side=logs.side, line=line.moves, reply=line.moves[ply], continues=line.moves[ply + 1 :]
    )
    if line.end.outcome():
        return claim
    answer = Prediction(logs.model, line.end).chances[0]
    return replace(claim, line=(*line.moves, answer.move), answer=answer)


def _scope(logs: Logs) -> list[Claim]:
    """Whose games the model is of. It advises a side that its agent never played, too."""
    plan = logs.setting.study.plan
    side = logs.side if logs.side in plan.sides else plan.sides[0]
    return [replace(citations.scope(logs, side), games=min(plan.games, MINED_GAMES)), *citations.past(logs)]
