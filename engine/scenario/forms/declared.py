"""What a rulebook and clauses declare, laid out under the keys that a scenario sets it with."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fairfight.engine.language.book import Clause, Declared, LookupTable, Sheet
from fairfight.engine.language.models import AddedStats, NumberOrDice, Rows
from fairfight.engine.language.syntax import Span
from fairfight.engine.scenario.house_rules.blocks import named_keys
from fairfight.engine.scenario.house_rules.clauses import HouseRules
from fairfight.engine.scenario.house_rules.ready import FOLDER, ready_name
from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES
from fairfight.engine.scenario.reading.tree import KeyBlock
from fairfight.engine.scenario.rulebooks.finding import is_rulebook
from fairfight.engine.scenario.scenario import Scenario
from fairfight.engine.scenario.validation import house_rules_in
from fairfight.engine.schema.shapes import Shape, shape_of


class Declaration(NamedTuple):
    """What is known of a key besides its model: where it was declared, and what is under it."""

    inner: Mapping[str, "Declaration"] = {}
    at: Span | None = None
    shape: Shape | None = None  # a clause's keys have no model to say this
    default: Any = None


def declarations(scenario: Scenario) -> Declaration:
    """The declarations of a whole scenario."""
    ruleset, house = scenario._valid.ruleset, scenario._valid.house
    clauses = {each.name: _of_clause(each, house) for each in house.clauses}
    added = AddedStats.of([_as_bundled(each, house) for each in house.clauses])
    unit, side, rules = _of_sheet(added.unit), _of_sheet(added.side), _of_sheet(added.battle)
    if is_rulebook(ruleset):
        book = ruleset.book
        unit, side = unit | _of_sheet(book.unit), side | _of_sheet(book.side)
        rules |= _of_sheet(book.battle) | _of_stats(book.options) | _of_tables(book.tables)
    # A side that fights as one army has the stats of a unit itself.
    side = unit | side | {key: Declaration(unit) for key, _ in named_keys(ruleset.Side)}
    top = {"rules": rules, "sides": side, HOUSE_RULES: clauses}
    return Declaration({key: Declaration(inner) for key, inner in top.items()})


@cache
def ready_house_rule(name: str) -> HouseRules:
    """One ready clause, with nothing changed."""
    tree, clauses = KeyBlock(), KeyBlock()
    clauses.put(name, KeyBlock(), None)
    tree.put(HOUSE_RULES, clauses, None)
    return house_rules_in(tree, [])


def _bundled(clause: Clause, house: HouseRules) -> HouseRules | None:
    name = ready_name(str(house.written[clause.name].get("use") or clause.name))
    return ready_house_rule(name) if clause.is_ready and name else None


def _as_bundled(clause: Clause, house: HouseRules) -> Clause:
    bundled = _bundled(clause, house)
    return bundled.clauses[0] if bundled else clause


def _of_clause(given: Clause, house: HouseRules) -> Declaration:
    bundled, clause = _bundled(given, house), _as_bundled(given, house)
    parts = {
        "options": _of_stats(clause.options),
        "tables": _of_tables(clause.tables),
        "stats": _of_sheet(clause.unit),
        "side_stats": _of_sheet(clause.side),
        "battle_stats": _of_sheet(clause.battle),
    }
    inner = {key: Declaration(declared, shape=Shape()) for key, declared in parts.items()}
    return Declaration(inner, default=bundled.values[clause.name] if bundled else None)


def _of_sheet(sheet: Sheet) -> dict[str, Declaration]:
    lists = {
        name: Declaration(_of_sheet(own), own.at, Shape()) for name, own in sheet.lists.items()
    }
    return _of_stats(sheet.stats) | lists


def _of_stats(stats: Mapping[str, Declared]) -> dict[str, Declaration]:
    shapes = {"number": shape_of(NumberOrDice), "switch": shape_of(bool)}
    return {
        name: Declaration({}, each.at, shapes.get(each.kind, Shape(options=each.words)))
        for name, each in stats.items()
    }


def _of_tables(tables: Mapping[str, LookupTable]) -> dict[str, Declaration]:
    return {name: Declaration({}, each.at, shape_of(Rows)) for name, each in tables.items()}


def comment_on(at: Span, texts: Mapping[str, str]) -> str:
    """The comment beside a declaration, or else above it, in a bundled file or one of `texts`."""
    file = Path(at.file)
    own = (text for name, text in texts.items() if file.as_posix().endswith(name))
    text = _bundled_text(file) if file.is_relative_to(FOLDER.parent) else next(own, "")
    lines = dict(enumerate(text.split("\n"), 1))
    above, line = lines.get(at.line - 1, ""), lines.get(at.line, "")
    if not line.lstrip().startswith(f"{at.text}:"):
        return ""
    found = re.search(r"\s# *(.+)", line) or re.fullmatch(r"\s*# *(.+)", above)
    return found[1].strip() if found else ""


@cache
def _bundled_text(file: Path) -> str:
    return file.read_text("utf-8")
