"""Axes and their ticks are slow to make, so one chart's are wiped and kept for the next.

Only one thread at a time may draw with them.
"""

from typing import Any, Literal, cast

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, ScalarFormatter

DPI = 150

_spare: dict[float, Axes] = {}  # by width, since each width has titles of its own kind


def new(size: tuple[float, float], layout: Literal["constrained"] | None = None) -> Axes:
    """Axes that are alone on a figure of so many inches."""
    return FigureCanvasAgg(Figure(size, DPI, layout=layout)).figure.add_subplot(facecolor="none")


def take(size: tuple[float, float]) -> Axes:
    """Axes that are as good as new."""
    ax = _spare.pop(size[0], None) or new(size)
    cast(Figure, ax.figure).set_size_inches(size)
    return ax


def give_back(ax: Any) -> None:
    """Undo whatever the next chart may not set, if that is easy. `clear` would drop the ticks."""
    slanted = any(tick.label1.get_rotation() for tick in ax.xaxis.majorTicks)
    if slanted or ax.images or ax.get_xscale() != "linear":
        return
    for artist in filter(None, [*ax.lines, *ax.patches, *ax.collections, *ax.texts, ax.legend_]):
        artist.remove()
    ax.containers.clear()
    ax.set_position(ax.get_subplotspec().get_position(ax.figure))
    ax.relim()
    ax.set_xlim(0, 1, auto=True)
    ax.set_ylim(0, 1, auto=True)
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(AutoLocator())
        axis.set_major_formatter(ScalarFormatter())
    _spare[ax.figure.get_figwidth()] = ax
