"""The modes that one or two events make, and the net of some habits' modes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from mining.behaviour.habit import Habit, Situation, Term
from mining.behaviour.model import Behaviour, Place, Transition
from mining.behaviour.record import Sample

_DURATIONS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)  # in the player's own moves
_TYPICAL_DURATIONS = (3, 8)
_ORDINALS = {2: "second", 3: "third", 4: "fourth", 5: "fifth"}
_RUNS = {2: "twice", 3: "three times"}


class Machine(NamedTuple):
    """A net with one token, which begins in the first place."""

    names: tuple[str, ...]  # of the places
    transitions: tuple[Transition, ...]


@dataclass(frozen=True)
class InPlace(ABC):
    """The situation that a machine's token is in one place or, if negated, in any other."""

    negated: bool = field(default=False, kw_only=True)

    def __invert__(self) -> Self:
        return replace(self, negated=not self.negated)

    @property
    @abstractmethod
    def machine(self) -> Machine: ...

    @property
    @abstractmethod
    def place(self) -> int: ...

    @property
    @abstractmethod
    def text(self) -> str: ...

    @abstractmethod
    def holds(self, sample: Sample) -> np.ndarray: ...


@dataclass(frozen=True)
class Mode(InPlace):
    """It begins once an event has come so many `times`.

    It ends at another event, at the same one again, after so many own moves, or never.
    """

    enter: Term
    leave: Term | None = None  # it also sets the count back
    moves: int = 0
    times: int = 1

    @property
    def text(self) -> str:
        enter = self.enter.words
        if self.moves:
            return f"{'except ' if self.negated else ''}in the {self.moves} moves after {enter}"
        if self.leave is None:
            count = f" for the {_ORDINALS[self.times]} time" if self.times > 1 else ""
            return f"{'until' if self.negated else 'once'} {enter}{count}"
        if self.leave == self.enter:
            return f"after an {'even' if self.negated else 'odd'} number of times that {enter}"
        if self.times > 1:
            return f"{'except ' if self.negated else ''}right after {enter} {_RUNS[self.times]} in a row"
        if self.negated:
            return f"at first, and from when {self.leave.words} until {enter}"
        return f"from when {enter} until {self.leave.words}"

    def holds(self, sample: Sample) -> np.ndarray:
        entered, start = _Occurrences.of(sample, self.enter), sample.record.start[sample.rows]
        if self.moves:
            active = entered.moves_ago <= self.moves
        elif self.leave == self.enter:
            active = entered.in_game % 2 == 1
        elif self.leave is None:
            active = entered.in_game >= self.times
        elif self.times > 1:
            active = entered.since(_Occurrences.of(sample, self.leave).latest.clip(start)) >= self.times
        else:
            active = entered.latest >= _Occurrences.of(sample, self.leave).latest.clip(0)
        return active != self.negated

    @property
    def place(self) -> int:
        return self.times

    @cached_property
    def machine(self) -> Machine:
        """The places before the mode count the event."""
        inside, last = replace(self, negated=False), self.times
        steps = [Transition(count, count + 1, self.enter) for count in range(last)]
        # Where the event recurs, the moves are counted anew; and a move that is both events stays in the mode.
        if self.moves or (self.leave and last == 1 and self.leave != self.enter):
            steps.append(Transition(last, last, self.enter))
        if self.moves or self.leave:
            steps += [Transition(count + 1, 0, self.leave, self.moves) for count in range(last)]
        if last == 1:
            return Machine(((~inside).text, inside.text), tuple(steps))
        counts = (f"with the count at {count} of {last}" for count in range(last))
        return Machine((*counts, inside.text), tuple(steps))


@dataclass(frozen=True, eq=False)
class _Occurrences:
    """The plies at which an event happened, as the mover of each decision of a sample saw them."""

    sample: Sample
    keys: np.ndarray  # the plies as the first side saw them, and then as the second did, numbered on

    @classmethod
    def of(cls, sample: Sample, event: Term) -> _Occurrences:
        if (cls, event) not in sample.memo:
            sample.memo[cls, event] = cls(sample, np.flatnonzero(event.happens(sample.record)))
        return sample.memo[cls, event]

    @cached_property
    def _shift(self) -> np.ndarray:
        return self.sample.seat("own").astype(np.int64) * len(self.sample.record)

    @cached_property
    def _before(self) -> np.ndarray:
        return np.searchsorted(self.keys, self._shift + self.sample.rows)

    def since(self, plies: np.ndarray) -> np.ndarray:
        """How often it happened from these plies on."""
        return self._before - np.searchsorted(self.keys, self._shift + plies)

    @cached_property
    def in_game(self) -> np.ndarray:
        return self.since(self.sample.record.start[self.sample.rows])

    @cached_property
    def latest(self) -> np.ndarray:
        """Its last ply in this game, or -1."""
        plies = np.append(self.keys, -1)[self._before - 1] - self._shift
        return np.where(plies >= self.sample.record.start[self.sample.rows], plies, -1)

    @cached_property
    def moves_ago(self) -> np.ndarray:
        return np.where(self.latest >= 0, self.sample.moves_since(self.latest), len(self.sample.record))


def last_time(event: Term, sample: Sample) -> np.ndarray:
    """For each decision, the ply at which an event last happened in its game, or -1."""
    return _Occurrences.of(sample, event).latest


def typical_modes(events: Sequence[Term]) -> Iterator[Mode]:
    """Enough modes to show whether an event matters. `related_situations` then has the one that fits best."""
    yield from map(Mode, events)
    yield from (Mode(event, moves=moves) for event in events for moves in _TYPICAL_DURATIONS)
    yield from (Mode(event, event) for event in events)


def related_situations(event: Term, events: Sequence[Term]) -> Iterator[Situation]:
    """Every mode that this event begins or ends, the simplest first, and the single moves that come later."""
    if event.of != "either":
        yield from (
            replace(event, words=f"on the {nth} move after {event.words}", back=back)
            for back, nth in _ORDINALS.items()
        )
    yield Mode(event)
    yield from (Mode(event, moves=moves) for moves in _DURATIONS)
    yield from (Mode(event, times=times) for times in _ORDINALS)
    yield Mode(event, event)
    otherwise = replace(~event, opposite="the run is broken")
    yield from (Mode(event, otherwise, times=times) for times in _RUNS)
    for other in events:
        if other != event and "either" not in (event.of, other.of):
            yield from (Mode(event, other), Mode(other, event))


def events_in(situations: Sequence[Situation], events: Sequence[Term]) -> list[Term]:
    """The events that these situations speak of."""
    terms = [
        term
        for part in situations
        for term in ((part.enter, part.leave) if isinstance(part, Mode) else [part])
    ]
    tests = {(term.of, term.fact, term.test, term.value) for term in terms if isinstance(term, Term)}
    return [event for event in events if (event.of, event.fact, event.test, event.value) in tests]


def mode_of(habit: Habit) -> InPlace | None:
    """The place that a habit holds inside or outside of."""
    return next((part for part in habit.when if isinstance(part, InPlace)), None)


def modes_of(habits: Sequence[Habit]) -> list[InPlace]:
    """The places that these habits hold inside or outside of."""
    return [*dict.fromkeys(replace(mode, negated=False) for mode in map(mode_of, habits) if mode)]


def net_of(habits: Sequence[Habit]) -> Behaviour:
    """The net that weighs moves as these habits do. Each machine has a token of its own."""
    everywhere = tuple(habit for habit in habits if not mode_of(habit))
    confined = [
        (mode, replace(habit, when=tuple(part for part in habit.when if part != mode)))
        for habit in habits
        if (mode := mode_of(habit))
    ]
    places, transitions = list[Place](), list[Transition]()
    for machine in dict.fromkeys(mode.machine for mode, _ in confined):
        first = len(places)
        transitions += [
            replace(step, source=first + step.source, target=first + step.target)
            for step in machine.transitions
        ]
        for place, name in enumerate(machine.names):
            held = (
                habit
                for mode, habit in confined
                if mode.machine == machine and (mode.place == place) != mode.negated
            )
            places.append(Place(name, tuple(held), initial=not place))
    return Behaviour(everywhere, tuple(places), tuple(transitions)) if places else Behaviour(everywhere)
