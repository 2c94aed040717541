"""Charts drawn with matplotlib, which is slow to load: import this only to draw one."""

import base64
import io
import math
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.ticker import (
    MaxNLocator,
    NullLocator,
    PercentFormatter,
)

from fairfight.analysis.document import charts
from fairfight.analysis.document.charts import GREY, INK, MUTED, PALE, WHITE, Chart, Scale
from fairfight.analysis.render import margins, spare_axes
from fairfight.analysis.render.lettering import (
    LAST_RESORT,
    fit_fonts,
    is_usual,
    label,
    legible,
    widest,
)

WIDTH = 6.4
NARROW = 4.2  # on a screen 390 pixels wide, text is then about 13 pixels
TEXT_SIZE = 10.5
_MOST_NAMES = 24  # on one axis; of more, only some are shown
_NAMES_ACROSS = 10  # characters that fit under each inch of a chart
_NARROW_NAME = 20  # characters on each line of a name beside a narrow chart
_DASHES: dict[str, Any] = {
    "solid": "solid",
    "dashed": (0, (4, 1.5)),
    "dotted": (0, (1, 1.2)),
    "dash-dot": (0, (5, 1.5, 1, 1.5)),
}
_SHAPES = {"": "", "circle": "o", "square": "s", "diamond": "D", "triangle": "^", "cross": "X"}
_TICKS: dict[str, Any] = {"length": 0, "pad": 5, "labelsize": TEXT_SIZE, "labelcolor": INK}
_TICKS |= {"grid_color": PALE, "grid_linewidth": 0.8}
_SETTINGS = {
    "figure.constrained_layout.h_pad": margins.PAD,
    "figure.constrained_layout.w_pad": margins.PAD,
    "svg.fonttype": "none",
    "svg.hashsalt": "fairfight",
    "text.hinting": "no_hinting",  # slow, and lost on a picture that is shown at another size
}

# matplotlib's settings belong to the process: two threads would each restore the other's.
_drawing = threading.RLock()


def png(chart: Chart) -> bytes:
    return picture(chart, svg_if_illegible=False)[1]


def picture(
    chart: Chart, *, svg_if_illegible: bool = True, narrow: bool = False
) -> tuple[str, bytes]:
    """The chart's media type and file: PNG, or SVG if only a browser's fonts can show its names."""
    with _drawing, matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        # Only matplotlib's own layout knows of a colour bar, or of an image that keeps its shape.
        keyed = any(isinstance(mark, charts.HeatMap) and not mark.labels for mark in chart.marks)
        constrained = keyed or bool(chart.png)
        size = (NARROW, _narrow_height(chart)) if narrow else (WIDTH, chart.height)
        ax = spare_axes.new(size, "constrained") if constrained else spare_axes.take(size)
        figure: Any = ax.figure
        draw(chart, ax)
        if not constrained:
            margins.fit(ax, figure.canvas.get_renderer())
        usual, file = is_usual(_words(chart)), io.BytesIO()
        if svg_if_illegible and not usual and not legible(ax):
            figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
            # A browser picks its own fallback fonts, but only if it is not handed the boxes.
            boxes = f"'{LAST_RESORT}'".encode()
            return "image/svg+xml", file.getvalue().replace(boxes, b"sans-serif")
        figure.canvas.print_png(file, metadata={"Software": None}, pil_kwargs={"compress_level": 3})
        if usual:  # other fonts would stay on the ticks
            spare_axes.give_back(ax)
        return "image/png", file.getvalue()


def _words(chart: Chart) -> str:
    """All the text that the chart is given."""
    words = [chart.title, chart.about, chart.x.title, chart.y.title, *chart.x.names, *chart.y.names]
    for mark in chart.marks:
        words += [getattr(mark, "name", ""), getattr(mark, "text", "")]
        words += map("".join, getattr(mark, "labels", ()))
    return "".join(words)


def _narrow_height(chart: Chart) -> float:
    """A height with room for the extra lines that a narrow chart's words take."""
    named = {name for mark in chart.marks if (name := getattr(mark, "name", ""))}
    names = chart.y.names or ()
    rows = 0.4 * min(len(names), _MOST_NAMES) + 1.9 if widest(names) > _NARROW_NAME else 0
    return max(chart.height + 0.3, rows) + 0.15 * len(named)


def _inches(ax: Axes) -> float:
    figure = ax.get_figure()
    return figure.get_figwidth() if isinstance(figure, Figure) else WIDTH


def _is_narrow(ax: Axes) -> bool:
    return _inches(ax) <= NARROW


def draw(chart: Chart, ax: Axes | None = None) -> Axes:
    """The Axes with the chart on it: by default a new one of pyplot's, which notebooks display."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(WIDTH, chart.height), layout="constrained").add_subplot()
    if chart.png:
        ax.imshow(imread(io.BytesIO(base64.b64decode(chart.png)), "png"))
        ax.set_axis_off()
        return ax
    named: dict[str, dict[type, Artist]] = {}
    for mark in chart.marks:
        artists = _mark(ax, mark, chart.sideways)
        if name := getattr(mark, "name", ""):
            named.setdefault(name, {}).update({type(mark): artist for artist in artists[:1]})
    _frame(ax, chart)
    _scales(ax, chart)
    width = _characters(ax, chart)
    if named:
        _legend(ax, named, width, 0.2 if chart.x.unit == "hidden" else 3.6 + 1.2 * _is_narrow(ax))
    _titles(ax, chart, width)
    if not is_usual(_words(chart)):
        fit_fonts(ax)
    return ax


def _mark(ax: Axes, mark: charts.Mark, sideways: bool) -> Sequence[Artist]:
    """Draw a mark, and return the artists of which the first can stand for it in a legend."""
    turn = -1 if sideways else 1
    look: dict[str, Any] = {}
    if isinstance(mark, charts.Plotted):
        look = {"color": mark.colour, "alpha": mark.opacity}
    match mark:
        case charts.Bars():
            bar: Any = ax.barh if sideways else ax.bar
            bars = bar(mark.at, mark.values, mark.width, mark.starts or 0, linewidth=0, **look)
            if mark.labels:
                ax.bar_label(bars, [*map(label, mark.labels)], padding=4, color=INK)
            return list(bars)
        case charts.Curve():
            look |= {"lw": mark.width, "ls": _DASHES[mark.dash] if mark.width else "none"}
            look |= {"marker": _SHAPES[mark.shape], "ms": mark.size, "clip_on": not mark.shape}
            look |= {"mfc": WHITE if mark.hollow else mark.colour}
            steps = "steps-mid" if mark.stairs else "default"
            return ax.plot(*(mark.at, mark.values)[::turn], drawstyle=steps, **look)
        case charts.Ranges(form="band" | "stairs"):
            fill: Any = ax.fill_betweenx if sideways else ax.fill_between
            step = "mid" if mark.form == "stairs" else None
            return [fill(mark.at, mark.starts, mark.values, step=step, linewidth=0, **look)]
        case charts.Ranges():
            for ends in (mark.starts, mark.values) if mark.form == "whiskers" else ():
                ax.plot(*(mark.at, ends)[::turn], "|" if sideways else "_", **look)
            lines = ax.hlines if sideways else ax.vlines
            return [lines(mark.at, mark.starts, mark.values, linewidth=mark.width, **look)]
        case charts.Guide(value, None):
            line = ax.axvline if sideways else ax.axhline
            return [line(value, color=MUTED, linewidth=0.8, linestyle=_DASHES[mark.dash])]
        case charts.Guide(value, to) if to is not None:
            span = ax.axvspan if sideways else ax.axhspan
            return [span(value, to, color=charts.GREEN, alpha=0.18, linewidth=0)]
        case charts.Note():
            _note(ax, mark, (mark.value, mark.at) if sideways else (mark.at, mark.value))
        case charts.HeatMap():
            _heat_map(ax, mark)
    return []


def _note(ax: Axes, note: charts.Note, point: tuple[float, float]) -> None:
    shift = {"left": (-8, 0), "right": (8, 0), "above": (0, 5)}[note.side]
    backing = {"facecolor": WHITE, "alpha": 0.75, "linewidth": 0, "pad": 1}
    cramped = note.side == "left" and _is_narrow(ax)  # it would run into the scale
    ax.annotate(
        label(note.text, 62, 24) if cramped else label(note.text, 62),
        point,
        (shift[0], shift[1] + note.lift),
        textcoords="offset points",
        ha={"left": "right", "right": "left", "above": "center"}[note.side],
        va="bottom" if note.side == "above" else "center",
        color=note.colour,
        size=TEXT_SIZE + (1 if note.bold else -1),
        weight="bold" if note.bold else "normal",
        bbox=None if note.bold else backing,
        annotation_clip=False,
    )


def _heat_map(ax: Axes, cells: charts.HeatMap) -> None:
    shades = LinearSegmentedColormap.from_list("shades", list(cells.colours))
    look: dict[str, Any] = {"aspect": "auto", "interpolation": "nearest", "alpha": cells.opacity}
    image = ax.imshow(cells.rows, shades, vmin=0, vmax=1, **look)
    if not cells.labels:
        key = ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1), fraction=0.04, pad=0.02)
        key.ax.spines[:].set_visible(False)
    size = TEXT_SIZE - (2 if any(widest(row) > 5 for row in cells.labels) else 1)
    for y, (row, labels) in enumerate(zip(cells.rows, cells.labels, strict=False)):
        for x, (value, text) in enumerate(zip(row, labels, strict=False)):
            darkness = cells.opacity * (1 - np.dot(shades(float(value))[:3], (0.3, 0.59, 0.11)))
            ink = WHITE if darkness > 0.47 else INK
            ax.text(x, y, label(text, 28, 14), ha="center", va="center", color=ink, size=size)


def _scales(ax: Axes, chart: Chart) -> None:
    if chart.x.unit == "log":
        ax.set_xscale("log")
    _ticks(ax.xaxis, chart.x)
    _ticks(ax.yaxis, chart.y)
    ax.set_xlim(chart.x.low, chart.x.high)
    ax.set_ylim(chart.y.low, chart.y.high)
    if names := chart.x.names:
        _names_across(ax, names)
    if names := chart.y.names:
        every = math.ceil(len(names) / _MOST_NAMES)
        tall = (chart.height - 1.7) / len(names) > 0.4  # a row has room for two lines
        shown = [label(n, 52, 26) if tall and len(n) > 30 else label(n, 36) for n in names]
        if _is_narrow(ax):
            shown = [label(name, 2 * _NARROW_NAME, _NARROW_NAME) for name in names]
        ax.set_yticks(range(0, len(names), every), shown[::every])
        if chart.sideways:
            ax.set_ylim(len(names) - 0.4, -0.7)


def _ticks(axis: Axis, scale: Scale) -> None:
    match scale.unit:
        case "share":
            axis.set_major_formatter(lambda share, _: f"{round(100 * share, 8) + 0:g}%")
            if (scale.high or 0) >= 1:
                axis.set_ticks([0, 0.25, 0.5, 0.75, 1])
        case "whole":
            steps = [1, 2, 5, 10]
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=steps, min_n_ticks=1))
            axis.set_major_formatter("{x:,.0f}")
        case "log":
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter("{x:,.0f}")
        case "hidden":
            axis.set_ticks([])


def _names_across(ax: Axes, names: Sequence[str]) -> None:
    """Names under a chart: level if each word fits under its place, and otherwise slanted."""
    inches = min(_inches(ax), WIDTH)
    most = _MOST_NAMES * inches / WIDTH
    every = math.ceil(len(names) / (most if widest(names) > 5 else most // 2))
    shown = names[::every]
    room = round(_NAMES_ACROSS * inches) // len(shown) - 1
    places = range(0, len(names), every)
    if widest(" ".join(shown).split()) <= room and widest(shown) <= 2 * room:
        ax.set_xticks(places, [label(name, 48, room) for name in shown])
    else:
        slanted = [label(name, 22) for name in shown]
        ax.set_xticks(places, slanted, rotation=35, ha="right", rotation_mode="anchor")


def _legend(ax: Axes, named: dict[str, dict[type, Artist]], width: int, gap: float) -> None:
    names = [label(name, 40) for name in named]
    rows = math.ceil(len(names) / max(1, width // (widest(names) + 7)))
    key = ax.legend(
        [tuple(artists.values()) for artists in named.values()],
        ["?"] * len(names),  # matplotlib would drop a name that starts with _
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=gap,
        ncols=math.ceil(len(names) / rows),
        frameon=False,
        fontsize=TEXT_SIZE,
        labelcolor=INK,
        handlelength=1.6,
        columnspacing=1.4,
    )
    for text, name in zip(key.get_texts(), names, strict=True):
        text.set_text(name)


def _titles(ax: Axes, chart: Chart, width: int) -> None:
    if _is_narrow(ax):
        _narrow_titles(ax, chart, width)
        return
    about, title = label(chart.about, int(1.5 * width), width), int(width * 0.7)
    ax.set_title(
        label(chart.title, 2 * title, title),
        loc="left",
        y=1,  # or matplotlib looks for room above the ticks at every step
        fontsize=TEXT_SIZE + 2,
        fontweight="bold",
        color=INK,
        pad=10 + 12.5 * len(about.splitlines()),
    )
    where: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    ax.annotate(about, (0, 1), (0, 8), va="bottom", size=TEXT_SIZE - 1, color=MUTED, **where)
    ax.set_xlabel(label(chart.x.title, width), color=MUTED, size=TEXT_SIZE)
    ax.set_ylabel(label(chart.y.title, 60, 32), color=MUTED, size=TEXT_SIZE)


def _narrow_titles(ax: Axes, chart: Chart, width: int) -> None:
    """Titles as wide as the figure, since names beside the Axes may leave it little room."""
    title = ax.figure.suptitle(label(chart.title, 110, 38), x=0.02, ha="left", color=INK)
    title.set(fontsize=TEXT_SIZE + 1, fontweight="bold")
    about = ax.figure.supxlabel(label(chart.about, 104, 52), x=0.02, ha="left", color=MUTED)
    about.set(fontsize=TEXT_SIZE - 1)
    ax.set_xlabel(label(chart.x.title, 2 * width, width), color=MUTED, size=TEXT_SIZE)
    ax.set_ylabel(label(chart.y.title, 60, 32), color=MUTED, size=TEXT_SIZE)


def _frame(ax: Axes, chart: Chart) -> None:
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.spines["bottom"].set(color=GREY, visible=chart.x.unit != "hidden")
    ax.set_axisbelow(True)
    ruled = None if ax.images else ax.xaxis if chart.sideways else ax.yaxis
    for axis in ax.xaxis, ax.yaxis:
        now, wanted = axis.get_tick_params(), _TICKS | {"gridOn": axis is ruled}
        if changed := {key: value for key, value in wanted.items() if now.get(key) != value}:
            axis.set_tick_params("major", **changed)  # slow, even if nothing changes


def _characters(ax: Axes, chart: Chart) -> int:
    """About how many characters of ordinary text fit across the Axes."""
    figure = ax.get_figure()
    inches = ax.bbox.width / figure.dpi if isinstance(figure, Figure) else WIDTH
    names = widest(text.get_text() for text in ax.get_yticklabels()) if chart.y.names else 0
    return max(24, int(inches * 15) - max(0, names - 6))
