"""Behaviour models: stochastic Petri nets with data, which give every legal move a probability.

Importing this, loading a model and applying it need no pandas or numba. `mining.behaviour.miner` mines one.
"""

from mining.behaviour.habit import Habit, Tally, Term
from mining.behaviour.model import Behaviour, Place, Transition
from mining.behaviour.record import Record, Sample

__all__ = ["Behaviour", "Habit", "Place", "Record", "Sample", "Tally", "Term", "Transition"]
