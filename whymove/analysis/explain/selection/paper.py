"""The claims of `--source paper`: the paper's own procedure, which advises from the net of its labels."""

from dataclasses import replace
from functools import reduce
from typing import Any

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.model import Advice, Allowed, Backoff, Forecast, Sequel
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.logs import Logs, Reading
from whymove.analysis.explain.selection import Selection, citations, futures
from whymove.analysis.explanation import arrows_of
from whymove.analysis.reasons import ending, forced
from whymove.games.tactics import Line
from whymove_base.state import Move


def about_move(evidence: Evidence, move: Move | None) -> Selection:
    """How a move stands in the net: by default the logged one, or else the one that the net recommends."""
    logs, position = evidence.logs, evidence.position
    assert logs
    played = move is None and evidence.given is not None
    if evidence.given and move is None:
        move = evidence.given.move
    unfit = citations.mismatch(logs)
    if unfit or not (reading := logs.finest):
        arrows = () if move is None else arrows_of(position, (str(move),))
        return Selection(move, unfit or [citations.nothing(logs, "activities")], arrows=arrows)

    best, menu = _recommended(logs), _menu(logs, reading)
    move = best if move is None else move
    claims: list[Claim] = [Advice(line=(str(move),), named=True, played=played, **menu)]
    is_forced = len(reading.activities) == 1
    prediction = logs.stored_prediction
    pair = prediction.contrast(move) if prediction and reading.left else None
    ruling = citations.habits(logs, prediction, *pair) if prediction and pair else []
    if is_forced:
        claims = [replace(forced(position), named=True)]
    elif ruling and (move not in reading.left or len(reading.left) == 1):
        claims, ruling = [replace(ruling[0], named=ruling[0].line == (str(move),))], []
    if len(menu["options"]) > 1 or (reading.left and move != best):
        claims.append(Allowed(**menu))
    claims += [citations.scope(logs, logs.side), *_backoff(logs, reading), *ruling]
    claims.append(citations.record(logs, reading, move))
    if reading.view == "paper" and position.last_move is not None and logs.here.tallies:
        claims.append(citations.record(logs, logs.here, move))
    arrows = arrows_of(position, (str(move),), best != move, None if best == move else best)
    verdict: Any = "forced" if is_forced else "unknown"
    return Selection(move, claims, verdict, best, arrows, "forced" if is_forced else "habit")


def about_future(evidence: Evidence, future: str) -> Selection:
    """The line up to the enemy's next choice, the replies that it was seen to make, and the answer to each."""
    root, position, given = evidence.logs, evidence.position, evidence.given
    assert root
    if unfit := citations.mismatch(root):
        return Selection(None, unfit)

    def at(later: Any) -> Logs:
        return reduce(Logs.after, later.moves_played[len(position.moves_played) :], root)

    def player(later: Any) -> Move | None:
        return _recommended(at(later))

    line = futures.follow(position, future, lambda: given.move if given else _recommended(root), player)
    if not line.moves:
        return Selection(None, [citations.nothing(root, "activities")])
    claims = list[Claim]()
    if futures.awaits_answer(line):
        claims.append(answered := _sequel(at(line.end), line, len(line.moves) - 1))
        line = line.then(answered.answer.move) if answered.answer else line
    line = futures.finish_turn(line, root.side, player)

    logs, notes = at(line.end), list[Claim]()
    if root.finest and not given and futures.takes_advice(position, future):
        notes += _backoff(root, root.finest)
    if over := ending(line):
        claims += over
    elif logs.side != root.side and (reading := logs.finest):
        replies = tuple(sorted(logs.options(reading), key=lambda option: -option.times))
        claims.append(replace(Forecast(line=line.moves, **_menu(logs, reading)), options=replies))
        for reply in replies[: futures.BRANCHES]:
            turn = futures.finish_turn(line.then(reply.move), logs.side, player)
            claims.append(_sequel(at(turn.end), turn, len(line.moves), reply.times))
        notes = notes or _backoff(logs, reading, line.moves)
    elif logs.side != root.side:
        claims.append(citations.nothing(logs, "activities"))
    cited = [citations.scope(root, root.side), *notes, *citations.outlook(root)]
    return futures.selection(line, [*claims, *cited])


def _recommended(logs: Logs) -> Move | None:
    return logs.position.parse_move(logs.options(logs.finest)[0].move) if logs.finest else None


def _menu(logs: Logs, reading: Reading) -> dict[str, Any]:
    return {
        "side": logs.side,
        "enemy": logs.enemy,
        "view": reading.view,
        "context": reading.context,
        "options": logs.options(reading),
        "net": reading.net,
        "ruled": bool(reading.left),
    }


def _backoff(logs: Logs, reading: Reading, line: tuple[str, ...] = ()) -> list[Claim]:
    if reading.view == "paper":
        return []
    cause: Any = "unseen" if logs.labels.fit(logs.history) else "no history"
    return [Backoff(side=logs.side, line=line, view=reading.view, cause=cause)]


def _sequel(logs: Logs, line: Line, ply: int, times: int | None = None) -> Sequel:
    """The net's answer to the enemy's turn, which is the line from the move with index `ply` on."""
    over = bool(logs.position.outcome())
    turn: dict[str, Any] = {"reply": line.moves[ply], "continues": line.moves[ply + 1 :]}
    sequel = Sequel(side=logs.side, line=line.moves, times=times, over=over, **turn)
    if over or not (reading := logs.finest):
        return sequel
    answer = logs.options(reading)[0]
    return replace(
        sequel, line=(*line.moves, answer.move), answer=answer, view=reading.view, context=reading.context
    )
