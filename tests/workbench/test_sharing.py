"""What the Share menu hands over, below the browser."""

import pickle
import shutil
import sys

import pytest

import fairfight
from fairfight import InputError
from fairfight.engine.scenario.standing_alone import standing_alone
from fairfight.workbench.ask import calls
from fairfight.workbench.files.drafts import Drafts
from fairfight.workbench.files.folder import Folder
from fairfight.workbench.files.templates import pasted_scenario
from fairfight.workbench.share import contents

FILES = {
    "war/fight.yaml": """\
ruleset: duel.rules.yaml
include: ../common.yaml
house_rules: {include: clauses.yaml}
sides:
  red: {units: army.csv}
  blue: {units: {"\u00e9p\u00e9e *1*": {hp: 4}}}
""",
    "war/duel.rules.yaml": """\
rulebook: Duel
stats: {hp: 3}
out: unit.hp <= 0
strength: unit.hp
round: |
  for fighter in units:
    pick target from fighter.enemies by lowest target.hp:
      target.hp -= d3
""",
    "war/clauses.yaml": "short:\n  after_round: |\n    if battle.round >= 2: first wins\n",
    "war/army.csv": "name,hp\nknight,5\n",
    "common.yaml": "trials: 300\nstudies: {audit: no, sweep: no}\n",
}


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "mine/war").mkdir(parents=True)
    for name, text in FILES.items():
        (tmp_path / "mine" / name).write_text(text, "utf-8")
    return Drafts(Folder(tmp_path / "mine")).open("war/fight.yaml")


def answer(scenario):
    return fairfight.simulate(scenario, seed=1, jobs=1).to_dict()["outcomes"]


def test_a_pasted_scenario_gives_the_same_answer_in_an_empty_folder(draft, tmp_path):
    book = "war/duel.rules.yaml"
    draft.write(book, FILES[book].replace("d3", "d4"))  # unsaved, and shared all the same
    assert not draft.now.faults
    with draft.folder.confined():
        whole = standing_alone(draft.now.scenario, draft.now.texts[draft.file])
    pastes = contents.scenario_pastes(whole.text)
    assert list(pastes) == ["Plain text", "For Discord", "For a forum"]
    (tmp_path / "theirs").mkdir()
    for paste in pastes.values():
        theirs = Drafts(Folder(tmp_path / "theirs")).start(*pasted_scenario(paste))
        assert theirs.now.scenario == draft.now.scenario
    assert "d4" in whole.text
    assert answer(theirs.now.scenario) == answer(draft.now.scenario)


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("name: a ``` b\n", ["Plain text", "For a forum"]),
        ("# long\n" * 300, ["Plain text", "For a forum"]),
        ("name: a [/CODE] b\n", ["Plain text", "For Discord"]),
    ],
)
def test_a_paste_is_not_offered_where_it_would_break(text, places):
    assert list(contents.scenario_pastes(text)) == places


def test_a_scenario_sent_to_another_process_needs_no_file(draft):
    """A study's own workers are not confined to the folder, so they must have nothing to read."""
    sent, expected = pickle.dumps(draft.now.scenario), answer(draft.now.scenario)
    shutil.rmtree(draft.folder.root)
    assert answer(pickle.loads(sent)) == expected


@pytest.mark.parametrize(
    "study",
    [
        {"compare": {"scenarios": ["../../outside.yaml"]}},
        {"compare": {"roster": "../../outside.csv"}},
        {"compare": {"variants": {"v": {"ruleset": "../../outside.rules.yaml"}}}},
        {"compare": {"variants": {"v": {"ruleset": "plugin.py"}}}},
        {"compare": {"variants": {"v": {"red.units": "../../outside.csv"}}}},
        {"tune": {"allow": {"red.knight.hp": "4..5"}, "scenarios": ["../../outside.yaml"]}},
    ],
)
def test_a_report_reads_only_its_folder_and_runs_no_python(draft, tmp_path, study):
    (tmp_path / "outside.yaml").write_text(draft.now.scenario.to_yaml(), "utf-8")
    (tmp_path / "outside.csv").write_text("name,hp\na,5\nb,4\n")
    shutil.copy(draft.folder.root / "war/duel.rules.yaml", tmp_path / "outside.rules.yaml")
    (draft.folder.root / "war/plugin.py").write_text("import sys\nsys.plugin_was_run = True\n")
    with draft.folder.confined(), pytest.raises(InputError, match=r"leads outside|plugin\.py"):
        asking = draft.now.scenario.set({"studies": study | {"audit": False, "sweep": False}})
        contents.report(asking, lambda *_: None)
    assert not hasattr(sys, "plugin_was_run")


def test_prices_read_only_the_folder(draft, tmp_path):
    (tmp_path / "outside.csv").write_text("name,hp\na,5\nb,4\n")
    values = {"roster": "../outside.csv", "budget": None}
    with draft.folder.confined(), pytest.raises(InputError, match="leads outside"):
        calls.reply(calls.prices, draft.now.scenario, values, lambda *_: None)


def test_the_report_and_the_card_name_no_command(draft):
    with draft.folder.confined():
        report = contents.report(draft.now.scenario, lambda *_: None).decode()
        card = contents.card(draft.now.scenario, lambda *_: None)
    assert "rulebook: Duel" in report
    assert "House rule: short" in card
    assert "To repeat" not in report + card
