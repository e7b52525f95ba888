"""Turning findings into claims: what a move achieves, and what goes wrong with it."""

from dataclasses import replace
from typing import Any

from checkers.move import Move
from checkers.position import Position
from checkers.referee import judge
from checkers.rules import other
from whymove.analysis.explain.analysis import Analysis, Proof
from whymove.analysis.explain.claims.base import Claim
from whymove.analysis.explain.claims.board import Ending, Forced
from whymove.analysis.explain.claims.proofs import (
    SHOWN_PLIES,
    Contrast,
    Decisive,
    Keeps,
    MainLine,
    Material,
    Safe,
)
from whymove.analysis.explain.lines import Line, forcing_line, main_line

_WHOLE_PLIES = 6  # a win or loss this short is shown to its end


def forced(position: Position) -> Forced:
    (move,) = position.legal_moves()
    return Forced(line=(str(move),), capture=bool(move.captured) and position.rules.must_capture)


def consequence(analysis: Analysis, move: Move) -> list[Claim]:
    """What the move wins or loses by force, if anything. The first claim stands alone; any other adds to it."""
    finding = analysis.findings[move]
    if finding.proof and finding.proof.outcome != "draw":
        return _decisive(analysis, move, finding.proof)
    if outcome := analysis.after[move].outcome():
        return [Ending(line=(str(move),), result="draw", winner=None, reason=outcome.reason)]
    if not finding.worth:
        return []
    # Where even the best move loses a piece, the point is the next one that goes.
    best = analysis.findings[analysis.best[0]].worth
    beyond = best if finding.worth < best < 0 else 0
    depth = finding.turning_depth(1 if finding.worth > 0 else -1, beyond)
    assert depth
    line = forcing_line(analysis.position, move, depth)
    return [Material(source="search", material=line.gain, depth=depth, **_shown(analysis, move, line))]


def _decisive(analysis: Analysis, move: Move, proof: Proof) -> list[Claim]:
    assert proof.plies and proof.outcome != "draw"
    winning = proof.outcome == "win"
    stated: dict[str, Any] = {
        "source": proof.source,
        "outcome": proof.outcome,
        "plies": proof.plies,
        "result": analysis.result(move),
    }
    depth = analysis.searched(move).turning_depth(1 if winning else -1)
    if proof.plies <= _WHOLE_PLIES:
        depth = proof.plies
    line = forcing_line(analysis.position, move, depth) if depth else None
    if line and not (analysis.exact and line.meets_draw):
        if not line.ends_game:
            stated |= {"material": line.gain, "depth": depth}
        return [Decisive(**stated, **_shown(analysis, move, line))]

    enemy, barring_draw = other(analysis.position.side), analysis.draw_may_come_first(move)
    if not analysis.exact:
        return [
            Decisive(
                **stated,
                line=proof.line[:SHOWN_PLIES] or (str(move),),
                enemy=enemy,
                barring_draw=barring_draw,
            )
        ]
    replies = judge(analysis.after[move])
    reply = max(replies, key=lambda reply: replies[reply].merit)
    only_reply = len(replies) > 1 and [verdict.result for verdict in replies.values()].count("win") == 1
    main = main_line(analysis.position, move, winning)
    if main and (main.meets_draw or (analysis.position.clock and main.moves[1:2] != (str(reply),))):
        main = None  # a draw rule makes the winner take another way
    moves = main.moves[:SHOWN_PLIES] if main else (str(move), str(reply))
    claims: list[Claim] = [
        Decisive(**stated, line=moves, enemy=enemy, only_reply=only_reply, barring_draw=barring_draw)
    ]
    if main and len(main.moves) > SHOWN_PLIES + 2 and not barring_draw:
        crowners = [
            other(after.side) for after in main.positions[1:] if after.last_move and after.last_move.crowns
        ]
        first = crowners[0] if crowners and not analysis.position.board[2] else None
        winner = analysis.position.side if winning else enemy
        claims.append(MainLine(source="tables", line=main.moves, winner=winner, crowns_first=first))
    return claims


def _shown(analysis: Analysis, move: Move, line: Line) -> dict[str, Any]:
    """The fields that `Shown` tells its story from."""
    outcome = line.positions[-1].outcome()
    return {
        "line": line.moves,
        "enemy": other(analysis.position.side),
        "takes": line.takes,
        "gives": line.gives,
        "ending": outcome.reason if outcome and outcome.winner else None,
        "motif": line.motif(),
        "barring_draw": analysis.draw_may_come_first(move),
    }


def merit(analysis: Analysis, move: Move) -> list[Claim]:
    """What is good about one of the best moves, the deciding reason first."""
    finding, best = analysis.findings[move], analysis.best
    # How much worse the other moves are does not bear on a win.
    spoken_of = best if analysis.result(move) == "win" else list(analysis.findings)
    shared: dict[str, Any] = {
        "line": (str(move),),
        "best": tuple(map(str, best)),
        "worse": tuple(map(str, analysis.worse)),
        "barring_draw": any(map(analysis.draw_may_come_first, spoken_of)),
    }
    gains = consequence(analysis, move) if finding.worth > 0 or analysis.after[move].outcome() else []
    if finding.proof and all(other.proof for other in analysis.findings.values()):
        lengths = [analysis.findings[peer].plies for peer in best]
        keeps = Keeps(
            source=analysis.source,
            outcome=finding.proof.outcome,
            result=analysis.result(move),
            plies=finding.proof.plies,
            best_plies=(min(lengths) if finding.worth > 0 else max(lengths)) or None,
            by_rule=analysis.exact and analysis.verdicts[move].by_rule,
            **shared,
        )
        # A win that shows within a few moves is a better reason than the count of winning moves.
        if gains and (gains[0].material or getattr(gains[0], "ending", None)):
            return [*gains, replace(keeps, follows=finding.proof.outcome == "win")]
        return [keeps, *gains[1:]]
    if gains:
        return gains
    assert analysis.depth
    return [Safe(source="search", gain=finding.worth, depth=analysis.depth, **shared)]


def contrast(analysis: Analysis, stance: Any, move: Move, beside: Move) -> Contrast:
    return Contrast(
        source=analysis.source,
        stance=stance,
        line=(str(move),),
        result=analysis.result(move),
        this=analysis.findings[move].fate,
        other=analysis.findings[beside].fate,
        depth=analysis.depth,
        barring_draw=analysis.draw_may_come_first(move) or analysis.draw_may_come_first(beside),
    )
