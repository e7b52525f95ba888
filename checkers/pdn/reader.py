"""Reading PDN as people really write it. Every move is checked on the board."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from checkers import movegen
from checkers.bitboard import Board
from checkers.errors import AmbiguousMoveError, InvalidMoveError
from checkers.fen import parse_fen
from checkers.move import Move, abbreviates, parse_squares, route_of
from checkers.pdn.boundaries import is_opening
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
    """Read the games of a PDN file. A game that cannot be read is reported, and the others are kept.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    PdnFile
        Its `games`, and its `problems`, which say why each other game was left out.

    Raises
    ------
    ValueError
        If the file is larger than 500 MB, or holds no game that can be read.
    OSError
        If it cannot be opened.
    """
    with Path(path).open("rb") as file:
        size = Path(path).stat().st_size  # 0 for a pipe
        data = file.read(MAX_BYTES + 1) if size <= MAX_BYTES else b""
    if max(size, len(data)) > MAX_BYTES:
        raise InvalidPdnError(f"{path} is larger than {MAX_BYTES // 10**6} MB; split it")
    text = decode(data)
    try:
        return parse_pdn(text)
    except InvalidPdnError as error:
        raise InvalidPdnError(f"{path}: {error}") from None


def parse_pdn(text: str) -> PdnFile:
    games, problems = [], []
    for number, record in enumerate(chain.from_iterable(map(_parted, records(text))), start=1):
        try:
            games.append(_game(record, number))
        except ValueError as error:
            problems.append(Problem(number, record.tag("event"), " ".join(str(error).split())))
    if not games:
        cause = f"no game can be read; {problems[0]}" if problems else "there is no PDN game in it"
        raise InvalidPdnError(cause)
    return PdnFile(games, problems)


def _parted(record: Record) -> Iterator[Record]:
    """The games of a record. A doubtful star ends a game if play cannot go on after it, and a new game can begin."""
    while stars := [ply for ply in record.stars if any(map(is_opening, record.moves[ply : ply + 1]))]:
        try:
            reach = _reach(_start_of(record), record.moves)
        except ValueError:
            break
        star = max((ply for ply in stars if ply <= reach), default=0)
        if record.fault or reach == len(record.moves) or not star:
            break
        if _reach(_start("12v12", ENGLISH), record.moves[star:]) <= reach - star:
            break
        first, record = record.split(star)
        yield first
    yield record


def _game(record: Record, number: int) -> Game:
    if variant := other_variant(record):
        raise ValueError(f"this is {variant}; whymove plays English draughts (American checkers)")
    if record.fault:
        raise ValueError(record.fault)
    start = _start_of(record)
    _check_setups(record, start)
    return Game(
        start,
        tuple([route_of(code, side).notation for _, side, code in replayed(start, record.moves)]),
        _result(record),
        {name: value for name, value in record.tags.items() if name.lower() not in DERIVED_TAGS},
        {ply: " ".join(words) for ply, words in record.comments.items() if words},
        record.marks,
        number,
    )


def _start_of(record: Record) -> Position:
    fen, rules = record.fen.strip('"') or "12v12", record.tag("rules") or ENGLISH
    if not fen.startswith("?"):
        return _start(fen, rules)
    if not record.moves:
        raise ValueError("its FEN has ? for the side to move, and no move shows which it is; write B or W")
    red_starts = _start("B" + fen[1:], rules)
    piece = red_starts.pieces().get(_squares(record.moves[0])[0])
    return _start("W" + fen[1:], rules) if piece and piece.side == "white" else red_starts


def _check_setups(record: Record, start: Position) -> None:
    """A setup after the first move may only repeat the position that the moves have reached."""
    plies, played = replayed(start, record.moves), 0
    for ply in filter(None, record.setups):
        *_, (board, side, code) = islice(plies, ply - played)
        position, played = Position(movegen.play(*board, code), other(side), start.rules, start.ids), ply
        if parse_fen(record.setups[ply]) != position.setup:
            raise ValueError(
                f"after {side}'s move {move_number(start, ply)}, /FEN/ sets up another position; "
                "begin a new game there"
            )


def _result(record: Record) -> str:
    tagged = result_of(record.tag("result"))
    known = {tagged or "*", record.ending or "*"} - {"*"}
    if not tagged and not known:
        raise ValueError(f"its Result tag says {record.tag('result')[:40]!r}; write 1-0, 0-1, 1/2-1/2 or *")
    if len(known) > 1:
        raise ValueError(f"its Result tag says {tagged}, but its moves end in {record.ending}")
    return known.pop() if known else "*"


def replayed(start: Position, written: Sequence[str]) -> Iterator[tuple[Board, Side, int]]:
    """Each ply's board, mover and move, as kernels take them. This is far quicker than making Positions."""
    board, side, codes = start.board, start.side, np.empty(movegen.MAX_MOVES, np.int64)
    for ply, text in enumerate(written, start=1):
        try:
            squares = _squares(text)
            for code in codes[: movegen.add_moves(*board, start.rules.must_capture, codes, 0)].tolist():
                if route_of(code, side).path == squares:
                    break
            else:  # written short, or wrong
                code = _meant(Position(board, side, start.rules, start.ids), written, ply - 1).code
        except ValueError as error:
            raise ValueError(f"at {side}'s move {move_number(start, ply)}, {error}") from None
        yield board, side, code
        board, side = movegen.play(*board, code), other(side)


def _meant(position: Position, written: Sequence[str], at: int) -> Move:
    """The move `written[at]`. Of several jumps that fit it, the one that the most of the next moves can follow."""
    try:
        return position.parse_move(written[at])
    except AmbiguousMoveError:
        reaches = {
            move: _reach(position.play(move), written[at + 1 :]) for move in _fitting(position, written[at])
        }
        best = [move for move, reach in reaches.items() if reach == max(reaches.values())]
        # A king that jumps round a ring takes the same pieces in either direction.
        if len({frozenset(move.captured) for move in best}) > 1:
            raise
        return best[0]


def _reach(position: Position, written: Sequence[str]) -> int:
    """How many of the moves can be played, by the best choice of paths."""
    positions = [position]
    for played, text in enumerate(written):
        reached = (before.play(move) for before in positions for move in _fitting(before, text))
        if not (positions := list({after.board: after for after in reached}.values())):
            return played
    return len(written)


def _fitting(position: Position, text: str) -> list[Move]:
    try:
        squares = _squares(text)
    except InvalidMoveError:
        return []
    fitting = [move for move in position.legal_moves() if abbreviates(squares, move.path)]
    return [move for move in fitting if move.path == squares] or fitting
