"""The ideas of checkers endings that the tables can confirm."""

from collections.abc import Iterator
from itertools import pairwise

from checkers.bitboard import row_and_column
from checkers.move import Move
from checkers.position import Position
from checkers.rules import other
from checkers.tables.probe import best_line, probe, probe_moves
from whymove.common.wording import listed
from whymove.games.referee import Idea
from whymove_base.state import replay

DOUBLE_CORNERS = (1, 5, 28, 32)

_PLIES = 6  # an idea that shows later is not what the move is about


def ideas(position: Position, move: Move) -> Iterator[Idea]:
    after = position.play(move)
    if (result := probe(after).result) == "draw":
        yield from _double_corner((), position)
        yield from _double_corner((str(move),), after)
        return
    winner = after.side if result == "win" else position.side
    line = (str(move), *best_line(after, _PLIES + 1))
    boards = replay(position, line)
    yield from _two_for_one(winner, line, boards)
    if _is_level(position):
        yield from _opposition(winner, line, boards)


def _two_for_one(winner: str, line: tuple[str, ...], boards: list[Position]) -> Iterator[Idea]:
    """The loser makes the first capture, loses two pieces in return, and takes nothing back."""
    taken = [len(board.pieces()) - len(later.pieces()) for board, later in pairwise(boards)]
    first = next((ply for ply, count in enumerate(taken) if count), _PLIES)
    if first < _PLIES and boards[first].side != winner and taken[first : first + 3] in ([1, 2], [1, 2, 0]):
        shot = line[: first + 2]
        yield Idea("two-for-one", winner, f"gets a two-for-one: {' '.join(shot)}", shot)


def _opposition(winner: str, line: tuple[str, ...], boards: list[Position]) -> Iterator[Idea]:
    """A count of the squares alone changes with every step, so the tables must confirm that the turn decides."""
    for plies, board in enumerate(boards[1 : _PLIES + 1], start=1):
        if board.side != winner and _lacks_opposition(board) and _is_zugzwang(board):
            words = f"after {' '.join(line[:plies])}, {board.side} loses only because it must move"
            yield Idea("opposition", winner, f"has the opposition: {words}", line[:plies])


def _double_corner(line: tuple[str, ...], board: Position) -> Iterator[Idea]:
    """The mover at the end of the line can lose, and all its moves that draw take a king into a double corner."""
    verdicts, pieces = probe_moves(board), board.pieces()
    holding = [reply for reply, verdict in verdicts.items() if verdict.result != "loss"]
    if {verdict.result for verdict in verdicts.values()} == {"draw", "loss"} and all(
        pieces[reply.path[0]].king and reply.path[-1] in DOUBLE_CORNERS for reply in holding
    ):
        words = f"holds only by keeping to the double corner, with {listed(holding, 'or')}"
        yield Idea("double-corner", board.side, words, (*line, str(holding[0])), holding[0].path[-1])


def _is_level(position: Position) -> bool:
    return position.board[0].bit_count() == position.board[1].bit_count()


def _lacks_opposition(position: Position) -> bool:
    """With level pieces, the mover has "the move" if an odd number stand on its own back row and every second one."""
    back_row = 0 if position.side == "red" else 7
    in_system = sum((row_and_column(square)[0] - back_row) % 2 == 0 for square in position.pieces())
    return _is_level(position) and in_system % 2 == 0


def _is_zugzwang(lost: Position) -> bool:
    """Whether the mover would not lose if it were the enemy's turn. No capture may be pending."""
    passed = Position.from_setup(lost.setup._replace(side=other(lost.side)), lost.rules)
    moves = [*lost.legal_moves(), *passed.legal_moves()]
    return not (lost.outcome() or any(move.captured for move in moves)) and probe(passed).result != "win"
