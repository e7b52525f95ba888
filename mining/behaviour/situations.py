"""Many situations as one table, so that a column of a logit can be tested in all of them at once."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mining.behaviour import kernels
from mining.behaviour.habit import Situation
from mining.behaviour.modes import InPlace
from mining.behaviour.record import Sample


class Situations(Sequence[Situation]):
    """Those that hold at some decisions of a sample and not at others, and then their negations.

    Of two that split the sample alike, the first is kept.
    """

    def __init__(self, sample: Sample, situations: Iterable[Situation]) -> None:
        found: dict[bytes, tuple[Situation, np.ndarray]] = {}
        for situation in situations:
            holds = situation.holds(sample)
            if holds.any() and not holds.all():
                found.setdefault(np.packbits(holds ^ holds[0]).tobytes(), (situation, holds))
        self._stated = [situation for situation, _ in found.values()]
        self.are_modes = np.array([isinstance(situation, InPlace) for situation in self._stated] * 2, bool)
        self._holds = np.array([holds for _, holds in found.values()], np.uint8).reshape(
            len(found), len(sample)
        )

    def __len__(self) -> int:
        return 2 * len(self._stated)

    def __getitem__(self, index: Any) -> Any:
        place = index - len(self._stated)
        return self._stated[index] if place < 0 else ~self._stated[place]

    @cached_property
    def alone(self) -> list[tuple[Situation, ...]]:
        """Each as the `when` of a habit."""
        return [(situation,) for situation in self]

    @cached_property
    def _floats(self) -> np.ndarray:
        return self._holds.astype(np.float32)

    def sums(self, values: np.ndarray, part: slice = slice(None)) -> np.ndarray:
        """By situation and column: the sum of these values, which are by decision and column, where it holds."""
        inside = self._floats[:, part] @ values[part]
        return np.concatenate([inside, values[part].sum(axis=0) - inside])

    def pair_sums(self, first: np.ndarray, second: np.ndarray, part: slice = slice(None)) -> np.ndarray:
        """The `sums` of two columns, as two rows. It reads a quarter of the memory."""
        inside = np.empty((2, len(self._holds)), np.float32)
        pair = np.array([first[part], second[part]], np.float32)
        kernels.sum_where(self._holds, part.start or 0, pair, inside)
        return np.concatenate([inside, pair.sum(axis=1, keepdims=True) - inside], axis=1)
