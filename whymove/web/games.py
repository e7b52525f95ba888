"""Games for the board: positions with their legal moves, pasted and logged games, and a game's graph."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from checkers.pdn import Game as PdnGame
from checkers.pdn import format_game, parse_pdn, with_variations
from checkers.position import Position
from checkers.rules import STARTS
from checkers.tables.probe import pieces_covered
from whymove.analysis.findings import Analysis
from whymove.analysis.review.course import review_moves
from whymove.analysis.review.grading import MARKS, GradedMove
from whymove.analysis.review.standing import Assessment
from whymove.games import Game, game_named, game_of
from whymove.games.gamefile import TAG
from whymove.records.study import Setting
from whymove.web.boards import frame_of
from whymove.web.bodies import MAX_PLIES, Frames, GameSoFar, Pasted, Record
from whymove_base.state import replay

_FEN = re.compile(r"[\"']?[BW]\s*:\s*[BW][^\[\]{}]*", re.IGNORECASE)
_PROBLEMS_NAMED = 5


def frames(asked: Frames) -> dict[str, Any]:
    """The positions as far as the moves can be played, and what stopped them."""
    positions, problem = [], None
    try:
        positions.append(asked.start())
        for move in asked.moves:
            positions.append(positions[-1].play(move))
    except ValueError as error:
        problem = str(error)
    return {"frames": list(map(frame_of, positions[asked.first :])), "problem": problem}


def _record(start: Any, moves: Any, number: int = 1, result: str = "*", **notes: Any) -> dict[str, Any]:
    game = game_of(start)
    stated = {
        "fen": game.describe(start),
        "rules": game.name,
        "number": number,
        "moves": moves,
        "result": result,
    }
    return {"tags": {}} | stated | notes


def pasted(asked: Pasted) -> dict[str, Any]:
    """The games in a text, and why any others cannot be read."""
    game, text = game_named(asked.rules, trusted=False), asked.text.strip().removeprefix("\ufeff")
    try:
        games, problems = _read_pdn(text) if game.family == "checkers" else _read_games(game, text)
    except ValueError as error:
        return {"games": [], "problems": [str(error)]}
    problems += [
        f"game {one['number']}: the page shows up to {MAX_PLIES:,} plies"
        for one in games
        if len(one["moves"]) > MAX_PLIES
    ]
    if unnamed := len(problems[_PROBLEMS_NAMED:]):
        problems[_PROBLEMS_NAMED:] = [f"and {unnamed:,} more"]
    return {"games": [one for one in games if len(one["moves"]) <= MAX_PLIES], "problems": problems}


def _read_pdn(text: str) -> tuple[list[dict[str, Any]], list[str]]:
    if text.lower() in STARTS or _FEN.fullmatch(text):
        return [_record(Position.start(text), ())], []
    games, problems = parse_pdn(text)
    fields = "start", "moves", "number", "result", "tags", "comments", "marks", "variations"
    records = [
        _record(**{name: getattr(game, name) for name in fields}) for game in map(with_variations, games)
    ]
    return records, list(map(str, problems))


def _read_games(game: Game, text: str) -> tuple[list[dict[str, Any]], list[str]]:
    """Read a list of moves, or games with tags, as a study writes them."""
    if not TAG.search(text):
        start, *later = game.read_moves(game.start(), text)
        return [_record(start, [str(after.last_move) for after in later])], []
    with TemporaryDirectory() as folder:
        (file := Path(folder, "pasted")).write_bytes(text.encode(errors="replace"))
        try:
            games, problems = game.read_games(file)
        except ValueError as error:
            raise ValueError(str(error).removeprefix(f"{file}: ")) from None
    records = [_record(one.start, one.moves, one.number, one.result, tags=_shown(one.tags)) for one in games]
    return records, problems


def _shown(tags: Mapping[str, str]) -> dict[str, str]:
    """The tags without those that a record has as fields."""
    return {name: value for name, value in tags.items() if name.lower() not in ("rules", "start", "result")}


def logged(setting: Setting, number: int) -> dict[str, Any]:
    study = setting.study
    names = ("Black", "White") if study.game.family == "checkers" else study.game.sides
    players = {name: setting.agents[side] for name, side in zip(names, study.game.sides, strict=True)}
    tags = {"Event": f"Game {number} of {study.name}", **players}
    moves = setting.moves(number)
    result = study.game.result(replay(study.start, moves)[-1].outcome())
    return _record(study.start, moves, number, result, tags=tags)


def _played(line: GameSoFar) -> tuple[Any, tuple[str, ...], str]:
    """The start, the moves in our spelling, and the result on the board."""
    start, *later = positions = line.positions()
    moves = tuple(str(after.last_move) for after in later)
    return start, moves, game_of(start).result(positions[-1].outcome())


def written(record: Record) -> dict[str, str]:
    """The game as text. A result that was recorded stands, since games are resigned and agreed drawn too."""
    start, moves, result = _played(record)
    result = result if record.result == "*" else record.result
    if not isinstance(start, Position):
        return {"text": game_of(start).format_game(start, moves, result, record.tags)}
    notes = record.model_dump(include={"tags", "comments", "marks", "variations"})
    return {"text": format_game(replace(PdnGame(start, moves, result), **notes))}


@lru_cache(maxsize=4096)
def _analysis(_pieces_covered: int, position: Position) -> Analysis:
    """The cache makes a game that has grown by a move cheap. New tables start it afresh."""
    return Analysis(position)


def review(line: GameSoFar) -> dict[str, Any]:
    """What `whymove review` makes of the game."""
    if not isinstance(line.start(), Position):
        raise ValueError("only games of checkers are reviewed")
    start, moves, _ = review_moves(PdnGame(*_played(line)), partial(_analysis, pieces_covered()))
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
