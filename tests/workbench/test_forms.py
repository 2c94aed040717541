"""The Forces and Rules tabs, in a browser."""

import pytest
from playwright.sync_api import expect

import fairfight

pytestmark = pytest.mark.slow

GATE = """\
ruleset: grouping
sides:
  red:
    units:
      troopers:
        count: 12
        resist: 3D
        weapons: {rifle: {skill: 4D, damage: 5D}}
  blue:
    units:
      guards: {count: 10, resist: 3D, weapons: {pike: {skill: 4D, damage: 5D}}}
"""


def box(page, label):
    return page.get_by_label(label, exact=True)


def tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def choose(page, entry, action):
    box(page, f"{entry}: copy, move or remove").click()
    page.locator(".q-menu").get_by_text(action, exact=True).click()
    expect(page.locator(".q-menu")).to_have_count(0)


def scenario_in(page):
    """What the Text tab now says."""
    tab(page, "Text")
    expect(page.locator(".cm-line").first).to_be_visible()
    return fairfight.Scenario.from_yaml("\n".join(page.locator(".cm-line").all_text_contents()))


def test_stats_are_typed_and_stepped_and_a_refused_one_stays(page, server):
    page.goto(server.editor_for("stats.yaml", GATE))
    count, resist = box(page, "red, troopers, Count"), box(page, "red, troopers, Resist")
    resist.fill("4")
    expect(page.locator(".cause", has_text="could be dice or pips")).to_be_visible()
    expect(page.locator(".live-mistake")).to_contain_text("red, troopers, Resist")
    page.keyboard.type("d+1")
    expect(page.locator(".form-refused")).to_be_hidden()
    expect(resist).to_be_focused()
    expect(resist).to_have_value("4d+1")
    page.keyboard.press("ArrowUp")
    expect(resist).to_have_value("5D+1")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Control+z")
    for _ in range(3):
        box(page, "red, troopers, Count: more").click()
    expect(count).to_have_value("15")

    box(page, "red, troopers: more").click()
    box(page, "red, troopers, Target").select_option("guards")
    box(page, "red, troopers, Arrives").fill("2")
    expect(page.locator(".form-rest .is-changed")).to_have_count(2)
    expect(box(page, "red, troopers, Arrives")).to_be_focused()
    box(page, "Undo").click()
    expect(box(page, "red, troopers, Arrives")).to_have_value("1")
    troopers = scenario_in(page).get("troopers")
    assert (troopers["count"], troopers["resist"], troopers["target"]) == (15, "5D+1", "guards")


def test_a_reload_keeps_a_refused_value_and_typing_that_was_not_yet_sent(page, server):
    page.goto(server.editor_for("reloaded.yaml", GATE))
    box(page, "red, troopers, Resist").fill("4")
    expect(page.locator(".cause", has_text="could be dice or pips")).to_be_visible()
    box(page, "blue, guards: name").fill("wardens")
    page.reload()
    expect(box(page, "blue, wardens, Count")).to_have_value("10")
    expect(box(page, "red, troopers, Resist")).to_have_value("4")
    expect(page.locator(".cause", has_text="could be dice or pips")).to_be_visible()


def test_units_are_added_renamed_copied_moved_removed_and_brought_in(page, server):
    page.goto(server.editor_for("units.yaml", GATE))
    box(page, "red: add unit").click()
    expect(box(page, "red, new unit: name")).to_be_focused()
    page.keyboard.type("Troopers\n")
    expect(page.locator(".cause", has_text="is taken")).to_be_visible()
    box(page, "red, new unit: name").fill("<b>Mk. II</b>")
    page.keyboard.press("Tab")
    expect(box(page, "red, <b>Mk. II</b>, Count")).to_be_focused()
    choose(page, "red, <b>Mk. II</b>", "Move up")
    choose(page, "red, troopers, rifle", "Copy")
    expect(box(page, "red, troopers, rifle 2: name")).to_be_focused()
    page.wait_for_timeout(400)  # longer than a menu takes to fade
    expect(box(page, "red, troopers, rifle 2: name")).to_be_focused()
    choose(page, "red, troopers, rifle", "Remove")

    box(page, "blue: paste or import units").click()
    rows = page.get_by_label("Rows copied from a spreadsheet")
    rows.fill("Name\tQty\tResist\nguards\t4\t2\n")
    expect(page.locator(".form-import .cause")).to_contain_text("Line 2, guards, resist")
    rows.fill("Name\tQty\tResist\nguards\t4\t2D\n")
    expect(page.get_by_text("taken, so it gets a number")).to_be_visible()
    tab(page, "Roster file")
    lines = "".join(f"levy {n},{n},2D\n" for n in range(1, 13))
    roster = {"name": "levy.csv", "mimeType": "text/csv"}
    roster["buffer"] = f"name,count,resist\nguards,4,2D\n{lines}".encode()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a roster").click()
    chooser.value.set_files(roster)
    page.get_by_role("button", name="Add 13 units").click()
    expect(page.get_by_text("Showing 10 of 14 units.")).to_be_visible()
    expect(page.locator(".form-import")).to_have_count(0)
    page.get_by_label("Find among the units").last.fill("levy 12")
    expect(box(page, "blue, levy 12, Count")).to_have_value("12")

    scenario = scenario_in(page)
    assert list(scenario.get("red.units")) == ["<b>Mk. II</b>", "troopers"]
    assert list(scenario.get("troopers.weapons")) == ["rifle 2"]
    assert (scenario.get("guards.count"), scenario.get("guards 2.count")) == (10, 4)


def test_rules_tables_and_house_rules_take_values_that_are_only_valid_together(page, server):
    page.goto(server.editor_for("rules.yaml", GATE))
    tab(page, "Rules")
    box(page, "Wild die").select_option("none")
    box(page, "Wild die: reset").click()
    expect(box(page, "Wild die")).to_have_value("explode")

    box(page, "Hold out").click()
    expect(page.locator(".cause", has_text="does nothing without")).to_be_visible()
    box(page, "Hold out, Side").select_option(label="blue")
    expect(page.locator(".form-refused")).to_be_hidden()

    page.get_by_text("Character chart", exact=True).click()
    box(page, "Character chart, row 1: heading").fill("1-4")
    page.keyboard.press("Tab")
    expect(page.locator(".cause", has_text="overlap")).to_be_visible()
    box(page, "Character chart, row 2: heading").fill("5-8")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Only the changed (1)")).to_be_visible()
    expect(box(page, "Character chart, row 2")).to_be_focused()

    scenario = scenario_in(page)
    assert list(scenario.get("rules.character_chart"))[:2] == ["1-4", "5-8"]
    assert scenario.get("house_rules.hold_out.enabled") is True


def test_the_form_follows_another_tabs_text_and_is_locked_while_that_is_faulty(page, server):
    page.goto(address := server.editor_for("followed.yaml", GATE))
    (other := page.context.new_page()).goto(address)
    count = box(page, "red, troopers, Count")
    tab(other, "Text")
    other.locator(".cm-line", has_text="count: 12").click()
    other.keyboard.press("End")
    other.keyboard.type("x")
    expect(count).to_be_disabled()
    expect(count).to_have_value("12")
    expect(page.locator(".form-card .cause", has_text="not a whole number")).to_be_visible()
    other.keyboard.press("Backspace")
    other.keyboard.type("0")
    expect(count).to_have_value("120")
    expect(count).to_be_enabled()
