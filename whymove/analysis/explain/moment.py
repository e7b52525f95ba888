"""The position that a question is about, with what is known of the game that led to it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from checkers.errors import IllegalMoveError
from checkers.move import as_typed
from checkers.position import Position
from checkers.rules import ENGLISH, Rules, rules_named
from search.decision import Decision
from whymove.records.study import Setting, Study, newest_study, open_setting
from whymove_base.state import replay

MAX_MOVES = 5000

# True means the newest study under the working folder, if there is one. None and False mean no study.
StudyChoice = str | Path | Study | Setting | bool | None

_SPACED_SIGN = re.compile(r"\s*([-xX\N{MULTIPLICATION SIGN}])\s*")
_BETWEEN_MOVES = re.compile(r"(?<!\S)[0-9]+\.+|[,;.]")  # move numbers, and punctuation
_RESULTS = ("1-0", "0-1", "1/2-1/2", "*")


class QuestionError(ValueError):
    """The options of a question contradict each other, or ask for evidence that is not there."""


class Logged(NamedTuple):
    game: int
    ply: int
    agent: str
    seed: int
    decision: Decision


@dataclass(frozen=True)
class Moment:
    position: Position
    game: tuple[Position, ...] = ()  # every position from the first to this one, if they are known
    setting: Setting | None = None  # the games to cite
    logged: Logged | None = None  # the decision that was made here, in one of those games
    named: bool = False  # the study was asked for, so its agent is the one to explain
    start_of: str | None = None  # the study whose start was taken, because no position was given


def locate(
    fen: str | None = None,
    moves: str | list[str] | tuple[str, ...] = (),
    *,
    rules: str | Rules | None = None,
    study: StudyChoice = True,
    game: int | None = None,
    ply: int | None = None,
) -> Moment:
    """Name a position: a FEN, moves from a FEN or from the start, or a ply of a study's game.

    A study that is named sets the rules. The newest one does not, and is cited only if its rules are the same.
    """
    if game is not None or ply is not None:
        if game is None or ply is None:
            raise QuestionError("a logged decision needs both a game and a ply")
        if fen is not None or moves:
            raise QuestionError("give either a game and a ply, or a FEN and moves, but not both")
        return _logged(setting_of(study) or open_setting(), game, ply, rules)

    setting = setting_of(study)
    chosen = rules_named(rules or (setting.study.plan.rules if setting and study is not True else ENGLISH))
    start_of = None
    if fen is None and setting and setting.study.start.rules == chosen:
        fen, name = setting.study.plan.start, setting.study.name
        start_of = f"the newest study, {name}" if study is True else f"study {name}"
    with naming_start(start_of):
        positions = play_through(Position.start("3v3" if fen is None else fen, chosen), split_moves(moves))
    return Moment(positions[-1], tuple(positions), setting, named=study is not True, start_of=start_of)


@contextmanager
def naming_start(start_of: str | None) -> Iterator[None]:
    """Make an illegal move's error say which study chose the start, since the user may have meant another."""
    try:
        yield
    except IllegalMoveError as error:
        if start_of is None:
            raise
        note = f"The start is that of {start_of}; give a FEN, 3v3 or 12v12 (--fen) for another"
        raise IllegalMoveError(error.move, f"{error.reason}. {note}") from None


def _logged(setting: Setting, game: int, ply: int, rules: str | Rules | None) -> Moment:
    start = setting.study.start
    if rules and rules_named(rules) != start.rules:
        raise QuestionError(f"study {setting.study.name} was played under {start.rules} rules, not {rules}")
    played = setting.ply(game, ply)
    logged = Logged(game, ply, played.agent, played.seed, played.decision)
    return Moment(played.position, tuple(replay(start, played.moves)), setting, logged, named=True)


def setting_of(study: StudyChoice) -> Setting | None:
    if study is True:
        study = newest_study()
    if study is None or study is False:
        return None
    if isinstance(study, Study):
        return study.setting()
    return study if isinstance(study, Setting) else open_setting(study)


def split_moves(moves: str | list[str] | tuple[str, ...]) -> list[str]:
    """The moves of a list as people write it: `11-15 22-18`, `11-15, 22-18` or `1. 11-15 22-18 2. 15x22`."""
    text = moves if isinstance(moves, str) else " ".join(map(str, moves))
    words = _BETWEEN_MOVES.sub(" ", _SPACED_SIGN.sub(r"\1", " ".join(as_typed(text).split()))).split()
    if len(words) > MAX_MOVES:
        raise QuestionError(f"a move list may have {MAX_MOVES:,} moves, and this one has {len(words):,}")
    return words[:-1] if words and words[-1] in _RESULTS else words


def play_through(start: Position, moves: list[str]) -> list[Position]:
    """`replay`, with an error that says where in the list it went wrong."""
    positions = [start]
    for place, move in enumerate(moves, start=1):
        try:
            positions.append(positions[-1].play(move))
        except IllegalMoveError as error:
            where = f"{error.reason} (move {place} of the list, in {positions[-1].fen()})"
            raise IllegalMoveError(error.move, where) from None
    return positions
