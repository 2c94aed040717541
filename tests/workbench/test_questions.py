"""The Ask tab's questions and suggestions, below the browser."""

import re
import subprocess
import sys

import pytest
from helpers.command_line import command

import fairfight
from fairfight import InputError
from fairfight.engine.play.tables.budget import Budget
from fairfight.workbench.ask import calls, menus
from fairfight.workbench.ask.calls import Other, Varied
from fairfight.workbench.ask.dice import EXAMPLES
from fairfight.workbench.ask.trying import Trying
from fairfight.workbench.files.drafts import Drafts
from fairfight.workbench.files.folder import Folder

ODD = """\
# Mine
ruleset: squads
trials: 400
sides:
  St. \u00c9lan's <b>Guard</b>:
    units:
      Mk. II "Wardens": {count: 3, ranged: 2, strength: 2}   # the elite
  "@everyone":
    units: army.csv
"""
GUARD = "St. \u00c9lan's <b>Guard</b>"
WARDENS = ("sides", GUARD, "units", 'Mk. II "Wardens"', "count")
MOB = ("sides", "@everyone", "units", "[mob] 1.5", "count")
FEW = [Varied(WARDENS, "1..5")]
EVEN = [{"wins": "30-70%"}]


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "odd.yaml").write_text(ODD, "utf-8")
    (tmp_path / "army.csv").write_text("name,count,ranged,strength\n[mob] 1.5,2,2,2\n")
    return Drafts(Folder(tmp_path)).open("odd.yaml")


def ask(draft, call, scenario=None, **values):
    """As a worker does it."""
    with draft.folder.confined():
        return calls.reply(call, scenario or draft.now.scenario, values, lambda *_: None)


@pytest.mark.parametrize(
    ("call", "values", "words"),
    [
        (calls.cliffs, {"varied": [Varied(MOB, "1..3")]}, "sweep --vary @everyone.count=1..3"),
        (
            calls.fair,
            {"side": "@everyone", "target": "40-60%", "varied": [Varied(MOB, "1..3")]},
            "fair --vary @everyone.count=1..3 --side @everyone --target 40-60%",
        ),
        (calls.what_matters, {}, "sensitivity"),
        (calls.check, {"targets": EVEN}, "check --target wins=30-70%"),
        pytest.param(calls.audit, {"against": None}, "audit", marks=pytest.mark.slow),
        (calls.replay, {"seed": 1}, "replay"),
    ],
)
def test_an_answer_is_the_command_lines_with_no_command_in_it(draft, call, values, words):
    answer = ask(draft, call, **values).answer
    name, *flags = words.split()
    printed = command(name, draft.folder.root / "odd.yaml", *flags, "--seed", 1).out
    before_footer = answer.render("text").rpartition("fairfight 0")[0]
    assert "".join(printed.split()).startswith("".join(before_footer.split()))
    assert not re.search(r"To repeat|--[a-z]|\.count|odd\.yaml", answer.render("text"))


@pytest.mark.parametrize(
    ("call", "values"),
    [
        (calls.fair, {"side": GUARD, "target": "45-55%", "varied": FEW}),
        (calls.what_matters, {}),
        pytest.param(calls.audit, {"against": None}, marks=pytest.mark.slow),
    ],
)
def test_each_suggestion_does_what_was_measured_and_no_more(draft, call, values):
    asked = draft.now.scenario
    suggestions = ask(draft, call, care="exact", **values).suggestions
    trying = Trying(draft, asked)
    assert suggestions
    for suggestion in suggestions[:3]:
        trying.switch_to(suggestion)
        assert trying.applied is suggestion
        assert draft.now.scenario == asked.set(suggestion.changes)
        assert "# the elite" in draft.now.texts["odd.yaml"]
        side, said = re.fullmatch("(.*)'s win rate becomes (.*)", suggestion.effect).groups()
        outcomes = fairfight.simulate(draft.now.scenario, method="exact").record.outcomes
        assert str(outcomes[asked.side_names.index(side)]) == said
    trying.switch_to(None)
    assert draft.now.texts["odd.yaml"] == ODD
    assert not draft.can_undo


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_suggestion_is_not_made_to_a_scenario_that_has_changed(draft, on_disk):
    trying = Trying(draft, draft.now.scenario)
    first, second, *_ = ask(draft, calls.what_matters).suggestions
    trying.switch_to(first)
    if on_disk:
        (draft.folder.root / "army.csv").write_text("name,count\n[mob] 1.5,7\n")
    else:
        draft.set({("max_rounds",): 9})
    text = draft.now.texts["odd.yaml"]
    with pytest.raises(InputError, match="has changed since"):
        trying.switch_to(second)
    assert draft.now.texts["odd.yaml"] == text
    assert not trying.possible


def test_a_held_side_is_neither_offered_nor_suggested(draft):
    held = draft.now.scenario.set({"hold": GUARD})
    assert not [keys for keys in menus.variables(held, "fair").words if GUARD in keys]
    assert WARDENS in menus.variables(held, "sweep").words
    values = {"side": GUARD, "target": "60-70%", "varied": [Varied(MOB, "1..2")]}
    suggestions = ask(draft, calls.fair, held, **values).suggestions
    assert suggestions
    assert not [keys for each in suggestions for keys in each.changes if GUARD in keys]


def test_an_edit_is_set_against_the_saved_file(draft):
    saved = Other("odd.yaml", earlier=True)
    with pytest.raises(InputError, match="still just the same"):
        ask(draft, calls.before_and_after, against=saved)
    draft.set({WARDENS: 2})
    answer = ask(draft, calls.before_and_after, against=saved, care="exact").answer
    assert answer.verdict.endswith("to 50.0%.")
    assert "from 3 to 2" in answer.render("markdown")


@pytest.mark.parametrize(
    ("varied", "told"),
    [
        ([Varied(MOB, "-1..3")], r"do not let the number of @everyone's \[mob\] 1.5 be -1"),
        ([Varied(MOB, "1..x")], r"^The values for the number of"),
        ([Varied(MOB, None)] * 2, "twice"),
    ],
)
def test_bad_values_are_told_in_words(draft, varied, told):
    with pytest.raises(InputError, match=told):
        ask(draft, calls.cliffs, varied=varied)


def test_quick_caps_the_trials_and_exact_is_refused_in_words(draft):
    large = draft.now.scenario.set({"trials": 50_000})

    def sampled(scenario, options):
        return fairfight.check(scenario, EVEN, **options | {"method": "sample"})

    def too_large(scenario, options):
        assert options["method"] == "exact"
        Budget.require(False)

    for care, trials in ("quick", calls.QUICK_TRIALS), ("usual", 50_000):
        assert ask(draft, sampled, large, care=care).answer.provenance.trials == trials
    with pytest.raises(InputError, match=r"Choose some trials instead\.$"):
        ask(draft, too_large, care="exact")


@pytest.mark.parametrize(
    ("name", "words", "boxes", "values"),
    [
        ("grouping_band_edge", "number of red's troopers", ["1", "60", ""], 60),
        ("tides_withdrawal", "retreat rule's losses", ["25", "100", "25"], 4),
    ],
)
def test_the_menu_starts_as_the_scenarios_own_sweep(name, words, boxes, values):
    scenario = fairfight.load(name)
    offer = menus.variables(scenario, "sweep")
    keys, first = next(iter(offer.words.items()))
    variable = menus.variable(scenario, keys, "sweep")
    assert (offer.asked, first, variable.range, len(variable.values)) == (1, words, boxes, values)


def test_values_that_are_no_range_are_offered_one_by_one(draft):
    scenario = draft.now.scenario.set({"studies.sweep": {"@everyone.count": "1, 2, 9"}})
    variable = menus.variable(scenario, MOB, "sweep")
    assert (variable.range, variable.values) == ([], {"1": 1, "2": 2, "9": 9})


def test_the_wild_die_is_chosen_only_for_rolls_that_have_one():
    rolls = {example: calls.odds(example, "none") for example in EXAMPLES}
    assert [text for text, roll in rolls.items() if roll.has_wild_die] == ["4D+2 vs 15", "4D vs 3D"]
    assert rolls["4D+2 vs 15"].answer.to_dict()["p"] == pytest.approx(861 / 6**4)


@pytest.mark.slow
def test_what_workers_run_does_not_load_the_web_framework():
    modules = "ask.calls", "ask.menus", "share.contents"
    imports = ", ".join(f"fairfight.workbench.{name}" for name in modules)
    code = f"import sys, {imports}; sys.exit('nicegui' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
