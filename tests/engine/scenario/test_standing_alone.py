from contextlib import chdir

import pytest

import fairfight
from fairfight.engine.scenario.standing_alone import standing_alone

FIGHT = """# My comment
ruleset: squads
sides:
  red: {units: {Line: {count: 3, ranged: 2, strength: 2}}}
  blue: {units: UNITS}
"""
ALONE = FIGHT.replace("UNITS", "{Mob: {count: 4, ranged: 1, strength: 2}}")
RULEBOOKS = fairfight.bundled()["d20_crypt"].parent


def pasted(tmp_path, files):
    """The scenario in some files, its whole text, and what that loads as in an empty folder."""
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    with chdir(tmp_path):
        scenario = fairfight.load("fight.yaml")
        whole = standing_alone(scenario, files["fight.yaml"])
    (empty := tmp_path / "empty").mkdir()
    (empty / "pasted.yaml").write_text(whole.text, "utf-8")
    with chdir(empty):
        return scenario, whole, fairfight.load("pasted.yaml")


@pytest.mark.parametrize("name", ["", "name: Mine\n", "name: Mine\nhouse_rules: [morale]\n"])
def test_a_file_that_stands_alone_keeps_its_comments(tmp_path, name):
    scenario, whole, again = pasted(tmp_path, {"fight.yaml": ALONE + name})
    assert again == scenario
    assert whole.text.startswith(ALONE)
    assert not whole.notes


def test_rosters_includes_and_clauses_are_written_in(tmp_path):
    files = {
        "fight.yaml": FIGHT.replace("UNITS", "army.csv")
        + "rules: {include: rules.yaml}\nhouse_rules: {include: mine.yaml}\n",
        "army.csv": "Name,Count,Ranged,Strength\nMob,4,1,2\n",
        "rules.yaml": "turn_order: listed\n",
        "mine.yaml": "morale: {}\n",
    }
    scenario, whole, again = pasted(tmp_path, files)
    assert len(scenario.includes) >= 3
    assert again == scenario
    assert "comments are left out" in whole.notes[0]


def test_a_rulebook_is_written_in(tmp_path):
    book = next(RULEBOOKS.parent.rglob("d20.rules.yaml")).read_text("utf-8")
    text = fairfight.bundled()["d20_crypt"].read_text("utf-8")
    files = {
        "fight.yaml": text.replace("ruleset: d20", "ruleset: mine.rules.yaml #"),
        "mine.rules.yaml": book.replace("rulebook: ", "rulebook: my "),
    }
    scenario, whole, again = pasted(tmp_path, files)
    assert again == scenario
    assert "rulebook: my " in whole.text


def test_studies_of_other_files_are_left_out_and_it_says_so(tmp_path):
    studies = "studies: {compare: [{scenarios: [b.yaml]}, {variants: {v: {red.count: 2}}}]}\n"
    _, whole, again = pasted(tmp_path, {"fight.yaml": ALONE + studies, "b.yaml": ALONE})
    assert [list(study.variants) for study in again.studies.compare] == [["v"]]
    assert "Studies that name other files" in whole.notes[0]
