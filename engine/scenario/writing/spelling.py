"""The keys of an edited scenario, in the forms and spellings that its text already has."""

from dataclasses import dataclass
from typing import Any

from fairfight.engine.scenario.house_rules.keys import SCRIPTS
from fairfight.engine.scenario.paths import NAMED_IN_FULL, PathNode
from fairfight.engine.scenario.reading.clause_forms import DECLARING, HOUSE_RULES, is_switch
from fairfight.engine.scenario.reading.tree import plain_value
from fairfight.engine.schema.shapes import Shape
from fairfight.engine.schema.words import match


@dataclass(frozen=True)
class Speller:
    """Goes through a place as the text gives it, as it was before an edit, and as it is after."""

    is_json: bool

    def spelt(self, given: Any, old: PathNode | None, new: PathNode) -> Any:
        """What to write for a new value. Whatever means what it did stays as the text gives it."""
        value = new.written
        if old and (value is old.written or _means_the_same(old, new)):
            return given
        if isinstance(value, list) and len(value) == 1 and isinstance(given, dict) and old:
            return _lone_item(given, old.children.get("0"), new.children["0"])
        if not isinstance(value, dict):
            return value if new.keys[0] in NAMED_IN_FULL else self._single(given, value, new.shape)
        had, keys = given if isinstance(given, dict) else {}, {}
        if new.keys[:-1] == (HOUSE_RULES,):
            return self._clause(had, old, new)
        for key, inner in value.items():
            was = old.children.get(key) if old and key in had else None
            now = new.children.get(key)
            keys[key] = (
                self.spelt(had.get(key), was, now) if now and now.written is inner else inner
            )
        return keys

    def _single(self, given: Any, value: Any, shape: Shape) -> Any:
        """A number without quotes, and a switch in the words that it had, or as yes or no."""
        if isinstance(value, str) and str not in shape.kinds:
            return plain_value(value)
        in_words = not (self.is_json or isinstance(given, bool))
        if isinstance(value, bool) and in_words and (is_switch(given) or bool in shape.kinds):
            return (("off", "on") if str(given).lower() in ("off", "on") else ("no", "yes"))[value]
        return value

    def _clause(self, given: dict[str, Any], old: PathNode | None, new: PathNode) -> dict[str, Any]:
        """A clause without the defaults that an edit fills in."""
        keys: dict[str, Any] = {}
        for key, value in new.written.items():
            if key in DECLARING and isinstance(value, dict):
                keys |= self._declared(given, key, old, new)
            else:
                keys[key] = self._single(given.get(key), value, new.shape.under(key))
        return keys

    def _declared(
        self, given: dict[str, Any], key: str, old: PathNode | None, new: PathNode
    ) -> dict[str, Any]:
        """A clause's stats or options. An option goes under `options`, or as in `{nerve: 9}`."""
        declared = given.get(key) or {}
        were = (old.value or {}).get(key, {}) if old else {}
        is_ready = not any(each in new.written for each in (*SCRIPTS, "actions"))
        listed, short = {}, {}
        for name, value in new.written[key].items():
            may_be_short = key == "options" and not new.shape.key(name)
            own = match(name, given) if may_be_short else None
            unchanged = name in were and were[name] == new.value[key].get(name)
            if unchanged and not own and name not in declared:
                continue
            if not (own or (may_be_short and is_ready and not declared)):
                listed[name] = self._single(declared.get(name), value, Shape())
                continue
            if name in declared:  # the short form chooses among the words that are listed there
                listed[name], value = declared[name], value[0] if isinstance(value, list) else value
            short[own or name] = self._single(given.get(own or name), value, Shape(kinds=(bool,)))
        return ({key: listed} if listed else {}) | short


def _means_the_same(old: PathNode, new: PathNode) -> bool:
    """Whether a single value was only set to what it was, as with 2 for `+2`."""
    singles = not any(isinstance(node.written, dict | list | None) for node in (old, new))
    return singles and new.value is not None and repr(old.value) == repr(new.value)


def _lone_item(given: dict[str, Any], old: PathNode | None, new: PathNode) -> Any:
    """A list of one that was written as just its item, without the defaults that an edit adds."""
    if not (old and isinstance(new.value, dict) and isinstance(old.value, dict)):
        return new.written
    if not new.shape.block or not given.keys() <= new.value.keys():
        return new.written
    changed = {key: now for key, now in new.value.items() if now != old.value.get(key)}
    return {key: value for key, value in (given | changed).items() if value is not None}
