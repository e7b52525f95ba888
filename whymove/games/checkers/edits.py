"""Nearby positions in checkers: a piece is moved a step, crowned, uncrowned, removed or added."""

from collections.abc import Iterator, Sequence

from checkers.bitboard import CROWN_ROW, HOME_ROW, SQUARES, bits_of, row_and_column
from checkers.fen import MAX_PIECES, Setup
from checkers.move import Move
from checkers.position import Position
from whymove.games.edits import ADDED_OR_REMOVED, ALTERED, MOVED, Edit

Pieces = dict[int, tuple[str, bool]]  # the side of the piece on each square, and whether it is a king
Change = tuple[Pieces, str, tuple[int, ...], int, str]  # an `Edit` that has pieces in place of a position

_LAST_ROW = {"red": CROWN_ROW, "white": HOME_ROW}


def _distance(square: int, other: int) -> int:
    (row, column), (other_row, other_column) = row_and_column(square), row_and_column(other)
    return max(abs(row - other_row), abs(column - other_column))


DISTANCES = {square: {other: _distance(square, other) for other in SQUARES} for square in SQUARES}


def edits(position: Position, moves: Sequence[Move]) -> Iterator[Edit]:
    """Small changes near the squares of `moves` come first. The positions have no history."""
    path = [square for move in moves for square in move.path]

    def remoteness(change: Change) -> int:
        _, _, squares, size, _ = change
        return size + min(DISTANCES[square][other] for square in squares for other in path)

    pieces: Pieces = {square: (piece.side, piece.king) for square, piece in position.pieces().items()}
    for changed, *described in sorted(_changes(pieces), key=remoteness):
        yield Edit(_position(position, changed), *described)  # type: ignore[arg-type]


def _changes(pieces: Pieces) -> Iterator[Change]:
    empty = [square for square in SQUARES if square not in pieces]
    # Before the first crowning, a king in its own half is too far from the game to teach anything.
    has_kings = any(king for _, king in pieces.values())
    for square, (side, king) in pieces.items():
        name = f"{side}'s {'king' if king else 'man'} on {square}"
        others = {other: piece for other, piece in pieces.items() if other != square}
        for target in empty:
            if DISTANCES[square][target] == 1 and (king or _holds_man(target, side)):
                yield (
                    others | {target: (side, king)},
                    f"{name} stood on {target}",
                    (square, target),
                    MOVED,
                    "",
                )
        if _holds_man(square, side) and (has_kings or (square > 16) == (side == "red")):
            words = f"{name} were a {'man' if king else 'king'}"
            yield others | {square: (side, not king)}, words, (square,), ALTERED, ""
        yield others, f"{name} were gone", (square,), ADDED_OR_REMOVED, name
    for side in _LAST_ROW:
        if sum(owner == side for owner, _ in pieces.values()) < MAX_PIECES:
            for square in (square for square in empty if _holds_man(square, side)):
                words = f"{side} also had a man on {square}"
                yield pieces | {square: (side, False)}, words, (square,), ADDED_OR_REMOVED, ""


def _holds_man(square: int, side: str) -> bool:
    """Whether a man can stand there uncrowned."""
    return not bits_of([square]) & _LAST_ROW[side]


def _position(like: Position, pieces: Pieces) -> Position:
    red = bits_of(square for square, (side, _) in pieces.items() if side == "red")
    kings = bits_of(square for square, (_, king) in pieces.items() if king)
    return Position.from_setup(Setup(like.side, red, bits_of(pieces) ^ red, kings), like.rules)
