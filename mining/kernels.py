"""The compiled search behind token replay, enabled activities and alignments.

All three walk states (step in a list of goals, marking). A goal is an activity to fire, a marking to end in,
or a token to fetch. From each state only a stubborn set of transitions is tried: those that the goal needs,
and those that compete with them for tokens. Every other one can as well fire later, so nothing is lost, and
branches that run side by side are not interleaved.

Searches are capped by effort, a count of array entries looked at. It is charged whether or not the memo
spares the work, so no result depends on what was asked before.
"""

from typing import NamedTuple, cast

import numpy as np

from whymove_base.jit import helper, kernel, view

# Numba compiles a function anew for each literal that it is passed, but not for numpy's scalars.
NONE = SILENT = LOG_MOVE = cast(int, np.int64(-1))
ZERO, ONE = cast(int, np.int64(0)), cast(int, np.int64(1))
NESTED = cast(int, np.int64(1 << 30))  # the first step of a search that is made in the middle of another
EXHAUST, FIRST = cast(bool, np.True_), cast(bool, np.False_)

INPUTS, OUTPUTS, PRODUCERS, CONSUMERS, ACHIEVERS = range(KINDS := 5)  # lists in `Space.net`
POOL, KEYS, STATES, WORK, TRACE, TARGET, LAST_MARKING = range(COUNTERS := 7)  # `Space.used`
PARENT, VIA, MARKING, STEP, SLOT = range(5)  # columns of `Space.states`
MISSING, REMAINING, CONSUMED, PRODUCED, UNSETTLED = range(5)  # columns of `ReplayArrays.tokens`
WORK_PER_CALL = 50_000_000
MOST_MARKINGS = 256  # that replay keeps apart after a prefix


class Full(Exception):
    """The space must be replaced by a larger one."""


class Pause(Exception):
    """A kernel returns to Python, so that Ctrl-C is seen. The next call goes on with the same memo."""


class Space(NamedTuple):
    """A net, with the memo of its markings and the state of the current search.

    The goals are the activities, `end`, a foreign activity, and then a token from each place. After the
    net's own transitions come made-up ones, one for each goal that is no activity.
    """

    net: np.ndarray  # for `row`: a transition's sorted places, one per token; a place's or goal's transitions
    goal_of: np.ndarray  # per transition
    end: int
    en_route_below: int  # a transition may fire on the way to a goal if its own goal is below this
    needs_tokens: bool  # no transition of the net fires out of nothing
    cones: np.ndarray  # [goal, places + transitions + 1]: what can feed the goal; last, whether filled in
    pool: np.ndarray  # records, each after its length. A marking is the index of its pairs (place, tokens)
    memo: np.ndarray  # hash table of (key, index in the pool)
    states: np.ndarray  # the current search, in the order found
    visited: np.ndarray  # hash table of states; an entry counts only if the state's SLOT points back
    used: np.ndarray
    tokens: np.ndarray  # scratch, per place; zero between uses
    chosen: np.ndarray  # scratch, per place and transition; False between uses
    queue: np.ndarray  # scratch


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


@view
def row(net: np.ndarray, kind: int, index: int) -> np.ndarray:
    return net[net[KINDS * index + kind] : net[KINDS * index + kind + 1]]


@view
def record(pool: np.ndarray, start: int) -> np.ndarray:
    return pool[start + 1 : start + 1 + pool[start]]


# The pool and its memo


@helper
def mix(first: int, second: int) -> int:
    bits = ((first + 1 << 32) + second) * -0x61C8864680B583EB
    bits = (bits ^ (bits >> 32) & 0xFFFFFFFF) * -0x40A7B892E31B1A47
    return bits ^ (bits >> 29) & 0x7FFFFFFFF


@helper
def find(memo: np.ndarray, key: int) -> int:
    """Return the slot for this key. It holds index 0 if the key is new."""
    slot = key & len(memo) - 1
    while memo[slot, 1] and memo[slot, 0] != key:
        slot = slot + 1 & len(memo) - 1
    return slot


@helper
def append(pool: np.ndarray, used: np.ndarray, first: int, second: int) -> None:
    """Add a pair to the record that is being drafted at the pool's end."""
    at = used[POOL] + 1 + pool[used[POOL]]
    if at + 4 > len(pool):
        raise Full
    pool[at], pool[at + 1] = first, second
    pool[used[POOL]] += 2


@helper
def memoize(pool: np.ndarray, memo: np.ndarray, used: np.ndarray, key: int) -> int:
    """Store the drafted record under `key`, unless the key is known. Return where the record is."""
    slot = find(memo, key)
    if not memo[slot, 1]:
        memo[slot, 0], memo[slot, 1] = key, used[POOL]
        used[POOL] += 1 + pool[used[POOL]]
        used[KEYS] += 1
        if 2 * used[KEYS] > len(memo) or used[POOL] == len(pool):
            raise Full
    pool[used[POOL]] = 0
    return memo[slot, 1]


@helper
def memoize_marking(pool: np.ndarray, memo: np.ndarray, used: np.ndarray) -> int:
    """Store the drafted marking under a 64-bit hash, which does not depend on the order of its places."""
    key, pairs = 0, record(pool, used[POOL])
    for at in range(0, len(pairs), 2):
        key += mix(pairs[at], pairs[at + 1])
    return memoize(pool, memo, used, key)


@helper
def add_tokens(pool: np.ndarray, marking: int, tokens: np.ndarray, times: int) -> None:
    for at in range(marking + 1, marking + 1 + pool[marking], 2):
        tokens[pool[at]] += times * pool[at + 1]


@helper
def marking_of(space: Space, tokens: np.ndarray, goal: int) -> int:
    """Return the marking that holds only the tokens that can reach the goal."""
    fill_cone(space, goal)
    for place in range(len(tokens)):
        if tokens[place] and space.cones[goal, place]:
            append(space.pool, space.used, place, tokens[place])
    return memoize_marking(space.pool, space.memo, space.used)


@helper
def surplus(space: Space, marking: int, other: int) -> int:
    """Return the tokens that one marking has beyond another."""
    pairs = record(space.pool, marking)
    add_tokens(space.pool, other, space.tokens, ONE)
    for at in range(0, len(pairs), 2):
        if pairs[at + 1] > space.tokens[pairs[at]]:
            append(space.pool, space.used, pairs[at], pairs[at + 1] - space.tokens[pairs[at]])
    add_tokens(space.pool, other, space.tokens, -ONE)
    return memoize_marking(space.pool, space.memo, space.used)


# Which transitions to try


@helper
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


@helper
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


@helper
def fire(net: np.ndarray, tokens: np.ndarray, transition: int, times: int) -> None:
    for place in row(net, INPUTS, transition):
        tokens[place] -= times
    for place in row(net, OUTPUTS, transition):
        tokens[place] += times


@helper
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


@helper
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


@helper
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


# The search


@helper
def visit(
    states: np.ndarray, visited: np.ndarray, used: np.ndarray, parent: int, via: int, marking: int, step: int
) -> None:
    slot = mix(marking, step) & len(visited) - 1
    while visited[slot] < used[STATES] and states[visited[slot], SLOT] == slot:
        if states[visited[slot], MARKING] == marking and states[visited[slot], STEP] == step:
            return
        slot = slot + 1 & len(visited) - 1
    if used[STATES] == len(states):
        raise Full
    visited[slot] = used[STATES]
    state = states[used[STATES]]
    state[PARENT], state[VIA], state[MARKING], state[STEP], state[SLOT] = parent, via, marking, step, slot
    used[STATES] += 1


@helper
def expand(
    space: Space, goals: np.ndarray, first_step: int, state: int, effort: int, exhaust: bool
) -> tuple[int, int]:
    """Follow the moves that cost nothing, breadth first, from the states numbered `state` and up.

    Return the first state that has met the goals (or NONE), and the effort left: below 0 if it ran out.
    """
    arrived = NONE
    while state < space.used[STATES] and (exhaust or arrived == NONE):
        step = space.states[state, STEP]
        if step == first_step + len(goals):
            arrived = state if arrived == NONE else arrived
        elif step >= first_step and effort >= 0:
            wanted = goals[step - first_step]
            options = moves(space, space.states[state, MARKING], wanted)
            effort -= options[0]
            for at in range(2, len(options), 2):
                met = space.goal_of[options[at]] == wanted
                if met or space.goal_of[options[at]] == SILENT:
                    visit(
                        space.states,
                        space.visited,
                        space.used,
                        state,
                        options[at],
                        options[at + 1],
                        step + met,
                    )
        state += 1
    return arrived, effort


@helper
def nested_search(space: Space, marking: int, goal: int, effort: int) -> tuple[int, int]:
    """Search as `expand` does for one goal, leave the current search as it is, and stop at the first success.

    A token is not taken from its place. The states that were found stay valid until the next search.
    """
    states, used, wanted_place = space.states, space.used, goal - space.end - 2
    count = state = used[STATES]
    visit(states, space.visited, used, NONE, NONE, marking, NESTED)
    while state < used[STATES] and effort >= 0:
        options = moves(space, states[state, MARKING], goal)
        effort -= options[0]
        for at in range(2, len(options), 2):
            met = space.goal_of[options[at]] == goal
            if met or space.goal_of[options[at]] == SILENT:
                if wanted_place >= 0:
                    for place in row(space.net, OUTPUTS, options[at]):
                        met |= place == wanted_place
                visit(states, space.visited, used, state, options[at], options[at + 1], NESTED + met)
                if met:
                    arrived, used[STATES] = used[STATES] - 1, count
                    return arrived, effort
        state += 1
    used[STATES] = count
    return NONE, effort


@kernel
def align(
    space: Space, goals: np.ndarray, initial: np.ndarray, final: np.ndarray, effort: int
) -> tuple[int, int, tuple[int, int]]:
    """Return the last state of a cheapest alignment (or NONE), the effort left, and (log moves, model moves).

    The states are found in rounds, each of which costs one more than the last.
    """
    states, used, first, cost = space.states, space.used, ZERO, 0
    used[TARGET], used[STATES] = marking_of(space, final, space.end), 0
    visit(states, space.visited, used, NONE, NONE, marking_of(space, initial, space.end), ZERO)
    while first < used[STATES]:
        arrived, effort = expand(space, goals, ZERO, first, effort, FIRST)
        if arrived != NONE or effort < 0:
            state, log_moves, foreign = arrived, 0, 0
            while state > 0:
                log_moves += states[state, VIA] == LOG_MOVE
                state = states[state, PARENT]
            for goal in goals:
                foreign += goal > space.end
            return arrived, effort, (log_moves + foreign, cost - log_moves)
        this_round, first, cost = range(first, used[STATES]), used[STATES], cost + 1
        for state in this_round:
            marking, step = states[state, MARKING], states[state, STEP]
            if goals[step] < space.end:
                visit(states, space.visited, used, state, LOG_MOVE, marking, step + 1)
            options = moves(space, marking, goals[step])
            for at in range(2, len(options), 2):
                if space.goal_of[options[at]] != goals[step]:
                    visit(states, space.visited, used, state, options[at], options[at + 1], step)
    return NONE, effort, (0, 0)


# Token replay


@helper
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


@helper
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


@helper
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


@helper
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


@helper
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


@helper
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
