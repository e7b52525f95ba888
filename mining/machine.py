"""Mining a state machine from what a player saw and did, for players whose choices depend on the past.

Each turn has a cue, the kinds of option that were offered, and the kind that was chosen. For each state and cue
the machine has a wish and a next state. Where the wish is not offered, it takes the first kind of a fixed order
that is. The states are hidden, so their transitions are searched for by annealing; the wishes then follow by counting.
"""

from dataclasses import dataclass

import numpy as np

from whymove_base.jit import allocating

MAX_STATES = 16
MAX_TURNS = 30_000  # more change the machine little, so the first are used

_RENT = 3.0  # turns that each wish must predict to be worth having
_HEATS = (0.004, 0.0001)  # at first and at last, as shares of the choices
_STEPS_PER_CELL = 120  # of the table
_STEPS_PER_CALL = 1000  # between calls, Python hears Ctrl-C


@dataclass(frozen=True, eq=False)
class Turns:
    """A row for each turn, in order. Cues and kinds are numbered from 0."""

    first: np.ndarray  # whether a case begins here
    cues: np.ndarray
    offered: np.ndarray  # a column for each kind
    chosen: np.ndarray

    def select(self, rows: np.ndarray | slice) -> "Turns":
        return Turns(self.first[rows], self.cues[rows], self.offered[rows], self.chosen[rows])

    @property
    def free(self) -> np.ndarray:
        """Whether there was more than one kind to choose from."""
        return self.offered.sum(axis=1) > 1


@dataclass(frozen=True, eq=False)
class Machine:
    """It begins each case in state 0."""

    following: np.ndarray  # by state and cue
    wishes: np.ndarray  # the same; -1 for none
    order: tuple[int, ...]

    def predict(self, turns: Turns) -> np.ndarray:
        wishes = self.wishes.ravel()[_cells(self.following, turns.first, turns.cues)]
        granted = (wishes >= 0) & turns.offered[np.arange(len(wishes)), wishes]
        return np.where(granted, wishes, _fallbacks(turns, self.order))


def mine_machine(turns: Turns, cues: int, states: int = MAX_STATES) -> Machine:
    """The machine of at most so many states that best predicts the choices. The same turns give the same one."""
    turns = turns.select(slice(MAX_TURNS))
    rng = np.random.default_rng(0)
    following = np.zeros((1, cues), np.int64)
    order = _best_order(turns, following, tuple(range(turns.offered.shape[1])))
    while len(following) < states:
        # Each state gets a twin, so the search begins with what the smaller machine knew.
        following = np.tile(following, (2, 1))[:states]
        following = _annealed(turns, following, order, rng)
        order = _best_order(turns, following, order)
    following = _renumbered(following, turns)
    totals = _totals(following, turns.first, turns.cues, _gains(turns, order))
    wishes = np.where(totals.max(axis=1) > _RENT, totals.argmax(axis=1), -1)
    return Machine(following, wishes.reshape(following.shape), order)


def _fallbacks(turns: Turns, order: tuple[int, ...]) -> np.ndarray:
    return np.take(order, turns.offered[:, order].argmax(axis=1))


def _gains(turns: Turns, order: tuple[int, ...]) -> np.ndarray:
    """For each turn and wish, whether the wish predicts it better (1) or worse (-1) than the order alone."""
    is_chosen = np.arange(len(order)) == turns.chosen[:, None]
    gains = is_chosen.astype(np.int8) - (_fallbacks(turns, order) == turns.chosen)[:, None]
    return np.ascontiguousarray(gains * turns.offered)


def _best_order(turns: Turns, following: np.ndarray, order: tuple[int, ...]) -> tuple[int, ...]:
    """Move one kind at a time to its best place, until none moves."""

    def worth(order: tuple[int, ...]) -> float:
        by_order = np.count_nonzero(_fallbacks(turns, order) == turns.chosen)
        return by_order + _worth(following, turns.first, turns.cues, _gains(turns, order))

    before = None
    while before != order:
        before = order
        for kind in before:
            rest = tuple(other for other in order if other != kind)
            order = max([order, *((*rest[:at], kind, *rest[at:]) for at in range(len(order)))], key=worth)
    return order


def _annealed(
    turns: Turns, following: np.ndarray, order: tuple[int, ...], rng: np.random.Generator
) -> np.ndarray:
    steps = _STEPS_PER_CELL * following.size
    heats = np.geomspace(*_HEATS, steps) * max(1, turns.free.sum())
    allowances = heats * rng.exponential(size=steps)
    changes = rng.integers((len(following), following.shape[1], len(following)), size=(steps, 3))
    best, gains = following.copy(), _gains(turns, order)
    for first in range(0, steps, _STEPS_PER_CALL):
        part = slice(first, first + _STEPS_PER_CALL)
        _anneal(following, best, changes[part], allowances[part], turns.first, turns.cues, gains)
    return best


def _renumbered(following: np.ndarray, turns: Turns) -> np.ndarray:
    """Without the states that the turns never reach. A transition that they never take stays in its state."""
    cells = np.unique(_cells(following, turns.first, turns.cues))
    used = np.unique(np.append(cells // following.shape[1], 0))
    is_known = np.isin(following, used) & np.isin(np.arange(following.size), cells).reshape(following.shape)
    return np.searchsorted(used, np.where(is_known, following, np.arange(len(following))[:, None])[used])


@allocating
def _cells(following: np.ndarray, first: np.ndarray, cues: np.ndarray) -> np.ndarray:
    """The cell of the table, counted row by row, that each turn is in."""
    cells, state = np.empty(len(cues), np.int64), 0
    for turn in range(len(cues)):
        state = 0 if first[turn] else state
        cells[turn] = state * following.shape[1] + cues[turn]
        state = following[state, cues[turn]]
    return cells


@allocating
def _totals(following: np.ndarray, first: np.ndarray, cues: np.ndarray, gains: np.ndarray) -> np.ndarray:
    totals = np.zeros((following.size, gains.shape[1]), np.int32)
    for turn, cell in enumerate(_cells(following, first, cues)):
        for kind in range(gains.shape[1]):
            totals[cell, kind] += gains[turn, kind]
    return totals


@allocating
def _worth(following: np.ndarray, first: np.ndarray, cues: np.ndarray, gains: np.ndarray) -> float:
    """The turns that the best wishes predict beyond the order, less their rent."""
    worth = 0.0
    for totals in _totals(following, first, cues, gains):
        worth += max(totals.max() - _RENT, 0.0)
    return worth


@allocating
def _anneal(
    following: np.ndarray,
    best: np.ndarray,
    changes: np.ndarray,
    allowances: np.ndarray,
    first: np.ndarray,
    cues: np.ndarray,
    gains: np.ndarray,
) -> None:
    """Try each change of a transition, and keep it unless it loses more than its allowance."""
    worth, record = _worth(following, first, cues, gains), _worth(best, first, cues, gains)
    for step in range(len(changes)):
        state, cue = changes[step, 0], changes[step, 1]
        before, following[state, cue] = following[state, cue], changes[step, 2]
        changed = _worth(following, first, cues, gains)
        if changed < worth - allowances[step]:
            following[state, cue] = before
            continue
        worth = changed
        if worth > record:
            record = worth
            for state, cue in np.ndindex(best.shape):
                best[state, cue] = following[state, cue]
