"""The terms that a search may make habits of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from mining.behaviour.habit import Habit, Term


@dataclass(frozen=True)
class Language:
    """What habits may be made of. Of terms that mean the same, the earlier is used."""

    moves: Sequence[Term]
    situations: Sequence[Term]
    events: Sequence[Term]  # of the `own` or `enemy` side; they begin and end modes
    good_play: Sequence[Habit]  # each with the sign of its weight
