"""The manual's pages, shown in the workbench with no network."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from nicegui import ui

import fairfight.docs

FOLDER = Path(fairfight.docs.__file__).parent
ADDRESS = "/manual"
# Those for people who use no terminal. Links lead on to the rest.
_CONTENTS = (
    *("workbench", "first-rulebook", "language", "cookbook", "rulebooks", "house-rules"),
    *("scenarios", "grouping", "tides", "squads", "party", "results", "audit", "points", "limits"),
)
_IN_A_CLONE_ONLY = re.compile(r"\[([^\]]*)\]\(\.\./[^)]*\)")


@cache
def _texts() -> dict[str, str]:
    return {page.name: page.read_text("utf-8") for page in FOLDER.glob("*.md")}


def has(page: str) -> bool:
    return page in _texts()


def show(page: str) -> None:
    """Build a page, with the contents beside it, in the current slot."""
    ui.page_title(f"{_title(page)} · fairfight")
    with ui.element("div").classes("manual"):
        ui.html(as_html(page), sanitize=False, tag="article")  # no user's text is in it
        with ui.element("nav").props("aria-label=Contents"):
            for other in (f"{stem}.md" for stem in _CONTENTS):
                entry = ui.link(_title(other), f"{ADDRESS}/{other}")
                entry.props["aria-current"] = "page" if other == page else "false"
    # The browser looked for the heading before the page was drawn.
    ui.run_javascript("document.getElementById(location.hash.slice(1))?.scrollIntoView()")


def link(words: str, page: str) -> ui.link:
    """A link that opens a page beside the user's work."""
    return ui.link(words, f"{ADDRESS}/{page}", new_tab=True).classes("manual-link")


def as_html(page: str) -> str:
    """A page whose headings have the anchors that links in the manual use."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(_IN_A_CLONE_ONLY.sub(r"\1", _texts()[page]))
    for token, words in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", words.content.lower()).replace(" ", "-"))
    return str(parser.renderer.render(tokens, parser.options, {}))


def _title(page: str) -> str:
    return _texts()[page].partition("\n")[0].removeprefix("# ")
