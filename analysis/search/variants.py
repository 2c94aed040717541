"""Rule variants, as they are written for `compare`."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fairfight.analysis.document.provenance import typed
from fairfight.analysis.search.edit_words import PARTS
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.scenario.loading import is_fragment, load
from fairfight.engine.scenario.paths import join_path
from fairfight.engine.scenario.reading.disk import is_file
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES, IncludeResolver
from fairfight.engine.scenario.reading.tree import as_plain, joint_refusal
from fairfight.engine.scenario.rulebooks.finding import SUFFIX, is_rulebook
from fairfight.engine.scenario.scenario import Scenario
from fairfight.engine.scenario.values import parse_value, split_assignment
from fairfight.engine.schema.words import plain_key

Written = Mapping[str, Any] | str | os.PathLike[str]
Variants = Written | Sequence[Written] | None

NAMED = re.compile(r"(?P<name>[^=]+): (?P<edits>[^=]+=.*)", re.DOTALL)
SEMICOLON = re.compile(r';(?=(?:[^"]*"[^"]*")*[^"]*$)')  # outside quotes


class Variant(NamedTuple):
    """A name, new values by PATH, and the text that gives them after --variant."""

    name: str
    edits: Mapping[str, Any]
    text: str


def read_variants(given: Variants) -> list[Variant]:
    """Variants from `{name: {PATH: value}}`, `{PATH: value}`, "name: PATH=VALUE; ..." or files."""
    if given is None or isinstance(given, str | os.PathLike):
        return [] if given is None else [_from_text(os.fspath(given))]
    if isinstance(given, Variant):
        return [given]
    if not isinstance(given, Mapping):
        return [variant for written in given for variant in read_variants(written)]
    is_named = all(isinstance(edits, Mapping) for edits in given.values())
    if is_named and not any(re.match(r"(rules|sides)(\.|$)", str(name)) for name in given):
        return [_variant(str(name), edits) for name, edits in given.items()]
    return [_variant("", given)]


def one_variant(given: Variants) -> Variant | None:
    """The variant, if any, for a question that takes just one."""
    variants = read_variants(given)
    if variants[1:]:
        raise InputError('Give one variant. It may change several PATHs: "PATH=VALUE; PATH=VALUE".')
    return variants[0] if variants else None


def between(before: Scenario, after: Scenario, name: str) -> Variant:
    """The variant that turns one scenario's battle and targets into another's."""
    old, new = before.to_dict(), after.to_dict()
    differ = [
        key for key in (*PARTS, "hold", "targets") if repr(old.get(key)) != repr(new.get(key))
    ]
    # A file's sides are read against its ruleset and clauses, so they go along with either.
    edits = {key: new.get(key) for key in (*differ, "sides")}
    # After --variant, a `rules:` block leaves the rules that it does not name.
    reset = dict.fromkeys(old.get("rules") or ()) | (new.get("rules") or {})
    written = edits | ({"rules": reset} if "rules" in edits else {})
    return _variant(name, written)._replace(edits=edits)


def _variant(name: str, written: Mapping[str, Any]) -> Variant:
    edits: dict[str, Any] = {}
    for path, value in written.items():
        # A `rules:` block changes the rules that it names, and leaves the scenario's others.
        if plain_key(str(path)) == "rules" and isinstance(value, Mapping):
            edits |= {join_path(["rules", key]): rule for key, rule in value.items()}
        else:
            edits[str(path)] = value
    if not edits:
        raise InputError(f"The variant {shown(name)} changes nothing. Give it a PATH and a value.")
    text = "; ".join(f"{path}={typed(value)}" for path, value in edits.items())
    said = wording.listed(f"{path} = {wording.setting(value)}" for path, value in edits.items())
    return Variant(name or said, edits, f"{name}: {text}" if name and "=" not in name else text)


def _from_text(text: str) -> Variant:
    if text.lower().endswith(YAML_SUFFIXES) and ("=" not in text or is_file(Path(text))):
        return _from_file(text)
    named = NAMED.fullmatch(text)
    parts = SEMICOLON.split(named["edits"] if named else text)
    pairs = [split_assignment(part) for part in parts if part.strip()]
    if len(edits := {path: parse_value(value) for path, value in pairs}) < len(pairs):
        raise InputError(f"The variant {shown(text)} sets one PATH twice. Make that two variants.")
    return _variant(named["name"].strip() if named else "", edits)._replace(text=text)


def _from_file(file: str) -> Variant:
    """A rulebook, the rules in a file of house rules, or those of a whole scenario."""
    path, resolver = Path(file), IncludeResolver()
    written = as_plain(resolver.read(path))
    if resolver.problems:
        raise joint_refusal(resolver.problems, file)
    if not isinstance(written, Mapping):
        raise InputError(f"{file} should hold a `rules:` block, or PATHs with their new values.")
    keys = {plain_key(key) for key in written}
    if "rulebook" in keys:
        return Variant(path.name.removesuffix(SUFFIX), {"ruleset": file}, file)
    if "sides" in keys and "ruleset" in keys and not is_fragment(path):
        other = load(file)
        taken = ["ruleset", "rules"] if is_rulebook(type(other.battle)) else ["rules"]
        taken += ["house_rules"] * ("house_rules" in other.to_dict())
        return Variant(path.stem, {key: other.to_dict().get(key) for key in taken}, file)
    about = ("format", "name", "description", "ruleset")
    edits = {key: value for key, value in written.items() if plain_key(key) not in about}
    if "sides" in keys:
        edits = {key: value for key, value in edits.items() if plain_key(key) != "sides"}
        edits |= _leaves(next(v for k, v in written.items() if plain_key(k) == "sides"), ["sides"])
    return _variant(path.stem, edits)._replace(text=file)


def _leaves(block: Any, keys: list[str]) -> dict[str, Any]:
    if not isinstance(block, Mapping):
        return {join_path(keys): block}
    return {p: v for key, inner in block.items() for p, v in _leaves(inner, [*keys, key]).items()}
