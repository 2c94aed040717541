"""Asking questions and sharing their answers, in a browser."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

import fairfight

pytestmark = pytest.mark.slow

SMALL = """\
# Mine
name: <b>Small</b>
ruleset: grouping
trials: 500
studies: {audit: no, sweep: no}
sides:
  red:
    units:
      troopers: &trooper
        resist: 3D
        dodge: 4D
        weapons: {rifle: {skill: 4D, damage: 5D}}
        count: 4
  blue:
    units:
      <img src=x onerror=fail()>: {<<: *trooper, count: 3}
"""


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def ask(page, server, file, title):
    page.goto(server.editor_for(file, SMALL))
    page.get_by_role("tab", name="Ask").click()
    press(page, title)
    return page.locator(".ask-page:visible")


def downloaded(page, click):
    with page.expect_download() as download:
        click()
    return download.value.path().read_bytes()


def test_a_suggestion_is_applied_taken_back_and_outdated(page, server):
    question = ask(page, server, "fair.yaml", "What would make it fair?")
    question.get_by_label("To", exact=True).fill("5")
    page.keyboard.press("Enter")
    expect(question).to_contain_text("Tried 5 values")
    suggestion = question.get_by_role("button", name="the number of red's troopers set to 3")
    suggestion.press("Enter")
    expect(question).to_contain_text("from before you applied")
    expect(page.locator(".ask-chances")).to_contain_text("50.0%")
    expect(suggestion).to_be_focused()
    press(page, "All questions")
    press(page, "Did my edit help?")
    press(page, "Compare")
    expect(question.locator(".verdict")).to_contain_text("to 50.0%")
    expect(question).to_contain_text("The number of red's troopers: from 4 to 3.")
    press(page, "All questions")
    press(page, "What would make it fair?")
    press(page, "take back")
    expect(question.locator(".ask-outdated")).to_be_hidden()
    press(page, "Redo")
    expect(question).to_contain_text("about an older version")
    expect(suggestion).to_be_disabled()


def test_bad_values_are_told_in_words_and_long_work_can_be_cancelled(page, server):
    question = ask(page, server, "cliffs.yaml", "Where are the cliffs?")
    expect(question.get_by_label("From")).to_have_value("1")
    question.get_by_label("From").fill("-1")
    press(page, "Find the cliffs")
    expect(question).to_contain_text("do not let the number of red's troopers be -1")
    question.get_by_label("From").fill("1")
    question.get_by_label("To", exact=True).fill("5000")
    press(page, "Find the cliffs")
    expect(question.locator(".work-problem:visible")).to_be_hidden()
    press(page, "Cancel")
    expect(question.get_by_role("progressbar")).to_be_hidden()
    question.get_by_label("To", exact=True).fill("4")
    press(page, "Also vary something else")
    expect(question.get_by_label("From").last).to_have_value("1")
    question.get_by_label("To", exact=True).last.fill("2")
    press(page, "Find the cliffs")
    chart = question.get_by_role("img", name="Chart: The win rate of red. number of blue")
    chart.hover()
    expect(chart.locator(".chart-tip")).to_contain_text("blue's <img src=x onerror=fail()>")


def test_a_target_is_kept_checked_and_shared(page, server):
    question = ask(page, server, "targets.yaml", "Does it meet my targets?")
    expect(question).to_contain_text("no targets yet")
    press(page, "Keep this target")
    expect(question.locator(".ask-target")).to_contain_text("red's win rate 45-55%")
    press(page, "Check the targets")
    expect(question.locator(".verdict")).to_contain_text("Fail")
    press(question, "Download")
    picture = downloaded(page, page.get_by_text("The chart, as a picture").click)
    assert picture.startswith(b"\x89PNG")
    page.get_by_role("button", name="Share").press("Enter")
    expect(page.get_by_role("menu")).to_be_focused()
    page.keyboard.press("ArrowUp")
    expect(page.get_by_role("menuitem", name="Copy the scenario as text")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Copied.")).to_be_visible()
    text = page.evaluate("navigator.clipboard.readText()")
    assert text.startswith("# Mine")
    assert str(fairfight.Scenario.from_yaml(text).targets[0].wins) == "45-55%"
    press(page, "Close")
    press(page, "Remove the target")
    expect(question).to_contain_text("no targets yet")


def test_the_live_answer_the_report_and_the_card_are_handed_over(page, server):
    page.goto(server.editor_for("shared.yaml", SMALL))
    press(page, "Download")
    page.get_by_text("The tables, for a spreadsheet").click()
    archive = downloaded(page, lambda: press(page, "as a zip"))
    assert "outcomes.csv" in zipfile.ZipFile(io.BytesIO(archive)).namelist()
    press(page, "Close")
    press(page, "Share")
    report = downloaded(page, page.get_by_text("Download the full report").click).decode()
    assert "&lt;b&gt;Small" in report
    assert "index.html" not in report
    press(page, "Close")
    press(page, "Share")
    page.get_by_text("Print the rule card").click()
    expect(page.frame_locator(".printout iframe").locator("h1")).to_be_visible()


def test_the_dice_calculator_answers_with_no_scenario(page, server):
    page.goto(server.address)
    press(page, "Dice odds")
    page.get_by_label("Roll", exact=True).fill("2d6 vs 7")
    expect(page.locator(".dice .verdict")).to_contain_text("58.33%")
    page.get_by_label("Roll", exact=True).fill("2d6 +")
    expect(page.locator(".dice .work-problem:visible")).to_be_visible()
