"""The live answer and the Text tab, in a browser."""

import signal

import pytest
from helpers.workbench import Server
from playwright.sync_api import expect

import fairfight

pytestmark = pytest.mark.slow

EDGE = """\
# The band's edge
ruleset: grouping
sides:
  red:
    units:
      troopers: &trooper
        resist: 3D
        dodge: 4D
        weapons: {rifle: {skill: 4D, damage: 5D}}
        count: 12
  blue:
    units:
      guards: {<<: *trooper, count: 12}
"""
COINS = """\
rulebook: Coins
stats: {hp: 1}
out: unit.hp <= 0
round: |
  together:
    for unit in units:
      pick foe from unit.enemies:
        if d6 >= 4:
          foe.hp -= 1
"""


def open_text(page, address):
    page.goto(address)
    page.get_by_role("tab", name="Text").click()


def retype(page, line, typed, erased=0):
    """Type at the end of the line that holds some text."""
    page.locator(".cm-line", has_text=line).first.click()
    page.keyboard.press("End")
    for _ in range(erased):
        page.keyboard.press("Backspace")
    page.keyboard.type(typed)


def shows(page, text):
    """Wait for the exact answer to a scenario."""
    verdict = fairfight.simulate(fairfight.Scenario.from_yaml(text), method="exact").verdict
    expect(page.locator(".live-verdict")).to_have_text(verdict)
    expect(page.locator(".live-state")).to_contain_text("Exact")


def test_the_answer_follows_the_text_and_outlasts_a_mistake(server, page):
    open_text(page, server.editor_for("edge.yaml", EDGE))
    shows(page, EDGE)
    page.get_by_role("button", name="Pin as baseline").click()
    expect(page.locator(".live-baseline")).to_contain_text("This is the baseline")

    thirteen = EDGE.replace("count: 12\n", "count: 13\n")
    retype(page, "count: 12", "3", erased=1)
    shows(page, thirteen)
    expect(page.locator(".live-baseline")).to_contain_text("from 12 to 13")
    expect(page.locator(".live-baseline")).to_contain_text("+38 points")

    page.keyboard.type("x")
    expect(page.locator(".faulty-line")).to_contain_text("count: 13x")
    expect(page.locator(".fault-note")).to_contain_text("`13x` is not")
    expect(page.locator(".live-mistake")).to_contain_text("out of date")
    shows(page, thirteen)

    page.keyboard.press("Backspace")
    expect(page.locator(".live-mistake")).to_be_hidden()
    assert (server.folder / "edge.yaml").read_text() == EDGE


def test_quick_typing_through_mistakes_and_answers_comes_out_whole(server, page):
    open_text(page, server.editor_for("typing.yaml", EDGE))
    typed = "name: The long watch at the north gate\ndescription: Twelve a side, é 帝\ntrials: 500"
    retype(page, "ruleset: grouping", "\n")
    for number, key in enumerate(typed):  # pauses let the server's answers land between keys
        page.keyboard.type(key, delay=number % 5 * 15)
    expect(page).to_have_title("The long watch at the north gate · fairfight")
    expect(page.locator(".saving-state")).to_have_text("Unsaved changes")
    expect(page.locator(".text-fault")).to_have_count(0)
    page.keyboard.press("Control+s")
    expect(page.locator(".saving-state")).to_have_text("Saved")
    saved = (server.folder / "typing.yaml").read_text("utf-8")
    assert saved == EDGE.replace("grouping\n", f"grouping\n{typed}\n")


def test_a_rulebook_is_edited_beside_its_scenario_in_two_tabs(server, page):
    (server.folder / "coins.rules.yaml").write_text(COINS)
    fight = "ruleset: coins.rules.yaml\nsides: {a: {units: {x: {}}}, b: {units: {y: {}}}}\n"
    address, other = server.editor_for("coins.yaml", fight), page.context.new_page()
    open_text(page, address)
    other.goto(address)
    expect(other.locator(".live-verdict")).to_contain_text("Both sides fall in 33.3%")

    page.get_by_role("button", name="coins.rules.yaml").click()
    expect(page.locator(".script-keyword").first).to_have_text("together")
    retype(page, "if d6 >= 4", "2:", erased=2)  # 25 in 35 both fall
    expect(other.locator(".live-verdict")).to_contain_text("Both sides fall in 71.4%")

    other.get_by_role("button", name="Undo").click()
    expect(page.locator(".cm-content")).not_to_contain_text("d6 >= 2")


def test_long_work_gives_a_rough_answer_and_never_replaces_a_newer_one(server, page):
    endless = fairfight.load("d20_crypt").to_yaml().replace("100000", "1000000000")
    open_text(page, server.editor_for("endless.yaml", endless))
    expect(page.locator(".live-state")).to_contain_text("Rough: 40,000 battles")
    page.get_by_role("button", name="Stop").click()
    page.get_by_role("button", name="Go on").click()

    page.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(EDGE)
    shows(page, EDGE)
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()


def test_names_are_text_and_a_phone_shows_the_chances_while_editing(server, page):
    name = "<img src=x onerror=alert(1)> {{1+1}} ${x} `"
    page.on("dialog", lambda dialog: pytest.fail("a name ran as a script"))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(server.editor_for("names.yaml", EDGE.replace("red:", f'"{name}":')))
    expect(page.locator(".phone-bar .chances-name").first).to_have_text(name)
    expect(page.locator(".live-verdict")).to_be_hidden()
    page.get_by_role("button", name="Answers").click()
    expect(page.locator(".live-verdict")).to_contain_text(name)
    assert page.locator("img[src=x]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.get_by_role("button", name="Light or dark").click()
    page.get_by_text("Dark", exact=True).click()
    page.wait_for_function("document.cookie.includes('Dark')")
    page.reload()
    expect(page.locator("body.body--dark")).to_be_attached()


def test_unsaved_work_and_the_baseline_outlast_a_killed_server(page, tmp_path):
    own = Server(tmp_path / "games")
    try:
        open_text(page, own.editor_for("edge.yaml", EDGE))
        page.get_by_role("button", name="Pin as baseline").click()
        retype(page, "count: 12", "3", erased=1)
        shows(page, EDGE.replace("count: 12\n", "count: 13\n"))
        page.keyboard.type("x")
        expect(page.locator(".faulty-line")).to_contain_text("count: 13x")
        own.stop(signal.SIGKILL)
        with page.expect_navigation():  # the page reloads by itself
            own.start()
        expect(page.locator(".faulty-line")).to_contain_text("count: 13x")
        shows(page, EDGE.replace("count: 12\n", "count: 13\n"))
        expect(page.locator(".live-baseline")).to_contain_text("+38 points")
    finally:
        own.stop()
