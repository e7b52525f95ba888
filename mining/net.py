"""A labelled Petri net with its initial and final marking. Importing this needs no other library."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple


class Transition(NamedTuple):
    label: str | None  # None for a silent transition
    inputs: tuple[int, ...]  # sorted places; an arc of weight 2 lists its place twice
    outputs: tuple[int, ...]


# A transition under construction, whose places may be named by anything.
Draft = tuple[str | None, Iterable[Hashable], Iterable[Hashable]]


@dataclass(frozen=True, repr=False)
class Net:
    """Places are numbered from 0. A marking lists a place once for each token on it."""

    places: int
    transitions: tuple[Transition, ...]
    initial: tuple[int, ...]
    final: tuple[int, ...]

    @classmethod
    def build(
        cls, transitions: Iterable[Draft], initial: Iterable[Hashable], final: Iterable[Hashable]
    ) -> Net:
        """Make a net in canonical order: neither the names of places nor the order of the parts matter."""
        return cls.as_listed(transitions, initial, final)._canonical()

    @classmethod
    def as_listed(
        cls, transitions: Iterable[Draft], initial: Iterable[Hashable], final: Iterable[Hashable]
    ) -> Net:
        """Make a net whose transitions keep their order, and whose places are numbered as they appear."""
        number: dict[Hashable, int] = {}

        def numbered(places: Iterable[Hashable]) -> tuple[int, ...]:
            return tuple(sorted(number.setdefault(place, len(number)) for place in places))

        start = numbered(initial)
        steps = tuple(Transition(label, numbered(ins), numbered(outs)) for label, ins, outs in transitions)
        end = numbered(final)
        return cls(len(number), steps, start, end)

    @classmethod
    def flower(cls, activities: Iterable[str]) -> Net:
        """Make the net that allows these activities in any order."""
        return cls.as_listed([(activity, [0], [0]) for activity in sorted(activities)], [0], [0])

    @cached_property
    def activities(self) -> tuple[str, ...]:
        return tuple(sorted({step.label for step in self.transitions if step.label is not None}))

    @cached_property
    def arcs(self) -> int:
        return sum(len(set(step.inputs)) + len(set(step.outputs)) for step in self.transitions)

    def __repr__(self) -> str:
        return f"<Net: {self.places} places, {len(self.transitions)} transitions, {self.arcs} arcs>"

    def to_pm4py(self) -> tuple[Any, Any, Any]:
        """Return pm4py's net, initial marking and final marking."""
        from pm4py.objects.petri_net.obj import Marking, PetriNet
        from pm4py.objects.petri_net.utils.petri_utils import add_arc_from_to

        net = PetriNet("net")
        places = [PetriNet.Place(f"p{index}") for index in range(self.places)]
        net.places.update(places)
        for index, step in enumerate(self.transitions):
            transition = PetriNet.Transition(f"t{index}", step.label)
            net.transitions.add(transition)
            for place, weight in Counter(step.inputs).items():
                add_arc_from_to(places[place], transition, net, weight)
            for place, weight in Counter(step.outputs).items():
                add_arc_from_to(transition, places[place], net, weight)
        initial, final = (Marking(places[place] for place in tokens) for tokens in (self.initial, self.final))
        return net, initial, final

    @classmethod
    def from_pm4py(cls, net: Any, initial: Any, final: Any) -> Net:
        drafts = [
            (
                transition.label,
                [id(arc.source) for arc in transition.in_arcs for _ in range(arc.weight)],
                [id(arc.target) for arc in transition.out_arcs for _ in range(arc.weight)],
            )
            for transition in net.transitions
        ]
        return cls.build(drafts, map(id, initial.elements()), map(id, final.elements()))

    def _canonical(self) -> Net:
        """Tell places apart by their surroundings (colour refinement), and number them in that order."""
        initial, final = Counter(self.initial), Counter(self.final)
        colours = self._refined(_ranks([(-initial[place], final[place]) for place in range(self.places)]))
        while len(set(colours)) < self.places:
            # What is still tied is symmetric, so it does not matter which of the places goes first.
            first = colours.index(min(colour for colour, size in Counter(colours).items() if size > 1))
            colours = self._refined(
                _ranks([(colour, place != first) for place, colour in enumerate(colours)])
            )
        steps = sorted(self._coloured(colours))
        return Net.as_listed(
            [(None if silent else label, ins, outs) for silent, label, ins, outs in steps],
            sorted(colours[place] for place in self.initial),
            sorted(colours[place] for place in self.final),
        )

    def _refined(self, colours: list[int]) -> list[int]:
        while len(set(colours)) < self.places:
            around: list[list[int]] = [[] for _ in colours]
            for step, rank in zip(self.transitions, _ranks(self._coloured(colours)), strict=True):
                for place in step.inputs:
                    around[place].append(2 * rank)
                for place in step.outputs:
                    around[place].append(2 * rank + 1)
            finer = _ranks([(colour, *sorted(arcs)) for colour, arcs in zip(colours, around, strict=True)])
            if finer == colours:
                break
            colours = finer
        return colours

    def _coloured(self, colours: list[int]) -> list[tuple[bool, str, tuple[int, ...], tuple[int, ...]]]:
        colour = colours.__getitem__
        return [
            (label is None, label or "", tuple(sorted(map(colour, ins))), tuple(sorted(map(colour, outs))))
            for label, ins, outs in self.transitions
        ]


def _ranks(keys: Sequence[Any]) -> list[int]:
    rank = {key: index for index, key in enumerate(sorted(set(keys)))}
    return [rank[key] for key in keys]
