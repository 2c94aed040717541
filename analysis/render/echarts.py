"""Charts as plain data for ECharts, which the workbench draws in a browser.

What JSON cannot hold is left to the page: it registers the shapes named by `renderItem`, and
turns each axis's `unit` and `names`, and each point's `text` and `tip`, into formatters.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fairfight.analysis.document import charts
from fairfight.analysis.document.charts import Chart, Mark, Plotted, Scale
from fairfight.analysis.stats import wording
from fairfight.analysis.stats.wording import visible

Option = dict[str, Any]

INK, MUTED, LINE, PAPER = "var(--ink)", "var(--muted)", "var(--line)", "var(--card)"
# Greys are the page's own, so that they suit light and dark.
_GREYS = {charts.INK: INK, charts.MUTED: MUTED, charts.SLATE: MUTED, charts.PALE: LINE}
_DASHES = {"solid": "solid", "dashed": [8, 3], "dotted": [2, 3], "dash-dot": [9, 3, 2, 3]}
_CROSS = "path://M0 2L2 0L5 3L8 0L10 2L7 5L10 8L8 10L5 7L2 10L0 8L3 5Z"
_SYMBOLS = {"square": "rect", "cross": _CROSS}
_PIXELS_AN_INCH, _PIXELS_A_POINT = 96, 4 / 3
_WORDS_HEIGHT = 1.2  # inches of a chart's height that its titles and legend take
_RARE = 20  # a share that was seen fewer times than half this is told only as a bound
_MOST_DESCRIBED = 30  # points of one mark


def drawing(chart: Chart) -> Option:
    """ECharts' `option`, with the words that go around it and a `description` in its place."""
    series = [each for mark in chart.marks for each in _series(mark, chart)]
    legend: dict[str, Option] = {}
    for mark in chart.marks:
        if name := getattr(mark, "name", ""):
            legend[name] = _legend_entry(mark, name)
    return {
        "title": visible(chart.title),
        "about": visible(chart.about),
        "across": visible(chart.x.title),
        "up": visible(chart.y.title),
        "height": round(_PIXELS_AN_INCH * max(chart.height - _WORDS_HEIGHT, 1)),
        "png": chart.png,
        "legend": list(legend.values()),
        "description": _description(chart, series),
        "option": _frame(chart) | {"series": series},
    }


def _colour(colour: str) -> str:
    return _GREYS.get(colour, colour)


def _legend_entry(mark: Mark, name: str) -> Option:
    look = "block"
    if isinstance(mark, charts.Curve):
        look = mark.dash if mark.width else "ring" if mark.hollow else mark.shape
    elif isinstance(mark, charts.Ranges) and mark.form in ("lines", "whiskers"):
        look = "solid"
    plotted = mark if isinstance(mark, Plotted) else Plotted([], [], charts.GREEN, opacity=0.3)
    colour = _colour(plotted.colour)
    return {"name": visible(name), "look": look, "colour": colour, "opacity": plotted.opacity}


def _frame(chart: Chart) -> Option:
    x, y = _axis(chart.x, grid=chart.sideways), _axis(chart.y, grid=not chart.sideways)
    x["axisLine"] = {"show": chart.x.unit != "hidden", "onZero": False}
    x["axisLine"]["lineStyle"] = {"color": charts.GREY}
    if chart.sideways:
        y["inverse"] = True
        if None not in (ends := (y["min"], y["max"])):
            y["min"], y["max"] = sorted(ends)
    grid = {"left": 4, "right": 12, "top": 12, "bottom": 4, "outerBoundsMode": "same"}
    pointer = {"axis": "y" if chart.sideways else "x", "snap": True}
    option: Option = {"grid": grid, "tooltip": {"trigger": "axis", "axisPointer": pointer}}
    for cells in (mark for mark in chart.marks if isinstance(mark, charts.HeatMap)):
        plain = {"type": "category", "min": None, "max": None, "splitLine": {"show": False}}
        x |= plain | {"data": [*range(len(cells.rows[0]))]}
        y |= plain | {"data": [*range(len(cells.rows))], "inverse": True}
        key = {"show": not cells.labels, "min": 0, "max": 1, "text": ["100%", "0%"]}
        key |= {"inRange": {"color": list(cells.colours)}, "textStyle": {"color": MUTED}}
        key |= {"orient": "horizontal", "left": "center", "top": 0, "hoverLink": False}
        grid["top"] = 12 if cells.labels else 40
        option |= {"visualMap": key, "tooltip": {"trigger": "item"}}
    return option | {"xAxis": x, "yAxis": y}


def _axis(scale: Scale, *, grid: bool) -> Option:
    """Even an axis of names is one of numbers, since marks may stand between two names."""
    low, high = scale.low, scale.high
    if scale.names:
        low, high = -0.6, len(scale.names) - 0.4
    shown = bool(scale.names) or scale.unit != "hidden"
    labels: Option = {"show": shown, "color": INK, "hideOverlap": True, "lineHeight": 13}
    # An end that only leaves a margin, such as -3%, gets no label.
    labels |= {"showMinLabel": _is_round(low), "showMaxLabel": _is_round(high)}
    ticks: Option = {"show": False}
    if scale.unit == "share" and 1 <= (high or 0) < 1.25:
        labels["customValues"] = ticks["customValues"] = [0, 0.25, 0.5, 0.75, 1]
        labels |= {"showMinLabel": None, "showMaxLabel": None}
    lines = {"show": grid and shown, "lineStyle": {"color": LINE}}
    lines |= {"showMinLine": _is_round(low), "showMaxLine": _is_round(high)}
    return {
        "type": "log" if scale.unit == "log" else "value",
        "unit": scale.unit,
        "names": [*map(visible, scale.names)],
        "min": low,
        "max": high,
        "scale": not grid,
        "minInterval": 1 if scale.unit == "whole" else None,
        "axisLabel": labels,
        "axisTick": ticks,
        "axisLine": {"show": False},
        "splitLine": lines,
    }


def _is_round(end: float | None) -> bool:
    return end is None or end in (1, 2, 3, 4) or end % 5 == 0


def _series(mark: Mark, chart: Chart) -> list[Option]:
    match mark:
        case charts.Bars():
            starts = mark.starts or [0] * len(mark.at)
            ends = [start + value for start, value in zip(starts, mark.values, strict=True)]
            bars = _spans(mark, chart, "bar", starts, ends)
            tips = mark.labels or [_worded(value, chart) for value in mark.values]
            labels = [
                charts.Note(at, end, text, "right" if chart.sideways else "above")
                for at, end, text in zip(mark.at, ends, mark.labels, strict=False)
            ]
            return [_with_tips(bars, mark, chart, tips), *(_note(n, chart) for n in labels)]
        case charts.Ranges():
            spans = _spans(mark, chart, mark.form, mark.starts, mark.values)
            pairs = zip(mark.starts, mark.values, strict=True)
            ends_told = [dict.fromkeys(_worded(end, chart) for end in pair) for pair in pairs]
            tips = [f"({' to '.join(told)})" if len(told) > 1 else "" for told in ends_told]
            return [_with_tips(spans, mark, chart, tips)]
        case charts.Curve():
            # A curve with no name, and no dots or only dots, is the edge or the mark of another.
            told = mark.name or (mark.width >= 2 and len(mark.at) > 1) or mark.colour != charts.INK
            faint = mark.opacity < 1 and not mark.name
            tips = [_worded(value, chart) if told and not faint else "" for value in mark.values]
            return [_with_tips(_curve(mark, chart), mark, chart, tips)]
        case charts.Guide():
            return [_guide(mark, chart)]
        case charts.Note():
            return [_note(mark, chart)]
        case charts.HeatMap():
            return [_heat_map(mark, chart)]


def _point(at: float, value: float, chart: Chart) -> list[float]:
    return [float(value), float(at)] if chart.sideways else [float(at), float(value)]


def _name(mark: Plotted, chart: Chart) -> str:
    """The legend entry that hides a mark: its own, or else the only one of its colour."""
    alike = {m.name for m in chart.marks if isinstance(m, Plotted) and m.colour == mark.colour}
    alike.discard("")
    shared = len(alike) == 1 and mark.colour != charts.INK
    return visible(mark.name or (alike.pop() if shared else ""))


def _spans(
    mark: charts.Bars | charts.Ranges,
    chart: Chart,
    shape: str,
    starts: Sequence[float],
    ends: Sequence[float],
) -> Option:
    """Rows of place, end, start, and the two edges of a bar, which the axis has to hold."""
    half = mark.width / 2 if shape == "bar" else 0
    rows = [
        {"value": [float(each) for each in (at, end, start, at - half, at + half)]}
        for at, start, end in zip(mark.at, starts, ends, strict=True)
    ]
    place, value = ("y", "x") if chart.sideways else ("x", "y")
    look = {"colour": _colour(mark.colour), "opacity": mark.opacity}
    look |= {"width": mark.width * _PIXELS_A_POINT, "sideways": chart.sideways}
    return {
        "type": "custom",
        "renderItem": shape,
        "itemPayload": look,
        "encode": {place: [0, 3, 4], value: [1, 2]},
        "clip": True,
        "z": 3 if shape in ("lines", "whiskers") else 2,
        "data": rows,
    }


def _curve(mark: charts.Curve, chart: Chart) -> Option:
    colour = _colour(mark.colour)
    dots = {"color": PAPER if mark.hollow else colour, "borderColor": colour, "borderWidth": 1.5}
    line = {"color": colour, "width": mark.width, "type": _DASHES[mark.dash]}
    points = zip(mark.at, mark.values, strict=True)
    return {
        "type": "line",
        "step": "middle" if mark.stairs else False,
        "symbol": _SYMBOLS.get(mark.shape, mark.shape or "circle"),
        "showSymbol": bool(mark.shape),
        "symbolSize": mark.size * _PIXELS_A_POINT,
        "itemStyle": dots,
        "lineStyle": line | {"opacity": mark.opacity},
        "z": 4,
        "data": [{"value": _point(at, value, chart)} for at, value in points],
    }


def _with_tips(series: Option, mark: Plotted, chart: Chart, tips: Sequence[str]) -> Option:
    """The series, with what the pointer shows at each point: its place, name and value."""
    places, values = (chart.y, chart.x) if chart.sideways else (chart.x, chart.y)
    told = any(tips) and (values.unit != "hidden" or bool(getattr(mark, "labels", ())))
    for point, at, tip in zip(series["data"], mark.at, tips, strict=True):
        if told and tip:
            point["tip"] = {"place": _place(at, places), "text": visible(tip)}
    name = {"name": _name(mark, chart), "colour": _colour(mark.colour)}
    return series | name | {"tooltip": {"show": told}}


def _place(at: float, scale: Scale) -> str:
    if scale.names:
        return visible(scale.names[min(max(round(at), 0), len(scale.names) - 1)])
    title = re.sub(r" \(.*\)$|;.*", "", scale.title)
    figure = f"{at:,.10g}" if scale.unit != "whole" or at == round(at) else f"around {at:,.0f}"
    return visible(f"{title}: {figure}" if title else figure)


def _worded(value: float, chart: Chart) -> str:
    if (chart.x if chart.sideways else chart.y).unit != "share":
        return wording.number(value)
    return _share(value, chart)


def _share(share: float, chart: Chart) -> str:
    """A share with the digits that the trials in `about` support. Sampled, it is never certain."""
    if not -1e-9 <= share <= 1 + 1e-9:
        return f"{share:.0%}"
    counts = re.findall(r"(\d[\d,]*) trials?\b(?!.*\bexact\b)", chart.about)
    if not counts:
        return wording.percent(share)
    trials = max(int(counts[-1].replace(",", "")), 1)
    if min(share, 1 - share) * trials >= _RARE / 2:
        return wording.percent(share, trials)
    bound = min(_RARE / trials, 1)
    return wording.interval(0, bound) if share < 0.5 else wording.interval(1 - bound, 1)


def _guide(guide: charts.Guide, chart: Chart) -> Option:
    axis = "xAxis" if chart.sideways else "yAxis"
    series = {"type": "line", "name": visible(guide.name), "data": [], "tooltip": {"show": False}}
    quiet = {"silent": True, "label": {"show": False}, "z": 1}
    if guide.to is None:
        line = {"color": MUTED, "width": 1, "type": _DASHES[guide.dash]}
        look = {"symbol": "none", "lineStyle": line, "data": [{axis: guide.value}]}
        return series | {"markLine": quiet | look}
    band = {"itemStyle": {"color": charts.GREEN, "opacity": 0.18}}
    return series | {"markArea": quiet | band | {"data": [[{axis: guide.value}, {axis: guide.to}]]}}


def _note(note: charts.Note, chart: Chart) -> Option:
    label: Option = {"show": True, "position": "top" if note.side == "above" else note.side}
    label |= {"distance": 8, "offset": [0, -note.lift * _PIXELS_A_POINT], "opacity": 1}
    label |= {"color": _colour(note.colour), "fontSize": 14 if note.bold else 12}
    label |= {"fontWeight": "bold"} if note.bold else {"backgroundColor": PAPER, "padding": 1}
    if chart.x.unit == "hidden" and chart.x.low is not None and chart.x.high is not None:
        note = replace(note, value=min(max(note.value, chart.x.low), chart.x.high))
        label["distance"] = 0 if note.value in (chart.x.low, chart.x.high) else 8
    point = {"value": _point(note.at, note.value, chart), "text": visible(note.text)}
    unseen = {"symbolSize": 1, "itemStyle": {"color": "transparent"}, "tooltip": {"show": False}}
    return {"type": "scatter", "label": label, "clip": False, "z": 5, "data": [point]} | unseen


def _heat_map(cells: charts.HeatMap, chart: Chart) -> Option:
    data = []
    for y, row in enumerate(cells.rows):
        for x, value in enumerate(row):
            text = visible(cells.labels[y][x]) if cells.labels else ""
            where = [
                " ".join(filter(None, [visible(scale.title), _place(at, scale)]))
                for at, scale in ((y, chart.y), (x, chart.x))
            ]
            if math.isfinite(value):
                tip = {"place": ", ".join(where), "text": text or _share(value, chart)}
                data.append({"value": [x, y, float(value)], "text": text, "tip": tip})
    # ECharts picks black or white to suit a cell, but not one that the page shows through.
    label: Option = {"show": bool(cells.labels), "opacity": 1, "textBorderWidth": 0}
    label["lineHeight"] = 13
    label |= {"color": INK} if cells.opacity < 1 else {}
    look = {"label": label, "itemStyle": {"opacity": cells.opacity}}
    return {"type": "heatmap", "progressive": 0, "data": data} | look


def _description(chart: Chart, series: Sequence[Option]) -> str:
    """The chart in words, for those who cannot see it."""
    lines = [f"Chart: {visible(chart.title)}"]
    for each in series:
        tips = [point["tip"] for point in each["data"] if "tip" in point]
        if each["type"] == "scatter" and chart.x.unit == "hidden":
            lines.append(each["data"][0]["text"])
        elif tips and each.get("renderItem", "bar") == "bar":
            some = tips[:: math.ceil(len(tips) / _MOST_DESCRIBED)]
            told = "; ".join(f"{tip['place']}, {tip['text']}" for tip in some)
            lines.append(f"{each['name']}: {told}" if each.get("name") else told)
    return ". ".join(lines) + "."
