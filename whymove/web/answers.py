"""The agent's move, the three questions, and what each legal move loses."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from threading import Lock
from typing import Any

from checkers.move import Move, parse_squares
from checkers.picture import status
from checkers.position import Position
from checkers.tables.probe import why_not_covered
from search.agent import Agent, InvalidAgentError
from search.decision import Decision
from whymove.analysis.claims.base import Claim
from whymove.analysis.explain.evidence import Evidence, gather
from whymove.analysis.explain.questions import what_next, why, why_not
from whymove.analysis.explain.selection.agent import favourites, simulations
from whymove.analysis.explanation import Explanation
from whymove.analysis.findings import Analysis
from whymove.analysis.locating import Location, QuestionError, locate
from whymove.common.wording import estimated_percent
from whymove.runs.play import seed_of_ply
from whymove.web.bodies import GameSoFar, Query, Turn
from whymove.web.games import move_of, pieces_of
from whymove.web.site import Site
from whymove_base.state import replay


@lru_cache(maxsize=256)  # a controller's choice depends on the whole game, so that is the key
class _Search:
    """One search of a position, which its questions and the agent's move share, even while it runs."""

    def __init__(self, agent: Agent, game: tuple[Position, ...], seed: int) -> None:
        self._decide, self._running = cache(partial(agent.decide, game[-1], seed)), Lock()

    def decision(self) -> Decision:
        with self._running:
            return self._decide()


def _player(site: Site, turn: Turn) -> tuple[Agent, int]:
    """The agent, and its seed at this ply."""
    agent, positions = site.agent(turn.agent), turn.positions()
    return agent, seed_of_ply(agent, turn.seed, len(positions), positions[-1].side)


def agents_move(site: Site, turn: Turn) -> dict[str, str]:
    agent, seed = _player(site, turn)
    return {"move": str(_Search(agent, turn.positions(), seed).decision().move)}


def answer(site: Site, query: Query) -> dict[str, Any]:
    location, options = _asking(site, query)
    asked: dict[str, Any] = options | {"source": query.source}
    if query.source in ("model", "paper"):  # given a decision, it would speak of that move and not of its own
        asked["decision"] = None
    if query.question == "why":
        explanation = why(location, **asked)
    else:
        explanation = (why_not if query.question == "why-not" else what_next)(location, query.move, **asked)
    evidence = gather(location, **options)  # what a move loses does not depend on who is asked
    return shown(explanation) | {
        "candidates": _candidates(evidence),
        "uncovered": why_not_covered(location.position),
    }


def _asking(site: Site, query: Query) -> tuple[Location, dict[str, Any]]:
    """The logged decision while the moves are those of a study's game, and else a new one."""
    positions = query.positions()
    position, played = positions[-1], tuple(str(after.last_move) for after in positions[1:])
    if position.outcome():
        raise QuestionError(f"the game is over: {status(position).lower()}")
    setting = site.setting(query.study) if query.study else None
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
    decision = _Search(agent, positions, seed).decision()
    location = Location(position, positions, setting, named=True)
    return location, options | {"agent": agent, "seed": seed, "decision": decision}


def shown(explanation: Explanation) -> dict[str, Any]:
    """The answer's JSON, with the boards along each claim's line."""
    return explanation.to_dict() | {
        "heading": explanation.heading,
        "arrows": [
            {"path": parse_squares(move), "style": style, "label": label}
            for move, style, label in explanation.arrows
        ],
        "claims": [_claim(explanation.position, claim) for claim in explanation.claims],
    }


def _claim(position: Position, claim: Claim) -> dict[str, Any]:
    steps = [
        move_of(after.last_move) | {"pieces": pieces_of(after)}
        for after in replay(position, claim.line)[1:]
        if after.last_move
    ]
    return claim.to_dict() | {"part": claim.part, "steps": steps}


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
