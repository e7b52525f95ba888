"""The modes that the miner tries, and the net that they make."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Self

import numpy as np

from mining.behaviour.habit import Habit, Term
from mining.behaviour.model import Behaviour, Place, Transition
from mining.behaviour.record import Sample

DURATIONS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15)  # in the player's own moves


@dataclass(frozen=True)
class Mode:
    """It begins at an event. It ends at another, at the same one again, after so many own moves, or never."""

    enter: Term
    leave: Term | None = None
    moves: int = 0
    negated: bool = False

    def __invert__(self) -> Self:
        return replace(self, negated=not self.negated)

    @property
    def text(self) -> str:
        enter = self.enter.words
        if self.moves:
            if self.negated:
                return f"except in the {self.moves} moves after {enter}"
            return f"for {self.moves} moves after {enter}"
        if self.leave is None:
            return f"until {enter}" if self.negated else f"once {enter}"
        if self.leave == self.enter:
            return f"after an {'even' if self.negated else 'odd'} number of times that {enter}"
        if self.negated:
            return f"at first, and from when {self.leave.words} until {enter}"
        return f"from when {enter} until {self.leave.words}"

    def holds(self, sample: Sample) -> np.ndarray:
        entered = _latest(sample, self.enter)
        if self.moves:
            active = (entered >= 0) & (sample.moves_since(entered) <= self.moves)
        elif self.leave == self.enter:
            counts = sample.record.running_count(self.enter.happens(sample.record))
            active = (entered >= 0) & (counts[sample.seat(self.enter.of), entered] % 2 == 1)
        else:
            active = (entered >= 0) & (entered >= (_latest(sample, self.leave) if self.leave else 0))
        return active != self.negated

    def transitions(self, outside: int, inside: int) -> Iterator[Transition]:
        yield Transition(outside, inside, self.enter)
        # Where the event recurs, the count starts again; and a move that is both events stays in the mode.
        if self.moves or (self.leave and self.leave != self.enter and self.leave.of == self.enter.of):
            yield Transition(inside, inside, self.enter)
        if self.moves or self.leave:
            yield Transition(inside, outside, self.leave, self.moves)


def _latest(sample: Sample, event: Term) -> np.ndarray:
    """The last ply before each decision at which the event happened, or -1."""
    if ("latest", event) not in sample.memo:
        plies = sample.record.latest(event.happens(sample.record))
        sample.memo["latest", event] = plies[sample.seat(event.of), sample.rows]
    return sample.memo["latest", event]


def possible_modes(events: Sequence[Term]) -> list[Mode]:
    """Every mode that these events can make, the simplest first."""
    return [
        *(Mode(event) for event in events),
        *(Mode(event, moves=moves) for event in events for moves in DURATIONS),
        *(Mode(enter, leave) for enter, leave in permutations(events, 2)),
        *(Mode(event, event) for event in events),
    ]


def mode_of(habit: Habit) -> Mode | None:
    """The mode that a habit holds inside or outside of."""
    return next((replace(part, negated=False) for part in habit.when if isinstance(part, Mode)), None)


def net_of(habits: Sequence[Habit]) -> Behaviour:
    """The net that weighs moves as these habits do. Each mode is a pair of places with a token of its own."""
    everywhere = tuple(habit for habit in habits if not mode_of(habit))
    places, transitions = list[Place](), list[Transition]()
    for mode in dict.fromkeys(filter(None, map(mode_of, habits))):
        transitions += mode.transitions(len(places), len(places) + 1)
        for part in ~mode, mode:
            held = tuple(
                replace(habit, when=tuple(other for other in habit.when if other != part))
                for habit in habits
                if part in habit.when
            )
            places.append(Place(part.text, held, initial=part.negated))
    return Behaviour(everywhere, tuple(places), tuple(transitions)) if places else Behaviour(everywhere)
