"""Games for the board: positions with their legal moves, pasted and logged games, and a game's graph."""

import re
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from checkers.move import Move
from checkers.pdn import Game, format_game, parse_pdn, with_variations
from checkers.picture import status
from checkers.position import Position
from checkers.rules import STARTS
from checkers.tables.probe import pieces_covered
from whymove.analysis.findings import Analysis
from whymove.analysis.review.course import review_moves
from whymove.analysis.review.grading import MARKS, GradedMove
from whymove.analysis.review.standing import Assessment
from whymove.records.study import Setting
from whymove.web.bodies import MAX_PLIES, Frames, GameSoFar, Pasted, Record

_FEN = re.compile(r"[\"']?[BW]\s*:\s*[BW][^\[\]{}]*", re.IGNORECASE)
_PROBLEMS_NAMED = 5


def pieces_of(position: Position) -> list[dict[str, Any]]:
    return [{"square": square, **piece._asdict()} for square, piece in position.pieces().items()]


def move_of(move: Move) -> dict[str, Any]:
    return {"text": str(move), "path": move.path, "captured": move.captured}


def frame_of(position: Position) -> dict[str, Any]:
    """All that the page needs to draw a position and to let a move be made in it."""
    outcome = position.outcome()
    return {
        "fen": position.fen(),
        "side": position.side,
        "status": status(position),
        "result": outcome and outcome.result,
        "pieces": pieces_of(position),
        "last": position.last_move and move_of(position.last_move),
        "legal": [] if outcome else list(map(move_of, position.legal_moves())),
    }


def frames(asked: Frames) -> dict[str, Any]:
    """The positions as far as the moves can be played, and what stopped them."""
    positions, problem = [], None
    try:
        positions.append(Position.start(asked.fen, asked.rules))
        for move in asked.moves:
            positions.append(positions[-1].play(move))
    except ValueError as error:
        problem = str(error)
    return {"frames": list(map(frame_of, positions[asked.first :])), "problem": problem}


def _record(game: Game) -> dict[str, Any]:
    game = with_variations(game)
    return {
        "fen": game.start.fen(),
        "rules": game.start.rules.name,
        **{
            name: getattr(game, name)
            for name in ("number", "moves", "result", "tags", "comments", "marks", "variations")
        },
    }


def pasted(asked: Pasted) -> dict[str, Any]:
    """The games in a FEN or in PDN, and why any others cannot be read."""
    text = asked.text.strip().removeprefix("\ufeff")
    try:
        if text.lower() in STARTS or _FEN.fullmatch(text):
            return {"games": [_record(Game(Position.start(text)))], "problems": []}
        found = parse_pdn(text)
    except ValueError as error:
        return {"games": [], "problems": [str(error)]}
    problems = list(map(str, found.problems))
    problems += [
        f"game {game.number}: the page shows up to {MAX_PLIES:,} plies"
        for game in found.games
        if len(game.moves) > MAX_PLIES
    ]
    if unnamed := len(problems[_PROBLEMS_NAMED:]):
        problems[_PROBLEMS_NAMED:] = [f"and {unnamed:,} more"]
    games = [_record(game) for game in found.games if len(game.moves) <= MAX_PLIES]
    return {"games": games, "problems": problems}


def logged(setting: Setting, number: int) -> dict[str, Any]:
    tags = {"Event": f"Game {number} of {setting.study.name}"}
    tags |= {"Black": setting.agents["red"], "White": setting.agents["white"]}
    return _record(Game(setting.study.start, setting.moves(number), tags=tags, number=number))


def _game(line: GameSoFar) -> Game:
    start, *later = positions = line.positions()
    outcome = positions[-1].outcome()
    return Game(start, tuple(str(after.last_move) for after in later), outcome.result if outcome else "*")


def pdn(record: Record) -> dict[str, str]:
    """A result that was recorded stands, since games are resigned and agreed drawn too."""
    game = _game(record)
    notes = record.model_dump(include={"tags", "comments", "marks", "variations"})
    return {
        "pdn": format_game(
            replace(game, result=game.result if record.result == "*" else record.result, **notes)
        )
    }


@lru_cache(maxsize=4096)
def _analysis(_pieces_covered: int, position: Position) -> Analysis:
    """The cache makes a game that has grown by a move cheap. New tables start it afresh."""
    return Analysis(position)


def review(line: GameSoFar) -> dict[str, Any]:
    """What `whymove review` makes of the game."""
    start, moves, _ = review_moves(_game(line), partial(_analysis, pieces_covered()))
    return {"start": _standing(start), "moves": list(map(_graded, moves))}


def _standing(standing: Assessment) -> dict[str, Any]:
    return {"chances": standing.chances, "proven": bool(standing.result)}


def _graded(move: GradedMove) -> dict[str, Any]:
    return {
        "ply": move.ply,
        "label": move.label,
        "mark": MARKS.get(move.grade, ""),
        "note": move.note,
        "better": move.better,
        "mistake": move.is_mistake,
        "standing": _standing(move.standing),
    }
