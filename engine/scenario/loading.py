"""Scenarios and rosters from files, and the bundled scenarios by name."""

import os
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

import fairfight.scenarios
from fairfight.engine.base.errors import FairfightError, InputError, nearest, shown
from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.scenario.house_rules import ready
from fairfight.engine.scenario.house_rules.blocks import blocks_for, named_keys
from fairfight.engine.scenario.keys import ScenarioKeys
from fairfight.engine.scenario.problems import validation_problems
from fairfight.engine.scenario.reading.disk import is_file, locate
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES, IncludeResolver, Position
from fairfight.engine.scenario.reading.text import no_file
from fairfight.engine.scenario.reading.tree import joint_refusal
from fairfight.engine.scenario.reading.workbooks import WORKBOOK_SUFFIXES
from fairfight.engine.scenario.rulebooks.finding import SUFFIX, has_key, ruleset_named
from fairfight.engine.scenario.scenario import Scenario, checked, keys_block
from fairfight.engine.scenario.validation import validate_written
from fairfight.engine.schema.shapes import Shape
from fairfight.engine.schema.words import match

SPREADSHEETS = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
File = str | os.PathLike[str]


def load(file: File) -> Scenario:
    """The scenario in a YAML or JSON file, or the bundled scenario of that name."""
    path, resolver = find_file(file), IncludeResolver()
    if path.suffix.lower() in SPREADSHEETS:
        raise InputError(f"{path} is a roster. Name it in a scenario: `units: {path.name}`.")
    valid = validate_written(resolver.read(path), resolver, path)
    return checked(Scenario(valid, os.fspath(file), tuple(resolver.files)[1:]))


def find_file(file: File) -> Path:
    """The path of a FILE: one that exists comes before a bundled scenario's name."""
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"Expected a scenario's file or name, not {shown(file)}.")
    if "\n" in os.fspath(file):
        raise InputError("This is not a file's name. For YAML text, use Scenario.from_yaml.")
    try:
        path = Path(file).expanduser()
        if is_file(path):
            return path
        offered = bundled()
        if name := match(os.fspath(file), offered):
            return offered[name]
        exists = locate(path).exists()
        near = None if exists or len(path.parts) > 1 else nearest(path.stem, offered)
        message = no_file(path)
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{shown(file)} cannot be read: {cause}.") from None
    if near and not message.endswith("?"):
        message += f" Did you mean the bundled scenario `{near}`?"
    elif not path.suffix and not exists and not message.endswith("?"):
        message += " `fairfight list` shows the bundled scenarios."
    raise InputError(message)


def bundled() -> dict[str, Path]:
    """The file of each bundled scenario, by name."""
    files = sorted(Path(fairfight.scenarios.__file__).parent.rglob("*.yaml"))
    files = [path for path in files if path.parent.name != ready.FOLDER.name]
    return {path.stem: path for path in files if not path.name.endswith(SUFFIX)}


def is_fragment(file: File) -> bool:
    """Whether a file holds only parts for scenarios to use, such as units or a rulebook.

    A file that is broken, or that looks meant as a scenario, is not one: loading it says why.
    """
    path, resolver = Path(file), IncludeResolver()
    if path.suffix.lower() not in YAML_SUFFIXES:
        return path.suffix.lower() in SPREADSHEETS
    try:
        written = resolver.read(path)
        if not isinstance(written, dict):
            return isinstance(written, list) and all(isinstance(item, dict) for item in written)
        top = resolver.top_keys(written, Position((), Shape(block=ScenarioKeys), None, (path,)))
    except FairfightError:
        return False
    if any(nearest(key, ["sides"]) for key in top if len(key) < 7):
        return False
    if has_key(top, "rulebook"):
        return True
    if "ruleset" in top or "name" in top:
        return "name" not in top and (
            "rules" in top
            or "house_rules" in top
            or any(not Shape(ScenarioKeys).key(k) for k in top)
        )
    return bool(top)


def load_roster(file: File, ruleset: str | type[Ruleset] | Scenario) -> dict[str, dict[str, Any]]:
    """The units or actors in a spreadsheet or a YAML roster by name, each as it would be typed.

    Given a scenario, they may have the stats of its house rules.
    """
    if isinstance(ruleset, Scenario):
        cls, sides = type(ruleset.battle), Shape(block=keys_block(ruleset)).under("sides")
        side: Any = sides.under(ruleset.side_names[0]).block
    else:
        cls = ruleset if isinstance(ruleset, type) else ruleset_named(ruleset)
        side = blocks_for(cls).side
    found = next(named_keys(side), None)
    if found is None:
        raise InputError(f"The ruleset `{cls.name}` has no named units for a roster to give.")
    name, key = found
    resolver = IncludeResolver()
    tree = resolver.resolve(
        {"include": str(Path(file).expanduser())}, Position(("sides", "", name), key.shape)
    )
    assert key.shape.entries is not None
    entries: Any = dict
    adapter = TypeAdapter(entries[str, key.shape.entries.block])
    try:
        roster = adapter.validate_python(tree)
    except ValidationError as error:
        resolver.problems += validation_problems(error, tree, key.shape)
    if resolver.problems:
        raise joint_refusal(resolver.problems, os.fspath(file))
    dumped: dict[str, Any] = adapter.dump_python(roster, mode="json", exclude_unset=True)
    return dumped
