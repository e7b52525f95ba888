"""The counts of a Connect Four board that a side may care about, and the events of a plan."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from mining.behaviour import Term
from whymove.games.traits import Trait, Traits, region

if TYPE_CHECKING:
    from whymove.games.connect_four import ConnectFour

_USUAL = (
    Trait("centre", "disc", "in the centre column", "holding the centre column", "keeping out of the centre column"),
    Trait("middle", "disc", "in the middle columns", "playing near the centre", "keeping away from the centre"),
    Trait("edge", "disc", "in the edge columns", "playing in the edge columns", "keeping out of the edge columns"),
    Trait("outward", "column", "between its discs and the centre", "playing towards the edges", "playing centrally"),
    Trait("left", "disc", "left of the centre", "playing on the left", "keeping off the left side"),
    Trait("right", "disc", "right of the centre", "playing on the right", "keeping off the right side"),
    Trait("bottom", "disc", "on the bottom row", "holding the bottom row", "keeping off the bottom row"),
    Trait("height", "row", "of height", "stacking its discs high", "keeping its discs low"),
    Trait("odd", "disc", "on odd rows", "taking the odd rows", "taking the even rows"),
    Trait("threats", "almost complete line", "", "making threats", "holding back its threats"),
    Trait("twos", "half-built line", "", "building up its lines", "scattering its discs"),
    Trait("lines", "open line", "through its discs", "having open lines", "having few open lines"),
    Trait("blocked", "line", "denied to the enemy", "cutting the enemy's lines", "leaving the enemy's lines open"),
    Trait("stacked", "disc", "on top of its own", "stacking on its own discs", "not stacking on its own discs"),
    Trait("beside", "pair", "of discs side by side", "having discs side by side", "not having discs side by side"),
)  # fmt: skip
_UNUSUAL = (
    Trait("across", "half-built line", "along a row", "building horizontal lines", "not building horizontal lines"),
    Trait("upright", "half-built line", "up a column", "building vertical lines", "not building vertical lines"),
    Trait("slanting", "half-built line", "on a diagonal", "building diagonal lines", "not building diagonal lines"),
    Trait(
        "diagonal", "pair", "of discs that touch diagonally",
        "linking its discs diagonally", "not linking its discs diagonally",
    ),
    Trait("touching", "pair", "of touching discs", "keeping its discs together", "spreading its discs out"),
    Trait(
        "covering", "disc", "on top of an enemy disc",
        "playing on top of enemy discs", "not playing on top of enemy discs",
    ),
    Trait("contact", "contact", "with enemy discs", "playing next to enemy discs", "keeping away from enemy discs"),
    Trait("columns", "column", "with a disc of its own", "spreading over many columns", "keeping to few columns"),
    Trait("upper", "disc", "in the upper half", "playing high on the board", "playing low on the board"),
    Trait(
        "rightward", "column", "between its discs and the left edge",
        "playing towards the right", "playing towards the left",
    ),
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
    return Traits(EVENTS, _counted(game), partial(_count, game))


@cache
def _counted(game: ConnectFour) -> tuple[Trait, ...]:
    columns, rows = range(1, game.width + 1), range(1, game.height + 1)
    return (
        *_USUAL,
        *(trait._replace(sort="unusual") for trait in _UNUSUAL),
        *(region(f"column_{column}", "disc", f"in column {column}") for column in columns),
        *(region(f"row_{row}", "disc", f"on row {row} from the bottom") for row in rows),
        *(
            region(f"cell_{column}_{row}", "disc", f"in column {column}, row {row}", "place")
            for column in columns
            for row in rows
        ),
    )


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
    own, enemy, lines = discs > 0, discs < 0, _lines(game)
    mine, theirs = (side.reshape(len(discs), -1) @ lines for side in (own, enemy))
    column, row = np.arange(game.width)[:, None], np.arange(game.height)
    offset, twos = column - (game.width - 1) / 2, (mine >= 2) & (theirs == 0)
    cells = lines.reshape(game.width, game.height, -1)
    is_upright, is_across = (cells.sum(axis=axis).max(axis=0) > 1 for axis in (1, 0))
    beside, stacked, diagonal = _neighbours(own, own)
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
        "twos": twos,
        "lines": mine * (theirs == 0),  # A line counts once for each disc in it.
        "blocked": mine > 0,
        "stacked": stacked,
        "beside": beside,
        "across": twos & is_across,
        "upright": twos & is_upright,
        "slanting": twos & ~is_across & ~is_upright,
        "diagonal": diagonal,
        "touching": beside + stacked + diagonal,
        "covering": _neighbours(own, enemy)[1],
        "contact": sum(_neighbours(own, enemy)) + sum(_neighbours(enemy, own)),
        "columns": own.any(axis=2),
        "upper": own & (2 * row >= game.height),
        "rightward": own * column,
    }
    named = [counted[one.name].reshape(len(discs), -1).sum(axis=1) for one in (*_USUAL, *_UNUSUAL)]
    return np.column_stack([*named, own.sum(axis=2), own.sum(axis=1), own.reshape(len(discs), -1)]).astype(
        int
    )


def _neighbours(these: np.ndarray, those: np.ndarray) -> list[np.ndarray]:
    """How often one of these discs lies just right of one of those, just above one, and diagonally right of one."""
    beside, above = these[:, 1:] & those[:, :-1], these[:, :, 1:] & those[:, :, :-1]
    rising, falling = these[:, 1:, 1:] & those[:, :-1, :-1], these[:, 1:, :-1] & those[:, :-1, 1:]
    return [pairs.sum(axis=(1, 2)) for pairs in (beside, above, rising + falling.astype(int))]
