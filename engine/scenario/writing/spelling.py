"""The keys of an edited scenario, in the forms and spellings that its text already has."""

from typing import Any

from fairfight.engine.scenario.house_rules.keys import SCRIPTS
from fairfight.engine.scenario.paths import NAMED_IN_FULL, PathNode
from fairfight.engine.scenario.reading.clause_forms import DECLARING, HOUSE_RULES, is_switch
from fairfight.engine.scenario.reading.tree import plain_value
from fairfight.engine.schema.shapes import Shape
from fairfight.engine.schema.words import match

_SWITCH_WORDS = {"on": ("off", "on"), "off": ("off", "on")}


def spelt_like(given: Any, old: PathNode | None, new: PathNode) -> Any:
    """What to write for a new value. Whatever means what it did stays as the text gives it."""
    value = new.written
    if old and (value is old.written or _means_the_same(old, new)):
        return given
    if new.keys[:-1] == (HOUSE_RULES,) and isinstance(value, dict):
        return _clause(given if isinstance(given, dict) else {}, old, new)
    if isinstance(value, list) and len(value) == 1 and isinstance(given, dict) and old:
        return _lone_item(given, old.children.get("0"), new.children["0"])
    if not isinstance(value, dict):
        return _single(given, value, new.shape) if new.keys[0] not in NAMED_IN_FULL else value
    had, keys = given if isinstance(given, dict) else {}, {}
    for key, inner in value.items():
        was = old.children.get(key) if old and key in had else None
        now = new.children.get(key)
        keys[key] = spelt_like(had.get(key), was, now) if now and now.written is inner else inner
    return keys


def _means_the_same(old: PathNode, new: PathNode) -> bool:
    """Whether a single value was only set to what it was, as with 2 for `+2`."""
    singles = not any(isinstance(node.written, dict | list | None) for node in (old, new))
    return singles and new.value is not None and repr(old.value) == repr(new.value)


def _single(given: Any, value: Any, shape: Shape) -> Any:
    """A number without quotes, and a switch in the words that it had."""
    if isinstance(value, bool) and not isinstance(given, bool):
        if is_switch(given) or bool in shape.kinds:
            return _SWITCH_WORDS.get(str(given).lower(), ("no", "yes"))[value]
        return value
    return plain_value(value) if isinstance(value, str) and str not in shape.kinds else value


def _lone_item(given: dict[str, Any], old: PathNode | None, new: PathNode) -> Any:
    """A list of one that was written as just its item, without the defaults that an edit adds."""
    if not (old and isinstance(new.value, dict) and isinstance(old.value, dict)):
        return new.written
    changed = {key: now for key, now in new.value.items() if now != old.value.get(key)}
    if not new.shape.block or not given.keys() <= new.value.keys():
        return new.written
    return {key: value for key, value in (given | changed).items() if value is not None}


def _clause(given: dict[str, Any], old: PathNode | None, new: PathNode) -> dict[str, Any]:
    """A clause with its options where the text has them: `{nerve: 9}`, or under `options`."""
    keys = {}
    for key, value in new.written.items():
        if key == "enabled":
            value = _single(given.get(key), value, new.shape.under(key))
        elif key in DECLARING and isinstance(value, dict):
            value = _chosen(given, key, old, new)
        keys |= value if key == "options" and isinstance(value, dict) else {key: value}
    return keys


def _chosen(given: dict[str, Any], key: str, old: PathNode | None, new: PathNode) -> dict[str, Any]:
    """A clause's options or stats, without the defaults that an edit fills in."""
    declared, short = given.get(key) or {}, [name for name in given if not new.shape.key(name)]
    were, are = (old.value or {}).get(key, {}) if old else {}, new.value[key]
    may_be_short = not declared and not any(each in new.written for each in (*SCRIPTS, "actions"))
    listed, shortened = {}, {}
    for name, value in new.written[key].items():
        own = match(name, short) if key == "options" else None
        unchanged = name in were and were[name] == are.get(name)
        if unchanged and not own and name not in declared:
            continue
        if own or (key == "options" and may_be_short and not new.shape.key(name)):
            listed |= {name: declared[name]} if name in declared else {}
            value = value[0] if name in declared and isinstance(value, list) else value
            shortened[own or name] = _single(given.get(own or name), value, Shape(kinds=(bool,)))
        else:
            listed[name] = _single(declared.get(name), value, Shape())
    return ({key: listed} if listed else {}) | shortened if key == "options" else listed
