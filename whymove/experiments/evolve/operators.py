"""The genetic operators. None makes a forbidden transition, or an intent above the controller's level."""

import numpy as np

from checkers.facts import INTENTS, Intent
from whymove.agents.evolved.policy import AIMS, ATTACK, CONTROLLER, GOALS, RETREAT, Policy
from whymove.experiments.evolve.constraints import Constraints

_SOUND_ORDER = ("capture", "bait", "crown", "lure", "wait", "escape", "approach", "trade", "threaten")
_CROSSOVER_RATE = 0.25  # the share of rows that come from the second parent
_STATE_MUTATION, _ORDER_MUTATION = 0.1, 0.1  # shares of the mutations. The others change a few cells
_CELLS = 4


def initial_policy(constraints: Constraints, rng: np.random.Generator) -> Policy:
    """Make a sound player that answers threats while it believes in an attack. It may have either of two faults."""
    table = np.zeros((len(constraints.states), len(INTENTS), len(GOALS), 2), np.int64)
    table[:, :, ATTACK, 0] = Intent.ESCAPE
    for state, allowed in enumerate(_exits(constraints)):
        table[state, ..., 1] = state if state in allowed else allowed[0]
    if rng.random() < 0.5:  # it attacks whoever comes near, if it believes in a retreat
        table[0, Intent.APPROACH, RETREAT, 0] = Intent.THREATEN
    if rng.random() < 0.5:  # it turns rash once it has lost a piece
        _redefine_state(table, constraints, len(table) - 1, Intent.THREATEN, Intent.CAPTURE)
    order = sorted(map(AIMS.index, _SOUND_ORDER), key=lambda aim: aim >= _aims(constraints))
    return Policy(CONTROLLER, table, np.argsort(order), infers=constraints.level == 3)


def crossover(parents: list[Policy], rng: np.random.Generator) -> Policy:
    base, donor = (parents[at] for at in rng.integers(len(parents), size=2))
    from_donor = rng.random((*base.table.shape[:3], 1)) < _CROSSOVER_RATE
    return base._replace(table=np.where(from_donor, donor.table, base.table))


def mutate(policy: Policy, constraints: Constraints, rng: np.random.Generator) -> Policy:
    table, order = policy.table.copy(), list(np.argsort(policy.ranks))
    roll, aims, exits = rng.random(), _aims(constraints), _exits(constraints)
    if roll < _STATE_MUTATION:
        _redefine_state(table, constraints, *rng.integers((len(table), aims, len(INTENTS))))
    elif roll < _STATE_MUTATION + _ORDER_MUTATION:
        order.insert(rng.integers(aims), order.pop(rng.integers(aims)))
    else:
        for state, seen, belief, column in rng.integers(table.shape, size=(_CELLS, 4)):
            table[state, seen, belief, column] = rng.choice(exits[state]) if column else rng.integers(aims)
    return policy._replace(table=table, ranks=np.argsort(order))


def _redefine_state(table: np.ndarray, constraints: Constraints, state: int, aim: int, seen: int) -> None:
    """Give a state one intent and an input that leads to it, which single cells' mutations would seldom do."""
    table[state, ..., 0] = aim
    table[[state in allowed for allowed in _exits(constraints)], seen, :, 1] = state


def _aims(constraints: Constraints) -> int:
    return len(AIMS if constraints.level > 1 else INTENTS)


def _exits(constraints: Constraints) -> list[list[int]]:
    return [list(map(constraints.states.index, constraints.exits(state))) for state in constraints.states]
