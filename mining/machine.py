"""Mining a state machine from what a player saw and did, for players whose choices depend on the past.

The model is a Mealy machine. Each turn has an input, the actions that were offered, and the action that was chosen.
For each state and input, the machine has an output action and a next state. If that action is not offered, it takes
the first offered one in a fixed fallback order. The states are hidden, so simulated annealing searches for the
transitions. The best outputs then follow by counting.
"""

from dataclasses import dataclass

import numpy as np

from whymove_base.jit import allocating

MAX_STATES = 16
MAX_TURNS = 30_000  # only the first turns are used, since more change the machine little

_OUTPUT_COST = 3.0  # an output is kept only if it predicts more than so many further turns
_TEMPERATURES = (0.004, 0.0001)  # the first and the last, as shares of the number of free turns
_STEPS_PER_CELL = 120  # annealing steps for each cell of the table
_STEPS_PER_CALL = 1000  # compiled code ignores Ctrl-C, so calls are short


@dataclass(frozen=True, eq=False)
class Turns:
    """The turns of some cases, one row each and in order. Inputs and actions are numbered from 0."""

    first: np.ndarray  # whether a case begins here
    inputs: np.ndarray
    offered: np.ndarray  # a column for each action
    chosen: np.ndarray

    def select(self, rows: np.ndarray | slice) -> "Turns":
        return Turns(self.first[rows], self.inputs[rows], self.offered[rows], self.chosen[rows])

    @property
    def free(self) -> np.ndarray:
        """Whether there was more than one action to choose from."""
        return self.offered.sum(axis=1) > 1


@dataclass(frozen=True, eq=False)
class Machine:
    """A Mealy machine, which begins each case in state 0."""

    transitions: np.ndarray  # the next state, by state and input
    outputs: np.ndarray  # the action, by state and input, or -1 for none
    order: tuple[int, ...]  # the actions to fall back on

    def predict(self, turns: Turns) -> np.ndarray:
        """Return the action that the machine takes at each turn."""
        outputs = self.outputs.ravel()[_cells(self.transitions, turns.first, turns.inputs)]
        is_offered = (outputs >= 0) & turns.offered[np.arange(len(outputs)), outputs]
        return np.where(is_offered, outputs, _fallbacks(turns, self.order))


def mine_machine(turns: Turns, inputs: int, states: int = MAX_STATES) -> Machine:
    """Search for the machine that best predicts the chosen actions.

    Parameters
    ----------
    turns : Turns
        The first 30,000 are used.
    inputs : int
        The number of different inputs.
    states : int
        The most states that the machine may have.

    Returns
    -------
    Machine
        The same turns always give the same machine.
    """
    turns = turns.select(slice(MAX_TURNS))
    rng = np.random.default_rng(0)
    transitions = np.zeros((1, inputs), np.int64)
    order = _best_order(turns, transitions, tuple(range(turns.offered.shape[1])))
    while len(transitions) < states:
        # Each state is duplicated, so the search begins with what the smaller machine knew.
        transitions = np.tile(transitions, (2, 1))[:states]
        transitions = _annealed(turns, transitions, order, rng)
        order = _best_order(turns, transitions, order)
    transitions = _renumbered(transitions, turns)
    totals = _totals(transitions, turns.first, turns.inputs, _gains(turns, order))
    outputs = np.where(totals.max(axis=1) > _OUTPUT_COST, totals.argmax(axis=1), -1)
    return Machine(transitions, outputs.reshape(transitions.shape), order)


def _fallbacks(turns: Turns, order: tuple[int, ...]) -> np.ndarray:
    return np.take(order, turns.offered[:, order].argmax(axis=1))


def _gains(turns: Turns, order: tuple[int, ...]) -> np.ndarray:
    """Return 1 where an output predicts a turn better than the fallback order, -1 where worse, and else 0."""
    is_chosen = np.arange(len(order)) == turns.chosen[:, None]
    gains = is_chosen.astype(np.int8) - (_fallbacks(turns, order) == turns.chosen)[:, None]
    return np.ascontiguousarray(gains * turns.offered)


def _best_order(turns: Turns, transitions: np.ndarray, order: tuple[int, ...]) -> tuple[int, ...]:
    """Move one action at a time to its best place, until none moves."""

    def score(order: tuple[int, ...]) -> float:
        by_order = np.count_nonzero(_fallbacks(turns, order) == turns.chosen)
        return by_order + _score(transitions, turns.first, turns.inputs, _gains(turns, order))

    before = None
    while before != order:
        before = order
        for action in before:
            rest = tuple(other for other in order if other != action)
            order = max([order, *((*rest[:at], action, *rest[at:]) for at in range(len(order)))], key=score)
    return order


def _annealed(
    turns: Turns, transitions: np.ndarray, order: tuple[int, ...], rng: np.random.Generator
) -> np.ndarray:
    steps = _STEPS_PER_CELL * transitions.size
    temperatures = np.geomspace(*_TEMPERATURES, steps) * max(1, turns.free.sum())
    thresholds = temperatures * rng.exponential(size=steps)
    changes = rng.integers((len(transitions), transitions.shape[1], len(transitions)), size=(steps, 3))
    best, gains = transitions.copy(), _gains(turns, order)
    for first in range(0, steps, _STEPS_PER_CALL):
        part = slice(first, first + _STEPS_PER_CALL)
        _anneal(transitions, best, changes[part], thresholds[part], turns.first, turns.inputs, gains)
    return best


def _renumbered(transitions: np.ndarray, turns: Turns) -> np.ndarray:
    """Drop the states that the turns never reach. A transition that they never take stays in its state."""
    cells = np.unique(_cells(transitions, turns.first, turns.inputs))
    used = np.unique(np.append(cells // transitions.shape[1], 0))
    is_known = np.isin(transitions, used) & np.isin(np.arange(transitions.size), cells).reshape(
        transitions.shape
    )
    return np.searchsorted(used, np.where(is_known, transitions, np.arange(len(transitions))[:, None])[used])


@allocating
def _cells(transitions: np.ndarray, first: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Return the cell of the table, counted row by row, that each turn is in."""
    cells, state = np.empty(len(inputs), np.int64), 0
    for turn in range(len(inputs)):
        state = 0 if first[turn] else state
        cells[turn] = state * transitions.shape[1] + inputs[turn]
        state = transitions[state, inputs[turn]]
    return cells


@allocating
def _totals(transitions: np.ndarray, first: np.ndarray, inputs: np.ndarray, gains: np.ndarray) -> np.ndarray:
    totals = np.zeros((transitions.size, gains.shape[1]), np.int32)
    for turn, cell in enumerate(_cells(transitions, first, inputs)):
        for action in range(gains.shape[1]):
            totals[cell, action] += gains[turn, action]
    return totals


@allocating
def _score(transitions: np.ndarray, first: np.ndarray, inputs: np.ndarray, gains: np.ndarray) -> float:
    """Count the turns that the best outputs predict beyond the fallback order, less the outputs' cost."""
    score = 0.0
    for totals in _totals(transitions, first, inputs, gains):
        score += max(totals.max() - _OUTPUT_COST, 0.0)
    return score


@allocating
def _anneal(
    transitions: np.ndarray,
    best: np.ndarray,
    changes: np.ndarray,
    thresholds: np.ndarray,
    first: np.ndarray,
    inputs: np.ndarray,
    gains: np.ndarray,
) -> None:
    """Try each change of a transition, and keep it unless it loses more than its threshold."""
    score, best_score = _score(transitions, first, inputs, gains), _score(best, first, inputs, gains)
    for step in range(len(changes)):
        state, symbol = changes[step, 0], changes[step, 1]
        before, transitions[state, symbol] = transitions[state, symbol], changes[step, 2]
        changed = _score(transitions, first, inputs, gains)
        if changed < score - thresholds[step]:
            transitions[state, symbol] = before
            continue
        score = changed
        if score > best_score:
            best_score = score
            for state, symbol in np.ndindex(best.shape):
                best[state, symbol] = transitions[state, symbol]
