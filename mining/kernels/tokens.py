"""Token replay: exact while a trace fits, and then by adding the missing tokens."""

from typing import NamedTuple

import numpy as np

from mining.kernels.layout import (
    ACHIEVERS,
    EXHAUST,
    INPUTS,
    LAST_MARKING,
    MARKING,
    NESTED,
    NONE,
    ONE,
    OUTPUTS,
    PARENT,
    PRODUCERS,
    SILENT,
    STATES,
    STEP,
    TARGET,
    TRACE,
    VIA,
    WORK,
    WORK_PER_CALL,
    ZERO,
    Pause,
    Space,
    record,
    row,
)
from mining.kernels.memo import append, find, memoize, memoize_marking, mix, surplus
from mining.kernels.search import expand, nested_search, visit
from mining.kernels.stubborn import fill_cone, fire, marking_of
from whymove_base.jit import kernel, view

MISSING, REMAINING, CONSUMED, PRODUCED, UNSETTLED = range(5)  # columns of `ReplayArrays.tokens`
MOST_MARKINGS = 256  # that replay keeps apart after a prefix


class ReplayArrays(NamedTuple):
    """The inputs and outputs of token replay."""

    goals: np.ndarray  # each distinct trace, followed by the end
    offsets: np.ndarray
    weights: np.ndarray  # [trace, (cases, cases with an outcome, sum of outcomes)]
    tokens: np.ndarray  # per trace; UNSETTLED is 1 if some way of replaying it was not tried
    usage: np.ndarray  # [transition, (firings, cases with an outcome, sum of outcomes)]
    # [goal, (activities enabled before it or NONE, whether it is one)]. It is empty if precision is not wanted.
    allowed: np.ndarray
    enabled: np.ndarray  # per activity, after the last prefix that fitted
    marking: np.ndarray  # scratch, per place
    firings: np.ndarray  # scratch, per transition


@kernel
def enabled_activities(space: Space, marking: int, effort: int) -> int:
    """Return a record with (activity, 1) for each that can be enabled, and (activity, 0) where that is unknown."""
    key = mix(-marking - 1, NESTED)
    known = space.memo[find(space.memo, key), 1]
    if known:
        return known
    if space.used[WORK] > WORK_PER_CALL:
        raise Pause
    pairs, verdicts = record(space.pool, marking), space.queue[len(space.queue) - space.end :]
    for goal in range(space.end):
        fill_cone(space, goal)
        for at in range(0, len(pairs), 2):  # many markings share the part that matters, and so its search
            if space.cones[goal, pairs[at]]:
                append(space.pool, space.used, pairs[at], pairs[at + 1])
        arrived, left = nested_search(
            space, memoize_marking(space.pool, space.memo, space.used), goal, effort
        )
        verdicts[goal] = 1 if arrived != NONE else 0 if left < 0 else NONE
    space.used[WORK] += space.end * (len(pairs) + 100)
    for goal in range(space.end):
        if verdicts[goal] != NONE:
            append(space.pool, space.used, goal, verdicts[goal])
    return memoize(space.pool, space.memo, space.used, key)


@kernel
def count_enabled(space: Space, enabled: np.ndarray, first: int, step: int, effort: int) -> int:
    """Flag the activities that some state at this step allows. Return their number, or NONE if in doubt."""
    count, certain = 0, True
    enabled[:] = False
    for state in range(first, space.used[STATES]):
        if space.states[state, STEP] == step:
            pairs = record(space.pool, enabled_activities(space, space.states[state, MARKING], effort))
            for at in range(0, len(pairs), 2):
                certain &= pairs[at + 1] == 1
                count += pairs[at + 1] and not enabled[pairs[at]]
                enabled[pairs[at]] |= pairs[at + 1] == 1
    return count if certain else NONE


@kernel
def prune(space: Space, first: int, step: int, effort: int) -> int:
    """Drop the states at this step that silent firings lead to from another. Return how many are left."""
    states, final, left = space.states, space.used[TARGET], 0
    for state in range(space.used[STATES] - 1, first - 1, -1):
        for other in range(first, space.used[STATES]):
            if states[state, STEP] == step == states[other, STEP] and other != state and effort >= 0:
                ours, theirs = states[state, MARKING], states[other, MARKING]
                space.used[TARGET] = surplus(space, ours, theirs)
                arrived, effort = nested_search(space, surplus(space, theirs, ours), space.end, effort)
                states[state, STEP] = step if arrived == NONE else NONE
        left += states[state, STEP] == step
    space.used[TARGET] = final
    return left


@kernel
def follow(net: np.ndarray, states: np.ndarray, state: int, marking: np.ndarray, firings: np.ndarray) -> None:
    """Fire the transitions that led to a state."""
    while states[state, PARENT] != NONE:
        fire(net, marking, states[state, VIA], ONE)
        firings[states[state, VIA]] += 1
        state = states[state, PARENT]


@view
def replay_exactly(space: Space, arrays: ReplayArrays, trace: int, effort: int) -> tuple[int, int]:
    """Keep every marking that the trace so far can lead to. Return the first goal not met, and the effort."""
    states, used, first, prune_above, exact = space.states, space.used, ZERO, 8, EXHAUST
    at, stop, spent = arrays.offsets[trace], arrays.offsets[trace + 1], 0
    visit(states, space.visited, used, NONE, NONE, marking_of(space, arrays.marking, space.end), at)
    while at < stop:
        used[LAST_MARKING], goal = states[first, MARKING], arrays.goals[at]
        if exact and len(arrays.allowed):
            arrays.allowed[at, 0] = count_enabled(space, arrays.enabled, first, at, effort)
            arrays.allowed[at, 1] = goal < space.end and arrays.enabled[goal]
        arrived, left = expand(
            space, arrays.goals[at : at + 1], at, first, effort, exact and goal != space.end
        )
        spent += effort - left
        if arrived == NONE:
            exact &= left >= 0
            break
        at, first, markings = at + 1, arrived, 0
        for state in range(first, used[STATES]):
            markings += states[state, STEP] == at
        if markings > prune_above:
            markings = prune(space, first, at, 10 * effort)
            prune_above = 8 + 2 * markings
            while states[first, STEP] != at:
                first += 1
        exact &= left >= 0 and markings <= MOST_MARKINGS
        if markings == 1 or not exact:  # only one way is left, so the states before it can go
            follow(space.net, states, first, arrays.marking, arrays.firings)
            marking, first, used[STATES] = states[first, MARKING], ZERO, 0
            visit(states, space.visited, used, NONE, NONE, marking, at)
    follow(space.net, states, first, arrays.marking, arrays.firings)
    arrays.tokens[trace, UNSETTLED] = not exact
    return at, spent


@kernel
def fetch(space: Space, marking: np.ndarray, firings: np.ndarray, place: int, effort: int) -> bool:
    """Take a token from a place, firing silent transitions to get one there. Return whether that worked."""
    if not marking[place]:
        for transition in row(space.net, PRODUCERS, place):
            if space.goal_of[transition] == SILENT:
                goal = space.end + 2 + place
                arrived, _ = nested_search(space, marking_of(space, marking, goal), goal, effort)
                if arrived != NONE:
                    follow(space.net, space.states, arrived, marking, firings)
                break
    if not marking[place]:
        return False
    marking[place] -= 1
    return True


@kernel
def force(space: Space, marking: np.ndarray, firings: np.ndarray, goal: int, effort: int) -> int:
    """Fire the goal's transition that lacks the fewest tokens, and return how many were missing."""
    nearest, fewest, missing = NONE, len(space.net), 0
    for transition in row(space.net, ACHIEVERS, goal):
        short = 0
        for place in row(space.net, INPUTS, transition):
            short += marking[place] == 0
        if short < fewest:
            nearest, fewest = transition, short
    for place in row(space.net, INPUTS, nearest):
        missing += not fetch(space, marking, firings, place, effort)
    for place in row(space.net, OUTPUTS, nearest):
        marking[place] += 1
    firings[nearest] += 1
    return missing


@kernel
def replay(space: Space, arrays: ReplayArrays, initial: np.ndarray, final: np.ndarray, effort: int) -> None:
    """Replay the traces from `used[TRACE]` on: exactly while they fit, and then by adding missing tokens."""
    marking, firings, used = arrays.marking, arrays.firings, space.used
    used[TARGET] = marking_of(space, final, space.end)
    for trace in range(used[TRACE], len(arrays.tokens)):
        used[STATES], firings[:], missing = 0, 0, 0
        for place in range(len(marking)):
            marking[place] = initial[place]
        at, spent = replay_exactly(space, arrays, trace, effort)
        stop = arrays.offsets[trace + 1]
        for goal in arrays.goals[at:stop]:
            missing += force(space, marking, firings, goal, effort)

        tokens, weights = arrays.tokens[trace], arrays.weights[trace]
        for place in range(len(marking)):
            for _ in range(final[place]):
                missing += not fetch(space, marking, firings, place, effort)
        tokens[MISSING] = missing
        for place in range(len(marking)):
            tokens[REMAINING] += marking[place]
            tokens[CONSUMED] += final[place]
            tokens[PRODUCED] += initial[place]
        for transition in range(len(arrays.usage)):
            if firings[transition]:
                tokens[CONSUMED] += firings[transition] * len(row(space.net, INPUTS, transition))
                tokens[PRODUCED] += firings[transition] * len(row(space.net, OUTPUTS, transition))
                arrays.usage[transition, 0] += firings[transition] * weights[0]
                arrays.usage[transition, 1] += weights[1]
                arrays.usage[transition, 2] += weights[2]
        used[TRACE] = trace + 1
        used[WORK] += spent + (stop - arrays.offsets[trace]) * (2_000 + len(firings))
        if used[WORK] > WORK_PER_CALL:
            raise Pause
