"""What a game can say of a future: the counts of a board that a side may care about, and the events of a plan."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from mining.behaviour import Term

Whose = Literal["own", "enemy", "lead"]  # a player's count, its enemy's, or the first less the second
# Only an own agent is suspected of an `unusual` taste. A `place` counts the piece on one square or cell.
Sort = Literal["usual", "unusual", "place"]


class Trait(NamedTuple):
    """A count that each side has in every position, such as its men on the back row."""

    name: str
    noun: str  # what is counted: `man`
    where: str  # follows the noun: `on its back row`
    more: str  # the aim of a side that wants the count high: `keeping its back row`
    less: str
    whose: Whose = "lead"  # what an agent heeds of it; a game leaves this as it is
    sort: Sort = "usual"
    is_shared: bool = False  # it is the same for both sides


def region(name: str, noun: str, where: str, sort: Sort = "unusual") -> Trait:
    """The pieces in some part of the board."""
    some = f"a {noun}" if sort == "place" else f"{noun}s"
    preposition, part = where.split(" ", 1)
    avoiding = f"keeping {'off' if preposition == 'on' else 'out of'} {part}"
    return Trait(name, noun, where, f"having {some} {where}", avoiding, sort=sort)


class Piece(NamedTuple):
    side: str
    noun: str
    place: int


class Shift(NamedTuple):
    """Moving the piece on one place to another, outside the rules."""

    start: int
    end: int


class Virtue(NamedTuple):
    """A trait of which players want more (1) or less (-1)."""

    trait: str
    sign: int
    own: str  # the aim of improving one's own count: `to guard its back row`
    enemy: str  # and of worsening that of the enemy, which stands for `{}`


class Pieces(NamedTuple):
    """How a game's pieces are moved by hand, so that an evaluation can be read piece by piece."""

    located: Callable[[Any], dict[Hashable, Piece]]  # by what tells a piece from the others throughout a game
    is_near: Callable[[int, int], bool]  # whether a piece may be moved between two places
    shifted: Callable[[Any, Shift], Any]  # None if that cannot be, or a capture would follow
    steps: Callable[[Any], Iterable[Shift]]  # small ones, of both sides
    virtues: Sequence[Virtue]  # the most telling first


def _as_it_is(position: Any) -> Any:
    return position


def _no_counts(positions: Sequence[Any]) -> np.ndarray:
    return np.empty((len(positions), 2, 0), int)


@dataclass(frozen=True)
class Traits:
    """A game's words for futures.

    Parameters
    ----------
    events : sequence of Term
        The kinds of move that a plan is told in. A move counts as the first that it is.
    counted : sequence of Trait
    count : function
        Takes positions, and returns an array by position, side (as in `Game.sides`) and trait.
    settled : function
        Takes a position, and returns it with any exchange played out. Traits are counted there.
    pieces : Pieces, optional
    """

    events: Sequence[Term]
    counted: Sequence[Trait] = ()
    count: Callable[[Sequence[Any]], np.ndarray] = _no_counts
    settled: Callable[[Any], Any] = _as_it_is
    pieces: Pieces | None = None
