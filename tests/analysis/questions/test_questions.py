import pytest
from helpers.toss import BAND_EDGE, REFERENCE, toss
from matplotlib.figure import Figure

from fairfight import InputError, check, compare, fair, load, sensitivity, simulate, tune
from fairfight.engine.scenario.values import parse_value

SAMPLE = {"method": "sample", "seed": 1, "jobs": 1}
ROSTER = """name,count,resist,dodge,rifle skill,rifle damage
Twelve,12,3D,4D,4D,5D
Thirteen,13,3D,4D,4D,5D
Six,6,3D,4D,4D,5D
"""


def wins(scenario):
    return simulate(scenario, method="exact").to_dict()["outcomes"]["red"]["p"]


def test_fair_gives_the_whole_band():
    assert fair(BAND_EDGE).values == [7, 8, 9, 10, 11, 12]
    assert fair(BAND_EDGE, side="Blue").values == list(range(13, 26))


def test_fair_does_not_assume_that_more_is_better():
    assert fair(toss(0.2, 0.5, 0.9, 0.9, 0.48, 0.1), {"red.count": "1..6"}).values == [2, 5]


def test_fair_looks_past_its_usual_range_and_between_skipped_counts():
    assert fair(toss(*(n / 100 for n in range(1, 100)), count=2)).values[0] == 45
    assert fair(toss(*(n / 100 for n in range(1, 100)), count=2), target="60.5-61.5%").values == [
        61
    ]


def test_fair_says_none_and_then_what_else_would_do():
    scenario = toss(0.1, 0.28, 0.62, 0.9, count=3)
    answer = fair(scenario, {"red.count": "1..4"})
    assert answer.values == []
    assert answer.verdict.startswith("None")
    assert "2 gives 28.0%, 3 gives 62.0%" in answer.verdict
    edit = answer.to_dict()["alternatives"][0]["edit"]
    assert edit in ({"red.edge": -2}, {"blue.edge": 2})
    assert wins(scenario.set(edit)) == pytest.approx(0.52)


def test_fair_does_not_claim_what_it_cannot_see():
    answer = fair(toss(0.1, 0.551, 0.9), {"red.count": "1..3"}, trials=500, **SAMPLE)
    assert answer.verdict.startswith("Too close to call")


def test_sensitivity_is_in_points_and_bodies_for_the_side_that_steps():
    answer = sensitivity(toss(0.3, 0.4, 0.5, 0.52, 0.54, 0.56, 0.58, count=3))
    steps = answer.tables["steps"].set_index(["path", "step"])
    assert steps["change"].abs().round(6).is_monotonic_decreasing
    assert steps.loc[("red.count", "down"), "change"] == pytest.approx(-0.1)
    assert steps.loc[("blue.edge", "up"), "change"] == pytest.approx(0.05)
    assert steps.loc[("red.edge", "up"), "bodies"] == pytest.approx(2.5)
    assert steps.loc[("red.edge", "down"), "bodies"] == pytest.approx(-0.5)
    assert "Just as large: blue's edge. A step down matters more" in answer.verdict


def test_sensitivity_really_reruns_each_step():
    scenario = load(REFERENCE / "tides_two_heroes.yaml")
    steps = sensitivity(scenario, side="red").to_dict()["steps"]
    assert {step["side"] for step in steps} == {"red"}
    for step in steps[:4]:
        after = wins(scenario.set({step["path"]: step["to"]}))
        assert step["change"] == pytest.approx(after - wins(scenario))


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_a_scenario_against_itself_is_too_close_to_call(method):
    answer = compare([BAND_EDGE, BAND_EDGE], method=method)
    assert "too close to call" in answer.verdict.lower()
    assert not answer.tables["changes"]["real"].any()


@pytest.mark.slow
def test_many_variants_that_change_nothing_are_seldom_called_real():
    variants = {name: {"blue.flag": name} for name in "abcdefghij"}
    answers = [compare(toss(0.5), variants, method="sample", trials=500, seed=s) for s in range(20)]
    assert sum(not answer.verdict.startswith("Too close") for answer in answers) <= 1


def test_a_variant_is_tried_on_every_scenario_that_has_its_paths():
    kept = toss(0.5, name="Kept", targets=[{"wins": "45-55%"}])
    answer = compare([kept, toss(0.95), BAND_EDGE], "up: rules.tilt=10")
    changes = answer.tables["changes"].query("measure == 'wins' and side == 'red'")
    assert changes["change"].tolist() == pytest.approx([0.1, 0.05])
    assert 'Breaks the target "red\'s win rate 45-55%"' in str(answer)
    assert "Left out" in str(answer)


def test_every_way_to_write_a_variant_agrees(tmp_path):
    (tmp_path / "rules.yaml").write_text("rules: {tilt: 10}")
    (tmp_path / "paths.yaml").write_text("rules.tilt: 5\nsides: {red: {edge: 1}}")
    for variants in [
        {"rules.tilt": 10},
        {"up": {"tilt": 10}},
        {"rules": {"tilt": 10}},
        ["tilt=5; red.edge=1"],
        tmp_path / "rules.yaml",
        [str(tmp_path / "paths.yaml")],
    ]:
        assert compare(toss(0.5), variants).to_dict()["changes"][0]["after"] == pytest.approx(0.6)


def test_files_are_compared_by_the_sides_names():
    written = load(BAND_EDGE).to_dict()
    swapped = load(BAND_EDGE).set({"sides": dict(reversed(written["sides"].items()))})
    assert compare([BAND_EDGE, swapped]).tables["changes"]["change"].abs().max() < 1e-6


def test_a_roster_fights_itself(tmp_path):
    (tmp_path / "roster.csv").write_text(ROSTER)
    answer = compare(BAND_EDGE, roster=tmp_path / "roster.csv")
    assert answer.tables["ranking"]["unit"].tolist() == ["Thirteen", "Twelve", "Six"]
    assert answer.tables["ranking"]["beats"].tolist() == [2, 1, 0]
    fights = answer.tables["matchups"].set_index(["unit", "against"])
    assert fights.loc[("Thirteen", "Twelve"), "p"] == pytest.approx(wins(BAND_EDGE))
    assert answer.plot(Figure().add_subplot()).images


def test_check_judges_each_kind_of_target():
    targets = [
        {"wins": "80-90%", "rounds": "3..5", "losses": "at most 2"},
        {"side": "blue", "losses": "at least 80%", "undecided": "at most 1%"},
        {"wins": "50%", "when": {"red.count": 12}},
        "cliff=15%; vary=red.count=10..30",
    ]
    answer = check(BAND_EDGE, targets)
    table = answer.tables["targets"]
    assert " ".join(table["status"]) == "pass fail fail pass pass pass fail"
    assert table["value"].iloc[[1, 2, 6]].tolist() == pytest.approx([2.42, 2.16, 0.376], abs=0.01)
    assert (answer.status, answer.passed) == ("fail", False)


def test_a_target_on_the_line_is_unsure_when_sampled_and_met_when_solved():
    scenario = toss(0.6, targets=[{"wins": "60-70%"}])
    assert check(scenario, **SAMPLE).status == "unsure"
    assert check(scenario).passed


@pytest.mark.parametrize("options", [{}, SAMPLE])
def test_tune_finds_the_smallest_edit_for_several_scenarios(options):
    scenarios = [
        toss(0.3, targets=[{"wins": "at least 44%"}]),
        toss(0.5, targets=[{"wins": "0-70%"}]),
    ]
    answer = tune(scenarios, {"red.edge": [1, 2], "rules.tilt": "-30..30 step 5"}, **options)
    assert answer.edits[0] == {"rules.tilt": 15}
    assert parse_value("{" + answer.to_dict()["best"][0]["yaml"] + "}") == {"rules": {"tilt": 15}}
    tried = answer.tables["tried"].set_index("edit")
    assert tried.loc["rules.tilt = 15", "confirmed"]
    # Sampled, a clear loser is dropped before a full run; solved, it is known for sure at once.
    assert tried.loc["rules.tilt = -30", "confirmed"] == (not options)


def test_tune_changes_a_rule_table_and_its_yaml_meets_the_target(tmp_path):
    tables = [[3, 6, 11, 25], [3, 6, 14, 25], [2, 5, 14, 28]]
    answer = tune(BAND_EDGE, {"rules.bands": tables}, "wins=45-55%; when=blue.count=7")
    assert answer.edits[0] == {"rules.bands": [3, 6, 14, 25]}
    pasted = tmp_path / "pasted.yaml"
    pasted.write_text(f"{BAND_EDGE.read_text()}\n{answer.to_dict()['best'][0]['yaml']}\n")
    assert check(pasted, "wins=45-55%; when=blue.count=7").passed


def test_tune_says_when_no_edit_is_needed_or_none_will_do():
    assert tune(toss(0.5), {"tilt": "1..3"}, "wins=50%").verdict.startswith("No edit is needed")
    answer = tune(toss(0.1), {"tilt": "1..12"}, "wins=50%")
    assert (answer.passed, answer.edits) == (False, [])
    assert answer.verdict.endswith("the tilt rule set to 12.")


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: check(BAND_EDGE), "no targets"),
        (lambda: check(BAND_EDGE, "wnis=50%"), "wins"),
        (lambda: check(BAND_EDGE, "side=rde; wins=50%"), "red"),
        (lambda: fair(BAND_EDGE, target="70-60%"), "backwards"),
        (lambda: fair(BAND_EDGE, jobs=0), "jobs"),
        (lambda: compare(BAND_EDGE), "nothing to compare"),
        (lambda: compare(BAND_EDGE, "rules.wild_dye=none"), "wild_die"),
        (lambda: compare([]), "at least one"),
        (lambda: tune(BAND_EDGE, targets="wins=50%"), "what may change"),
        (lambda: tune(BAND_EDGE, {"red.count": "0,1"}, "wins=50%"), "=0"),
        (lambda: tune(toss(0.5), {"tilt": "1..200", "red.edge": "1..200"}, "wins=9%"), "limit"),
    ],
)
def test_a_bad_question_is_refused(ask, words):
    with pytest.raises(InputError, match=words):
        ask()


def test_compare_sees_a_change_in_the_second_sides_wins_alone():
    hopeless = load(BAND_EDGE).set({"blue.resist": "12D"})
    verdict = compare(hopeless, "max_rounds=1").verdict
    assert "blue's win rate falls" in verdict
