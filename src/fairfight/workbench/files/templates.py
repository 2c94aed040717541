"""What a new scenario can start from: templates, the bundled scenarios, and pasted text."""

import re
from functools import cache

from fairfight.engine.base.errors import FairfightError, InputError
from fairfight.engine.rulesets import registry
from fairfight.engine.scenario.loading import bundled
from fairfight.engine.scenario.reading.includes import IncludeResolver
from fairfight.engine.scenario.reading.text import tidy_text
from fairfight.engine.scenario.rulebooks.finding import bundled_rulebooks, has_key
from fairfight.starters import starter
from fairfight.workbench.files.listing import Listed, listed

_BUILT_IN = [
    Listed(
        "party", "A party of heroes", "Named characters against a squad. Who may die?", "grouping"
    ),
    Listed(
        "grouping",
        "Groups in battle",
        "Mass combat for the D6 System: a group rolls as one.",
        "grouping",
    ),
    Listed("tides", "Two armies", "Mass combat with narrative dice, swayed by heroes.", "tides"),
    Listed("squads", "Squads", "A die for each shot, and dice given up for a bonus.", "squads"),
]
_TITLES = {"grouping": "D6 Grouping", "tides": "Tides of War", "squads": "Squads"}
_COMMANDS = re.compile(r"(?:^#\n)?^#(?: Try:)? +fairfight .*\n| [^.\n]*, then try:$", re.MULTILINE)
_QUOTED = re.compile(
    r"^[ \t]*(`{3,})[\w-]*[ \t]*\n(?P<fenced>.*?)\n?[ \t]*\1[ \t]*$"
    r"|\[code(?:=[^\]\n]{0,40})?\]\n?(?P<tagged>.*?)\n?\[/code\]",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_MOST_PARTS = 100


def ruleset_templates() -> list[Listed]:
    """A template for each ruleset, plugins too. Its `file` is its starter's name."""
    plugins = [name for name in registry.names() if name not in registry.BUILT_IN]
    about = "A blank battle under this plugin's rules."
    return [*_BUILT_IN, *(Listed(name, name, about, name) for name in plugins)]


@cache
def rulebook_templates() -> list[Listed]:
    books = {name: IncludeResolver().read(path) for name, path in bundled_rulebooks().items()}
    return [Listed(name, book["rulebook"], book["description"]) for name, book in books.items()]


@cache
def examples() -> list[Listed]:
    """The bundled scenarios, those of the built-in rulesets first."""
    found = [listed(name, path) for name, path in bundled().items()]
    return sorted(found, key=lambda each: each.ruleset not in _TITLES)


def ruleset_title(ruleset: str) -> str:
    """A ruleset's name as its players know it."""
    return (_TITLES | {book.file: book.name for book in rulebook_templates()}).get(ruleset, ruleset)


def template_text(name: str) -> str:
    """A starter without its comments on commands to type."""
    return _COMMANDS.sub("", starter(name))


def pasted_scenario(pasted: str) -> tuple[str, str]:
    """The text and name of a scenario in a post. Several blocks of code in it are one text."""
    text = tidy_text(pasted, "")
    is_bare = re.match(r"(\s*#.*\n)*\s*(\{|(format|name|ruleset|sides): )", text, re.IGNORECASE)
    if not is_bare and text.count("```") + text.lower().count("[code") <= 2 * _MOST_PARTS:
        parts = [found["fenced"] or found["tagged"] or "" for found in _QUOTED.finditer(text)]
        text = "\n".join(parts) or text
    if not text.strip():
        raise InputError("Paste a scenario's text first.")
    try:
        keys = IncludeResolver().parse(text)
    except FairfightError:  # it opens on its error, if it was meant as a scenario
        keys = dict.fromkeys(re.findall(r"(?m)^(\w+):", text))
    if not any(has_key(keys, key) for key in ("ruleset", "sides")):
        raise InputError(
            "This does not look like a scenario, which has the lines `ruleset:` and `sides:`. "
            "Was all of it copied?"
        )
    name = keys.get("name")
    return text.strip("\n") + "\n", name if isinstance(name, str) else "pasted"
