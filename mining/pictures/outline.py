"""A smaller net to draw in place of a large one: rare activities are hidden, and silent steps folded away."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from mining.net import Net

_LOOKED_AT = 40  # places or markings, in a search for a silent way round


@dataclass(frozen=True)
class Step:
    index: int  # of its transition in the net
    label: str | None
    inputs: frozenset[int]
    outputs: frozenset[int]
    times: int
    is_optional: bool = False
    repeats: bool = False

    @property
    def is_link(self) -> bool:
        """Whether it silently moves a token from one place to another."""
        return self.label is None and len(self.inputs) == len(self.outputs) == 1


@dataclass(frozen=True)
class Outline:
    """A net without arc weights, whose places and steps keep their numbers."""

    steps: Sequence[Step]
    initial: frozenset[int]
    final: frozenset[int]

    @classmethod
    def of(cls, net: Net, firings: Iterable[int]) -> Outline:
        steps = [
            Step(index, label, frozenset(inputs), frozenset(outputs), int(times))
            for index, ((label, inputs, outputs), times) in enumerate(
                zip(net.transitions, firings, strict=True)
            )
        ]
        return cls(steps, frozenset(net.initial), frozenset(net.final))

    @property
    def activities(self) -> list[Step]:
        return _busiest(step for step in self.steps if step.label is not None)

    @property
    def places(self) -> frozenset[int]:
        return self.initial.union(self.final, *(step.inputs | step.outputs for step in self.steps))

    @property
    def arcs(self) -> int:
        return sum(len(step.inputs | step.outputs) for step in self.steps)

    def around(self, count: int) -> Outline:
        """Cut out the most frequent activities and one that begins a case, with the silent steps beside them."""
        opening = [step for step in self.activities if step.inputs & self.initial][:1]
        kept = list(dict.fromkeys(opening + self.activities))[:count]
        filled = self.initial.union(*(step.outputs for step in kept))
        emptied = self.final.union(*(step.inputs for step in kept))
        silent = [step for step in self.steps if step.label is None and step.times]
        later = filled.union(*(step.outputs for step in silent if step.inputs & filled))
        sooner = emptied.union(*(step.inputs for step in silent if step.outputs & emptied))
        between = [
            step
            for step in silent
            if (step.inputs & filled and step.outputs & sooner)
            or (step.inputs & later and step.outputs & emptied)
        ]
        return replace(self, steps=kept + between)

    def keeping(self, count: int) -> Outline:
        """Fold the net. If it has more activities, make the rarer ones silent and drop the steps that never fire."""
        if len(self.activities) <= count:
            return self.folded()
        kept = {step.index for step in self.activities[:count]}
        steps = [
            step if step.index in kept else Step(step.index, None, step.inputs, step.outputs, step.times)
            for step in self.steps
            if step.index in kept or step.times or step.is_optional
        ]
        outline, size = replace(self, steps=steps), None
        while size != (size := outline.arcs):
            outline = outline.folded()._without_empty_branches()
        return outline

    def folded(self) -> Outline:
        """Remove silent steps and places, as far as the same traces stay possible."""
        outline, size = self, None
        while size != (size := (len(outline.steps), outline.arcs)):
            outline = outline._marked()._without_links()._without_twins()._fused()
            if size == (len(outline.steps), outline.arcs):
                outline = outline._without_shortcuts()
        return outline

    def trimmed(self, silent: int, arcs: int) -> Outline:
        """Keep the busiest silent steps and places. Unlike folding, this changes which traces are possible."""
        bars = _busiest(step for step in self.steps if step.label is None)
        outline, size = replace(self, steps=[*self.activities, *bars[:silent]]), None
        while size != (size := (len(outline.steps), outline.arcs)):
            places = outline._busiest_places(arcs)
            cut = (
                replace(one, inputs=one.inputs & places, outputs=one.outputs & places)
                for one in outline.steps
            )
            outline = replace(
                self, steps=[one for one in cut if one.label is not None or (one.inputs and one.outputs)]
            )
        return outline

    def _users(self) -> tuple[dict[int, set[int]], dict[int, set[int]]]:
        """Each place's producers and consumers. The start and the end count as step -1."""
        producers, consumers = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
        for step in (*self.steps, Step(-1, None, self.final, self.initial, 0)):
            for users, places in (producers, step.outputs), (consumers, step.inputs):
                for place in places:
                    users[place].add(step.index)
        return producers, consumers

    def _marked(self) -> Outline:
        """Replace a silent step that skips or repeats one activity by a mark on it, and drop idle ones."""
        producers, consumers = self._users()
        silent: dict[tuple[frozenset[int], frozenset[int]], Step] = {}
        for step in self.steps:
            if step.label is None and step.inputs != step.outputs:
                twin = silent.get((step.inputs, step.outputs))
                silent[step.inputs, step.outputs] = (
                    replace(twin, times=twin.times + step.times) if twin else step
                )
        steps = []
        for step in self.steps:
            if step.label is None:
                continue
            if step.inputs == step.outputs:
                step = replace(step, is_optional=False, repeats=False)  # its loop says both
            elif silent.pop((step.inputs, step.outputs), None):
                step = replace(step, is_optional=True)
            ends = [
                *(consumers[place] for place in step.inputs),
                *(producers[place] for place in step.outputs),
            ]
            if all(users == {step.index} for users in ends) and (step.outputs, step.inputs) in silent:
                del silent[step.outputs, step.inputs]
                step = replace(step, repeats=True)
            steps.append(step)
        return replace(self, steps=[*steps, *silent.values()])

    def _without_links(self) -> Outline:
        """Join the two places of a silent step that is the only way out or in, or that others undo."""
        producers, consumers = self._users()
        onward, names = defaultdict[int, set[int]](set), dict[int, int]()
        for step in filter(lambda step: step.is_link, self.steps):
            onward[min(step.inputs)] |= step.outputs

        def now(place: int) -> int:
            while place in names:
                place = names[place]
            return place

        for step in filter(lambda step: len(step.inputs) == len(step.outputs) == 1, self.steps):
            source, target = min(step.inputs), min(step.outputs)
            before, after, alone = now(source), now(target), {step.index}
            if before == after or not (step.is_link or (step.is_optional and step.repeats)):
                continue
            # A step that needs a token on both places would need two on the joined one.
            if any((users[before] & users[after]) - alone for users in (producers, consumers)):
                continue
            sole = consumers[before] == alone, producers[after] == alone
            if all(sole) or (
                step.is_link and (any(sole) or source in islice(reached([target], onward), _LOOKED_AT))
            ):
                names[after] = before
                for users in producers, consumers:
                    users[before] |= users[after]
                    users[before] -= alone if step.is_link else set()
        return self._renamed({place: now(place) for place in names})

    def _fused(self) -> Outline:
        """Let a step do the work of a silent split that always follows it, or of a join that always precedes it."""
        producers, consumers = self._users()
        steps, changed = {step.index: step for step in self.steps}, {-1}
        for place in sorted(self.places):
            if len(producers[place]) == len(consumers[place]) == 1:
                pair = [*producers[place], *consumers[place]]
                if changed.intersection(pair) or pair[0] == pair[1]:
                    continue
                first, second = (steps[index] for index in pair)
                if second.label is None and second.inputs == {place} and not first.outputs & second.outputs:
                    steps[first.index] = replace(first, outputs=first.outputs - {place} | second.outputs)
                    del steps[second.index]
                elif first.label is None and first.outputs == {place} and not first.inputs & second.inputs:
                    steps[second.index] = replace(second, inputs=second.inputs - {place} | first.inputs)
                    del steps[first.index]
                else:
                    continue
                changed.update(pair)
        return replace(self, steps=list(steps.values()))

    def _without_shortcuts(self) -> Outline:
        """Drop each silent step whose work can be done by other silent steps and by skipping optional activities."""
        unseen = {step.index: step for step in self.steps if step.label is None or step.is_optional}
        (_, consumers), dropped = self._users(), set()
        for step in reversed(_busiest(step for step in self.steps if step.label is None)):
            markings, seen = [step.inputs], set[frozenset[int]]()
            while markings and step.outputs not in markings and len(seen) < _LOOKED_AT:
                seen.add(marking := markings.pop())
                near = {index for place in marking for index in consumers[place]} & unseen.keys() - {
                    step.index
                }
                enabled = (unseen[index] for index in sorted(near) if unseen[index].inputs <= marking)
                markings += [
                    after for one in enabled if (after := marking - one.inputs | one.outputs) not in seen
                ]
            if step.outputs in markings:
                dropped.add(unseen.pop(step.index).index)
        return replace(self, steps=[step for step in self.steps if step.index not in dropped])

    def _without_empty_branches(self) -> Outline:
        """Drop each place that leads straight from a split to a join, as hidden activities leave behind."""
        producers, consumers = self._users()
        steps = {step.index: step for step in self.steps}
        for place in sorted(self.places - self.initial - self.final):
            if len(producers[place]) == len(consumers[place]) == 1 and producers[place] != consumers[place]:
                split, join = steps[min(producers[place])], steps[min(consumers[place])]
                if len(split.outputs) > 1 and len(join.inputs) > 1:
                    steps[split.index] = replace(split, outputs=split.outputs - {place})
                    steps[join.index] = replace(join, inputs=join.inputs - {place})
        return replace(self, steps=list(steps.values()))

    def _without_twins(self) -> Outline:
        """Join places that are filled and emptied together. Activities that loop on them stay free to interleave."""
        producers, consumers = self._users()
        loops = {step.index for step in self.steps if step.inputs == step.outputs and len(step.inputs) == 1}
        first: dict[tuple, int] = {}
        twins = {
            place: first.setdefault(
                (frozenset(producers[place] - loops), frozenset(consumers[place] - loops)), place
            )
            for place in sorted(self.places)
        }
        return self._renamed(twins)

    def _renamed(self, names: dict[int, int]) -> Outline:
        def named(places: frozenset[int]) -> frozenset[int]:
            return frozenset(names.get(place, place) for place in places)

        steps = [replace(step, inputs=named(step.inputs), outputs=named(step.outputs)) for step in self.steps]
        return Outline(steps, named(self.initial), named(self.final))

    def _busiest_places(self, arcs: int) -> set[int]:
        """The ends, and as many other places with a way in and out as have so many arcs."""
        (producers, consumers), times = self._users(), {step.index: step.times for step in self.steps}
        places, seen = set(self.initial | self.final), list[tuple[set[int], set[int]]]()

        def traffic(place: int) -> float:
            users = producers[place] | consumers[place]
            return sum(times[user] for user in users) / len(users)

        inner = sorted(producers.keys() & consumers.keys() - places)
        arcs -= sum(len(producers[place] | consumers[place]) - 1 for place in places)
        for place in sorted(inner, key=lambda place: -traffic(place)):
            ways = producers[place], consumers[place]
            if len(ways[0] | ways[1]) <= arcs and not any(ways[0] <= a and ways[1] <= b for a, b in seen):
                places.add(place)
                seen.append(ways)
                arcs -= len(ways[0] | ways[1])
        return places


def reached(starts: Iterable, onward: dict) -> Iterator:
    """Yield the nodes of a graph that these lead to, themselves included."""
    frontier = list(starts)
    seen = set(frontier)
    while frontier:
        yield (node := frontier.pop())
        frontier += (fresh := set(onward.get(node, ())) - seen)
        seen |= fresh


def _busiest(steps: Iterable[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: (-step.times, step.index))
