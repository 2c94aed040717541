"""Seeded runs of edits on every scenario that we ship or show, and on awkward ones."""

import difflib
import random
import re
import textwrap
from contextlib import suppress
from pathlib import Path

import pytest
from helpers.writing import AWKWARD, Editing

from fairfight import InputError, bundled
from fairfight.engine.scenario.reading.disk import confined
from fairfight.engine.scenario.scenario import checked, paths_of, says_the_same
from fairfight.starters import starter

ROOT = Path(__file__).parents[4]
NAMES = [
    "No",
    "007",
    "a: b",
    "x, y",
    "Mk. II",
    "#1",
    "*",
    "null",
    "\u201cAce\u201d",
    "12",
    "\u00e9",
]
CLAUSES = ["morale", "cover", "retreat", "kill_the_leader"]
EXAMPLE = re.compile(r"^( *)```yaml\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
TEXTS = {name: path.read_text("utf-8") for name, path in bundled().items()} | AWKWARD
TEXTS |= {kind: starter(kind) for kind in ("grouping", "tides", "squads", "party", "risk")}
EXAMPLES = [
    textwrap.dedent(found[2])
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for found in EXAMPLE.finditer(page.read_text("utf-8"))
]


def other_value(value, dice):
    if isinstance(value, bool):
        return not value
    if isinstance(value, str) and re.fullmatch(r"\d+D.*", value):
        return f"{dice.randint(2, 5)}D+{dice.randint(1, 2)}"
    return value + 1 if isinstance(value, int) else dice.choice([1, 2, "3D", *NAMES])


def random_edit(scenario, dice):
    nodes = [node for node in paths_of(scenario).root.descendants() if node.keys != ("ruleset",)]
    singles = [node for node in nodes if not isinstance(node.value, dict | list)]
    written = [node for node in singles if node.written is not None]
    named = [
        n for n in nodes if n.is_name and n.shape.block and n.keys[0] in ("sides", "house_rules")
    ]
    entry, one = dice.choice(named), dice.choice(dice.choice([singles, written]))
    copy = {(*entry.keys[:-1], dice.choice(NAMES)): entry.written or {}}
    return dice.choice(
        [
            *[("set", {one.keys: other_value(one.value, dice)})] * 4,
            ("set", {dice.choice([node for node in nodes if node.written]).keys: None}),
            ("set", {entry.keys: None}),
            ("set", copy),
            ("set", {("house_rules", dice.choice(CLAUSES)): dice.choice([True, False, {}])}),
            ("rename", entry.keys, dice.choice(NAMES)),
            ("move", entry.keys, dice.choice([-1, 1, 2])),
        ]
    )


def comments(text):
    return set(re.findall(r"(?<!\S)(?:# |// ).*\S", text))


def make_edits(editing, seed, edits):
    dice, made = random.Random(seed), 0
    while made < edits:
        how, *arguments = random_edit(editing.scenario, dice)
        before, scenario, wanted = editing.text, editing.scenario, None
        try:
            with confined(editing.folder):
                wanted = scenario.set(*arguments) if how == "set" else None
                if wanted and next(iter(*arguments))[0] in ("studies", "targets", "hold"):
                    checked(wanted)
        except InputError:
            continue
        print(how, arguments, before, sep="\n")
        try:
            after = editing.edit(how, *arguments)
        except InputError as error:
            assert re.search(
                "is taken|comes from base.yaml" if wanted is None else "base.yaml", str(error)
            )
            continue
        made += 1
        if wanted is not None:
            but = ("studies", "targets") if "also took out" in str(editing.notices) else ()
            assert says_the_same(editing.scenario, wanted, but=("name", *but))
        elif how == "rename":
            assert editing.scenario.get((*arguments[0][:-1], arguments[1])) is not None
        assert comments(before) <= comments(after) or "Comments" in str(editing.notices)
        assert after.count("\r\n") == (after.count("\n") if "\r" in before else 0)
        if wanted is not None and not re.search(r"[*&]\w|pick|house_rules", before):
            ((keys, value),) = arguments[0].items()
            lines = difflib.ndiff(before.splitlines(), after.splitlines())
            is_single = value is not None and keys[0] == "sides" and not isinstance(value, dict)
            assert not is_single or sum(line[0] == "-" for line in lines) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("name", TEXTS)
def test_an_edited_text_loads_as_the_edited_scenario(name, tmp_path):
    make_edits(Editing(tmp_path, TEXTS[name]), name, 12 if name in AWKWARD else 2)


@pytest.mark.slow
def test_the_manuals_examples_can_be_edited(tmp_path):
    whole = []
    for text in EXAMPLES:
        with suppress(InputError):  # a part of a scenario, or one that needs other files
            whole.append(Editing(tmp_path, text))
    assert len(whole) > 5
    for seed, editing in enumerate(whole):
        make_edits(editing, seed, 2)
