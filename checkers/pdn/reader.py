"""Reading PDN as people really write it. Every move is checked on the board."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from checkers import movegen
from checkers.bitboard import Board
from checkers.move import parse_squares, route_of
from checkers.pdn.game import DERIVED_TAGS, Game, move_number
from checkers.pdn.syntax import Record, records, result_of
from checkers.pdn.variants import other_variant
from checkers.position import Position
from checkers.rules import ENGLISH, Side, other
from whymove_base.text import decode

MAX_BYTES = 500_000_000

_start = lru_cache(maxsize=64)(Position.start)
_squares = lru_cache(maxsize=4096)(parse_squares)


class InvalidPdnError(ValueError):
    """Not one game in the text can be read."""


class Problem(NamedTuple):
    """A game that cannot be read."""

    number: int
    event: str
    cause: str

    def __str__(self) -> str:
        event = f" {self.event[:60]!r}" if self.event else ""
        return f"game {self.number}{event}: {self.cause}"


class PdnFile(NamedTuple):
    games: list[Game]
    problems: list[Problem]


def read_pdn(path: str | Path) -> PdnFile:
    """The games of a file. A bad game becomes a problem, and the rest go on."""
    with Path(path).open("rb") as file:
        size = Path(path).stat().st_size  # 0 for a pipe
        data = file.read(MAX_BYTES + 1) if size <= MAX_BYTES else b""
    if max(size, len(data)) > MAX_BYTES:
        raise InvalidPdnError(f"{path} is larger than {MAX_BYTES // 10**6} MB; split it")
    text = decode(data)
    try:
        return parse_pdn(text or "")
    except InvalidPdnError as error:
        raise InvalidPdnError(f"{path}: {error}") from None


def parse_pdn(text: str) -> PdnFile:
    games, problems = [], []
    for number, record in enumerate(records(text), start=1):
        try:
            games.append(_game(record, number))
        except ValueError as error:
            problems.append(Problem(number, record.tag("event"), " ".join(str(error).split())))
    if not games:
        cause = f"no game can be read; {problems[0]}" if problems else "there is no PDN game in it"
        raise InvalidPdnError(cause)
    return PdnFile(games, problems)


def _game(record: Record, number: int) -> Game:
    if variant := other_variant(record):
        raise ValueError(f"this is {variant}; whymove plays English draughts (American checkers)")
    if record.fault:
        raise ValueError(record.fault)
    start = _start(record.tag("fen") or "12v12", record.tag("rules") or ENGLISH)
    return Game(
        start,
        tuple([route_of(code, side).notation for _, side, code in replayed(start, record.moves)]),
        _result(record),
        {name: value for name, value in record.tags.items() if name.lower() not in DERIVED_TAGS},
        {ply: " ".join(words) for ply, words in record.comments.items() if words},
        record.marks,
        number,
    )


def _result(record: Record) -> str:
    tagged = result_of(record.tag("result"))
    known = {tagged or "*", record.ending or "*"} - {"*"}
    if not tagged and not known:
        raise ValueError(f"its Result tag says {record.tag('result')[:40]!r}; write 1-0, 0-1, 1/2-1/2 or *")
    if len(known) > 1:
        raise ValueError(f"its Result tag says {tagged}, but its moves end in {record.ending}")
    return known.pop() if known else "*"


def replayed(start: Position, written: Iterable[str]) -> Iterator[tuple[Board, Side, int]]:
    """Each ply's board, mover and move, as kernels take them. This is far quicker than making Positions."""
    board, side, codes = start.board, start.side, np.empty(movegen.MAX_MOVES, np.int64)
    for ply, text in enumerate(written, start=1):
        try:
            squares = _squares(text)
            for code in codes[: movegen.add_moves(*board, start.rules.must_capture, codes, 0)].tolist():
                if route_of(code, side).path == squares:
                    break
            else:  # written short, or wrong
                code = Position(board, side, start.rules, start.ids).parse_move(text).code
        except ValueError as error:
            raise ValueError(f"at {side}'s move {move_number(start, ply)}, {error}") from None
        yield board, side, code
        board, side = movegen.play(*board, code), other(side)
