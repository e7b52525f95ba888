"""A causal net (C-net): which activities an activity waits for, and which it triggers."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from mining.net import Draft, Net

# A set of activities that are needed, or triggered, together. The empty one is the case's start or end.
Binding = tuple[str, ...]


@dataclass(frozen=True)
class CNet:
    """Each time it occurs, an activity uses one of its input bindings and one of its output bindings."""

    inputs: Mapping[str, tuple[Binding, ...]]
    outputs: Mapping[str, tuple[Binding, ...]]
    dependency: Mapping[tuple[str, str], float]  # per arc; 0 where the arc stands for a loop of two

    def to_net(self) -> Net:
        """Make a net with a place per arc and a silent transition per binding, except where one would do nothing."""
        takers = Counter((a, b) for b, bindings in self.inputs.items() for group in bindings for a in group)
        givers = Counter((a, b) for a, bindings in self.outputs.items() for group in bindings for b in group)

        def place(a: str, b: str) -> Hashable:
            if givers[a, b] == 1 and len(self.inputs[b]) > 1 and (a,) in self.inputs[b]:
                return "before", b
            if takers[a, b] == 1 and len(self.outputs[a]) > 1 and (b,) in self.outputs[a]:
                return "after", a
            return "between", a, b

        drafts: list[Draft] = []
        for activity in self.inputs:
            takes = [[place(a, activity) for a in group] or ["source"] for group in self.inputs[activity]]
            gives = [[place(activity, b) for b in group] or ["sink"] for group in self.outputs[activity]]
            before: list[Hashable] = [("before", activity)] if takes else []
            after: list[Hashable] = [("after", activity)]
            if len(takes) == 1:
                before = takes[0]
            if len(gives) == 1:
                after = gives[0]
            drafts.append((activity, before, after))
            drafts += [(None, places, before) for places in takes if places != before]
            drafts += [(None, after, places) for places in gives if places != after]
        return Net.build(drafts, ["source"], ["sink"])
