"""The start page and saving."""

import pytest
from playwright.sync_api import expect

from fairfight import InputError, Scenario
from fairfight.starters import starter
from fairfight.workbench.files import templates

TEXT = """\
name: <b>Ford</b>
ruleset: squads
sides:
  red: {units: {spears: {count: 6}}}
  blue: {units: {orks: {count: 9}}}
"""
HEAD, _, TAIL = TEXT.partition("  blue")


@pytest.mark.parametrize(
    "post",
    [
        TEXT,
        f"Try this:\n```yaml\n{TEXT}```\nFair?".replace("\n", "\r\n"),
        f"```\n{TEXT.rstrip()}```",
        f"Mine: [CODE=yaml]{TEXT.replace('  ', chr(0xA0) * 2)}[/CODE] Thanks",
        f"```yaml\n{HEAD}```\nAnn, today\n```yaml\n  blue{TAIL}```",
    ],
)
def test_a_scenario_is_found_in_a_post(post):
    assert templates.pasted_scenario(post) == (TEXT, "<b>Ford</b>")


def test_what_is_no_scenario_is_refused_but_a_faulty_one_opens():
    with pytest.raises(InputError, match="does not look like a scenario"):
        templates.pasted_scenario("Note: see you at 8")
    assert templates.pasted_scenario("sides: [") == ("sides: [\n", "pasted")


@pytest.mark.parametrize("name", ["party", "tides", "risk", "tides_long_siege"])
def test_a_template_is_its_starter_without_the_commands(name):
    text = templates.template_text(name)
    assert Scenario.from_yaml(text) == Scenario.from_yaml(starter(name))
    assert "fairfight run" not in text and "try:" not in text.lower()


def type_at_the_end(page, text):
    page.get_by_role("tab", name="Text").click()
    page.locator(".cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


@pytest.mark.slow
def test_from_a_paste_to_a_file_that_then_changes_on_disk(page, server):
    page.goto(server.address)
    page.get_by_role("button", name="Paste a scenario").click()
    page.get_by_label("The scenario's text").fill(f"[code]{TEXT}[/code]")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.goto(server.address)
    unsaved = page.get_by_role("region", name="Continue where you left off")
    unsaved.get_by_role("button", name="<b>Ford</b>").click()
    type_at_the_end(page, "# one\n")
    page.keyboard.press("Control+s")
    page.get_by_label("File name").fill("at the ford")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    file = server.folder / "at the ford.yaml"
    assert file.read_text() == TEXT + "# one\n"

    type_at_the_end(page, "# mine")
    expect(page.get_by_text("Unsaved changes")).to_be_visible()
    file.write_text(TEXT + "# theirs\n")
    page.get_by_role("button", name="Compare and choose").click()
    expect(page.get_by_role("dialog").get_by_text("# theirs")).to_be_visible()
    page.get_by_role("button", name="Keep mine").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert file.read_text() == TEXT + "# one\n# mine"


@pytest.mark.slow
def test_an_upload_opens_with_its_roster(page, server):
    text = TEXT.replace("{spears: {count: 6}}", "uploaded.csv")
    files = {"uploaded.csv": "name,count\nspears,6\n", "uploaded.yaml": text}
    page.goto(server.address)
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name="Upload a file").click()
    choosing.value.set_files(
        [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in files.items()]
    )
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert {name: (server.folder / name).read_text() for name in files} == files
