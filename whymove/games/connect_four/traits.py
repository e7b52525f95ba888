"""The counts of a Connect Four board that a side may care about, and the events of a plan."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from mining.behaviour import Term
from whymove.games.traits import Trait, Traits

if TYPE_CHECKING:
    from whymove.games.connect_four import ConnectFour

COUNTED = (
    Trait("centre", "disc", "in the centre column", "holding the centre column", "keeping out of the centre column"),
    Trait("middle", "disc", "in the middle columns", "playing near the centre", "keeping away from the centre"),
    Trait("edge", "disc", "in the edge columns", "playing in the edge columns", "keeping out of the edge columns"),
    Trait("outward", "column", "between its discs and the centre", "playing towards the edges", "playing centrally"),
    Trait("left", "disc", "left of the centre", "playing on the left", "keeping off the left side"),
    Trait("right", "disc", "right of the centre", "playing on the right", "keeping off the right side"),
    Trait("bottom", "disc", "on the bottom row", "holding the bottom row", "keeping off the bottom row"),
    Trait("height", "row", "of height, over all its discs", "stacking its discs high", "keeping its discs low"),
    Trait("odd", "disc", "on odd rows", "taking the odd rows", "taking the even rows"),
    Trait("threats", "line", "one disc short of a win", "making threats", "holding back its threats"),
    Trait("twos", "half-built line", "", "building up its lines", "scattering its discs"),
    Trait("lines", "open line", "through its discs", "having open lines", "having few open lines"),
    Trait("blocked", "line", "denied to the enemy", "cutting the enemy's lines", "leaving the enemy's lines open"),
    Trait("stacked", "disc", "on top of its own", "stacking on its own discs", "not stacking on its own discs"),
    Trait("beside", "pair", "of discs side by side", "having discs side by side", "not having discs side by side"),
)  # fmt: skip

EVENTS = (
    Term("wins", "wins"),
    Term("makes a double threat", "double_threat"),
    Term("blocks a win", "blocks"),
    Term("threatens to win", "forces"),
    Term("makes an odd-row threat", "odd_threat"),
    Term("makes an even-row threat", "even_threat"),
    Term("plays in the centre", "off_centre", "<=", 0),
)


def traits_of(game: ConnectFour) -> Traits:
    return Traits(EVENTS, COUNTED, partial(_count, game))


@cache
def _lines(game: ConnectFour) -> np.ndarray:
    """A row for each cell, column by column from the bottom, and a column for each winning line."""
    cells = [game.cell(column, row) for column in range(game.width) for row in range(game.height)]
    lines = sorted(set().union(*game.lines.values()))
    return np.array([[bool(cell & line) for line in lines] for cell in cells], float)


def _count(game: ConnectFour, positions: Sequence[Any]) -> np.ndarray:
    # By position, column and row: 1 for a disc of the first side, and -1 for one of the second.
    boards = [[0] * game.width * game.height for _ in positions]
    for board, position in zip(boards, positions, strict=True):
        landing = list(range(0, len(board), game.height))
        for ply, move in enumerate(position.moves_played):
            board[landing[move.number]] = -1 if ply % 2 else 1
            landing[move.number] += 1
    discs = np.array(boards, np.int8).reshape(-1, game.width, game.height)
    return np.stack([_of_side(game, discs), _of_side(game, -discs)], axis=1)


def _of_side(game: ConnectFour, discs: np.ndarray) -> np.ndarray:
    own = discs > 0
    mine, theirs = ((discs == sign).reshape(len(discs), -1) @ _lines(game) for sign in (1, -1))
    offset, row = np.arange(game.width)[:, None] - (game.width - 1) / 2, np.arange(game.height)
    counted = {
        "centre": own & (abs(offset) < 1),
        "middle": own & (abs(offset) < 2),
        "edge": own & (abs(offset) == offset.max()),
        "outward": own * abs(offset).astype(int),
        "left": own & (offset < 0),
        "right": own & (offset > 0),
        "bottom": own & (row == 0),
        "height": own * (row + 1),
        "odd": own & (row % 2 == 0),
        "threats": (mine == game.length - 1) & (theirs == 0),
        "twos": (mine >= 2) & (theirs == 0),
        "lines": mine * (theirs == 0),  # A line counts once for each disc in it.
        "blocked": mine > 0,
        "stacked": own[:, :, 1:] & own[:, :, :-1],
        "beside": own[:, 1:] & own[:, :-1],
    }
    return np.column_stack([counted[one.name].reshape(len(discs), -1).sum(axis=1) for one in COUNTED]).astype(
        int
    )
