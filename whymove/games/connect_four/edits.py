"""Nearby positions in Connect Four: a top disc lies in another column, or two discs change places.

No disc can be added or removed alone, since the sides take turns. Each position is reached by a legal game.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any

from whymove.games.connect_four.board import Place, discs_of
from whymove.games.edits import ALTERED, MOVED, Edit
from whymove.games.openspiel import Action

if TYPE_CHECKING:
    from whymove.games.connect_four import ConnectFour

Discs = dict[Place, str]  # in the order of play


def edits(game: ConnectFour, position: Any, moves: Sequence[Action]) -> Iterator[Edit]:
    """Discs that share open lines with the cells of `moves` come first.

    The discs take turns, each with the edit that disturbs other lines least. Its first counts as its removal.
    """
    discs = discs_of(game, position.moves_played)
    heights = [sum(column == other for other, _ in discs) for column in range(game.width)]
    owned = [sum(game.cell(*place) for place in discs if discs[place] == side) for side in game.sides]
    # A move fills one cell, and opens the one above it.
    focus = sum({game.cell(move.number, heights[move.number] + up) for move in moves for up in (0, 1)})

    @cache
    def weight(place: Place) -> int:
        """How much goes on at a place. A line that is still open counts for more with each disc in it."""
        return sum(
            4 ** max(counts) * (8 if line & focus else 1)
            for line in game.lines[game.cell(*place)]
            if not min(counts := [(line & cells).bit_count() for cells in owned])
        )

    def changes(place: Place) -> list[tuple[int, Place]]:
        """The size and the other place of each edit of a disc, the least disturbing first."""
        column, row = place
        free = [(other, height) for other, height in enumerate(heights) if other != column]
        options = [(MOVED, other) for other in free if row + 1 == heights[column] and game.cell(*other)]
        options += [(ALTERED, other) for other in discs if discs[other] != discs[place]]
        return sorted(options, key=lambda option: (option[0], weight(option[1])))

    def name(place: Place) -> str:
        return "{}'s disc in column {} (row {})".format(discs[place], *_numbered(place))

    def edits_of(place: Place) -> Iterator[Edit]:
        removes = name(place)
        for size, other in changes(place):
            swapped = {place: other, other: place}
            if reached := _reached(game, {swapped.get(at, at): side for at, side in discs.items()}):
                how = (
                    f"lay in column {other[0] + 1}" if size == MOVED else f"and {name(other)} changed places"
                )
                # If the other disc weighs more, a change of mind would be about that one.
                removes = removes if size == MOVED or weight(other) < weight(place) else ""
                yield Edit(
                    reached, f"{name(place)} {how}", (_numbered(place), _numbered(other)), size, removes
                )
                removes = ""

    each_disc = map(edits_of, sorted(discs, key=weight, reverse=True))
    return filter(None, chain.from_iterable(zip_longest(*each_disc)))


def _numbered(place: Place) -> Place:
    return place[0] + 1, place[1] + 1


def _reached(game: ConnectFour, discs: Discs) -> Any:
    """The position with these discs, played as nearly in their order as can be. None if no game goes on there."""
    for side in game.sides:
        cells = sum(game.cell(*place) for place in discs if discs[place] == side)
        if any(line & cells == line for line in game.all_lines):
            return None

    @cache
    def order(heights: tuple[int, ...]) -> tuple[int, ...] | None:
        """The columns of the moves that are still to play."""
        if (ply := sum(heights)) == len(discs):
            return ()
        for (column, row), side in discs.items():
            if row == heights[column] and side == game.sides[ply % 2]:
                rest = order((*heights[:column], row + 1, *heights[column + 1 :]))
                if rest is not None:
                    return column, *rest
        return None

    if (columns := order((0,) * game.width)) is None:
        return None
    position = game.initial_state()
    for column in columns:
        position = position.after(game.action(position.state, column))
    return position
