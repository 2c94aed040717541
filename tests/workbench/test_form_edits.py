"""What the forms do to a draft: steps, refused values, and units that are brought in."""

from functools import partial

import pytest
from helpers.scenarios import PATROL, REMNANTS, SIEGE

from fairfight.engine.scenario.forms.fields import describe
from fairfight.engine.scenario.loading import bundled
from fairfight.workbench.files.drafts import Drafts
from fairfight.workbench.files.folder import Folder
from fairfight.workbench.forms import sources
from fairfight.workbench.forms.pending import PendingValues
from fairfight.workbench.forms.steps import stepped

RED = ("sides", "red", "units")
TROOPERS = (*RED, "troopers")


def text_of(name):
    return bundled()[name].read_text("utf-8")


@pytest.fixture
def start(tmp_path):
    return lambda text: Drafts(Folder(tmp_path)).start(text, "fight.yaml")


def field_at(draft, path):
    return describe(scenario := draft.now.scenario).at(scenario.resolve(path))


@pytest.mark.parametrize(
    ("text", "path", "down", "up"),
    [
        (PATROL, "troopers.count", 11, 13),
        (PATROL, "guards.pike.skill", "3D+2", "5D+2"),
        (PATROL, "troopers.armour", "0D", "1D+2"),
        (PATROL, "guards.dodge", None, "4D"),
        (SIEGE, "ace.skill", "YGGG", "YYYG"),
        (SIEGE, "blue.size", 3, 5),
        (REMNANTS, "rules.initiative_chance", 0.4, 0.6),
        (text_of("d20_crypt"), "knight.damage", "d8-1", "d8+1"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_value_steps_as_in_a_study(start, text, path, down, up):
    field = field_at(draft := start(text), path)
    steps = (stepped(draft.now.scenario, field, field.value, by) for by in (-1, 1))
    assert [next(iter(each), None) for each in steps] == [down, up]


def enter(pending, draft, path, value):
    field = field_at(draft, path)
    pending.enter(field, str(value), lambda: {field.keys: value})


def test_a_refused_value_is_written_with_the_one_that_makes_it_valid(start):
    pending = PendingValues((draft := start(SIEGE)).set)
    enter(pending, draft, "red.size", 8)
    enter(pending, draft, "blue.leadership", "many")
    assert [each.cause for each in pending.refused.values()] == [
        "A size is from 1 to 6, not \u201c8\u201d. It is a step on a scale, not a head count; "
        "the rule \u201cmax size\u201d sets the top step.",
        "\u201cmany\u201d is not a whole number.",
    ]
    enter(pending, draft, "rules.max_size", 8)
    assert draft.now.scenario.get("red.size") == 8
    assert list(pending.refused) == [("sides", "blue", "leadership")]


def test_two_values_that_are_each_refused_alone_are_written_together(start):
    level = "rules.danger_levels.suicidal.pass"
    pending = PendingValues((draft := start(SIEGE)).set)
    enter(pending, draft, f"{level}.loses", True)
    assert pending.refused
    enter(pending, draft, f"{level}.wins", False)
    assert not pending.refused
    assert draft.now.scenario.get(f"{level}.loses") is True
    draft.undo()
    assert not draft.can_undo


def test_a_refused_value_tells_what_it_still_lacks(start):
    pending = PendingValues((draft := start(PATROL + "house_rules: {retreat: no}\n")).set)
    enter(pending, draft, "retreat.enabled", True)
    enter(pending, draft, "retreat.options.side", "blue")
    (refused,) = pending.refused.values()
    assert "Say when" in refused.cause


def test_a_refused_value_gives_way_to_a_later_change_of_its_field(start):
    pending = PendingValues((draft := start(SIEGE)).set)
    enter(pending, draft, "red.size", 8)
    draft.set({"red.size": 2})
    pending.discard_outdated(describe(draft.now.scenario))
    enter(pending, draft, "rules.max_size", 8)
    assert draft.now.scenario.get("red.size") == 2


@pytest.mark.parametrize(
    "name", ["grouping_rout", "grouping_platoon", "tides_full_table", "squads_command", "d20_crypt"]
)
def test_the_example_rows_can_be_pasted(start, name):
    scenario = (draft := start(text_of(name))).now.scenario
    side = describe(scenario).at(("sides", scenario.side_names[0])).children
    units = side.get("units") or side["actors"]
    offered = sources.from_rows(draft.folder, scenario, sources.example_rows(units))
    assert not offered.faults
    draft.set(sources.changes_to_add(units, offered.units, replace=False))
    assert len(draft.now.scenario.get(units.keys)) == len(units.children) + 1


def test_pasted_rows_tell_their_faults_and_notices_by_line(start):
    draft = start(PATROL)
    read = partial(sources.from_rows, draft.folder, draft.now.scenario)
    assert read("name\tresits\na\t2D\n").faults[0].startswith("Line 1: Unknown column")
    (notice,) = read("name\tresist\t# kills\na\t2D\t4\n").notices
    assert notice.startswith("Line 1: The numbers in column")


@pytest.mark.parametrize(
    ("replace", "names"),
    [(False, ["troopers", "Troopers 2", "troopers 3"]), (True, ["troopers", "troopers 2"])],
)
def test_a_taken_name_is_replaced_only_when_that_is_asked(start, replace, names):
    units = field_at(draft := start(PATROL), RED)
    new = [("Troopers", {"resist": "1D"}), ("troopers", {"resist": "2D"})]
    draft.set(sources.changes_to_add(units, new, replace=replace))
    assert list(draft.now.scenario.get(RED)) == names
    assert draft.now.scenario.get((*TROOPERS, "resist")) == ("1D" if replace else "3D")


def test_units_are_reused_from_scenarios_of_the_same_ruleset_only(start, tmp_path):
    (tmp_path / "siege.yaml").write_text(SIEGE)
    (tmp_path / "aimed.yaml").write_text(PATROL.replace("grouped: true", "target: troopers"))
    draft = start(PATROL)
    offered = set(sources.scenarios_like(draft, draft.now.scenario))
    assert offered == {"fight.yaml", "aimed.yaml"} | {n for n in bundled() if "grouping" in n}
    units, (notice,), _ = sources.from_scenario(draft, "aimed.yaml", field_at(draft, RED))
    assert "guards\u201d comes without \u201ctarget" in notice
    assert "target" not in dict(units)["guards"]
