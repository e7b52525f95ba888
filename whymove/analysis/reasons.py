"""Turning findings into claims: what a move achieves, and what goes wrong with it."""

from dataclasses import replace
from itertools import islice
from typing import Any

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.board import Ending, Forced
from whymove.analysis.claims.estimates import Chances, LikelyLine
from whymove.analysis.claims.proofs import SHOWN_PLIES, Contrast, Decisive, Keeps, MainLine, Material, Safe
from whymove.analysis.findings import Analysis
from whymove.games import game_of
from whymove.games.estimates import Estimate
from whymove.games.tactics import Line, Proof
from whymove_base.state import Move, State
from whymove_base.verdict import Result


def forced(position: State) -> Forced:
    (move,) = position.legal_moves()
    return Forced(line=(str(move),), capture=game_of(position).tactics().is_forced_capture(position))


def ending(line: Line, result: Result | None = None) -> list[Claim]:
    """That the game is over at the end of the line, if it is."""
    if not (outcome := line.end.outcome()):
        return []
    rule = game_of(line.end).tactics().drawn_by(outcome)
    return [Ending(line=line.moves, result=result, winner=outcome.winner, reason=outcome.reason, rule=rule)]


def consequence(analysis: Analysis, move: Move) -> list[Claim]:
    """What the move wins or loses by force, if anything. The first claim stands alone; any other adds to it."""
    finding, position = analysis.findings[move], analysis.position
    if finding.proof and finding.proof.outcome != "draw":
        return _decisive(analysis, move, finding.proof)
    if not finding.worth:
        return ending(Line([position, analysis.after[move]]), "draw")
    # Where even the best move loses a piece, the point is the next one that goes.
    best = analysis.findings[analysis.best[0]].worth
    line = analysis.tactics.forcing_line(
        position, finding, analysis.nodes, best if finding.worth < best < 0 else 0
    )
    assert line
    shown = line.evidence(winning=finding.worth > 0)
    return [Material(source="search", line=line.moves, **shown, **_basis(analysis, move))]


def _decisive(analysis: Analysis, move: Move, proof: Proof) -> list[Claim]:
    position, tactics, winning = analysis.position, analysis.tactics, proof.outcome == "win"
    stated = _basis(analysis, move)
    stated |= {"source": proof.source, "outcome": proof.outcome, "plies": proof.plies}
    stated["result"] = analysis.result(move)
    line = tactics.forcing_line(position, analysis.findings[move], analysis.nodes)
    if line and not (analysis.exact and line.meets_draw):
        return [Decisive(line=line.moves, **line.evidence(winning), **stated)]

    after = analysis.after[move]
    if after.side == position.side:  # the enemy has no reply to name yet
        return [Decisive(line=(str(move),), **stated)]
    if not analysis.exact or not tactics.referee:
        return [Decisive(line=proof.line[:SHOWN_PLIES] or (str(move),), **stated)]
    replies = tactics.referee.judge(after)
    reply = max(replies, key=lambda reply: replies[reply].merit)
    only_reply = len(replies) > 1 and [verdict.result for verdict in replies.values()].count("win") == 1
    main = tactics.main_line(position, move, reply, winning)
    moves = main.moves[:SHOWN_PLIES] if main else (str(move), str(reply))
    claims: list[Claim] = [Decisive(line=moves, only_reply=only_reply, **stated)]
    if main and len(main.moves) > SHOWN_PLIES + 2 and not stated["barring_draw"]:
        claims.append(MainLine(source=proof.source, line=main.moves, **main.evidence(winning)))
    return claims


def _basis(analysis: Analysis, move: Move) -> dict[str, Any]:
    """The fields of `Shown` that do not come from its line."""
    return {
        "enemy": analysis.game.other(analysis.position.side),
        "phrasing": analysis.tactics.phrasing,
        "barring_draw": analysis.draw_may_come_first(move),
    }


def merit(analysis: Analysis, move: Move) -> list[Claim]:
    """What is good about one of the best moves, the deciding reason first."""
    finding, best = analysis.findings[move], analysis.best
    # How much worse the other moves are does not bear on a win.
    spoken_of = best if analysis.result(move) == "win" else list(analysis.findings)
    shared: dict[str, Any] = {
        "line": (str(move),),
        "phrasing": analysis.tactics.phrasing,
        "best": tuple(map(str, best)),
        "worse": tuple(map(str, analysis.worse)),
        "barring_draw": any(map(analysis.draw_may_come_first, spoken_of)),
    }
    gains = consequence(analysis, move) if finding.worth > 0 or analysis.after[move].outcome() else []
    if finding.proof and analysis.is_solved:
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
    gain = None if analysis.tactics.lead(analysis.position) is None else finding.worth
    return [
        Safe(
            source="search",
            gain=gain,
            depth=analysis.depth,
            **shared,
        )
    ]


def contrast(analysis: Analysis, stance: Any, move: Move, beside: Move) -> Contrast:
    return Contrast(
        source=analysis.source,
        phrasing=analysis.tactics.phrasing,
        stance=stance,
        line=(str(move),),
        result=analysis.result(move),
        this=analysis.fate(move),
        other=analysis.fate(beside),
        depth=analysis.depth,
        barring_draw=analysis.draw_may_come_first(move) or analysis.draw_may_come_first(beside),
    )


def chances(estimate: Estimate, stance: Any = None) -> Chances:
    return Chances(
        line=estimate.played.line[:SHOWN_PLIES],
        chances=round(estimate.played.chances, 4),
        best=estimate.best.move,
        best_chances=round(estimate.best.chances, 4),
        depth=estimate.depth,
        fault=estimate.fault,
        stance=stance,
    )


def objection(analysis: Analysis, move: Move, stance: Any = None) -> list[Claim]:
    """The estimate that finds fault with a move, and what the move loses: by force, or else in the likely line."""
    estimate, referee = analysis.estimate(move), analysis.game.referee
    assert estimate
    assert referee
    verdict, better = chances(estimate, stance), analysis.better(move)
    own, other = analysis.findings[move].worth, analysis.findings[better].worth
    if own < min(other, 0):
        refutation = consequence(analysis, move)[:1]
        if stance:
            return [verdict, *refutation]
        if analysis.result(move):  # a proven loss needs no estimate
            return [*refutation, advice(analysis, estimate)]
        return [*refutation, replace(verdict, follows=True)]
    if own < other:
        return [verdict, *consequence(analysis, better)[:1]]
    setbacks = islice(referee.setbacks(analysis.position, estimate), 1)
    return [
        verdict,
        *(
            LikelyLine(line=one.line, motif=one.name, squares=one.squares, amount=one.amount, story=one.words)
            for one in setbacks
        ),
    ]


def advice(analysis: Analysis, estimate: Estimate) -> Claim:
    """What speaks for the move that the referee puts first: a proof if there is one, and else its estimate."""
    move = analysis.position.parse_move(estimate.best.move)
    if move in analysis.best and (analysis.findings[move].worth > 0 or analysis.is_solved):
        return merit(analysis, move)[0]
    return chances(estimate._replace(played=estimate.best), "advice")
