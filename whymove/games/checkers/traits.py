"""The counts of a checkers board that a side may care about, and the events of a plan."""

from collections.abc import Sequence

import numpy as np

from checkers.bitboard import INDEX_OF, SQUARES, row_and_column
from checkers.movegen import jumpers
from checkers.position import Position
from mining.behaviour import Term
from whymove.games.traits import Trait, Traits

# Arrays have a column for each square, as the side in question sees the board from its own end.
_BIT = np.array([INDEX_OF[square] for square in SQUARES])
_ROW, _COLUMN = np.array([row_and_column(square) for square in SQUARES]).T
_UP, _ACROSS = _ROW - _ROW[:, None], abs(_COLUMN - _COLUMN[:, None])
_STEPS = np.maximum(abs(_UP), _ACROSS)
_WITHIN = [(steps >= _STEPS).astype(float) for steps in range(7)]
_FORWARD, _BACKWARD = (((up == _UP) & (_ACROSS == 1)).astype(float) for up in (1, -1))
_INWARD = np.minimum(_COLUMN, 7 - _COLUMN)

COUNTED = (
    Trait("pieces", "piece", "", "being ahead in pieces", "giving pieces away"),
    Trait("back_row", "man", "on its back row", "keeping its back row", "moving its men off the back row"),
    Trait("edge", "piece", "on the side edges", "having pieces on the edge", "keeping off the edge"),
    Trait("centre", "piece", "in the centre", "holding the centre", "keeping out of the centre"),
    Trait("core", "piece", "on the four centre squares", "holding the very centre", "leaving the very centre"),
    Trait("kings", "king", "", "getting kings", "putting off crowning"),
    Trait("across", "man", "in the enemy's half", "advancing into the enemy's half", "staying in its own half"),
    Trait("advance", "row", "of advance, over all its men", "advancing its men", "holding its men back"),
    Trait("left", "piece", "on its left wing", "having pieces on its left", "having pieces on its right"),
    Trait("pairs", "pair", "of neighbouring pieces", "keeping its pieces together", "spreading its pieces out"),
    Trait("mobility", "step", "open to its pieces", "keeping its mobility", "having few moves"),
    Trait("corners", "piece", "in the double corners", "holding the double corners", "leaving the double corners"),
    Trait("diagonal", "piece", "on the long diagonal", "holding the long diagonal", "leaving the long diagonal"),
    Trait("inward", "column", "between its pieces and the sides", "keeping to the centre", "keeping to the edges"),
    Trait("distance", "step", "between its pieces and the enemy", "keeping its distance", "closing in"),
    Trait("spread", "step", "between pairs of its pieces", "spreading out", "keeping its pieces together"),
    Trait("total", "piece", "(its own and the enemy's)", "avoiding trades", "trading pieces"),
)  # fmt: skip

EVENTS = (
    Term("captures", "captures"),
    Term("crowns", "crowns"),
    Term("offers a trade", "trades"),
    Term("threatens a capture", "threatens"),
    Term("leaves its back row", "leaves_back_row"),
    Term("moves into the centre", "centre", ">=", 2),
    Term("moves to the edge", "centring", "<=", -1),
)


def count(positions: Sequence[Position]) -> np.ndarray:
    movers = np.array([position.board for position in positions], np.int64).reshape(-1, 3, 1) >> _BIT & 1
    is_red = np.array([position.side == "red" for position in positions])[:, None, None]
    others = movers[:, (1, 0, 2), ::-1]
    return np.stack([_count(np.where(is_mover, movers, others)) for is_mover in (is_red, ~is_red)], axis=1)


def _count(boards: np.ndarray) -> np.ndarray:
    own, enemy, crowned = boards.swapaxes(0, 1).astype(float)
    kings, men, empty = own * crowned, own * (1 - crowned), 1 - own - enemy
    nearest = sum((enemy @ within == 0).astype(float) for within in _WITHIN)
    squares = {
        "pieces": own,
        "back_row": men * (_ROW == 0),
        "edge": own * (_INWARD == 0),
        "centre": own * np.isin(SQUARES, (10, 11, 14, 15, 18, 19, 22, 23)),
        "core": own * np.isin(SQUARES, (14, 15, 18, 19)),
        "kings": kings,
        "across": men * (_ROW >= 4),
        "advance": men * _ROW + kings * 7,
        "left": own * (_COLUMN < 4),
        "pairs": own @ _FORWARD * own,
        "mobility": (own @ _FORWARD + kings @ _BACKWARD) * empty,
        "corners": own * np.isin(SQUARES, (1, 5, 28, 32)),
        "diagonal": own * (_ROW == _COLUMN),
        "inward": own * _INWARD,
        "distance": own * nearest,
        "spread": own @ np.triu(_STEPS) * own,
        "total": own + enemy,
    }
    return np.column_stack([squares[trait.name].sum(axis=1) for trait in COUNTED]).astype(int)


def settled(position: Position) -> Position:
    """The position once the forced captures are over, where each side takes the first of its longest."""
    while position.rules.must_capture and jumpers(*position.board):
        position = position.play(max(position.legal_moves(), key=lambda move: len(move.captured)))
    return position


TRAITS = Traits(EVENTS, COUNTED, count, settled)
