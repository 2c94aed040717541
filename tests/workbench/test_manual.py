"""The manual, as the workbench shows it."""

import re

import pytest
from playwright.sync_api import expect

from fairfight.workbench import manual

PAGES = sorted(page.name for page in manual.FOLDER.glob("*.md"))


def test_every_link_leads_to_a_page_and_a_heading():
    shown = {page: manual.as_html(page) for page in PAGES}
    links = [
        (page, target or page, anchor)
        for page, html in shown.items()
        for target, anchor in re.findall(r'href="(?!https:)([^"#]*)#?([^"]*)"', html)
    ]
    assert len(links) > 100
    for page, target, anchor in links:
        assert not anchor or f'id="{anchor}"' in shown[target], (page, target, anchor)
        assert target in shown, (page, target)


@pytest.mark.slow
def test_the_language_is_one_click_from_the_text(page, server):
    page.goto(server.editor_for("unwritten.yaml", "ruleset:\n"))
    with page.expect_popup() as opened:
        page.get_by_role("link", name="The rule language").click()
    reading = opened.value
    expect(reading.get_by_role("cell", name="together:", exact=True)).to_be_visible()
    reading.get_by_role("link", name="arrives").click()
    expect(reading.get_by_role("heading", name="Late arrivals")).to_be_in_viewport()
    assert page.request.get(f"{server.address}manual/pictures/workbench.png").ok
    assert page.request.get(f"{server.address}manual/__init__.py").status == 404
