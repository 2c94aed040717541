import fairfight
from fairfight.analysis.search.baseline import what_changed


def changes(was, now, **options):
    results = (fairfight.simulate(each, **options) for each in (was, now))
    return what_changed(was, next(results), now, next(results))


def test_an_edit_is_told_with_what_it_is_worth():
    thirteen = fairfight.load("grouping_band_edge")
    edits, table = changes(thirteen.set({"red.troopers.count": 12}), thirteen, method="exact")
    assert edits.items == ["The number of red's troopers: from 12 to 13."]
    assert table.rows[0] == ["Wins for red", "50.0%", "87.6%", "+38 points"]
    assert table.rows[-1][0] == "Rounds, on average"


def test_dice_alone_are_no_change():
    was = fairfight.load("grouping_band_edge")
    _, table = changes(was, was.set({"red.troopers.count": 14}), trials=500, seed=1)
    assert {row[3] for row in table.rows} == {"too close to call"}


def test_a_side_is_set_against_itself_wherever_it_is_listed():
    was = fairfight.load("grouping_band_edge")
    keys = was.to_dict()
    now = fairfight.Scenario.from_dict(keys | {"sides": dict(reversed(keys["sides"].items()))})
    _, table = changes(was, now, method="exact")
    assert table.rows[0] == ["Wins for blue", "12.4%", "12.4%", "none"]
