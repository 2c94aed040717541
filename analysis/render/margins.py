"""Makes room round a chart for its words, as constrained layout does but with less measuring."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Text
from numpy.typing import NDArray

PAD = 0.1  # inches, at the figure's edges

Margins = NDArray[np.float64]  # pixels: left, bottom, right and top

_OUTWARDS = np.array([-1, -1, 1, 1])
_FIGURE = re.compile(r"[\d,]+%?")  # digits are all of one size
_MOST_PASSES = 4
_MOST_MARGIN = 0.9  # of the figure's width or height


def fit(ax: Axes, renderer: Any) -> None:
    """Size a figure's only Axes to fill it, between the figure's own titles."""
    figure: Any = ax.figure
    pad, size = PAD * figure.dpi, np.tile(figure.bbox.size, 2)
    edges = np.full(4, pad)
    for text in figure.texts:
        above = text.get_position()[1] > 0.5
        text.set_y(1 - pad / size[1] if above else pad / size[1])
        edges[3 if above else 1] += _thickness(text, renderer) + 2 * pad
    titles = [_thickness(axis.label, renderer) for axis in (ax.yaxis, ax.xaxis)]
    gap = ax.xaxis.labelpad * figure.dpi / 72
    for_titles = np.array([*(each + gap if each else 0 for each in titles), 0, 0])
    words: list[Artist] = [*ax.texts, *filter(None, [ax.get_legend()])]
    # The title, which is the only other text, is wrapped to fit: only its height counts.
    title = [
        t for t in ax.get_children() if isinstance(t, Text) and t.get_text() and t not in words
    ]
    margins = np.array([0, 0, 0, _overhang(ax, title, renderer)[3]])
    # Ticks and notes move as the Axes do, so they are measured again where they come to be.
    for again in range(_MOST_PASSES):
        ticks = _overhang(ax, [*_tick_labels(ax.xaxis), *_tick_labels(ax.yaxis)], renderer)
        needed = np.maximum(ticks + for_titles, _overhang(ax, words, renderer))
        if again and (needed < margins + pad / 2).all():
            break
        margins = np.maximum(margins, needed)
        shares = ((margins + edges) / size).reshape(2, 2)
        shares /= np.maximum(1, shares.sum(axis=0) / _MOST_MARGIN)
        (left, bottom), (width, height) = shares[0], 1 - shares.sum(axis=0)
        ax.set_position((left, bottom, width, height))
    width, height = ax.bbox.size
    ax.xaxis.set_label_coords(0.5, -(ticks[1] + gap) / height)
    ax.yaxis.set_label_coords(-(ticks[0] + gap) / width, 0.5)


def _thickness(text: Text, renderer: Any) -> float:
    """The room across its lines that some text takes."""
    if not text.get_text():
        return 0
    box = text.get_window_extent(renderer)
    return float(box.width if text.get_rotation() else box.height)


def _tick_labels(axis: Axis) -> list[Text]:
    """The labels that may reach furthest. Those beyond the axis's ends are not drawn."""
    low, high = sorted(axis.get_view_interval())
    slack, along = 1e-10 * (high - low), int(axis is axis.axes.yaxis)
    labels = axis.get_majorticklabels()
    shown = [t for t in labels if low - slack <= t.get_position()[along] <= high + slack]
    if len(shown) > 2 and all(_FIGURE.fullmatch(text.get_text()) for text in shown):
        longest = max(shown, key=lambda text: len(text.get_text()))
        return list({shown[0], longest, shown[-1]})
    return shown


def _overhang(ax: Axes, artists: Iterable[Artist], renderer: Any) -> Margins:
    """How far the artists reach beyond each side of the Axes."""
    own = ax.bbox.extents
    boxes = [own, *(artist.get_window_extent(renderer).extents for artist in artists)]
    reach: Margins = ((np.array(boxes) - own) * _OUTWARDS).max(axis=0)
    return reach
