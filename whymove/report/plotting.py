"""The style that all plots share."""

import warnings
from collections.abc import Callable
from io import StringIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart, each with a marker of its own.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
WIDTH = 4.8  # inches, at which a phone shows the text at 9 pixels
MARKERS = "os^DvPX*<>"
_STYLE = {
    "svg.hashsalt": "whymove",  # the same data gives the same file
    "svg.fonttype": "none",
    "text.parse_math": False,  # a name may hold dollar signs
    "font.size": 9,
    "figure.titlesize": 9.5,
    "figure.titleweight": "bold",
    "axes.titlesize": 9,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
}


def plot_svg(draw: Callable[["Figure"], object]) -> str:
    """Draw a plot in whymove's style, whatever the user's own matplotlib settings are.

    Parameters
    ----------
    draw : callable
        Draws on the empty matplotlib figure that it is given.

    Returns
    -------
    str
        The SVG. The same drawing gives the same bytes.
    """
    from matplotlib import style
    from matplotlib.figure import Figure

    text = StringIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the text stays text, for the viewer's fonts
        figure = Figure(figsize=(WIDTH, 3), layout="constrained")
        draw(figure)
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()
