"""Decisions, each between some options that have whole-number facts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Decisions:
    """Decision `i` is between the options `offsets[i]:offsets[i + 1]`, of which there is at least one."""

    facts: Mapping[str, np.ndarray]  # a value for each option
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def counts(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def owner(self) -> np.ndarray:
        """The decision of each option."""
        return np.repeat(np.arange(len(self)), self.counts)

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum over each decision's options."""
        return np.bincount(self.owner, values, len(self))

    def highest(self, values: np.ndarray) -> np.ndarray:
        """For each option, the highest value in its decision."""
        return np.maximum.reduceat(values, self.offsets[:-1])[self.owner]

    def chances(self, merit: np.ndarray) -> np.ndarray:
        """How likely each option is for a player who picks at random among those of the highest merit."""
        best = merit == self.highest(merit)
        return best / self.total(best)[self.owner]
