import json

import pytest

import fairfight
from fairfight.analysis.document.blocks import unfolded
from fairfight.analysis.document.charts import WARM, Bars, Chart, Curve, HeatMap, Ranges, Scale
from fairfight.analysis.render.echarts import drawing


def tips(chart):
    series = drawing(chart)["option"]["series"]
    return [point["tip"]["text"] for each in series for point in each["data"] if "tip" in point]


@pytest.mark.parametrize(
    ("about", "told"),
    [
        ("Duel · 10,000 trials", ["under 0.2%", "87.6%", "over 99.8%"]),
        ("Duel (exact or at most 200 trials)", ["under 10%", "88%", "over 90%"]),
        ("Duel of 100 trials (exact)", ["0%", "87.6%", "100%"]),
    ],
)
def test_only_an_exact_chance_is_told_as_certain(about, told):
    chances, y = [0, 0.876, 1], Scale(unit="share")
    for mark in Curve([1, 2, 3], chances, WARM), Bars([1, 2, 3], chances):
        assert tips(Chart("", about, [mark], y=y)) == told
    assert tips(Chart("", about, [HeatMap([chances], [WARM, WARM])])) == told


def test_stacked_bars_end_at_their_start_plus_their_value():
    chart = Chart("", marks=[Bars([2], [3], starts=[4], width=1)], sideways=True)
    [bars] = drawing(chart)["option"]["series"]
    assert bars["data"][0]["value"] == [2, 7, 4, 1.5, 2.5]
    assert bars["encode"] == {"y": [0, 3, 4], "x": [1, 2]}
    assert tips(chart) == ["3"]


def test_a_legend_entry_also_hides_the_band_of_its_colour():
    marks = [Curve([1, 2], [3, 4], WARM, "red"), Ranges([1, 2], [5, 6], WARM, starts=[1, 2])]
    drawn = drawing(Chart("", marks=marks))
    assert [entry["name"] for entry in drawn["legend"]] == ["red"]
    assert [series["name"] for series in drawn["option"]["series"]] == ["red", "red"]


def test_the_answers_charts_are_strict_json_with_their_figures_in_words():
    fight, options = fairfight.load("grouping_band_edge"), {"trials": 200, "seed": 1, "jobs": 1}
    answers = [
        fairfight.simulate(fight, **options),
        fairfight.sweep(fight, {"red.count": "12..13"}, method="sample", **options),
        fairfight.check(fight, "wins=60-70%", method="sample", **options),
        fairfight.odds("4D vs 15"),
    ]
    charts = [b for answer in answers for b in unfolded(answer.body()) if isinstance(b, Chart)]
    assert len(charts) >= 6
    for chart in charts:
        drawn = json.loads(json.dumps(drawing(chart), allow_nan=False))
        title, _, figures = drawn["description"].partition(chart.title)
        assert title == "Chart: "
        assert any(map(str.isdigit, figures))
