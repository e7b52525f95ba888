"""Moving one checkers piece by hand, to learn what its square is worth to an evaluation."""

from collections.abc import Hashable, Iterator

from checkers.bitboard import CROWN_ROW, HOME_ROW, INDEX_OF, SQUARE_AT, SQUARES, WIDTH
from checkers.movegen import jumpers
from checkers.position import Position
from checkers.rules import other
from whymove.games.checkers.edits import DISTANCES
from whymove.games.traits import Piece, Pieces, Shift, Virtue

FURTHEST = 2  # steps. A piece that is moved further makes a board that the evaluation has never met.

VIRTUES = (
    Virtue("runaways", 1, "to have a clear run for a king", "to deny {} a clear run for a king"),
    Virtue("back_row", 1, "to guard its back row", "to weaken {}'s back row"),
    Virtue("king_centre", 1, "to keep its king central", "to keep {}'s king near the rim"),
    Virtue("centre", 1, "to hold the centre", "to keep {} out of the centre"),
    Virtue("edge", -1, "to keep off the edge", "to push {} to the edge"),
    Virtue("stuck", -1, "to keep its pieces free to move", "to tie {}'s pieces down"),
    Virtue("loose", -1, "to leave fewer gaps behind its pieces", "to open gaps behind {}'s pieces"),
    Virtue("safe", 1, "to keep more safe moves in hand", "to leave {} fewer safe moves"),
    Virtue("pairs", 1, "to keep its pieces together", "to split {}'s pieces"),
    Virtue("corners", 1, "to hold the double corner", "to draw {} out of the double corner"),
    Virtue("advance", 1, "to be nearer to crowning", "to hold {}'s men back"),
)

_INDEX = {"red": INDEX_OF, "white": {square: WIDTH - 1 - index for index, square in SQUARE_AT.items()}}
_AHEAD = {
    square: [one for one in SQUARES if DISTANCES[square][one] == 1 and one > square] for square in SQUARES
}


def located(position: Position) -> dict[Hashable, Piece]:
    (own, _, kings), index = position.board, _INDEX[position.side]
    sides, nouns = (other(position.side), position.side), ("man", "king")
    return {
        (side, number): Piece(side, nouns[kings >> index[square] & 1], square)
        for square, number in enumerate(position.ids)
        if number and (side := sides[own >> index[square] & 1])
    }


def is_near(square: int, target: int) -> bool:
    return DISTANCES[square][target] <= FURTHEST


def shifted(position: Position, shift: Shift) -> Position | None:
    (own, enemy, kings), ids = position.board, list(position.ids)
    start, end = (1 << _INDEX[position.side][square] for square in shift)
    last_row = 0 if kings & start else CROWN_ROW if own & start else HOME_ROW
    if end & (own | enemy | last_row):
        return None
    own, enemy, kings = (bits ^ start ^ end if bits & start else bits for bits in position.board)
    ids[shift.start], ids[shift.end] = 0, ids[shift.start]
    board = own, enemy, kings
    return None if jumpers(*board) else Position(board, position.side, position.rules, tuple(ids))


def steps(position: Position) -> Iterator[Shift]:
    """Each step forward of each piece."""
    for side, _, square in located(position).values():
        ahead = _AHEAD[square] if side == "red" else [33 - one for one in _AHEAD[33 - square]]
        yield from (Shift(square, one) for one in ahead)


PIECES = Pieces(located, is_near, shifted, steps, VIRTUES)
