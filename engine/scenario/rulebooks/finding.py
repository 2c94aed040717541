"""Finds the ruleset that a name, a path or a rulebook's own keys stand for.

The language is imported only once a rulebook is read, so that other commands start quickly.
"""

import copy
import hashlib
import json
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard

import fairfight.scenarios
from fairfight.engine.base.errors import InputError, nearest, shown
from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.rulesets import registry
from fairfight.engine.rulesets.plugins import source_digest
from fairfight.engine.scenario.reading.disk import is_file, locate
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES, IncludeResolver, Position
from fairfight.engine.scenario.reading.text import no_file
from fairfight.engine.scenario.reading.tree import Place, Problem, joint_refusal, tidied
from fairfight.engine.scenario.rulebooks.keys import RulebookKeys
from fairfight.engine.schema.shapes import Shape
from fairfight.engine.schema.words import bare_key, is_empty, to_text

if TYPE_CHECKING:
    from fairfight.engine.language.ruleset import RulebookRuleset

FOLDER = Path(fairfight.scenarios.__file__).resolve().parent / "rulebooks"
SUFFIX = ".rules.yaml"


def bundled_rulebooks() -> dict[str, Path]:
    """The file of each bundled rulebook, by name."""
    files = sorted(FOLDER.glob(f"*{SUFFIX}"))
    return {path.name.removesuffix(SUFFIX): path for path in files}


def bundled_name(typed: str) -> str | None:
    """The bundled rulebook that is meant by its file's name, or by the name it gives itself."""
    return _bundled_names().get(bare_key(typed))


@cache
def bundled_rulebook(name: str, *, hidden: bool = False) -> "type[RulebookRuleset]":
    """A bundled rulebook's ruleset. If a plugin has `hidden` its name, it is saved in full."""
    resolver = IncludeResolver()
    found = _from_file(bundled_rulebooks()[name], resolver, "" if hidden else name)
    if found is None or resolver.problems:
        raise joint_refusal(resolver.problems)
    return found


def ruleset_named(given: object, resolver: IncludeResolver | None = None) -> type[Ruleset]:
    """The ruleset of a name, of a rulebook's file, or of a rulebook's keys."""
    resolver = resolver or IncludeResolver()
    found = find_ruleset(given, None, resolver)
    if found is None or resolver.problems:
        raise joint_refusal(resolver.problems)
    return found


def find_ruleset(
    given: object, place: Place | None, resolver: IncludeResolver, key: str = ""
) -> type[Ruleset] | None:
    """The ruleset given at a place, under a key; None once its problems are the resolver's."""
    chain = (Path(place.file),) if place and place.file else ()
    if isinstance(given, Mapping):
        return _from_keys(given, Position((), Shape(block=RulebookKeys), place, chain), resolver)
    try:
        given = shown(given).strip("`") if isinstance(given, int) else given  # of any length
        name = to_text(os.fspath(given) if isinstance(given, os.PathLike) else given).strip()
        coded = registry.find(name)
        # A plugin comes before a bundled rulebook of its name, except in the bundled scenarios.
        if coded and not (chain and locate(chain[0]).resolve().parent == FOLDER):
            return coded
        if stem := bundled_name(name):
            return bundled_rulebook(stem, hidden=bool(coded))
        path = _rulebook_file(name, chain[0].parent if chain else resolver.folder)
    except ValueError as error:
        resolver.problems.append(Problem(place, f"{key}: {error}" if key else str(error)))
        return None
    return _from_file(path, resolver)


def is_rulebook(ruleset: type[Ruleset]) -> "TypeGuard[type[RulebookRuleset]]":
    """Whether a ruleset was read from a rulebook."""
    return hasattr(ruleset, "rulebook_keys")


def as_given(ruleset: type[Ruleset]) -> str | dict[str, Any]:
    """What `ruleset:` must hold to find this one again with no other file."""
    if is_rulebook(ruleset):
        return ruleset.bundled_as or copy.deepcopy(ruleset.rulebook_keys)
    return ruleset.name


def rules_digest(ruleset: type[Ruleset]) -> str:
    """A hash of a rulebook's text or a plugin's code; "" for a built-in."""
    if is_rulebook(ruleset):
        return hashlib.sha256(json.dumps(ruleset.rulebook_keys).encode()).hexdigest()
    return "" if ruleset.name in registry.BUILT_IN else source_digest(ruleset)


def has_key(written: object, key: str) -> bool:
    """Whether a block has a key, however it is spelt."""
    return isinstance(written, Mapping) and any(bare_key(str(k)) == key for k in written)


@cache
def _bundled_names() -> dict[str, str]:
    files = bundled_rulebooks()
    titles = {IncludeResolver().read(path)["rulebook"]: stem for stem, path in files.items()}
    return {
        bare_key(name): stem for name, stem in (*titles.items(), *zip(files, files, strict=True))
    }


def _rulebook_file(name: str, folder: Path) -> Path:
    """The file that a name leads to from a folder, or an error that says what was likely meant."""
    offered = bundled_rulebooks()
    try:
        path = folder / name.replace("\\", "/")
        if is_file(path):
            return path
        if name.lower().endswith(YAML_SUFFIXES) or path.parent != folder:
            stem = path.name.partition(".")[0]
            fix = f" For the bundled rulebook, write just `{stem}`." * (stem in offered)
            raise InputError(no_file(path) + fix)
        files = locate(folder).glob("*.rules.*")
        beside = {file.name.partition(".")[0]: file.name for file in files}
    except OSError as error:
        raise InputError(f"{shown(name)} cannot be read: {error.strerror}.") from None
    names = list(dict.fromkeys([*registry.names(), *offered]))
    if near := nearest(name, [*beside, *names]):
        fix = f"Did you mean `{beside.get(near, near)}`?"
    else:
        fix = (
            f"Choose from: {', '.join(names)}; name a rulebook's file; "
            "or load your own with --plugin FILE.py."
        )
    raise InputError(f"There is no ruleset named {shown(name)}. {fix}")


def _from_file(
    path: Path, resolver: IncludeResolver, bundled_as: str = ""
) -> "type[RulebookRuleset] | None":
    written, start = resolver.read(path), Place(str(path), 1)
    if not isinstance(written, Mapping):
        cause = "is empty" if is_empty(written) else f"is {shown(written)}, not a block of keys"
        message = f"The rulebook {cause}. It starts with its name: `rulebook: My game`."
    elif has_key(written, "ruleset"):
        message = "This is a scenario, and `ruleset:` takes a rulebook: a file with `rulebook:`."
    else:
        where = Position((), Shape(block=RulebookKeys), start, (path,))
        return _from_keys(written, where, resolver, bundled_as)
    resolver.problems.append(Problem(start, message))
    return None


def _from_keys(
    written: Mapping[Any, Any], where: Position, resolver: IncludeResolver, bundled_as: str = ""
) -> "type[RulebookRuleset] | None":
    from fairfight.engine.language.ruleset import ruleset_for
    from fairfight.engine.scenario.rulebooks.reader import read_rulebook

    tree, problems = resolver.resolve(written, where), list[Problem]()
    book = read_rulebook(tree, where.place, problems)
    resolver.problems += problems
    return None if problems else ruleset_for(book, tidied(tree), bundled_as)
