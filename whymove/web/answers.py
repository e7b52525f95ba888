"""The agent's move, the three questions, and what each legal move loses."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from search.agent import Agent, InvalidAgentError
from search.decision import Decision
from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.changes import Counterfactual, Saliency, TurningPoint, shading_of
from whymove.analysis.explain.evidence import Evidence, gather
from whymove.analysis.explain.questions import what_next, why, why_not
from whymove.analysis.explain.selection.agent import favourites, simulations
from whymove.analysis.explanation import Explanation
from whymove.analysis.findings import Analysis
from whymove.analysis.locating import Location, QuestionError, locate
from whymove.common.wording import estimated_percent
from whymove.games import Arrow, game_of
from whymove.games.notation import status
from whymove.runs.play import seed_of_ply
from whymove.web.boards import arrow_of, move_of, pieces_of
from whymove.web.bodies import GameSoFar, Query, Turn
from whymove.web.sharing import shared
from whymove.web.site import Site
from whymove_base.state import Move, replay


@shared(256)
def _decision(agent: Agent, game: tuple[Any, ...], seed: int) -> Decision:
    """One search serves a position's questions and the agent's move. An agent may heed the whole game."""
    return agent.decide(game[-1], seed)


def _player(site: Site, turn: Turn) -> tuple[Agent, int]:
    """The agent, and its seed at this ply."""
    positions = turn.positions()
    agent = site.agent(turn.agent, game_of(positions[-1]))
    return agent, seed_of_ply(agent, turn.seed, len(positions), positions[-1].side)


def agents_move(site: Site, turn: Turn) -> dict[str, str]:
    agent, seed = _player(site, turn)
    return {"move": str(_decision(agent, turn.positions(), seed).move)}


def answer(site: Site, query: Query) -> dict[str, Any]:
    """The answer. A quick one is `untested` if experiments on the agent may add to it."""
    location, options = _asking(site, query)
    position, referee = location.position, game_of(location.position).referee
    # Only an answer with details looks for the pieces to shade.
    asked = options | {"source": query.source} | ({"budget": 0} if query.quick else {"details": True})
    if is_of_study := query.source in ("model", "paper"):
        asked["decision"] = None  # given one, it would speak of that move and not of its own
    if query.question == "why":
        explanation = why(location, **asked)
    else:
        explanation = (why_not if query.question == "why-not" else what_next)(location, query.move, **asked)
    is_forced = explanation.reason and explanation.reason.kind == "forced"
    if is_untested := query.quick and not (is_of_study or is_forced):
        # It is too early to say that no reason was found.
        claims = tuple(claim for claim in explanation.claims if claim.kind != "unknown")
        explanation = replace(explanation, claims=claims)
    return shown(explanation) | {
        "untested": is_untested,
        "candidates": _candidates(gather(location, **options)),  # these do not depend on who is asked
        "uncovered": referee and referee.why_not_covered(position),
    }


def _asking(site: Site, query: Query) -> tuple[Location, dict[str, Any]]:
    """The logged decision while the moves are those of a study's game, and else a new one."""
    positions = query.positions()
    position, played = positions[-1], tuple(str(after.last_move) for after in positions[1:])
    if position.outcome():
        raise QuestionError(f"the game is over: {status(position).lower()}")
    setting = site.setting_for(query.study, position) if query.study else None
    options: dict[str, Any] = {"agent": None, "seed": None, "source": "all", "study": True, "decision": None}
    if setting and query.game and positions[0] == setting.study.start:
        record = setting.moves(query.game)
        if len(record) > len(played) and record[: len(played)] == played:
            # Unnamed, a study does not choose the agent, so one that may not be loaded gets a stand-in.
            location = replace(locate(study=setting, game=query.game, ply=len(played) + 1), named=False)
            with suppress(InvalidAgentError):
                options["agent"] = site.player_of(setting, position.side)
            return location, options

    agent, seed = _player(site, query)
    decision = _decision(agent, positions, seed)
    location = Location(position, positions, setting, named=True)
    return location, options | {"agent": agent, "seed": seed, "decision": decision}


def shown(explanation: Explanation) -> dict[str, Any]:
    """The answer's JSON, with all that the page draws of it."""
    position, futures, claims = explanation.position, explanation.futures, explanation.claims
    changes = sorted(
        filter(_deserves_a_board, claims), key=lambda one: (one.detail, isinstance(one, TurningPoint))
    )
    shaded = [*changes[:1], *(claim for claim in claims if isinstance(claim, Saliency))]
    return replace(explanation, details=False).to_dict() | {
        "heading": explanation.heading,
        "agent_name": explanation.agent_name or explanation.agent,
        "arrows": [arrow_of(game_of(position), arrow) for arrow in explanation.arrows],
        "shading": [shading._asdict() for shading in shading_of(shaded)],
        "pictured": claims.index(changes[0]) if changes else None,
        "claims": [_claim(position, claim) for claim in claims],
        "net": explanation.net() if futures and len(futures.logs) > 1 else None,
    }


def _deserves_a_board(claim: Claim) -> bool:
    """A nearby position that teaches nothing stays among the details."""
    if isinstance(claim, Counterfactual):
        return not claim.tactic
    return isinstance(claim, TurningPoint) and not claim.detail


def _claim(position: Any, claim: Claim) -> dict[str, Any]:
    """A claim with the boards along its line, and the nearby board that it speaks of."""
    game, changed = game_of(position), None
    steps = [
        move_of(after.last_move) | {"pieces": pieces_of(after)} for after in replay(position, claim.line)[1:]
    ]
    if isinstance(claim, Counterfactual | TurningPoint):
        move = claim.rival if isinstance(claim, Counterfactual) else claim.move
        changed = {
            "pieces": pieces_of(game.start(claim.change.fen)),
            "arrows": [arrow_of(game, Arrow(move))],
            "shading": [claim.shading._asdict()],
        }
    return claim.to_dict() | {"part": claim.part, "detail": claim.detail, "steps": steps, "changed": changed}


def _candidates(evidence: Evidence) -> list[dict[str, Any]]:
    """Every legal move, the best first."""
    analysis, decision = evidence.analysis, evidence.decision
    total = simulations(decision)
    moves = favourites(decision, analysis.findings)
    moves.sort(key=lambda move: -analysis.findings[move].worth)
    return [
        {
            **move_of(move),
            **(_verdict(analysis, move) if analysis.exact else {"loses": "pending", "fate": ""}),
            "proven": analysis.result(move) is not None,
            "chosen": move == decision.move,
            "share": total and decision.candidate(move).visits / total,
        }
        for move in moves
    ]


def verdicts(line: GameSoFar) -> dict[str, Any]:
    """The verdict on every legal move. Estimates take a while, so an answer does not wait for them."""
    analysis = Analysis(line.positions()[-1])
    return {str(move): _verdict(analysis, move) for move in analysis.position.legal_moves()}


def _verdict(analysis: Analysis, move: Move) -> dict[str, str]:
    return {"loses": _loses(analysis, move), "fate": _fate(analysis, move)}


def _loses(analysis: Analysis, move: Move) -> str:
    """What a move loses beside the best: `nothing`, `little` (doubtful), `much` (a mistake) or the `result`."""
    if not (fault := analysis.fault(move)):
        return "nothing"
    return "result" if analysis.is_blunder(move) else "much" if fault == "mistake" else "little"


def _fate(analysis: Analysis, move: Move) -> str:
    fate, best = analysis.fate(move), analysis.fate(analysis.best[0])
    if fate.plies:
        caveat = ", or draws by rule" if analysis.draw_may_come_first(move) else ""
        return f"{fate.words()} in {analysis.tactics.phrasing.length(fate.plies)}{caveat}"
    if not fate.outcome and (estimate := analysis.estimate(move)):
        chances = f"chances {estimated_percent(estimate.played.chances)}"
        return f"{fate.words()}; {chances}" if fate.gain else chances
    return fate.words(best if analysis.fault(move) else None)
