"""Drawing a heat map's cells."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_grid(
    axes: "Axes",
    cells: np.ndarray,
    rows: Iterable[str],
    columns: Iterable[str],
    colours: str,
    limits: tuple[float, float],
) -> None:
    """Draw coloured cells with the first row on top. The middle of a cell is at `(column + 0.5, row + 0.5)`."""
    axes.pcolormesh(cells, cmap=colours, vmin=limits[0], vmax=limits[1], edgecolors="white")
    axes.set_yticks(np.arange(cells.shape[0]) + 0.5, rows)
    axes.set_xticks(np.arange(cells.shape[1]) + 0.5, columns)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(False)
    axes.invert_yaxis()
