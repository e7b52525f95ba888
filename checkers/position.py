"""An immutable position, with all that play needs."""

from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from checkers import movegen
from checkers.bitboard import Board, row_and_column, squares_of, turn
from checkers.errors import AmbiguousMoveError, IllegalMoveError
from checkers.fen import Setup, format_fen, parse_fen
from checkers.move import Move, abbreviates, move_of, parse_squares, route_of
from checkers.rules import ENGLISH, STARTS, Rules, Side, other, rules_named

if TYPE_CHECKING:
    pass
from whymove_base import state


class Piece(NamedTuple):
    side: Side
    king: bool
    id: int


class Outcome(state.Outcome):
    """The winner, and the reason: `no pieces`, `no moves`, `repetition` or `40 moves`."""

    winner: Side | None

    @property
    def result(self) -> str:
        """As PDN writes it."""
        return {"red": "1-0", "white": "0-1", None: "1/2-1/2"}[self.winner]


@dataclass(frozen=True, repr=False)
class Position:
    """The board, the side to move, the rules and the game so far. It never changes."""

    board: Board  # (own, enemy, kings) with the mover at the bottom, as kernels take it
    side: Side
    rules: Rules
    ids: tuple[int, ...]  # the id of the piece on each square, or 0
    last_move: Move | None = None
    history: tuple[Board, ...] = ()  # each earlier `board` since the last capture or man's move
    # The whole game, for agents that remember: its first `board`, and the code of each move since.
    first_board: Board | None = field(default=None, compare=False)
    played: tuple[int, ...] = field(default=(), compare=False)

    @classmethod
    def from_fen(cls, fen: str, rules: str | Rules = ENGLISH) -> "Position":
        """The position with no history. Each side's pieces are numbered from its highest square down."""
        return cls.from_setup(parse_fen(fen), rules)

    @classmethod
    def from_setup(cls, setup: Setup, rules: str | Rules = ENGLISH) -> "Position":
        """As `from_fen`, for a FEN that has been read."""
        side, red, white, kings = setup
        ids = [0] * 33
        for pieces in red, white:
            for number, square in enumerate(reversed(squares_of(pieces)), start=1):
                ids[square] = number
        board = (red, white, kings) if side == "red" else movegen.pass_turn(red, white, kings)
        return cls(board, side, rules_named(rules), tuple(ids))

    @classmethod
    def start(cls, start: str = "3v3", rules: str | Rules = ENGLISH) -> "Position":
        """The start named `3v3`, `6v6` or `12v12`, or any FEN."""
        return cls.from_fen(STARTS.get(start.strip().lower(), start), rules)

    @cached_property
    def setup(self) -> Setup:
        own, enemy, kings = self.board
        if self.side == "red":
            return Setup("red", own, enemy, kings)
        return Setup("white", turn(enemy), turn(own), turn(kings))

    def fen(self) -> str:
        return format_fen(self.setup)

    def pieces(self) -> dict[int, Piece]:
        """The piece on each occupied square."""
        _, red, white, kings = self.setup
        reds, crowned = squares_of(red), squares_of(kings)
        return {
            square: Piece("red" if square in reds else "white", square in crowned, self.ids[square])
            for square in squares_of(red | white)
        }

    @property
    def clock(self) -> int:
        """Plies since the last capture or man's move."""
        return len(self.history)

    @cached_property
    def moves_played(self) -> tuple[Move, ...]:
        """The moves that led here from the start or the FEN, first to last."""
        first_side = other(self.side) if len(self.played) % 2 else self.side
        unnumbered = Position(self.first_board or self.board, first_side, self.rules, ())
        position, moves = Position.from_fen(unnumbered.fen(), self.rules), []
        for code in self.played:
            moves.append(position._describe(code))
            position = position._after(moves[-1])
        return tuple(moves)

    def outcome(self) -> Outcome | None:
        """How the game has ended, or None while it goes on."""
        if not self._moves:
            return Outcome(other(self.side), "no moves" if self.board[0] else "no pieces")
        if self.history[-2::-2].count(self.board) >= 2:
            return Outcome(None, "repetition")
        if self.clock >= movegen.DRAW_PLIES:
            return Outcome(None, "40 moves")
        return None

    def legal_moves(self) -> list[Move]:
        """The moves that the board allows, ordered by square.

        Recorded games run on past draws that nobody claimed, so only `outcome` knows of draws.
        """
        return list(self._moves)

    @cached_property
    def _moves(self) -> tuple[Move, ...]:
        codes = np.empty(movegen.MAX_MOVES, np.int64)
        end = movegen.add_moves(*self.board, self.rules.must_capture, codes, 0)
        return tuple(sorted(map(self._describe, codes[:end].tolist()), key=attrgetter("path")))

    def _describe(self, code: int) -> Move:
        path, captured, _, _ = route_of(code, self.side)
        victims = tuple([self.ids[square] for square in captured]) if captured else ()
        king = self.board[2] >> movegen.origin(code) & 1 == 1
        return move_of(code, self.side, self.ids[path[0]], victims, king, self.rules.tariff)

    def parse_move(self, move: str | Move) -> Move:
        """The legal move that is meant. A jump may leave out squares on its way, if that leaves no doubt."""
        squares = move.path if isinstance(move, Move) else parse_squares(str(move))
        for legal in self._moves:
            if legal.path == squares:
                return legal
        fitting = [legal for legal in self._moves if abbreviates(squares, legal.path)]
        if not fitting:
            raise IllegalMoveError(str(move).strip(), self._why_illegal(squares))
        if len(fitting) > 1:
            raise AmbiguousMoveError(f"{str(move).strip()} is ambiguous: it may be {_either(fitting)}")
        return fitting[0]

    def play(self, move: str | Move) -> "Position":
        """The position after a legal move."""
        return self._after(self.parse_move(move))

    def _after(self, move: Move) -> "Position":
        ids = list(self.ids)
        for square in move.path[0], *move.captured:
            ids[square] = 0
        ids[move.path[-1]] = move.piece
        history = (*self.history, self.board) if movegen.is_reversible(self.board[2], move.code) else ()
        board = movegen.play(*self.board, move.code)
        game = self.first_board or self.board, (*self.played, move.code)
        return Position(board, other(self.side), self.rules, tuple(ids), move, history, *game)

    def _why_illegal(self, squares: tuple[int, ...]) -> str:
        pieces, (start, finish) = self.pieces(), squares[:2]
        if not self._moves:
            return f"the game is over, and {other(self.side)} has won"
        if start not in pieces:
            return f"there is no piece on {start}"
        if pieces[start].side != self.side:
            return f"the piece on {start} is {other(self.side)}'s, and {self.side} is to move"
        if longer := [move for move in self._moves if move.path[: len(squares)] == squares]:
            return f"a jump must be finished: {_either(longer)}"
        if self.rules.must_capture and self._moves[0].captured:
            return f"a capture is forced: {_either(self.legal_moves())}"
        if finish in pieces:
            return f"square {finish} is occupied"
        rows_up = row_and_column(finish)[0] - row_and_column(start)[0]
        if not pieces[start].king and rows_up * (1 if self.side == "red" else -1) < 0:
            return "a man cannot move backward"
        if own_moves := [move for move in self._moves if move.path[0] == start]:
            return f"the piece on {start} can only play {_either(own_moves)}"
        return f"the piece on {start} is blocked"

    def __str__(self) -> str:
        from checkers.picture import board_text

        return board_text(self)

    def _repr_svg_(self) -> str:
        from checkers.picture import board_svg

        return board_svg(self)

    def __repr__(self) -> str:
        rules = "" if self.rules == ENGLISH else f", rules={self.rules.name!r}"
        return f"Position.from_fen({self.fen()!r}{rules})"


def _either(moves: list[Move]) -> str:
    return " or ".join(map(str, moves))
