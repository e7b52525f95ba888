"""Making controllers from controllers. None ever has a forbidden transition, or an intent above its level."""

import numpy as np

from checkers.facts import INTENTS, Intent
from whymove.evolve.constraints import Constraints
from whymove.evolve.policy import AIMS, ATTACK, CONTROLLER, GOALS, RETREAT, Policy

_SOUND = ("capture", "bait", "crown", "lure", "wait", "escape", "approach", "trade", "threaten")
_FROM_FATHER = 0.25  # of the rows
_RECASTING, _REORDERING = 0.1, 0.1  # of the mutations; the others change a few cells
_CELLS = 4


def founder(constraints: Constraints, rng: np.random.Generator) -> Policy:
    """A sound player that heeds threats while it believes in an attack. It may have either of two faults."""
    table = np.zeros((len(constraints.states), len(INTENTS), len(GOALS), 2), np.int64)
    table[:, :, ATTACK, 0] = Intent.ESCAPE
    for state, ways in enumerate(_exits(constraints)):
        table[state, ..., 1] = state if state in ways else ways[0]
    if rng.random() < 0.5:  # it attacks whoever comes near, if it believes in a retreat
        table[0, Intent.APPROACH, RETREAT, 0] = Intent.THREATEN
    if rng.random() < 0.5:  # it turns rash once it has lost a piece
        _recast(table, constraints, len(table) - 1, Intent.THREATEN, Intent.CAPTURE)
    order = sorted(map(AIMS.index, _SOUND), key=lambda aim: aim >= _aims(constraints))
    return Policy(CONTROLLER, table, np.argsort(order), infers=constraints.level == 3)


def crossed(parents: list[Policy], rng: np.random.Generator) -> Policy:
    mother, father = (parents[at] for at in rng.integers(len(parents), size=2))
    is_fathers = rng.random((*mother.table.shape[:3], 1)) < _FROM_FATHER
    return mother._replace(table=np.where(is_fathers, father.table, mother.table))


def mutated(policy: Policy, constraints: Constraints, rng: np.random.Generator) -> Policy:
    table, order = policy.table.copy(), list(np.argsort(policy.places))
    lot, aims, exits = rng.random(), _aims(constraints), _exits(constraints)
    if lot < _RECASTING:
        _recast(table, constraints, *rng.integers((len(table), aims, len(INTENTS))))
    elif lot < _RECASTING + _REORDERING:
        order.insert(rng.integers(aims), order.pop(rng.integers(aims)))
    else:
        for state, seen, belief, column in rng.integers(table.shape, size=(_CELLS, 4)):
            table[state, seen, belief, column] = rng.choice(exits[state]) if column else rng.integers(aims)
    return policy._replace(table=table, places=np.argsort(order))


def _recast(table: np.ndarray, constraints: Constraints, state: int, aim: int, cue: int) -> None:
    """Give a state one intent and a cue that leads to it. Cell by cell, evolution would seldom build a new role."""
    table[state, ..., 0] = aim
    table[[state in ways for ways in _exits(constraints)], cue, :, 1] = state


def _aims(constraints: Constraints) -> int:
    return len(AIMS if constraints.level > 1 else INTENTS)


def _exits(constraints: Constraints) -> list[list[int]]:
    return [list(map(constraints.states.index, constraints.exits(state))) for state in constraints.states]
