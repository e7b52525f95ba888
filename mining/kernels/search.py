"""The walk over states, and the search for a cheapest alignment."""

import numpy as np

from mining.kernels.layout import (
    FIRST,
    LOG_MOVE,
    MARKING,
    NESTED,
    NONE,
    OUTPUTS,
    PARENT,
    SILENT,
    SLOT,
    STATES,
    STEP,
    TARGET,
    VIA,
    ZERO,
    Full,
    Space,
    row,
)
from mining.kernels.memo import mix
from mining.kernels.stubborn import marking_of, moves
from whymove_base.jit import kernel


@kernel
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


@kernel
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


@kernel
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
