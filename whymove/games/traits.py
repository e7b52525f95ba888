"""What a game can say of a future: the counts of a board that a side may care about, and the events of a plan."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from mining.behaviour import Term

Whose = Literal["own", "enemy", "lead"]  # a player's count, its enemy's, or the first less the second


class Trait(NamedTuple):
    """A count that each side has in every position, such as its men on the back row."""

    name: str
    noun: str  # what is counted: `man`
    where: str  # follows the noun: `on its back row`
    more: str  # the aim of a side that wants the count high: `keeping its back row`
    less: str
    whose: Whose = "lead"  # what an agent heeds of it; a game leaves this as it is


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
    """

    events: Sequence[Term]
    counted: Sequence[Trait] = ()
    count: Callable[[Sequence[Any]], np.ndarray] = _no_counts
    settled: Callable[[Any], Any] = _as_it_is
