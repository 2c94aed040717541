"""Forces' totals counted in bundles of units, against those counted unit by unit."""

import fairfight
from fairfight.engine.play.run import play


def test_a_side_of_more_bundles_than_an_array_has_dimensions_is_counted(monkeypatch):
    scenario = fairfight.load("grouping_star_destroyer").set({"rebels.x-wings.grouped": False})
    options = {"max_rounds": 2, "trials": 3000, "seed": 1, "few_states": False}
    monkeypatch.setattr("fairfight.engine.play.force_totals.packed_at_once", lambda _: 1)
    bundled = play(scenario.battle, **options).tally
    monkeypatch.setattr("fairfight.engine.play.force_totals.FEW", 10**9)
    assert bundled.strengths == play(scenario.battle, **options).tally.strengths
