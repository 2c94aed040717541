"""How battles end, who flees and what is lost, on rulebooks small enough to work out by hand."""

import pytest

from fairfight import Scenario, check, compare, load_result, replay, simulate
from fairfight.analysis.answers.run import charts
from fairfight.analysis.search.measuring import Task, measure
from fairfight.engine.play import run


def fight(script, red=None, blue=None, **book):
    rules = {"rulebook": "test", "stats": {"hp": 4}, "out": "unit.hp <= 0", "strength": "unit.hp"}
    sides = {"red": {"units": red or {"knight": {}}}, "blue": {"units": blue or {"orc": {}}}}
    return Scenario.from_dict({"ruleset": rules | {"round": script} | book, "sides": sides})


@pytest.fixture(params=["exact", "table", "dice"])
def played(request, monkeypatch):
    """Plays a scenario in one of the engine's three ways; gives its result and a tolerance."""
    if request.param == "exact":
        return lambda scenario: (simulate(scenario, method="exact"), 1e-12)
    if request.param == "dice":
        monkeypatch.setattr(run, "_chain", lambda *_: None)
    # 0.012 is 4.8 standard errors of a chance, at worst.
    return lambda scenario: (simulate(scenario, trials=40_000, seed=1, jobs=1), 0.012)


def endings(result):
    return {(row["outcome"], row["how"]): row["p"] for row in result.to_dict()["endings"]}


EVERY_WAY = """
roll = d8
for unit in second:
  if roll <= 1:
    unit.hp = 0
  else if roll <= 3:
    unit.hp -= 1
    note "runs"
    unit leaves
if roll == 4:
  note "dusk"
  nobody wins
if roll > 4:
  second wins
"""


def test_each_way_of_ending_is_counted_apart(played):
    result, within = played(fight(EVERY_WAY))
    expected = {("red", "wiped_out"): 1 / 8, ("red", "fled"): 2 / 8, ("blue", "objective"): 4 / 8}
    assert endings(result) == pytest.approx(expected, abs=within)
    summary = result.to_dict()
    red, blue = summary["sides"].values()
    assert blue["wiped_out_in_first_round"]["p"] == pytest.approx(1 / 8, abs=within)
    assert blue["any_fled"]["p"] == pytest.approx(2 / 8, abs=within)
    assert blue["units"]["orc"]["fled"]["mean"] == pytest.approx(3 * 2 / 8, abs=3 * within)
    assert blue["survivors"]["mean"] == pytest.approx((3 * 2 + 4 * 5) / 8, abs=4 * within)
    assert (red["wiped_out"]["p"], red["fled"]["mean"], summary["rounds"]["mean"]) == (0, 0, 1)


def test_the_words_say_how_battles_end_and_are_saved(tmp_path):
    result = simulate(fight(EVERY_WAY), method="exact")
    assert result.verdict.endswith(
        "in 12.5% of battles: the rules say that nobody wins. Blue wins by objective in 50.0% of "
        "battles. Blue loses without being wiped out in 25.0% of battles (fled)."
    )
    lines = [" ".join(line.split()) for line in str(result).splitlines()]
    assert {"Win for red blue fled 25.0%", "the battle dusk 0.12", "orc (blue) runs 0.25"} < {
        *lines
    }
    again = load_result(result.save(tmp_path / "run.json"))
    assert (str(again), again.to_dict()) == (str(result), result.to_dict())


def test_no_strength_is_no_wipe_out_while_a_unit_stands_or_has_fled(played):
    script = "for unit in second:\n  if d2 == 1:\n    unit leaves\n  else:\n    unit.hp = 0"
    result, within = played(fight(script, strength="0"))
    red, blue = result.to_dict()["sides"].values()
    assert red["start"] == red["wiped_out"]["p"] == red["wiped_out_in_first_round"]["p"] == 0
    assert blue["wiped_out_in_first_round"]["p"] == pytest.approx(0.5, abs=within)
    assert endings(result) == pytest.approx(
        {("red", "fled"): 0.5, ("red", "wiped_out"): 0.5}, abs=within
    )


def test_a_side_can_win_with_no_unit_left():
    result = simulate(fight("for unit in first:\n  unit.hp = 0\nfirst wins"), method="exact")
    assert result.verdict.endswith("Every win is by objective.")
    assert list(result.tables["survivors"].wiped_out) == [1, 0]


AMBUSH = "if d4 == 1:\n  for unit in second:\n    unit.hp = 0"


def test_a_rolled_start_comes_before_a_setup_that_ends_the_battle(played):
    scenario = fight("second wins", blue={"orc": {"hp": "d4"}}, setup=AMBUSH)
    result, within = played(scenario)
    blue = result.to_dict()["sides"]["blue"]
    assert blue["start"] == blue["curve"][0]["mean"] == pytest.approx(2.5, abs=3 * within)
    assert blue["curve"][1]["mean"] == pytest.approx(2.5 * 3 / 4, abs=3 * within)
    assert blue["wiped_out_in_first_round"]["p"] == pytest.approx(1 / 4, abs=within)
    assert "about 2.5" in str(result)
    assert "Over in the setup, before the first round: 2" in str(result)
    in_setup = charts.lengths(result.record).marks[0]
    assert (in_setup.at[0], in_setup.values[0]) == (0, pytest.approx(1 / 4, abs=within))


def test_losses_are_measured_from_the_rolled_start():
    scenario = fight("second wins", blue={"orc": {"hp": "d4"}}, setup=AMBUSH)
    solved = measure(Task(scenario, 0, True), True, method="exact")
    assert solved.losses(1).value == pytest.approx(2.5 / 4)
    assert solved.losses(1, share=True).value == pytest.approx(1 / 4)
    sampled = measure(Task(scenario, 0, True), True, trials=2000, seed=1).losses(1, share=True)
    assert 0.15 < sampled.low < 1 / 4 < sampled.high < 0.35


def test_a_side_that_ends_stronger_gains():
    scenario = fight("for unit in first:\n  unit.hp += 2\nfirst wins")
    checked = check(scenario, [{"losses": "0-10%"}], method="exact")
    assert "gains 50%" in str(checked)
    assert list(next(iter(checked.tables.values())).status) == ["pass"]
    changes = compare(scenario, {"less": {"red.knight.hp": 2}}, method="exact").tables["changes"]
    assert changes.query("measure == 'losses' and side == 'red'").after.item() == -1


def test_many_strengths_are_kept_as_round_figures_with_the_same_mean(monkeypatch):
    script = "for unit in second:\n  unit.hp -= d1000 * 10 + d10\nfirst wins"
    scenario = fight(script, blue={"titan": {"hp": 1_234_567}})
    monkeypatch.setattr(run, "_chain", lambda *_: None)
    coarse = simulate(scenario, trials=10_000, seed=1)
    monkeypatch.setattr("fairfight.engine.play.strengths._MOST_STRENGTHS", 10**9)
    whole = simulate(scenario, trials=10_000, seed=1)
    assert max(map(len, coarse.record.tally.strengths.values())) < 2100
    found, true = (result.to_dict()["sides"]["blue"] for result in (coarse, whole))
    assert found["start"] == 1_234_567
    assert found["survivors"]["mean"] == pytest.approx(true["survivors"]["mean"], rel=1e-12)
    assert found["survivors"]["p10"] == pytest.approx(true["survivors"]["p10"], abs=10)


def test_a_tides_army_that_loses_on_phases_is_beaten():
    sides = {"a": {"size": 6}, "b": {"size": 6}}
    scenario = Scenario.from_dict({"ruleset": "tides", "rules": {"phases": 1}, "sides": sides})
    result = simulate(scenario, method="exact")
    assert {how for _, how in endings(result)} == {"beaten"}
    assert "How battles are decided" not in str(result)


def test_a_replay_tells_the_setup_and_the_ending():
    setup = "for unit in second:\n  unit.hp -= 1\n  unit leaves"
    told = replay(fight("first wins", blue={"orc": {"hp": "d1 + 2"}}, setup=setup), seed=1)
    assert (
        told.verdict == "In a typical battle, red wins in the setup. Blue flees with 2 hit points."
    )
    story = told.to_dict()["typical"]
    assert (story["how"], story["start"]["blue"], story["end"]["blue"]) == ("fled", 3, 2)
    assert "hp 3 -> 2" in " ".join(story["setup"])
    assert "hp 3 -> 2" in str(told)
