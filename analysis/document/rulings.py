"""The rulings and choices that an answer rests on, and how a footer words them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import TYPE_CHECKING, Any

from fairfight.analysis.stats import wording
from fairfight.engine.base.wording import owned
from fairfight.engine.contract.declarations import Keys

if TYPE_CHECKING:
    from fairfight.engine.contract.ruleset import Ruleset
    from fairfight.engine.scenario.scenario import Scenario
    from fairfight.engine.schema.shapes import Shape

_HOUSE_RULES = "house_rules"
_MOST_OWNERS = 3
_LONGEST_VALUE = 40
_LINE = re.compile(r'(?:((?:"[^"]*"|[^="])*)\.)?([^.=]*) = (.*)', re.DOTALL)


def bearing(battle: "Ruleset") -> list[Keys]:
    """The rulings that its ruleset says can matter in a battle."""
    readings = [tuple(reading.path) for reading in battle.readings()]
    return [*readings, *(("rules", key) for key in battle.rulings())]


def in_force(scenario: "Scenario", also: Iterable[Keys] = ()) -> dict[Keys, Any]:
    """The value of each ruling that can matter, each player's choice, and all that was changed."""
    values = {keys: scenario.get(keys) for keys in (*bearing(scenario.battle), *also)}
    rules = scenario.get(("rules",))
    for choice in scenario.battle.choices():
        keys, value = tuple(choice.path), scenario.get(choice.path)
        if value is None and keys[-1] in rules:
            keys, value = ("rules", keys[-1]), rules[keys[-1]]
        elif value is None and None not in choice.options:
            value = next(iter(choice.options), None)
        values[keys] = value
    values |= {keys: scenario.get(keys) for keys in _changed(scenario)}
    return values | {keys: scenario.get(keys) for keys in _added(scenario)}


def _added(scenario: "Scenario") -> Iterator[Keys]:
    """Each clause with its options, those of its stats that are set, and the late arrivals."""
    from fairfight.engine.scenario.scripted import scripts_of

    for name, clause in (scenario.get((_HOUSE_RULES,)) or {}).items():
        yield _HOUSE_RULES, name, "enabled"
        for option in (clause.get("options") or ()) if clause["enabled"] else ():
            yield _HOUSE_RULES, name, "options", option
    if scripts := scripts_of(scenario):
        from fairfight.engine.language import usage
        from fairfight.engine.language.reading_back import written

        for held in usage.held_stats(scripts.book, scripts.lineup):
            is_set = written(held.value) != written(held.declared.default)
            yield from [held.path] * (is_set and usage.is_added(scripts.book, held.kind))
        yield from usage.arrivals(scripts.lineup)


def _changed(scenario: "Scenario") -> Iterator[Keys]:
    """The rules that are not at their defaults, and the sides' words and switches likewise."""
    from fairfight.engine.contract.ruleset import is_word
    from fairfight.engine.schema.shapes import Shape, keys_of

    battle, written = scenario.battle, scenario.to_dict()
    rules = keys_of(battle.Rules)
    for name, field in battle.Rules.model_fields.items():
        key, usual = field.serialization_alias or name, field.get_default(call_default_factory=True)
        if key in (written.get("rules") or ()) and getattr(battle.rules, name) != usual:
            yield "rules", key

    def within(value: Any, shape: "Shape", at: Keys) -> Iterator[Keys]:
        for key, inner in value.items() if isinstance(value, dict) else ():
            known = keys_of(shape.block).get(key) if shape.block else None
            overrides = known and known.field.default is None and key in rules
            if not (known and (is_word(known.shape) or overrides)):
                yield from within(inner, shape.under(key), (*at, key))
            elif inner != known.field.default:
                yield *at, key

    yield from within(written["sides"], Shape(entries=Shape(block=battle.Side)), ("sides",))


def line(scenario: "Scenario", keys: Keys, value: object) -> str:
    """A ruling as JSON gives it: "turn_order = listed", "red.targeting = largest"."""
    if keys[0] == _HOUSE_RULES:
        from fairfight.engine.scenario.paths import join_path
        from fairfight.engine.scenario.scripted import side_options

        sides = dict(zip(("first", "second"), scenario.side_names, strict=True))
        said = wording.setting(value)
        said = sides.get(said, said) if keys in side_options(scenario) else said
        return f"{join_path(keys)} = {said}"
    return f"{scenario.shorten(keys).removeprefix('rules.')} = {wording.setting(value)}"


def footnotes(lines: Iterable[str]) -> list[str]:
    """A footer's sentences: the rulings, then what only some sides or units have."""
    whose = {each: bool((found := _LINE.fullmatch(each)) and found[1]) for each in lines}
    general = {each.partition(" = ")[0] for each in whose if not whose[each]}
    own = [e for e in whose if whose[e] and e.partition(" = ")[0].split(".")[-1] not in general]
    parts = {"Rulings": [each for each in whose if each not in own], "By side or unit": own}
    return [f"{title}: {said}." for title, some in parts.items() if (said := in_words(some))]


def in_words(lines: Iterable[str]) -> str:
    """Some `line`s as "last survivor (no), targeting (first; largest for red)".

    Late arrivals come first. House rules are left out, since `fight.rules` names them.
    """
    from fairfight.engine.scenario.paths import split_path

    late: defaultdict[str, list[str]] = defaultdict(list)
    owners: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for found in filter(None, map(_LINE.fullmatch, lines)):
        owner, key, value = found.groups("")
        if owner.startswith(f"{_HOUSE_RULES}."):
            continue
        owner = owner and reduce(owned, split_path(owner))
        if key == "arrives" and owner:
            late[f"round {value}"].append(owner)
        else:
            owners[key.replace("_", " ")][_value(value)].append(owner)
    groups = [*[("late arrivals", late)] * bool(late), *owners.items()]
    named = [f"{k} ({'; '.join(_held(*each) for each in values.items())})" for k, values in groups]
    return ", ".join(named)


def _value(value: str) -> str:
    if len(value) > _LONGEST_VALUE:
        return "as in the scenario"
    plain = value[1:-1] if value[:1] + value[-1:] in ("[]", "{}") else value
    return {"true": "yes", "false": "no", "": "none"}.get(plain, plain).replace("_", " ")


def _held(value: str, owners: list[str]) -> str:
    """A value and whose it is; the general rule has the owner ""."""
    if "" in owners:
        own = [owner for owner in owners if owner]
        return f"{value}; {_held(value, own)}" if own else value
    if len(owners) > _MOST_OWNERS + 1:
        owners = [*owners[:_MOST_OWNERS], f"{len(owners) - _MOST_OWNERS:,} more"]
    return f"{value} for {wording.listed(owners)}"
