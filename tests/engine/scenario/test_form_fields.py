"""A scenario described for forms: every key is reached, and what a field shows can be written."""

from importlib.resources import files

import pytest
from helpers.scenarios import PATROL, REMNANTS, SIEGE
from helpers.toss import toss

import fairfight
from fairfight import InputError, Scenario
from fairfight.engine.scenario.forms.additions import free_name, other_forms, ways_to_add
from fairfight.engine.scenario.forms.fields import FieldKind, describe
from fairfight.engine.scenario.forms.lines import from_line, to_line
from fairfight.engine.scenario.forms.rows import TypedRow, changes_for, rows_of, with_another_row
from fairfight.engine.scenario.house_rules.ready import ready_clauses
from fairfight.engine.scenario.loading import bundled
from fairfight.engine.scenario.scenario import paths_of

STARTERS = sorted(files("fairfight").glob("**/starters/*.yaml"))
NESTED = (FieldKind.BLOCK, FieldKind.ENTRIES, FieldKind.TABLE)
UNIT = ("sides", "red", "units", "troopers")
OWN_CLAUSE = """
house_rules:
  fury:
    options:
      from_round: 2   # when the fury starts
      mood: [calm, wild]
    tables: {heat: {1: 0, 2+: d4}}
    stats: {angry: no}
    after_round: |
      if battle.round >= from_round + heat(battle.round) and mood == wild:
        first wins
"""


def with_every_clause():
    return Scenario.from_yaml(PATROL).set({"house_rules": dict.fromkeys(ready_clauses(), False)})


SCENARIOS = {
    **{name: lambda name=name: fairfight.load(name) for name in bundled()},
    **{f"starter {file.stem}": lambda file=file: fairfight.load(file) for file in STARTERS},
    "plugin": lambda: toss(0.4, 0.6),
    "ready clauses": with_every_clause,
    "own clause": lambda: Scenario.from_yaml(PATROL + OWN_CLAUSE),
    "named amounts": lambda: Scenario.from_yaml(SIEGE),
}


@pytest.fixture(params=SCENARIOS, scope="module")
def scenario(request):
    return SCENARIOS[request.param]()


def fields_of(scenario):
    return [f for f in describe(scenario).descendants() if f.keys[0] not in ("studies", "targets")]


def first_accepted(scenario, ways):
    for changes in ways:
        try:
            return scenario.set(changes)
        except InputError:
            continue
    raise AssertionError("each way was refused")


def test_the_starters_are_among_the_scenarios():
    assert len(STARTERS) >= 4


def test_every_key_is_a_field_or_part_of_the_value_of_one(scenario):
    fields = {field.keys: field for field in fields_of(scenario)}
    for node in paths_of(scenario).root.descendants():
        if node.keys[0] not in ("studies", "targets") and node.keys not in fields:
            holder = next(fields[n.keys] for n in reversed(node.lineage()) if n.keys in fields)
            assert holder.kind not in NESTED, node.keys
            if isinstance(node.value, str | int | float):
                assert to_line(node.value) in to_line(holder.value), node.keys


def test_writing_back_what_each_field_shows_changes_nothing(scenario):
    changes = {
        field.keys: from_line(to_line(field.value), field)
        for field in fields_of(scenario)
        if field.kind not in (*NESTED, FieldKind.CHOICES)
        if field.value is not None and field.keys != ("ruleset",)
    }
    assert paths_of(scenario.set(changes)).root.value == paths_of(scenario).root.value


def test_every_key_has_a_description_of_its_own(scenario):
    for field in fields_of(scenario):
        if not field.is_entry and {"fury", "angry"}.isdisjoint(field.keys):
            assert field.about, field.keys
            assert not field.about.startswith(("A stat of", "An option", "A table")), field.keys


def test_a_new_entry_is_valid_at_once(scenario):
    kinds = {field.key: field for field in fields_of(scenario) if field.kind is FieldKind.ENTRIES}
    for key in kinds.keys() - {"sides", "house_rules"}:
        larger = first_accepted(scenario, ways_to_add(kinds[key], "new"))
        assert list(larger.get(kinds[key].keys)) == [*kinds[key].children, "new"]


def test_a_field_knows_its_kind_default_and_whether_it_was_written():
    root = describe(Scenario.from_yaml(PATROL))
    told = {
        key: (f.kind.name, f.value, f.default, f.is_written, f.is_required)
        for key, f in (
            root.at(UNIT).children | root.at((*UNIT, "weapons", "rifle")).children
        ).items()
    }
    assert told["count"] == ("NUMBER", 12, 1, True, False)
    assert told["perception"] == ("DICE", "2D", "2D", False, False)
    assert told["damage"] == ("DICE", "5D", None, True, True)
    assert told["grouped"] == ("SWITCH", True, True, False, False)
    assert told["target"] == ("NAME", None, None, False, False)
    changed = [rule.label for rule in root.at(("rules",)).children.values() if rule.is_changed]
    assert changed == ["Wild die"]


def test_names_are_offered_from_the_rest_of_the_scenario():
    root = describe(Scenario.from_yaml(PATROL).set({"rules.scales.titan": "30D"}))
    assert list(root.at((*UNIT, "target")).options) == ["guards"]
    assert list(root.at((*UNIT, "weapons", "rifle", "scale")).options)[-1] == "titan"
    assert list(root.at(("hold",)).options) == ["red", "blue"]


def test_a_ready_clause_keeps_its_defaults_and_comments_once_changed():
    scenario = Scenario.from_yaml(PATROL).set({"house_rules.morale": {"nerve": 9, "side": "blue"}})
    nerve, _, _, side = (
        describe(scenario).at(("house_rules", "morale", "options")).children.values()
    )
    assert (nerve.value, nerve.default) == (9, 11)
    assert nerve.about == "The least roll that keeps a unit in the fight."
    assert list(side.options.values()) == ["both", "red", "blue"]
    assert side.value in side.options


def test_a_comment_in_the_designers_own_file_describes_an_option(tmp_path):
    (file := tmp_path / "own.yaml").write_text(text := PATROL + OWN_CLAUSE)
    root = describe(fairfight.load(file), {"own.yaml": text})
    assert (
        root.at(("house_rules", "fury", "options", "from_round")).about == "When the fury starts."
    )


@pytest.mark.parametrize(
    ("text", "keys", "value"),
    [
        (SIEGE, ("sides", "red", "actors", "ace", "skill"), {"characteristic": 3, "ranks": 0}),
        (SIEGE, ("sides", "red", "actors", "sage", "skill"), "YGG"),
        (SIEGE, ("rules", "order"), ["ace", "sage"]),
        (SIEGE, ("rules", "danger_levels", "heroic"), "off"),
        (SIEGE, ("sides", "blue", "boosts"), {"unnamed": 0}),
        (SIEGE, ("sides", "red", "boosts"), 2),
        (REMNANTS, ("rules", "sacrifice"), {"hit": 0, "wound": 0}),
    ],
)
def test_a_key_with_two_forms_can_be_given_the_other(text, keys, value):
    scenario = Scenario.from_yaml(text)
    ways = ({keys: each} for each in other_forms(describe(scenario).at(keys)))
    assert first_accepted(scenario, ways).get(keys) == value


def test_a_table_changes_only_the_cells_that_differ_unless_its_headings_do():
    chart = describe(Scenario.from_yaml(PATROL)).at(("rules", "mass_craft_chart"))
    rows = rows_of(chart)
    assert rows[2] == ("9-12", "lose: 1, light_damage")
    assert changes_for(chart, rows) == {}
    rows[0] = TypedRow("1-3", "lose: 2")
    assert changes_for(chart, rows) == {(*chart.keys, "1-3"): {"lose": 2}}
    assert list(changes_for(chart, rows[:-1])) == [chart.keys]
    with pytest.raises(InputError, match="Two rows are headed `1-3`"):
        changes_for(chart, [*rows, rows[0]])


@pytest.mark.parametrize(
    ("name", "keys", "last"),
    [
        ("grouping_mob", ("rules", "character_chart"), "17+"),
        ("grouping_mob", ("rules", "vehicle_light_damage"), "6"),
        ("grouping_mob", ("rules", "scales"), "new_scale"),
        ("wargame_crossroads", ("rules", "to_wound"), "3+"),
    ],
)
def test_a_new_row_is_valid_at_once(name, keys, last):
    table = describe(scenario := fairfight.load(name)).at(keys)
    ways = (changes_for(table, rows) for rows in with_another_row(table, rows_of(table)))
    assert list(describe(first_accepted(scenario, ways)).at(keys).children)[-1] == last


def test_a_name_that_would_be_read_as_anothers_is_not_free():
    assert free_name("scouts", ["guards"]) == "scouts"
    assert free_name("Gate Watch", ["gate_watch", "gate watch 2"]) == "Gate Watch 3"
    assert free_name("hound 2", ["hound", "hound 2"]) == "hound 3"
