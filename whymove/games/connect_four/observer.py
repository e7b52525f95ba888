"""What a watcher sees of a Connect Four move: what it lands on and which lines it touches, on the usual board.

A board is a set of bits, a column after another from the bottom left, with an empty bit over each column.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mining.behaviour import Habit, Term
from whymove.games.observer import Attribute, Event, Observer, Relation, Scale

_COLUMNS, _ROWS = 7, 6
_STRIDE = _ROWS + 1
_FLOOR = sum(1 << _STRIDE * column for column in range(_COLUMNS))
_COLUMN = (1 << _ROWS) - 1
_BOARD = _FLOOR * _COLUMN
_STEPS = {"vertical": (1,), "horizontal": (_STRIDE,), "diagonal": (_STRIDE - 1, _STRIDE + 1)}
_ALL_STEPS = sum(_STEPS.values(), ())


def _completions(discs: np.ndarray, steps: Sequence[int] = _ALL_STEPS) -> np.ndarray:
    """The cells that would give these discs four in a row."""
    cells = np.zeros_like(discs)
    for step in steps:
        before, after = discs << step & discs << 2 * step, discs >> step & discs >> 2 * step
        cells |= before & (discs << 3 * step | discs >> step) | after & (discs >> 3 * step | discs << step)
    return cells & _BOARD


def _line(cell: np.ndarray, discs: np.ndarray) -> np.ndarray:
    """The longest row that the cell makes with these discs."""
    lengths = []
    for step in _ALL_STEPS:
        row = cell
        for _ in range(3):
            row = row | (row << step | row >> step) & discs
        lengths.append(np.bitwise_count(row))
    return np.max(lengths, axis=0)


def _boards(position: Any) -> tuple[int, int]:
    """The mover's discs and the enemy's."""
    own = enemy = 0
    for move in position.moves_played:
        own, enemy = enemy, own | ((own | enemy) + (1 << _STRIDE * move.number)) & ~(own | enemy)
    return own, enemy


def _shifted(shift: int) -> Relation:
    columns = ("one column", "two columns", "three columns")[abs(shift) - 1]
    words = f"drops {columns} to the {'right' if shift > 0 else 'left'} of {{}}, wrapping at the edge"
    return Relation(
        f"{shift:+}", "column", "column", lambda now, then: (now - then - shift) % _COLUMNS == 0, words
    )


class ConnectFourObserver(Observer):
    identity = "column"
    attributes = (
        Attribute(
            "column",
            "drops in column {}",
            "drops in the same column as {}",
            scale=Scale(
                "drops in column {} or further left",
                "drops in column {} or further right",
                "drops furthest left",
                "drops furthest right",
                "drops to the left of {}",
                "drops to the right of {}",
                "drops in a column next to {}",
            ),
            parity="drops in an {}-numbered column",
            rested=(
                "drops in the column that it used longest ago",
                "drops in a column that it used in its last {} moves",
            ),
            used=(
                "drops in a column that it has used before",
                "drops in the column that it has used most",
                "drops in the column that it has used least",
            ),
        ),
        Attribute(
            "row",
            "lands on row {} from the bottom",
            "lands on the same row as {}",
            scale=Scale(
                "lands on row {} or lower",
                "lands on row {} or higher",
                "lands lowest, in the emptiest column",
                "lands highest, in the fullest column",
                "lands lower than {}",
                "lands higher than {}",
                "lands one row from {}",
            ),
            parity="lands on an {}-numbered row",
        ),
        Attribute(
            "off_centre",
            "drops {}",
            labels={
                1: "next to the centre column",
                2: "next to an edge column",
                3: "in an edge column",
                0: "in the centre column",
            },
            scale=Scale(
                "drops {} or further in",
                "drops {} or further out",
                "drops nearest the centre",
                "drops nearest an edge",
            ),
        ),
        Attribute(
            "lands_on", "lands on {}", labels={0: "the floor", 1: "a disc of its own", 2: "an enemy disc"}
        ),
    )
    relations = (
        Relation(
            "mirrored",
            "column",
            "column",
            lambda now, then: now + then == _COLUMNS + 1,
            "drops in the column that mirrors {}",
        ),
        *map(_shifted, (1, -1, 2, -2, 3, -3)),
        Relation(
            "half",
            "column",
            "column",
            lambda now, then: (now - 4) * (then - 4) > 0,
            "drops in the same half as {}",
        ),
        Relation(
            "other half",
            "column",
            "column",
            lambda now, then: (now - 4) * (then - 4) < 0,
            "drops in the other half from {}",
        ),
        Relation(
            "touches",
            "cell",
            "cell",
            lambda now, then: np.isin(abs(now - then), _ALL_STEPS),
            "lands touching {}",
        ),
        Relation(
            "diagonal",
            "cell",
            "cell",
            lambda now, then: np.isin(abs(now - then), _STEPS["diagonal"]),
            "lands diagonally next to {}",
        ),
        Relation(
            "close",
            "column",
            "column",
            lambda now, then: abs(now - then) <= 1,
            "drops within one column of {}",
        ),
        Relation(
            "two apart",
            "column",
            "column",
            lambda now, then: abs(now - then) == 2,
            "drops two columns from {}",
        ),
        Relation(
            "parity",
            "column",
            "column",
            lambda now, then: (now - then) % 2 == 0,
            "drops an even number of columns from {}",
            opposite="drops an odd number of columns from {}",
        ),
        Relation(
            "distance",
            "column",
            "column",
            lambda now, then: abs(now - then),
            "drops nearest to {}",
            "drops furthest from {}",
        ),
    )
    of_moves = (
        *(Term(f"allows a {line} win", f"allows_{line}") for line in _STEPS),
        Term("allows a horizontal or vertical win", "allows_straight"),
        *(Term(f"blocks a {line} win", f"blocks_{line}") for line in _STEPS),
        *(Term(f"wins with a {line} line", f"wins_{line}") for line in _STEPS),
        Term("makes two or more in a row", "own_line", ">=", 2),
        Term("makes three or more in a row", "own_line", ">=", 3),
        Term("makes the longest row of its own", "own_line", "highest"),
        Term("touches an enemy disc", "enemy_line", ">=", 2),
        Term("cuts off a row of two enemy discs or more", "enemy_line", ">=", 3),
        Term("cuts off the enemy's longest row", "enemy_line", "highest"),
        Term("leaves it the most threats", "winning_cells", "highest"),
        Term("lands beside a disc of its own", "beside_own"),
        Term("lands beside an enemy disc", "beside_enemy"),
        Term("drops in the column with most enemy discs", "enemy_in_column", "highest"),
        Term("drops in the column with fewest enemy discs", "enemy_in_column", "lowest"),
        Term("drops in a column that holds an enemy disc", "enemy_in_column"),
        Term("touches the most discs of its own", "own_around", "highest"),
        Term("touches the fewest discs of its own", "own_around", "lowest"),
        Term("touches the most enemy discs", "enemy_around", "highest"),
        Term("touches the fewest enemy discs", "enemy_around", "lowest"),
        Term("lands diagonally next to a disc of its own", "diagonal_own"),
        Term("lands diagonally next to an enemy disc", "diagonal_enemy"),
        Term("fills a column", "row", "==", _ROWS),
        Term("drops in the left half", "column", "<=", 3),
        Term("drops in the right half", "column", ">=", 5),
    )
    dangers = (
        ("allows_diagonal", "allows_straight"),
        ("allows_diagonal", "allows_vertical", "allows_horizontal"),
    )
    counts = (
        ("tallest", "when the fullest column holds {} discs"),
        ("centre_height", "when the centre column holds {} discs"),
    )
    events = (
        Event("blocks", "it blocks a win", "the enemy blocks a win"),
        Event("forces", "it threatens to win", "the enemy threatens to win"),
        Event("own_line", "it makes three in a row", "the enemy makes three in a row", ">=", 3),
        Event("off_centre", "it plays in an edge column", "the enemy plays in an edge column", "==", 3),
        Event("lands_on", "it covers an opposing disc", "the enemy covers one of its discs", "==", 2),
        Event("row", "it fills a column", "the enemy fills a column", "==", _ROWS),
        Event("column:same:own1", "it repeats its last column", "the enemy repeats its last column"),
        Event("column", "it plays in the left half", "the enemy plays in the left half", "<=", 3),
        Event("column", "it plays in the right half", "the enemy plays in the right half", ">=", 5),
        *(
            Event(
                "column",
                f"it plays in column {column}",
                f"the enemy plays in column {column}",
                "==",
                column,
            )
            for column in range(1, _COLUMNS + 1)
        ),
    )
    good_play = (
        *Observer.good_play,
        Habit((Term("leaves it more threats", "winning_cells", "most"),), weight=1),
        Habit((Term("makes a double threat", "double_threat"),), weight=1),
    )

    def attributes_of(self, positions: Sequence[Any]) -> dict[str, np.ndarray]:
        options = [
            (*boards, move.number)
            for position in positions
            for boards in [_boards(position)]
            for move in position.legal_moves()
        ]
        own, enemy, column = np.array(options, np.uint64).reshape(-1, 3).T
        whole_column = np.uint64(_COLUMN) << _STRIDE * column
        cell = ((own | enemy) + _FLOOR) & whole_column
        taken = own | enemy | cell
        playable, winning = (taken + _FLOOR) & _BOARD, _completions(own | cell) & ~taken
        beside = cell << _STRIDE | cell >> _STRIDE
        diagonal = beside << 1 | beside >> 1
        around = beside | diagonal | cell >> 1
        heights = np.array(
            [np.bitwise_count((own | enemy) >> _STRIDE * index & _COLUMN) for index in range(_COLUMNS)]
        )
        facts = {
            "lands_on": (own & cell >> 1 > 0) + 2 * (enemy & cell >> 1 > 0),
            "own_line": _line(cell, own),
            "enemy_line": _line(cell, enemy),
            "cell": np.bitwise_count(cell - 1),
            "own_around": np.bitwise_count(own & around),
            "enemy_around": np.bitwise_count(enemy & around),
            "diagonal_own": own & diagonal > 0,
            "diagonal_enemy": enemy & diagonal > 0,
            "tallest": heights.max(axis=0),
            "centre_height": heights[_COLUMNS // 2],
            "winning_cells": np.bitwise_count(winning),
            "beside_own": own & beside > 0,
            "beside_enemy": enemy & beside > 0,
            "enemy_in_column": np.bitwise_count(enemy & whole_column),
        }
        goes_on = _completions(own) & cell == 0
        for line, steps in _STEPS.items():
            facts[f"wins_{line}"] = _completions(own, steps) & cell > 0
            facts[f"blocks_{line}"] = _completions(enemy, steps) & cell > 0
            facts[f"allows_{line}"] = goes_on & (_completions(enemy, steps) & playable > 0)
        facts["allows_straight"] = facts["allows_vertical"] | facts["allows_horizontal"]
        return {name: values.astype(np.int8) for name, values in facts.items()}
