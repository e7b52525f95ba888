"""The search for a net of up to five places, with any events between them.

A net is good if the weights of some kinds of move differ between its places. The search climbs from the best simple
nets. A step changes one transition, splits a place in two, merges two, or
begins the game in another.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations, product

import numpy as np

from mining.behaviour import kernels
from mining.behaviour.habit import Term
from mining.behaviour.logit import Logit
from mining.behaviour.model import Transition
from mining.behaviour.modes import InPlace, Machine, Mode, related_situations
from mining.behaviour.record import Sample

MAX_PLACES = 5

_MOST_EVENTS = 63  # each is a bit of an int64
_STARTS = 4  # of the climb
# The prices, in log-likelihood, of a weight that differs in a place and of a transition.
_WEIGHT_COST, _TRANSITION_COST = 3.0, 8.0
_PER_TRANSITION = (
    0.98  # the share of a net's gain that is left after each, since it makes the net harder to read
)
_LEAST_GAIN = 0.01  # for each decision
_PER_COLUMN = 0.6  # the share that counts of a place's next best column, since columns overlap
_NAMED_EVENTS = 3  # a place's name lists the events that begin and end it, unless they are more


@dataclass(frozen=True)
class Stage(InPlace):
    """One place of a net whose transitions are all events. Of two that fire together, the earlier is taken."""

    transitions: tuple[Transition, ...]
    number: int  # from 0

    @property
    def place(self) -> int:
        return self.number

    @cached_property
    def machine(self) -> Machine:
        count = 1 + max(step.target for step in self.transitions)
        return Machine(
            tuple(_name(self.transitions, place, count) for place in range(count)), self.transitions
        )

    @property
    def text(self) -> str:
        return f"{'except ' if self.negated else ''}{self.machine.names[self.number]}"

    def holds(self, sample: Sample) -> np.ndarray:
        if self.transitions not in sample.memo:
            events = list(dict.fromkeys(step.event for step in self.transitions if step.event))
            sample.memo[self.transitions] = _Replay(sample, events).places(_table(self.transitions, events))
        return (sample.memo[self.transitions] == self.number) != self.negated


def _name(steps: Sequence[Transition], place: int, count: int) -> str:
    if len(steps) == count and len({step.event for step in steps}) == 1 and steps[-1].target == 0:
        times = ", ".join(str(place + count * laps) for laps in range(3))
        return f"in mode {place + 1} (after {steps[0].label} {times}, ... times)"
    begins = list(dict.fromkeys(step.label for step in steps if step.target == place))
    ends = list(dict.fromkeys(step.label for step in steps if step.source == place))
    if len(begins) + len(ends) > _NAMED_EVENTS:
        return f"in mode {place + 1}"
    since = [*(["the start"] if place == 0 else []), *([f"when {' or '.join(begins)}"] if begins else [])]
    span = f"from {' or '.join(since)} until {' or '.join(ends)}" if ends else f"once {' or '.join(begins)}"
    return f"in mode {place + 1} ({span})"


def _table(transitions: Sequence[Transition], events: Sequence[Term]) -> np.ndarray:
    """By place and event, the next place. It is the same place where there is no transition."""
    table = np.repeat(np.arange(MAX_PLACES, dtype=np.uint8)[:, None], len(events), axis=1)
    for step in transitions:
        table[step.source, events.index(step.event)] = step.target
    return table


class _Replay:
    """Runs nets over the games of a sample."""

    def __init__(self, sample: Sample, events: Sequence[Term]) -> None:
        record = sample.record
        self._bits = np.zeros(2 * len(record), np.int64)
        for bit, event in enumerate(events):
            self._bits[event.happens(record).ravel()] |= 1 << bit
        shift = sample.seat("own").astype(np.int64) * len(record)
        self._order = np.argsort(shift + sample.rows)
        self._starts, self._ends = (
            (shift + plies)[self._order] for plies in (record.start[sample.rows], sample.rows)
        )

    def totals(self, tables: np.ndarray, values: np.ndarray) -> np.ndarray:
        """By net and place, the sums of the decisions' values."""
        return self._run(tables, values[self._order])[0]

    def places(self, table: np.ndarray) -> np.ndarray:
        """The place at each decision."""
        return self._run(table[None], np.empty((len(self._order), 0), np.float32))[1][np.argsort(self._order)]

    def _run(self, tables: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        totals = np.zeros((len(tables), MAX_PLACES, values.shape[1]), np.float32)
        places = np.empty(len(values), np.uint8)
        leaving = _has_transition(tables) @ (1 << np.arange(tables.shape[2]))
        kernels.replay(tables, leaving, self._bits, self._starts, self._ends, values, totals, places)
        return totals, places


def _has_transition(tables: np.ndarray) -> np.ndarray:
    return tables != np.arange(MAX_PLACES)[:, None]


def mine_stages(fit: Logit, events: Sequence[Term], modes: Sequence[InPlace]) -> list[Stage]:
    """Find a net in whose places the weights of a logit's columns differ.

    Parameters
    ----------
    fit : Logit
        Of the decisions of whole games.
    events : sequence of Term
        What transitions may fire at.
    modes : sequence of InPlace
        Those that were found already. The net may grow from them, and must be better than they are.

    Returns
    -------
    list of Stage
        One for each place, or none.
    """
    events = list(events[:_MOST_EVENTS])
    replay, moments = _Replay(fit.sample, events), np.hstack(fit.moments(fit.columns))

    def best(tables: Sequence[np.ndarray], count: int = 1) -> list[tuple[float, np.ndarray]]:
        stacked = np.array(tables)
        steps = _has_transition(stacked).sum(axis=(1, 2))
        merits = _gains(replay.totals(stacked, moments)) * _PER_TRANSITION**steps - _TRANSITION_COST * steps
        return [(merits[index], tables[index]) for index in np.argsort(-merits, kind="stable")[:count]]

    @cache  # the climbs soon meet
    def best_next(table: bytes) -> tuple[float, np.ndarray]:
        return best(list(_neighbours(np.frombuffer(table, np.uint8).reshape(MAX_PLACES, -1))))[0]

    least, climbed = _LEAST_GAIN * len(fit.sample), []
    for merit, table in best(list(_seeds(events, modes)), _STARTS):
        while merit > least and (step := best_next(table.tobytes()))[0] > merit:
            merit, table = step
        climbed.append((merit, table))
    merit, table = max(climbed, key=lambda one: one[0])
    insides = (mode.holds(fit.sample).astype(np.float32) for mode in modes if isinstance(mode, Mode))
    simple = max((_gains(np.array([inside, 1 - inside]) @ moments) for inside in insides), default=0)
    if merit < max(simple, least):
        return []
    order = _reached(table)
    transitions = tuple(
        Transition(order.index(source), order.index(table[source, index]), event)
        for index, event in enumerate(events)
        for source in order
        if table[source, index] != source
    )
    if any(mode.machine.transitions == transitions for mode in modes):
        return []
    return [Stage(transitions, number) for number in range(len(order))]


def _gains(totals: np.ndarray) -> np.ndarray:
    """Estimate what a weight for each place and column would gain, from their summed residuals and variances."""
    residuals, variances = np.split(totals, 2, axis=-1)
    # The score test's estimate would be far too high where a rare move is always played.
    gains = residuals**2 / (2 * variances + abs(residuals) / 4 + 1)
    ranked = np.sort(gains - _WEIGHT_COST).clip(0)[..., ::-1]
    return (ranked @ _PER_COLUMN ** np.arange(ranked.shape[-1])).sum(axis=-1)


def _seeds(events: Sequence[Term], modes: Sequence[InPlace]) -> Iterator[np.ndarray]:
    """The known net, each event once and in a cycle, and the pairs of events that are related to the known modes."""
    yield from (_table(mode.transitions, events) for mode in modes[:1] if isinstance(mode, Stage))
    for event in events:
        yield _table([Transition(0, 1, event)], events)
        for count in range(2, MAX_PLACES + 1):
            yield _table([Transition(place, (place + 1) % count, event) for place in range(count)], events)
    for event in dict.fromkeys(
        mode.enter for mode in modes if isinstance(mode, Mode) and mode.enter in events
    ):
        for pair in related_situations(event, events):
            if isinstance(pair, Mode) and pair.leave in events:
                yield _table(pair.machine.transitions, events)


def _reached(table: np.ndarray) -> list[int]:
    """The places that the token can reach, the nearest first."""
    order = [0]
    for place in order:
        order += [target for target in dict.fromkeys(table[place].tolist()) if target not in order]
    return order


def _neighbours(table: np.ndarray) -> Iterator[np.ndarray]:
    places, events = _reached(table), range(table.shape[1])
    table = np.where(
        np.isin(np.arange(MAX_PLACES), places)[:, None], table, np.arange(MAX_PLACES, dtype=np.uint8)[:, None]
    )

    def changed(sources: int | list[int], event: int, target: int, base: np.ndarray = table) -> np.ndarray:
        other = base.copy()
        other[sources, event] = target
        return other

    yield from (changed(places, event, target) for event, target in product(events, places))
    for first in places[1:]:
        swap = np.arange(MAX_PLACES, dtype=np.uint8)
        swap[[0, first]] = first, 0
        yield swap[table[swap]]
    for gone, kept in permutations(places, 2):
        if gone:
            merged = np.where(table == gone, np.uint8(kept), table)
            merged[gone] = gone
            yield merged
    spare = min(set(range(MAX_PLACES + 1)) - set(places))
    for source, event in product(places, events):
        target = table[source, event]
        yield from (changed(source, event, other) for other in places if other != target)
        if target != source:
            without = changed(source, event, source)
            yield from (changed(source, other, target, without) for other in events)
        if spare < MAX_PLACES:
            # The event now leads to a copy of the place that it led to.
            split = changed(source, event, spare)
            split[spare] = np.where(table[target] == target, spare, table[target])
            yield split
