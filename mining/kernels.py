"""The compiled search behind token replay, enabled activities and alignments.

All three walk states (step in a list of goals, marking). A goal is an activity to fire, the end, or a token
to fetch. From each state only a stubborn set of transitions is tried: those that the goal needs, and those
that compete with them for tokens. Everything else can as well fire later, so nothing is lost, and branches
that run side by side are not interleaved.

Numba's cache sees edits to one file only, which is why these kernels share one.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

# No kernel allocates. Without reference counts they compile and run several times faster.
kernel = njit(cache=True, _nrt=False)
helper = njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)  # cached inside its callers
view = njit(inline="always")  # only inlined code can return a slice

SILENT = -1  # in `Space.goal_of`
LOG_MOVE = -1  # in a state's VIA
NONE = -1
POOL, KEYS, STATES, WORK, TRACE = range(5)  # `Space.used`
PARENT, VIA, MARKING, STEP, SLOT = range(5)  # columns of `Space.states`
MISSING, REMAINING, CONSUMED, PRODUCED = range(4)  # columns of `Tally.tokens`
WORK_PER_CALL = 50_000_000


class Full(Exception):
    """The space must be replaced by a larger one."""


class Pause(Exception):
    """Lets Python see Ctrl-C. Call again: what was learnt is kept."""


class Space(NamedTuple):
    """A net, and what has been learnt about its markings. Tables hold lists, which `row` reads.

    After the net's own transitions come made-up ones, one for each goal that is no activity.
    """

    inputs: np.ndarray  # table: transition -> sorted places, one for each token
    outputs: np.ndarray
    producers: np.ndarray  # table: place -> transitions
    consumers: np.ndarray
    achievers: np.ndarray  # table: goal -> transitions
    goal_of: np.ndarray  # per transition
    may_help: np.ndarray  # per transition: whether it may fire on the way to a goal
    initial: np.ndarray  # tokens per place
    final: np.ndarray
    end: int  # goals: the activities, `end`, a foreign activity, then a token from each place
    needs_tokens: bool  # no transition of the net fires out of nothing
    cones: np.ndarray  # [goal, places + transitions + 1]: what can feed the goal; last, whether filled in
    pool: np.ndarray  # lists of pairs, each after its length; a marking is the index of its (place, tokens)
    memo: np.ndarray  # hash table of (key, index in the pool)
    states: np.ndarray  # the current search, in the order found
    visited: np.ndarray  # hash table of states; an entry counts only if the state's SLOT points back
    used: np.ndarray
    tokens: np.ndarray  # scratch, per place; zero between uses
    chosen: np.ndarray  # scratch, per place and transition; False between uses
    queue: np.ndarray  # scratch


class Tally(NamedTuple):
    """What replay is given and finds. `goals` holds each distinct trace, followed by the end."""

    goals: np.ndarray
    offsets: np.ndarray
    weights: np.ndarray  # [trace, (cases, cases with an outcome, sum of outcomes)]
    tokens: np.ndarray  # [trace, (MISSING, REMAINING, CONSUMED, PRODUCED)]
    settled: np.ndarray  # per trace: whether every way of replaying it was tried
    usage: np.ndarray  # [transition, (firings, cases with an outcome, sum of outcomes)]
    allowed: np.ndarray  # per goal: activities enabled before it, or NONE. Empty if not wanted
    taken: np.ndarray  # per goal: whether it is one of them
    menus: np.ndarray  # scratch, [step, bits]
    marking: np.ndarray  # scratch, per place
    firings: np.ndarray  # scratch, per transition


@view
def row(table: np.ndarray, index: int) -> np.ndarray:
    return table[table[index] : table[index + 1]]


@helper
def mix(first: int, second: int) -> int:
    bits = ((first + 1 << 32) + second) * -0x61C8864680B583EB
    bits = (bits ^ (bits >> 32) & 0xFFFFFFFF) * -0x40A7B892E31B1A47
    return bits ^ (bits >> 29) & 0x7FFFFFFFF


# The pool and its memo


@helper
def find(space: Space, key: int) -> int:
    """The memo's slot for this key. It holds index 0 if the key is new."""
    slot = key & len(space.memo) - 1
    while space.memo[slot, 1] and space.memo[slot, 0] != key:
        slot = slot + 1 & len(space.memo) - 1
    return slot


@helper
def reserve(space: Space, size: int) -> int:
    """The index of free room in the pool, which stays free until `keep` is called."""
    if space.used[POOL] + size > len(space.pool) or 2 * space.used[KEYS] > len(space.memo):
        raise Full
    return space.used[POOL]


@helper
def keep(space: Space, key: int, stop: int) -> int:
    """File the reserved room up to `stop` under `key`, unless the key is known. Return where it is."""
    slot = find(space, key)
    if not space.memo[slot, 1]:
        start = space.used[POOL]
        space.pool[start] = stop - start - 1
        space.memo[slot, 0], space.memo[slot, 1] = key, start
        space.used[POOL] = stop
        space.used[KEYS] += 1
    return space.memo[slot, 1]


@view
def record(space: Space, start: int) -> np.ndarray:
    return space.pool[start + 1 : start + 1 + space.pool[start]]


@helper
def keep_marking(space: Space, stop: int) -> int:
    """Markings are told apart by a 64-bit hash, which does not depend on the order of their places."""
    key = 0
    for at in range(space.used[POOL] + 1, stop, 2):
        key += mix(space.pool[at], space.pool[at + 1])
    return keep(space, key, stop)


@helper
def marking_of(space: Space, tokens: np.ndarray, goal: int) -> int:
    """The marking with those of these tokens that can feed the goal."""
    cone = cone_of(space, goal)
    at = reserve(space, 2 * len(tokens) + 1) + 1
    for place in range(len(tokens)):
        if cone[place] and tokens[place]:
            space.pool[at], space.pool[at + 1] = place, tokens[place]
            at += 2
    return keep_marking(space, at)


@helper
def part_of(space: Space, marking: int, goal: int) -> int:
    """The part of a marking that can feed the goal. Many markings share it, and so share their search."""
    cone, pairs = cone_of(space, goal), record(space, marking)
    at = reserve(space, len(pairs) + 1) + 1
    for pair in range(0, len(pairs), 2):
        if cone[pairs[pair]]:
            space.pool[at], space.pool[at + 1] = pairs[pair], pairs[pair + 1]
            at += 2
    return keep_marking(space, at)


# Which transitions to try


@helper
def fill_cone(space: Space, goal: int) -> None:
    """Flag the places, and then the transitions, from which tokens can flow to the goal."""
    cone, places = space.cones[goal], len(space.tokens)
    size = 0
    for transition in row(space.achievers, goal):
        cone[places + transition] = True
        space.queue[size] = transition
        size += 1
    while size:
        size -= 1
        for place in row(space.inputs, space.queue[size]):
            if not cone[place]:
                cone[place] = True
                for transition in row(space.producers, place):
                    if space.may_help[transition] and not cone[places + transition]:
                        cone[places + transition] = True
                        space.queue[size] = transition
                        size += 1
    if goal == space.end:  # the end also needs stray tokens cleared away
        for index in range(len(cone) - 1):
            cone[index] |= index < places or space.may_help[index - places]
    cone[-1] = True


@view
def cone_of(space: Space, goal: int) -> np.ndarray:
    if not space.cones[goal, -1]:
        fill_cone(space, goal)
    return space.cones[goal]


@helper
def lacking(space: Space, tokens: np.ndarray, transition: int) -> int:
    """An input place that is short of tokens (the one with the fewest producers), or NONE."""
    worst, previous, needed = NONE, NONE, 0
    for place in row(space.inputs, transition):
        needed = needed + 1 if place == previous else 1
        previous = place
        if tokens[place] < needed and (
            worst == NONE or len(row(space.producers, place)) < len(row(space.producers, worst))
        ):
            worst = place
    return worst


@helper
def choose(space: Space, transitions: np.ndarray, cone: np.ndarray, size: int) -> int:
    """Add those that are in the cone to the stubborn set, which is `queue[:size]`. Return its new size."""
    places = len(space.tokens)
    space.used[WORK] += len(transitions)
    for transition in transitions:
        if cone[places + transition] and not space.chosen[places + transition]:
            space.chosen[places + transition] = True
            space.queue[size] = transition
            size += 1
    return size


@view
def menders(space: Space, place: int) -> np.ndarray:
    """The transitions that bring a place nearer to its final number of tokens."""
    return row(space.producers if space.tokens[place] < space.final[place] else space.consumers, place)


@helper
def unfinished(space: Space) -> int:
    """A place on which `tokens` differs from the final marking (the one with the fewest menders), or NONE."""
    worst, fewest = NONE, len(space.goal_of)
    space.used[WORK] += len(space.tokens)
    for place in range(len(space.tokens)):
        if space.tokens[place] != space.final[place]:
            helpers = 0
            for transition in menders(space, place):
                helpers += space.may_help[transition]
            if helpers < fewest:
                worst, fewest = place, helpers
    return worst


@helper
def stubborn_set(space: Space, pairs: np.ndarray, goal: int) -> int:
    """Put the transitions worth firing from `tokens` first in the queue, and return their number."""
    cone, size = cone_of(space, goal), np.int64(0)
    place = unfinished(space) if goal == space.end else NONE
    if place == NONE:
        size = choose(space, row(space.achievers, goal), cone, size)
    else:
        size = choose(space, menders(space, place), cone, size)
    lone_token = space.needs_tokens and len(pairs) == 2 and pairs[1] == 1
    if lone_token:  # whatever is enabled competes for it, so there is nothing to work out
        size = choose(space, row(space.consumers, pairs[0]), cone, size)
    done = 0
    while done < size and not lone_token:
        transition = space.queue[done]
        done += 1
        place = lacking(space, space.tokens, transition)
        if place != NONE:
            size = choose(space, row(space.producers, place), cone, size)
        else:
            for place in row(space.inputs, transition):
                size = choose(space, row(space.consumers, place), cone, size)
    enabled = 0
    for transition in space.queue[:size]:
        space.chosen[len(space.tokens) + transition] = False
        if lacking(space, space.tokens, transition) == NONE:
            space.queue[enabled] = transition
            enabled += 1
    return enabled


@helper
def fire(space: Space, tokens: np.ndarray, transition: int, times: int) -> None:
    for place in row(space.inputs, transition):
        tokens[place] -= times
    for place in row(space.outputs, transition):
        tokens[place] += times


@helper
def successor(space: Space, pairs: np.ndarray, transition: int) -> int:
    """The marking after firing from `tokens`, whose marked places `pairs` lists."""
    outputs = row(space.outputs, transition)
    first = at = reserve(space, len(pairs) + 2 * len(outputs) + 1) + 1
    space.used[WORK] += 4 * (len(pairs) + len(outputs)) + 50
    fire(space, space.tokens, transition, np.int64(1))
    for index in range(len(pairs) // 2 + len(outputs)):
        place = pairs[2 * index] if 2 * index < len(pairs) else outputs[index - len(pairs) // 2]
        if space.tokens[place] and not space.chosen[place]:
            space.chosen[place] = True
            space.pool[at], space.pool[at + 1] = place, space.tokens[place]
            at += 2
    for pair in range(first, at, 2):
        space.chosen[space.pool[pair]] = False
    fire(space, space.tokens, transition, np.int64(-1))
    return keep_marking(space, at)


@helper
def moves(space: Space, marking: int, goal: int) -> int:
    """A record of the pairs (transition, next marking) worth trying for this goal."""
    key = mix(-marking - 1, goal)
    known = space.memo[find(space, key), 1]
    if known:
        return known
    if space.used[WORK] > WORK_PER_CALL:
        raise Pause
    pairs = record(space, marking)
    for pair in range(0, len(pairs), 2):
        space.tokens[pairs[pair]] = pairs[pair + 1]
    count = stubborn_set(space, pairs, goal)
    for index in range(count):
        space.queue[count + index] = successor(space, pairs, np.int64(space.queue[index]))
    for pair in range(0, len(pairs), 2):
        space.tokens[pairs[pair]] = 0
    at = reserve(space, 2 * count + 1) + 1
    for index in range(count):
        space.pool[at + 2 * index], space.pool[at + 2 * index + 1] = (
            space.queue[index],
            space.queue[count + index],
        )
    return keep(space, key, at + 2 * count)


# The search


@helper
def visit(space: Space, parent: int, via: int, marking: int, step: int) -> None:
    states, count = space.states, space.used[STATES]
    slot = mix(marking, step) & len(space.visited) - 1
    while space.visited[slot] < count and states[space.visited[slot], SLOT] == slot:
        if states[space.visited[slot], MARKING] == marking and states[space.visited[slot], STEP] == step:
            return
        slot = slot + 1 & len(space.visited) - 1
    if count == len(states):
        raise Full
    space.visited[slot] = count
    state = states[count]
    state[PARENT], state[VIA], state[MARKING], state[STEP], state[SLOT] = parent, via, marking, step, slot
    space.used[STATES] += 1


@helper
def start_search(space: Space, marking: int) -> None:
    space.used[STATES] = 0
    visit(space, np.int64(NONE), np.int64(NONE), marking, np.int64(0))


@helper
def spread(space: Space, goals: np.ndarray, state: int, limit: int, exhaust: bool) -> tuple[int, int]:
    """Follow the moves that cost nothing, breadth first, from the states numbered `state` and up.

    Return the first state that has met every goal (or NONE), and the first that was not followed.
    """
    arrived = NONE
    while state < min(space.used[STATES], limit) and (exhaust or arrived == NONE):
        step = space.states[state, STEP]
        if step == len(goals):
            arrived = state if arrived == NONE else arrived
        else:
            options = record(space, moves(space, np.int64(space.states[state, MARKING]), goals[step]))
            for at in range(0, len(options), 2):
                goal = space.goal_of[options[at]]
                if goal == goals[step] or goal == SILENT:
                    visit(
                        space,
                        state,
                        np.int64(options[at]),
                        np.int64(options[at + 1]),
                        step + (goal != SILENT),
                    )
        state += 1
    return arrived, state


@helper
def achieve(space: Space, marking: int, goal: int, limit: int) -> tuple[int, int]:
    """Search for one goal alone. The goal's number is read from the table of goals, to make it a list."""
    start_search(space, marking)
    transition = row(space.achievers, goal)[0]
    return spread(space, space.goal_of[transition : transition + 1], np.int64(0), limit, np.bool_(False))


@kernel
def marking_after(space: Space, goals: np.ndarray, limit: int) -> int:
    """The marking after meeting the goals with the fewest firings, or NONE."""
    start_search(space, marking_of(space, space.initial, space.end))
    arrived, _ = spread(space, goals, np.int64(0), limit, np.bool_(False))
    return NONE if arrived == NONE else space.states[arrived, MARKING]


@helper
def menu(space: Space, marking: int, limit: int) -> int:
    """A record of the activities that can be enabled, 16 to a word. A last word says if that is uncertain."""
    key, words = mix(-marking - 1, np.int64(-1)), space.end // 16 + 2
    known = space.memo[find(space, key), 1]
    if known:
        return known
    if space.used[WORK] > WORK_PER_CALL:
        raise Pause
    bits = space.queue[len(space.queue) - words :]
    bits[:] = 0
    for goal in range(space.end):
        arrived, followed = achieve(space, part_of(space, marking, goal), goal, limit)
        if arrived != NONE:
            bits[goal // 16] |= 1 << goal % 16
        elif followed < space.used[STATES]:
            bits[-1] = 1
    space.used[WORK] += space.end * (space.pool[marking] + 100)
    at = reserve(space, words + 1) + 1
    for word in range(words):
        space.pool[at + word] = bits[word]
    return keep(space, key, at + words)


@kernel
def align(space: Space, goals: np.ndarray, limit: int, path: np.ndarray) -> int:
    """Write the moves of a cheapest alignment to `path`, last first, as (transition or LOG_MOVE, step).

    Return their number, or NONE. The states are found in rounds, each of which costs one more.
    """
    start_search(space, marking_of(space, space.initial, space.end))
    first = np.int64(0)
    while first < min(space.used[STATES], limit):
        arrived, stop = spread(space, goals, first, limit, np.bool_(False))
        if arrived != NONE:
            length = 0
            while arrived:
                if length == len(path):
                    raise Full
                path[length, 0] = space.states[arrived, VIA]
                arrived = space.states[arrived, PARENT]
                path[length, 1] = space.states[arrived, STEP]
                length += 1
            return length
        for state in range(first, stop):
            if space.used[STATES] >= limit:
                return NONE
            marking, step = np.int64(space.states[state, MARKING]), np.int64(space.states[state, STEP])
            if goals[step] != space.end:
                visit(space, state, np.int64(LOG_MOVE), marking, step + 1)
            options = record(space, moves(space, marking, goals[step]))
            for at in range(0, len(options), 2):
                if space.goal_of[options[at]] != goals[step]:
                    visit(space, state, np.int64(options[at]), np.int64(options[at + 1]), step)
        first = stop
    return NONE


# Token replay


@helper
def follow(space: Space, tally: Tally, state: int) -> None:
    """Fire the transitions that led to a state."""
    while state > 0:
        transition = np.int64(space.states[state, VIA])
        fire(space, tally.marking, transition, np.int64(1))
        tally.firings[transition] += 1
        state = space.states[state, PARENT]


@helper
def fetch(space: Space, tally: Tally, place: int, limit: int) -> bool:
    """Take a token from a place, firing silent transitions to get one there. Return whether that worked."""
    if tally.marking[place]:
        tally.marking[place] -= 1
        return True
    for transition in row(space.producers, place):
        if space.may_help[transition]:
            goal = space.end + 2 + place
            arrived, _ = achieve(space, marking_of(space, tally.marking, goal), goal, limit)
            follow(space, tally, arrived)
            return arrived != NONE
    return False


@helper
def force(space: Space, tally: Tally, goal: int, limit: int) -> int:
    """Meet a goal whatever the marking, and return the number of tokens that were missing."""
    missing = 0
    if goal == space.end:
        for place in range(len(space.final)):
            for _ in range(space.final[place]):
                missing += not fetch(space, tally, place, limit)
        return missing
    nearest, fewest = NONE, np.inf
    for transition in row(space.achievers, goal):
        short = 0
        for place in row(space.inputs, transition):
            short += tally.marking[place] == 0
        if short < fewest:
            nearest, fewest = transition, short
    for place in row(space.inputs, nearest):
        missing += not fetch(space, tally, np.int64(place), limit)
    for place in row(space.outputs, nearest):
        tally.marking[place] += 1
    tally.firings[nearest] += 1
    return missing


@helper
def gather_menus(space: Space, tally: Tally, steps: int, followed: int, limit: int) -> int:
    """Fill in `tally.menus` from the search just made. Return the number of steps for which that is exact."""
    count = space.used[STATES]
    for state in range(followed, count):
        steps = min(steps, space.states[state, STEP] + 1)
    # Menus run searches of their own, so what is needed of this one is first moved to the array's far end.
    arrivals, reached = len(space.states), 0
    if 2 * count + 4 * limit > arrivals:
        raise Full
    for state in range(count):
        step = space.states[state, STEP]
        if step < steps and (state == 0 or space.goal_of[space.states[state, VIA]] != SILENT):
            arrivals -= 1
            space.states[arrivals, MARKING], space.states[arrivals, STEP] = space.states[state, MARKING], step
            reached = max(reached, step + 1)
    tally.menus[:reached] = 0
    for state in range(arrivals, len(space.states)):
        bits = record(space, menu(space, np.int64(space.states[state, MARKING]), limit))
        for word in range(len(bits)):
            tally.menus[space.states[state, STEP], word] |= bits[word]
    for step in range(reached):
        if tally.menus[step, -1]:
            return step
    return reached


@kernel
def replay(space: Space, tally: Tally, states_per_event: int, limit: int) -> None:
    """Replay the traces from `used[TRACE]` on: exactly for as long as they fit, and by force from there."""
    for trace in range(space.used[TRACE], len(tally.tokens)):
        start = tally.offsets[trace]
        goals = tally.goals[start : tally.offsets[trace + 1]]
        start_search(space, marking_of(space, space.initial, space.end))
        budget = limit + states_per_event * len(goals)
        _, followed = spread(space, goals, np.int64(0), budget, np.bool_(True))
        tally.settled[trace] = followed == space.used[STATES]
        furthest = 0
        for state in range(space.used[STATES]):
            if space.states[state, STEP] > space.states[furthest, STEP]:
                furthest = state
        met = space.states[furthest, STEP]
        for place in range(len(tally.marking)):
            tally.marking[place] = space.initial[place] - (met == len(goals)) * space.final[place]
        tally.firings[:] = 0
        follow(space, tally, furthest)

        exact = gather_menus(space, tally, len(goals), followed, limit) if len(tally.allowed) else 0
        for step in range(exact):
            allowed = 0
            for goal in range(space.end):
                allowed += tally.menus[step, goal // 16] >> goal % 16 & 1
            tally.allowed[start + step] = allowed
            goal = goals[step]
            tally.taken[start + step] = goal < space.end and tally.menus[step, goal // 16] >> goal % 16 & 1

        missing = 0
        for goal in goals[met:]:
            missing += force(space, tally, goal, limit)
        settle(space, tally, trace, missing)
        space.used[TRACE] = trace + 1
        space.used[WORK] += 20 * followed + len(goals) * (space.end + len(space.tokens)) + len(tally.usage)
        if space.used[WORK] > WORK_PER_CALL:
            raise Pause


@helper
def settle(space: Space, tally: Tally, trace: int, missing: int) -> None:
    tokens, weights = tally.tokens[trace], tally.weights[trace]
    tokens[MISSING] = missing
    for place in range(len(tally.marking)):
        tokens[REMAINING] += tally.marking[place]
        tokens[CONSUMED] += space.final[place]
        tokens[PRODUCED] += space.initial[place]
    for transition in range(len(tally.usage)):
        firings = tally.firings[transition]
        if firings:
            tokens[CONSUMED] += firings * len(row(space.inputs, transition))
            tokens[PRODUCED] += firings * len(row(space.outputs, transition))
            tally.usage[transition, 0] += firings * weights[0]
            tally.usage[transition, 1] += weights[1]
            tally.usage[transition, 2] += weights[2]
