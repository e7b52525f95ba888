"""Slow, plain twins of the compiled search, and random nets and logs to compare them on."""

import heapq
import itertools
from collections import Counter, defaultdict

from mining.log import Log
from mining.net import Net


def firings(net, marking):
    for label, inputs, outputs in net.transitions:
        if all(marking.count(place) >= inputs.count(place) for place in inputs):
            tokens = [*marking, *outputs]
            for place in inputs:
                tokens.remove(place)
            yield label, tuple(sorted(tokens))


def reachable(net, markings, silent_only=True, most=10**6):
    seen, waiting = set(markings), list(markings)
    while waiting and len(seen) <= most:
        for label, after in firings(net, waiting.pop()):
            if after not in seen and (label is None or not silent_only):
                seen.add(after)
                waiting.append(after)
    return seen


def markings_after(net, prefix):
    markings = reachable(net, [net.initial])
    for activity in prefix:
        markings = reachable(
            net, {after for m in markings for label, after in firings(net, m) if label == activity}
        )
    return markings


def enabled(net, prefix):
    return {label for marking in markings_after(net, prefix) for label, _ in firings(net, marking)} - {None}


def precision(net, traces):
    prefixes = Counter(trace[:at] for trace in traces for at in range(max(len(trace), 1)))
    done = defaultdict(set)
    for trace in traces:
        for at, activity in enumerate(trace):
            done[trace[:at]].add(activity)
    allowed = {prefix: enabled(net, prefix) for prefix in prefixes}
    possible = sum(cases * len(allowed[prefix]) for prefix, cases in prefixes.items())
    used = sum(cases * len(allowed[prefix] & done[prefix]) for prefix, cases in prefixes.items())
    return used / possible if possible else None


def alignment_cost(net, trace):
    """Dijkstra over every (position, marking). None if the net has no complete run."""
    waiting, seen = [(0, 0, net.initial)], set()
    while waiting:
        cost, at, marking = heapq.heappop(waiting)
        if (at, marking) == (len(trace), net.final):
            return cost
        if (at, marking) not in seen:
            seen.add((at, marking))
            if at < len(trace):
                heapq.heappush(waiting, (cost + 1, at + 1, marking))
            for label, after in firings(net, marking):
                heapq.heappush(waiting, (cost + (label is not None), at, after))
                if at < len(trace) and label == trace[at]:
                    heapq.heappush(waiting, (cost, at + 1, after))
    return None


def sound_net(rng, leaves=6):
    """Random nested blocks, with silent steps and repeated labels."""
    drafts, fresh = [], itertools.count(2)

    def block(size, source, sink):
        if size == 1:
            drafts.append((rng.choice([*"abcde", None, None]), [source], [sink]))
            return
        left = rng.randrange(1, size)
        a, b, c, d = (next(fresh) for _ in range(4))
        joints, ends = rng.choice(
            [
                ([], [(source, a), (a, sink)]),
                ([], [(source, sink), (source, sink)]),
                ([(None, [source], [a, c]), (None, [b, d], [sink])], [(a, b), (c, d)]),
                ([(None, [source], [a]), (None, [b], [sink])], [(a, b), (b, a)]),
            ]
        )
        drafts.extend(joints)
        block(left, *ends[0])
        block(size - left, *ends[1])

    block(leaves, 0, 1)
    return Net.build(drafts, [0], [1])


def bounded_net(rng):
    """Any small net with few markings: unsound, with weights and self-loops."""

    def places():
        return rng.choices(range(5), k=rng.choice([0, 1, 1, 1, 1, 2, 2]))

    while True:
        drafts = [(rng.choice([*"abc", None, None]), places(), places()) for _ in range(7)]
        net = Net.as_listed(drafts, rng.choices(range(5), k=rng.randint(1, 3)), places())
        if 3 < len(reachable(net, [net.initial], silent_only=False, most=60)) <= 60:
            return net


def walk(rng, net, length=6):
    """The activities of a random run, which may stop short."""
    trace, marking = [], net.initial
    for _ in range(4 * length):
        options = list(firings(net, marking))
        if not options or len(trace) == length:
            break
        label, marking = rng.choice(options)
        trace += [label] if label else []
    return tuple(trace)


def noisy_walks(rng, net, count=6, noise="abcdez"):
    traces = [walk(rng, net) for _ in range(count)]
    for trace in traces[: count // 2]:
        at = rng.randint(0, len(trace))
        traces.append(
            trace[:at] + tuple(rng.choices(noise, k=rng.randint(0, 1))) + trace[at + rng.randint(0, 1) :]
        )
    return traces


def random_log(rng, activities="abcdefg"):
    """Runs of a random process over distinct activities, with some noise."""
    net, names = sound_net(rng, rng.randint(3, 9)), itertools.cycle(activities)
    net = Net.build(
        [(label and next(names), ins, outs) for label, ins, outs in net.transitions], net.initial, net.final
    )
    traces = [walk(rng, net, 8) for _ in range(rng.randint(2, 20))]
    traces += [rng.choices(activities, k=rng.randint(1, 5)) for _ in range(rng.randint(0, 3))]
    return Log.from_traces([trace for trace in traces if trace] or ["a"])
