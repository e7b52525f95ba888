"""The directly-follows miner: the frequent steps of a log, as a state machine that is always sound."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heapify, heappop, heappush

import numpy as np

from mining.follows import distinct, steps
from mining.log import Log
from mining.net import Draft, Net
from mining.process_map import Path


def frequent_cases(log: Log, noise: float) -> Log:
    """Give up the step that the fewest cases take, with those cases, while at most `noise` of all are lost.

    Since whole cases go, every step that is left lies on a path from start to end.
    """
    pairs, pair_of_step, case_of_step = steps(log)
    taken = distinct(case_of_step * len(pairs) + pair_of_step)
    case_of, pair_of = np.divmod(taken, len(pairs))
    users = np.bincount(pair_of)
    pairs_of_case = np.split(pair_of, np.cumsum(np.bincount(case_of))[:-1])
    cases_of_pair = np.split(case_of[np.argsort(pair_of, kind="stable")], np.cumsum(users)[:-1])

    kept = np.ones(len(log), bool)
    spare = min(int(noise * len(log) + 1e-9), len(log) - 1)
    rarest = [(count, pair) for pair, count in enumerate(users.tolist()) if count <= spare]
    heapify(rarest)
    while rarest and rarest[0][0] <= spare:
        count, pair = heappop(rarest)
        if count != users[pair]:
            continue
        spare -= count
        for case in cases_of_pair[pair][kept[cases_of_pair[pair]]]:
            kept[case] = False
            users[pairs_of_case[case]] -= 1
            for other in pairs_of_case[case][users[pairs_of_case[case]] <= spare].tolist():
                if users[other]:
                    heappush(rarest, (int(users[other]), other))
    return log.select(kept)


def state_machine(paths: Iterable[Path]) -> Net:
    """Make the net of these paths. Activities with the same successors lead to the same place."""
    successors: dict[str | None, set[str | None]] = defaultdict(set)
    for before, after in paths:
        successors[before].add(after)
    place_after = {before: frozenset(afters) for before, afters in successors.items()}
    source, sink = place_after.pop(None), frozenset([None])
    drafts: list[Draft] = [
        (after, [place], [sink if after is None else place_after[after]])
        for place in {source, *place_after.values()} - {sink}
        for after in place
    ]
    if source == sink or source in place_after.values():  # nothing may lead back to a workflow net's source
        return Net.build([*drafts, (None, ["source"], [source])], ["source"], [sink])
    return Net.build(drafts, [source], [sink])
