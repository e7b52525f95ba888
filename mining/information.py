"""What a net tells about a player beyond random play.

A net gives each step of a case a context: the activities that its arcs allow next. In each context, the player's
cases and those of a random player give two distributions of the next activity. The score is the log-likelihood ratio
of the two on held-out cases. A flower has one context, so it can tell only how common each activity is.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from math import log2

from mining.log import Log
from mining.net import Net

Step = tuple[Hashable, str | None]  # a context, and the next activity or None for the end


def bits_beyond_random(net: Net, seen: Log, unseen: Log, random: Log) -> float:
    """Measure how much better the player's own cases predict its unseen ones than a random player's cases do.

    Parameters
    ----------
    net : Net
        Mined from `seen`.
    seen, unseen : Log
        The player's cases. `unseen` must have at least one.
    random : Log
        A random player's cases in the same view, about as many as `seen`.

    Returns
    -------
    float
        Bits for each step of `unseen`, the end of a case included. It is about 0 if the player is random too.
    """
    context = _contexts(net)
    own, other, tested = (list(_steps(log, context)) for log in (seen, random, unseen))
    kinds = len({activity for _, activity in (*own, *other, *tested)})
    ours, theirs = _predictor(own, kinds), _predictor(other, kinds)
    return sum(log2(ours(step) / theirs(step)) for step in tested) / len(tested)


def _contexts(net: Net) -> Callable[[str | None], Hashable]:
    """The context after an activity, or after None at the start. Activities that the net lacks share one."""
    consumers, outputs = defaultdict(list), defaultdict[str | None, set[int]](set)
    for transition in net.transitions:
        for place in transition.inputs:
            consumers[place].append(transition)
        if transition.label is not None:
            outputs[transition.label].update(transition.outputs)
    outputs[None] = set(net.initial)
    numbers: dict[Hashable, int] = {}

    @cache
    def context(activity: str | None) -> Hashable:
        reached, allowed = set(outputs[activity]), set[str]()
        waiting = list(reached)
        while waiting:
            for transition in consumers[waiting.pop()]:
                if transition.label is not None:
                    allowed.add(transition.label)
                else:
                    waiting += set(transition.outputs) - reached
                    reached.update(transition.outputs)
        return numbers.setdefault((frozenset(allowed), reached.isdisjoint(net.final)), len(numbers))

    return context


def _steps(log: Log, context: Callable[[str | None], Hashable]) -> Iterator[Step]:
    for trace in log.traces():
        yield from zip(map(context, (None, *trace)), (*trace, None), strict=True)


def _predictor(steps: Iterable[Step], kinds: int) -> Callable[[Step], float]:
    """The probability of a step's activity in its context, with Witten-Bell smoothing."""
    counts = Counter(steps)
    overall, totals, followers = Counter[str | None](), Counter[Hashable](), Counter[Hashable]()
    for (context, activity), times in counts.items():
        overall[activity] += times
        totals[context] += times
        followers[context] += 1
    size = overall.total()

    def probability(step: Step) -> float:
        context, activity = step
        anywhere, weight = (overall[activity] + 0.5) / (size + 0.5 * kinds), max(followers[context], 1)
        return (counts[step] + weight * anywhere) / (totals[context] + weight)

    return probability
