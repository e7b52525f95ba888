"""The transitions that are worth trying from a marking, and the markings that they lead to."""

import numpy as np

from mining.kernels.layout import (
    ACHIEVERS,
    CONSUMERS,
    INPUTS,
    NESTED,
    NONE,
    ONE,
    OUTPUTS,
    POOL,
    PRODUCERS,
    TARGET,
    WORK,
    WORK_PER_CALL,
    ZERO,
    Pause,
    Space,
    record,
    row,
)
from mining.kernels.memo import add_tokens, append, find, memoize, memoize_marking, mix
from whymove_base.jit import kernel, view


@kernel
def fill_cone(space: Space, goal: int) -> None:
    """Flag the places, and then the transitions, from which tokens can flow to the goal."""
    cone, places, size = space.cones[goal], len(space.tokens), 0
    if cone[-1]:
        return
    for transition in row(space.net, ACHIEVERS, goal):
        cone[places + transition] = True
        space.queue[size] = transition
        size += 1
    while size:
        size -= 1
        for place in row(space.net, INPUTS, space.queue[size]):
            if not cone[place]:
                cone[place] = True
                for transition in row(space.net, PRODUCERS, place):
                    if space.goal_of[transition] < space.en_route_below and not cone[places + transition]:
                        cone[places + transition] = True
                        space.queue[size] = transition
                        size += 1
    if goal == space.end:  # any transition may be needed to clear stray tokens away
        for index in range(len(cone) - 1):
            cone[index] |= index < places or space.goal_of[index - places] < space.en_route_below
    cone[-1] = True


@kernel
def lacking(net: np.ndarray, tokens: np.ndarray, transition: int) -> int:
    """Return the input place with the fewest producers among those that lack tokens, or NONE."""
    worst, fewest, previous, needed = NONE, len(net), NONE, 0
    for place in row(net, INPUTS, transition):
        needed = needed + 1 if place == previous else 1
        previous = place
        producers = row(net, PRODUCERS, place)
        if tokens[place] < needed and len(producers) < fewest:
            worst, fewest = place, len(producers)
    return worst


@kernel
def fire(net: np.ndarray, tokens: np.ndarray, transition: int, times: int) -> None:
    for place in row(net, INPUTS, transition):
        tokens[place] -= times
    for place in row(net, OUTPUTS, transition):
        tokens[place] += times


@kernel
def towards_target(space: Space, marking: int) -> tuple[int, int]:
    """Return the shortest `row` of transitions of which one must fire for `tokens` to become the target marking."""
    best, fewest = (ACHIEVERS, space.end), len(space.net)
    add_tokens(space.pool, space.used[TARGET], space.tokens, -ONE)
    for either in (marking, space.used[TARGET]):
        for place in record(space.pool, either)[::2]:
            if space.tokens[place]:
                kind, usable = PRODUCERS if space.tokens[place] < 0 else CONSUMERS, 0
                for transition in row(space.net, kind, place):
                    usable += space.goal_of[transition] < space.en_route_below
                if usable < fewest or (usable == fewest and place < best[1]):
                    best, fewest = (kind, place), usable
    add_tokens(space.pool, space.used[TARGET], space.tokens, ONE)
    return best


@view
def choose(space: Space, goal: int, kind: int, index: int, size: int) -> int:
    """Add a `row`'s transitions in the goal's cone to the stubborn set, `queue[:size]`. Return its new size."""
    transitions = row(space.net, kind, index)
    space.used[WORK] += 4 + len(transitions)
    for transition in transitions:
        flag = len(space.tokens) + transition
        if space.cones[goal, flag] and not space.chosen[flag]:
            space.chosen[flag] = True
            space.queue[size] = transition
            size += 1
    return size


@view
def has_one_token(space: Space, marking: int) -> bool:
    return space.needs_tokens and space.pool[marking] == 2 and space.pool[marking + 2] == 1


@kernel
def stubborn_set(space: Space, marking: int, goal: int) -> int:
    """Put the transitions worth firing from `tokens` first in the queue, and return their number."""
    if goal == NONE:
        goal, kind, index = space.end, CONSUMERS, space.pool[marking + 1]
    else:
        kind, index = towards_target(space, marking) if goal == space.end else (ACHIEVERS, goal)
    fill_cone(space, goal)
    size, done = choose(space, goal, kind, index, 0), 0
    if has_one_token(space, marking):  # whatever is enabled competes for it, so there is nothing to work out
        size = done = choose(space, goal, CONSUMERS, space.pool[marking + 1], size)
    while done < size:
        short = lacking(space.net, space.tokens, space.queue[done])
        for place in row(space.net, INPUTS, space.queue[done]):
            if short in (NONE, place):
                size = choose(space, goal, CONSUMERS if short == NONE else PRODUCERS, place, size)
        done += 1
    enabled = 0
    for transition in space.queue[:size]:
        space.chosen[len(space.tokens) + transition] = False
        if lacking(space.net, space.tokens, transition) == NONE:
            space.queue[enabled] = transition
            enabled += 1
    space.used[WORK] += 10 * size
    return enabled


@view
def successor(space: Space, marking: int, transition: int, goal: int) -> int:
    """Return the marking after a firing. `tokens` must hold the one before.

    When the goal is a token, all tokens outside its cone are merged into one, so that many markings are the same.
    """
    candidates, strays = (record(space.pool, marking), row(space.net, OUTPUTS, transition)), False
    fire(space.net, space.tokens, transition, ONE)
    for index in range(2):
        for place in candidates[index][:: 2 - index]:
            if goal > space.end + 1 and not space.cones[goal, place]:
                strays = True
            elif space.tokens[place] and not space.chosen[place]:
                space.chosen[place] = True
                append(space.pool, space.used, place, space.tokens[place])
    if strays:
        elsewhere = ZERO
        while space.cones[goal, elsewhere]:
            elsewhere += 1
        append(space.pool, space.used, elsewhere, ONE)
    for place in record(space.pool, space.used[POOL])[::2]:
        space.chosen[place] = False
    fire(space.net, space.tokens, transition, -ONE)
    space.used[WORK] += 20 + 4 * space.pool[space.used[POOL]]
    return memoize_marking(space.pool, space.memo, space.used)


@kernel
def compute_moves(space: Space, marking: int, goal: int, key: int) -> int:
    if space.used[WORK] > WORK_PER_CALL:
        raise Pause
    work_before = space.used[WORK]
    add_tokens(space.pool, marking, space.tokens, ONE)
    count = stubborn_set(space, marking, goal)
    for index in range(count):
        space.queue[count + index] = successor(space, marking, space.queue[index], goal)
    add_tokens(space.pool, marking, space.tokens, -ONE)
    append(space.pool, space.used, min(space.used[WORK] - work_before + space.pool[marking], NESTED), ZERO)
    for index in range(count):
        append(space.pool, space.used, space.queue[index], space.queue[count + index])
    return memoize(space.pool, space.memo, space.used, key)


@view
def moves(space: Space, marking: int, goal: int) -> np.ndarray:
    """Return the pair (effort, 0), and then the pairs (transition, next marking) that are worth trying."""
    if goal < space.en_route_below and has_one_token(space, marking):
        goal = NONE  # one list of all the moves serves every activity
    key = mix(-marking - 1, -1 - space.used[TARGET] if goal == space.end else goal)
    start = space.memo[find(space.memo, key), 1]
    return record(space.pool, start if start else compute_moves(space, marking, goal, key))


@kernel
def marking_of(space: Space, tokens: np.ndarray, goal: int) -> int:
    """Return the marking that holds only the tokens that can reach the goal."""
    fill_cone(space, goal)
    for place in range(len(tokens)):
        if tokens[place] and space.cones[goal, place]:
            append(space.pool, space.used, place, tokens[place])
    return memoize_marking(space.pool, space.memo, space.used)
