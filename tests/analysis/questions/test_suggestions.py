"""A suggestion, once applied, does what it says."""

import pytest

import fairfight
from fairfight.analysis.questions.price import price_under
from fairfight.analysis.search import variants

EXACT = {"method": "exact", "jobs": 1}
RED = ("sides", "red", "units", "troopers")


@pytest.fixture(scope="module")
def fight():
    return fairfight.load("grouping_band_edge").set({"red.count": 4, "blue.count": 3})


def assert_true_to_its_word(scenario, suggestions):
    assert suggestions
    for words, effect, changes in suggestions:
        assert "." not in words
        after = scenario.set(changes)
        assert after != scenario
        side, _, said = effect.partition("'s win rate becomes ")
        outcomes = fairfight.simulate(after, **EXACT).record.outcomes
        assert said == str(outcomes[scenario.side_names.index(side)])


def test_fair_offers_the_nearest_value_that_meets_the_target(fight):
    [offered] = suggestions = fairfight.fair(fight, {"red.count": "1..5"}, **EXACT).suggestions()
    assert offered.words == "the number of red's troopers set to 3"
    assert_true_to_its_word(fight, suggestions)


def test_fair_offers_nothing_to_a_fight_that_is_fair(fight):
    even = fight.set({"red.count": 3})
    assert not fairfight.fair(even, {"red.count": "3..4"}, **EXACT).suggestions()


def test_a_sweep_offers_either_side_of_a_cliff(fight):
    swept = fairfight.sweep(fight, {"red.count": "3..5", "blue.count": "3..4"}, **EXACT)
    assert {(*RED, "count"): 3} in [each.changes for each in swept.suggestions()]
    assert_true_to_its_word(fight, swept.suggestions())
    assert "red.count" not in str(swept).partition("To repeat")[0]


def test_sensitivity_offers_its_steps(fight):
    ranked = fairfight.sensitivity(fight, side="blue", **EXACT)
    assert_true_to_its_word(fight, ranked.suggestions()[:4])


def test_tune_offers_the_edits_that_pass(fight):
    tuned = fairfight.tune(fight, {"red.count": "1..5"}, "wins=45-55%", **EXACT)
    assert len(tuned.suggestions()) == len(tuned.edits) > 0
    for each in tuned.suggestions():
        assert fairfight.check(fight.set(each.changes), "wins=45-55%", **EXACT).passed


def prices(scenario, roster=None):
    return price_under(scenario, roster, None, 40, {"trials": 50, "seed": 1, "jobs": 1})


def test_a_scenarios_own_units_are_priced_apart_from_their_fight(fight):
    fight = fight.set({"red.troopers.target": "troopers", "blue.troopers.dodge": "6D"})
    priced = prices(fight)
    after = fight.set(priced.suggestions()[0].changes)
    assert after.get("red.points") == priced.prices["red's troopers"]
    assert after.get("blue.points") == priced.prices["blue's troopers"] > after.get("red.points")
    assert "To repeat" not in str(priced)


def test_a_rosters_price_goes_only_to_a_unit_with_the_same_stats(tmp_path):
    roster = tmp_path / "army.csv"
    roster.write_text("Name,Ranged,Strength,Wounds\nLine,2,2,1\nOgre,2,4,3\n")
    line = {"count": 5, "ranged": 2, "strength": 2, "wounds": 1}
    sides = {"red": {"units": {"Line": line}}, "blue": {"units": {"Line": line | {"wounds": 2}}}}
    fight = fairfight.Scenario.from_dict({"ruleset": "squads", "sides": sides})
    [offered] = prices(fight, roster).suggestions()
    assert list(offered.changes) == [("sides", "red", "units", "Line", "points")]


@pytest.mark.parametrize(
    "edit",
    [
        {"rules.wild_die": "none", "red.count": 9, "max_rounds": 7, "hold": "red"},
        {"house_rules.morale": True},
        {"red.units.scouts": {"resist": "2D", "weapons": {"gun": {"skill": "3D", "damage": "4D"}}}},
    ],
)
def test_the_variant_between_two_scenarios_leads_either_way(fight, edit):
    for before, after in (fight, fight.set(edit)), (fight.set(edit), fight):
        variant = variants.between(before, after, "my edit")
        assert before.set(variant.edits) == after
        assert before.set(variants.one_variant(variant.text).edits) == after
