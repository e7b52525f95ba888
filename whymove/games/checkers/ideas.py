"""The ideas of checkers endings that the tables can confirm."""

from collections.abc import Iterator
from itertools import pairwise

from checkers.bitboard import row_and_column
from checkers.move import Move
from checkers.position import Position
from checkers.rules import other
from checkers.tables.probe import best_line, probe
from whymove.games.referee import Idea
from whymove_base.state import replay

DOUBLE_CORNERS = (1, 5, 28, 32)

_SHOT_PLIES = 6  # a two-for-one that comes later is not what the move is about
_OPPOSITION_PLIES = 2


def ideas(position: Position, move: Move) -> Iterator[Idea]:
    after = position.play(move)
    result = probe(after).result
    if result == "draw":
        yield from _double_corners(after)
        return
    winner = after.side if result == "win" else position.side
    line = (str(move), *best_line(after, _SHOT_PLIES + 1))
    boards = replay(position, line)
    taken = [len(board.pieces()) - len(later.pieces()) for board, later in pairwise(boards)]
    first = next((ply for ply, count in enumerate(taken) if count), len(line))
    # The loser makes the first capture, loses two pieces in return, and takes nothing back.
    if (
        first < _SHOT_PLIES
        and boards[first].side != winner
        and taken[first : first + 3] in ([1, 2], [1, 2, 0])
    ):
        shot = line[: first + 2]
        yield Idea("two-for-one", winner, f"gets a two-for-one: {' '.join(shot)}", shot)
    for plies, board in enumerate(boards[1 : _OPPOSITION_PLIES + 1], start=1):
        if board.side != winner and _lacks_opposition(board) and _is_zugzwang(board):
            words = f"has the opposition: after {' '.join(line[:plies])}, {board.side} loses only because it must move"
            yield Idea("opposition", winner, words, line[:plies])


def _double_corners(position: Position) -> Iterator[Idea]:
    """The kings that shelter in a double corner, for a side that is not ahead."""
    pieces = position.pieces()
    for square in DOUBLE_CORNERS:
        piece = pieces.get(square)
        if piece and piece.king and 2 * sum(one.side == piece.side for one in pieces.values()) <= len(pieces):
            yield Idea(
                "double-corner", piece.side, f"has a king in the double corner, on {square}", (), square
            )


def _lacks_opposition(position: Position) -> bool:
    """With level pieces, the mover has "the move" if an odd number stand on its own back row and every second one."""
    own, enemy, _ = position.board
    back_row = 0 if position.side == "red" else 7
    in_system = sum((row_and_column(square)[0] - back_row) % 2 == 0 for square in position.pieces())
    return own.bit_count() == enemy.bit_count() and in_system % 2 == 0


def _is_zugzwang(lost: Position) -> bool:
    """Whether the mover would not lose if it were the enemy's turn. No capture may be pending."""
    passed = Position.from_setup(lost.setup._replace(side=other(lost.side)), lost.rules)
    moves = [*lost.legal_moves(), *passed.legal_moves()]
    return not (lost.outcome() or any(move.captured for move in moves)) and probe(passed).result != "win"
