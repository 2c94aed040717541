"""Edits whose resulting lines are written out here, to the byte."""

import difflib
import json

import pytest
from helpers.writing import AWKWARD, Editing

from fairfight import InputError

PLAIN = """\
# A skirmish.
ruleset: grouping

sides:
  red:
    units:
      # the line
      troopers:
        count: 9        # one group
        Resist: 2D      # Strength
        armor: +2
        weapons:
          rifle: {skill: 3D, damage: 5D}   # issued
      scouts: {count: 4, resist: 2D}
  blue:
    units:
      mob: {count: 20, resist: 2D, target: troopers}

hold: red
studies:
  sweep:
    red.troopers.count: 1..20   # the cliff
"""
TEXTS = AWKWARD | {"plain": PLAIN}
RED, BLUE = ("sides", "red", "units"), ("sides", "blue", "units")
AXE, MOB = {"skill": "2D", "damage": "3D"}, {"count": 20, "resist": "2D"}
# The text, the edit, and the lines that it takes out and puts in.
EDITS = [
    ("plain", {"troopers.count": 13}, """
-        count: 9        # one group
+        count: 13       # one group"""),
    ("plain", {"troopers.armour": "1D", "troopers.rifle.skill": "4D+1"}, """
-        armor: +2
+        armor: 1D
-          rifle: {skill: 3D, damage: 5D}   # issued
+          rifle: {skill: 4D+1, damage: 5D}   # issued"""),
    ("plain", {"troopers.armour": "0D+2"}, ""),
    ("plain", {"troopers.count": None}, """
-        count: 9        # one group
+        # one group"""),
    ("plain", {"troopers.grouped": False, "scouts.dodge": "4D"}, """
+        grouped: no
-      scouts: {count: 4, resist: 2D}
+      scouts: {count: 4, resist: 2D, dodge: 4D}"""),
    ("plain", {"house_rules.morale": {"nerve": 9}}, """
+
+house_rules:
+  morale: {nerve: 9}"""),
    ("plain", {(*BLUE, "a: b"): {"resist": "1D", "weapons": {"axe": AXE}}}, """
+      "a: b":
+        resist: 1D
+        weapons:
+          axe: {skill: 2D, damage: 3D}"""),
    ("plain", {BLUE: {"include": "army.csv", "pick": ["scouts"], "mob": MOB}}, """
-      mob: {count: 20, resist: 2D, target: troopers}
+      include: army.csv
+      pick: [scouts]
+      mob: {count: 20, resist: 2D}"""),
    ("plain", ("rename", (*RED, "troopers"), "Mk. II"), """
-      troopers:
+      Mk. II:
-      mob: {count: 20, resist: 2D, target: troopers}
+      mob: {count: 20, resist: 2D, target: Mk. II}
-    red.troopers.count: 1..20   # the cliff
+    red."Mk. II".count: 1..20   # the cliff"""),
    ("plain", ("move", (*RED, "scouts"), -1), """
+      scouts: {count: 4, resist: 2D}
-      scouts: {count: 4, resist: 2D}"""),
    ("anchors", {"second.resist": "3D"}, """
-      second: *squad
+      second: {<<: *squad, resist: 3D}"""),
    ("anchors", {"first.resist": "3D"}, """
-        resist: 2D
+        resist: 3D
-      second: *squad
+      second: {<<: *squad, resist: 2D}
+        resist: 2D"""),
    ("lists", ("rename", ("sides", "red"), "us"), """
-house_rules: [morale, {surprise: {surprised: red}}, {cover: no}]
-hold: red
+house_rules: [morale, {surprise: {surprised: us}}, {cover: no}]
+hold: us
-- name: red      # ours
+- name: us       # ours
-studies: {sweep: red.rifles.count=1..9, fair: {side: blue, vary: orks.count}}
-targets: {side: red, wins: 40-60%}
+studies: {sweep: us.rifles.count=1..9, fair: {side: blue, vary: orks.count}}
+targets: {side: us, wins: 40-60%}"""),
    ("lists", {"morale.nerve": 7, (*RED, "spy"): {"count": 2}}, """
-house_rules: [morale, {surprise: {surprised: red}}, {cover: no}]
+house_rules: [{morale: {nerve: 7}}, {surprise: {surprised: red}}, {cover: no}]
+  - {name: spy, count: 2}"""),
    ("rosters", {"red.scouts.count": 5}, """
-    units: army.csv         # from the spreadsheet
+    units:                  # from the spreadsheet
+      include: army.csv
+      scouts: {count: 5}"""),
    ("rosters", {"red.scouts": None}, """
-    units: army.csv         # from the spreadsheet
+    units:                  # from the spreadsheet
+      include: army.csv
+      pick: [troopers, gunners]"""),
    ("rosters", {"blue.scouts.count": 8}, """
-      pick: {scouts: 7, troopers: {resist: 3D}}
+      pick: {scouts: 8, troopers: {resist: 3D}}"""),
    ("rosters", ("rename", (*BLUE, "troopers"), "guards"), """
-      pick: {scouts: 7, troopers: {resist: 3D}}
+      pick: {scouts: 7}
+      guards: {include: army.csv, pick: troopers, resist: 3D}"""),
    ("variant", {"orks.count": 12}, """
+  blue:
+    units:
+      orks: {count: 12}"""),
    ("pasted", {"weather.sky": "rain", "morale": True}, """
-  morale: off
+  morale: on
-    options: {sky: [clear, rain]}
+    options: {sky: [rain, clear]}"""),
]  # fmt: skip


@pytest.mark.parametrize(("name", "edit", "lines"), EDITS)
def test_only_these_lines_change(name, edit, lines, tmp_path):
    after = Editing(tmp_path, TEXTS[name]).edit(
        *(("set", edit) if isinstance(edit, dict) else edit)
    )
    changes = difflib.unified_diff(TEXTS[name].split("\n"), after.split("\n"), n=0)
    changed = [line.rstrip("\r") for line in list(changes)[2:] if line[0] != "@"]
    assert changed == lines.split("\n")[1:]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("rules.turn_order", "simultaneous"),
        ("house_rules.morale", True),
        ("mob.dodge", "3D"),
        ("seed", 1),
    ],
)
def test_setting_and_resetting_gives_the_text_back(path, value, tmp_path):
    editing = Editing(tmp_path, PLAIN)
    assert editing.edit("set", {path: value}) != PLAIN
    assert editing.edit("set", {path: None}) == PLAIN


def test_a_moved_unit_keeps_its_comments(tmp_path):
    after = Editing(tmp_path, PLAIN).edit("move", (*RED, "troopers"), 5)
    assert "resist: 2D}\n      # the line\n      troopers:\n        count: 9        # one" in after


def test_a_study_goes_with_the_unit_that_it_is_about(tmp_path):
    editing = Editing(tmp_path, PLAIN + "    # more\n  fair: yes\n")
    with pytest.raises(InputError, match="nobody"):
        editing.edit("set", {"studies.sweep": "nobody.count"})
    editing.edit("set", {"troopers": None, "mob.target": None})
    assert "also took out a study" in editing.notices[0]
    assert editing.text.endswith("studies:\n    # more\n  fair: yes\n")


def test_json_stays_json(tmp_path):
    text = json.dumps(Editing(tmp_path, PLAIN).scenario.to_dict(), indent=2)
    editing = Editing(tmp_path, text, "s.json")
    editing.edit("set", {"scouts": None, "mob.grouped": False, "house_rules.morale": {"nerve": 9}})
    editing.edit("rename", (*BLUE, "mob"), 'the "mob"')
    assert json.loads(editing.text)["sides"]["blue"]["units"]['the "mob"']["grouped"] is False


def test_what_goes_with_a_removal_is_told(tmp_path):
    editing = Editing(tmp_path, AWKWARD["rosters"])
    editing.edit("set", {"house_rules": None})
    assert editing.notices == ["clauses.yaml is no longer used by this scenario."]
    editing.edit("set", {"red.scouts.knife": None})
    assert "`scouts` is now written in this scenario" in editing.notices[0]
    assert list(editing.scenario.get("red.scouts.weapons")) == ["rifle"]
    editing = Editing(tmp_path, AWKWARD["anchors"])
    editing.edit("set", {"red.first": None, "mob.target": None})
    assert "`# the model for the rest`, `# flak`" in editing.notices[0]
    assert editing.scenario.get("third.resist") == "2D"


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("variant", ("set", {"guns": None}), "`guns` comes from base.yaml"),
        ("plain", ("rename", (*RED, "scouts"), "Troopers"), "`Troopers` is taken"),
        ("plain", ("rename", (*RED, "scouts"), " "), "A name cannot be empty"),
        ("plain", ("move", ("sides", "red", "units"), 1), "is not an entry"),
    ],
)
def test_a_refusal_says_why(name, edit, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        Editing(tmp_path, TEXTS[name]).edit(*edit)


def test_a_unit_is_renamed_in_a_scenario_whose_own_name_is_left_blank(tmp_path):
    text = f"name:\n{PLAIN}"
    after = Editing(tmp_path, text).edit("rename", (*RED, "scouts"), "rangers")
    assert after == text.replace("scouts", "rangers")
