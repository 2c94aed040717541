import io
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len
from rich.console import Console

from fairfight import InputError
from fairfight.analysis.answers.answer import render
from fairfight.analysis.document.blocks import (
    Bullets,
    Code,
    Fold,
    Footer,
    Heading,
    Link,
    Table,
    Text,
    Verdict,
)
from fairfight.analysis.document.charts import Chart, Curve
from fairfight.analysis.render import html, markdown, terminal
from fairfight.analysis.render.pastes import bbcode, discord

NAMES = [
    "[red]x[/red]",
    "<script>alert(1)</script>",
    "**a** _b_ `c` ~~d~~ a_b",
    "a | b \\",
    "![x](y) &amp; $1$",
    "1. first",
    "- # >",
    "---",
    ":smile: 帝国軍",
]


def document(name):
    return [
        Heading(name, 1),
        Verdict(name),
        Text(name),
        Bullets([name]),
        Table([name, "z"], [[name, "7"]], name),
        Footer(name, "fairfight run x", name),
    ]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)


def from_markdown(source):
    return Page(MarkdownIt().enable(["table", "strikethrough"]).render(source))


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text(name):
    assert terminal.text(document(name)).count(name) >= 9
    assert from_markdown(markdown.markdown(document(name))).texts.count(name) == 9
    page = Page(html.page(document(name)))
    assert page.texts.count(name) == 10  # the title too
    assert "script" not in dict(page.tags)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab1 .)-+=*_`[]()<>!|\\&#~$:;", min_size=1, max_size=8).map(str.strip).filter(bool))
def test_markdown_shows_any_text_as_written(name):
    assert from_markdown(markdown.markdown(document(name))).texts.count(name) == 9


@pytest.mark.parametrize("format", ["text", "markdown", "html", "discord", "bbcode"])
def test_control_characters_are_spelled_out(format):
    name = "a\x1b[2J\x07\x9b\u202eb"
    assert not re.search("[\x1b\x07\x9b\u202e]", render([*document(name), Code(name)], format))


def test_a_terminal_gets_styles_but_obeys_no_name():
    file = io.StringIO()
    console = Console(file=file, force_terminal=True, color_system="standard", width=80)
    terminal.show(document("[blink]x\x1b[2J"), console)
    assert "\x1b[1m[blink]x\\x1b[2J" in file.getvalue()


def test_text_fits_80_columns_but_the_command_stays_whole():
    command = "fairfight run " + "x" * 100
    text = terminal.text(
        [Table(["a", "b"], [["word " * 30, "帝" * 60]]), Footer("Exact.", command)]
    )
    *lines, last = text.splitlines()
    assert max(map(cell_len, lines)) <= 80
    assert (text.count("word"), text.count("帝"), last.strip()) == (30, 60, command)


def test_a_page_needs_nothing_else_and_links_to_files():
    blocks = [
        *(Heading(title) for title in ("One", "Two", "Two")),
        Table(["Scenario"], [[Link("a", "a #1.html")]]),
        Fold("More", [Chart("Line", marks=[Curve([0, 1], [1, 2])])]),
    ]
    tags = Page(html.page(blocks)).tags
    *contents, link = [attributes["href"] for tag, attributes in tags if tag == "a"]
    assert link == "a%20%231.html"
    assert contents == [f"#{attributes['id']}" for tag, attributes in tags if tag == "h2"]
    assert len(set(contents)) == 3
    assert dict(tags)["img"]["src"].startswith("data:image/png;base64,")


def test_markdown_names_each_picture_it_shows():
    chart = Chart("../Line", marks=[Curve([0, 1], [1, 2])])
    text, pictures = markdown.illustrated([chart, chart], "duel-")
    assert list(pictures) == ["duel-1-line.png", "duel-2-line.png"]
    assert [a["src"] for tag, a in from_markdown(text).tags if tag == "img"] == list(pictures)
    assert all(picture.startswith(b"\x89PNG") for picture in pictures.values())


def test_markdown_takes_names_for_its_pictures_but_not_one_twice():
    chart = Chart("Line")
    text, pictures = markdown.illustrated([chart], "pictures/", lambda _: "cliff")
    assert (text, list(pictures)) == ("![Line](pictures/cliff.png)\n", ["pictures/cliff.png"])
    with pytest.raises(ValueError, match="both named"):
        markdown.illustrated([chart, chart], name=lambda _: "cliff")


@pytest.mark.parametrize("name", ["red", "@everyone <@1> ```", "🎲*" * 400])
@pytest.mark.parametrize("rows", [1, 300])
def test_discord_keeps_the_verdict_and_footer_within_one_message(name, rows):
    command = "fairfight run duel.yaml --seed 7"
    table = Table(["Side", "Chance"], [[name[:30], "12%"]] * rows)
    footer = Footer("Seed 7.", command, f"Rulings: {name}")
    paste = discord([Verdict(f"Victory for {name}"), table, Text(name), footer])
    assert len(paste.encode("utf-16-le")) // 2 < 2000
    assert paste.startswith("**Victory for")
    assert paste.endswith(f"Seed 7.\n```\n{command}\n```")
    assert "12%" in paste.split("```")[1]
    assert paste.count("```") == 4
    assert not re.search(r"@\w", paste)
    assert "Shortened" in paste or rows == 1


def test_discord_never_gives_half_a_command():
    paste = discord([Verdict("Even."), Footer("Seed 7.", "fairfight run " + "x" * 3000)])
    assert "fairfight run" not in paste
    assert "too long" in paste


def test_names_open_no_bbcode_tag():
    tags = re.compile(r"\[/?[a-z*]")
    assert tags.findall(bbcode(document("[url=x][/code][b]"))) == tags.findall(
        bbcode(document("x"))
    )


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="markdown"):
        render([], "pdf")
