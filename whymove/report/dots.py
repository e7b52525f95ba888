"""Drawing named estimates as dots with their intervals."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from whymove.common.terminal import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GREY = "#7b8794"

_LONGEST_NAME = 44


def label_of(name: str) -> str:
    """Shorten a name for an axis. The middle is cut, since agents' names often differ only at the end."""
    name, half = printable([name]), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}\N{HORIZONTAL ELLIPSIS}{name[1 - half :]}"


def draw_dots(
    axes: "Axes", labels: Sequence[str], estimates: Sequence[tuple[float, float, float]], level: float
) -> None:
    """Draw a row for each value with its bounds, and an upright line at `level`."""
    values, lows, highs = zip(*estimates, strict=True)
    axes.axvline(level, color=GREY, linewidth=0.8)
    axes.hlines(range(len(labels)), lows, highs, linewidth=2)
    axes.plot(values, range(len(labels)), "o", markersize=5)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
