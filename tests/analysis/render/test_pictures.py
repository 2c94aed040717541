"""Our quick ways of making a picture, against matplotlib's own."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from fairfight.analysis.document.charts import (
    COOL,
    WARM,
    Bars,
    Chart,
    Curve,
    Guide,
    HeatMap,
    Note,
    Ranges,
    Scale,
)
from fairfight.analysis.render import plots, spare_axes

LONG = "the veterans of the long war, with their heavy repeating blasters"
SHARE = Scale("wins for red", "share", 0, 1)
CURVES = Chart(
    "Casualty curves",
    "Red against blue · exact",
    [
        Ranges([0, 1, 2], [9, 8, 7], WARM, "red", 0.2, [5, 3, 1], "band"),
        Curve([0, 1, 2], [7, 5, 4], WARM, "red", shape="circle"),
        Curve([0, 1, 2], [12_000, 5, 4], COOL, LONG),
    ],
    Scale("Round", "whole"),
    Scale("Members left", "whole"),
)
CHARTS = [
    CURVES,
    Chart(
        LONG,
        LONG,
        [Bars([0, 1], [1, 0.2], labels=["100% (±0.1)", "20%"]), Guide(0.4, 0.6, "the aim")],
        SHARE,
        Scale(names=[LONG, "blue"]),
        sideways=True,
    ),
    Chart("Notes", "", [Curve([1, 9], [0.1, 1]), Note(9, 1, "8 → 9: +90 points")], y=SHARE),
    Chart("Slanted", "", [Bars(range(6), range(6))], Scale("units", names=[LONG] * 6)),
    Chart("Empty"),
    Chart("Log", "", [Curve([1, 5000], [-0.5, 0.25])], Scale("size", "log")),
    Chart("Hidden", "", [Bars([0], [3], name="red")], Scale(unit="hidden")),
    Chart("Cells", "", [HeatMap([[0, 1]], [WARM, COOL], [["a", "b"]])], y=Scale(names=["x"])),
    Chart("Key", "", [HeatMap([[0, 1]], [WARM, COOL])]),
]


@pytest.fixture(autouse=True)
def no_spare_axes(monkeypatch):
    monkeypatch.setattr(spare_axes, "_spare", {})


@pytest.mark.slow
@pytest.mark.parametrize("narrow", [False, True])
def test_a_picture_is_the_same_whatever_was_drawn_before(narrow):
    charts, alone = [*CHARTS, replace(CURVES, x=Scale(names=["帝国", "b", "c"]))], []
    for chart in charts:
        spare_axes._spare.clear()
        alone.append((chart, plots.picture(chart, narrow=narrow)))
    for chart, expected in [*alone, *reversed(alone)]:
        assert plots.picture(chart, narrow=narrow) == expected, chart.title


@pytest.mark.slow
@pytest.mark.parametrize("narrow", [False, True])
def test_every_word_is_inside_the_picture_and_the_room_is_used(narrow, monkeypatch):
    drawn = []
    monkeypatch.setattr(spare_axes, "give_back", drawn.append)
    for chart in [*CHARTS[1:-1], replace(CURVES, marks=CURVES.marks[:2])]:
        plots.picture(chart, narrow=narrow)
        figure = drawn[-1].figure
        used = figure.get_tightbbox(FigureCanvasAgg(figure).get_renderer())
        spare = np.array([*used.min, *(figure.get_size_inches() - used.max)])
        assert ((spare > 0) & (spare < 0.4)).all(), (chart.title, spare)
