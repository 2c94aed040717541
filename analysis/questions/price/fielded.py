"""A scenario's own units as a roster, and the edits that give them their prices."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from fairfight.analysis.questions.roster import UnitKeys
from fairfight.analysis.search import axes
from fairfight.engine.base.wording import owned
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.house_rules.blocks import named_keys
from fairfight.engine.scenario.members import members_key
from fairfight.engine.scenario.scenario import Scenario


class FieldedUnit(NamedTuple):
    """Where a unit is, and its keys less those that only mean something in its own fight."""

    keys: Keys
    profile: UnitKeys


def fielded_units(scenario: Scenario) -> dict[str, FieldedUnit]:
    """The units of both sides, by a name that has their side's if the other has one so called."""
    key, _ = next(named_keys(scenario.battle.Side), ("", None))
    sides = {side: block.get(key) or {} for side, block in scenario.to_dict()["sides"].items()}
    names = Counter(name for units in sides.values() for name in units)
    found = {}
    for side, units in sides.items():
        for name, unit in units.items():
            profile = {
                stat: value
                for stat, value in (unit or {}).items()
                if stat != "arrives" and not (stat == "target" and str(value) in names)
            }
            title = name if names[name] == 1 else owned(side, name)
            found[title] = FieldedUnit(("sides", side, key, name), profile)
    return found


def places(scenario: Scenario, roster: Mapping[str, UnitKeys]) -> dict[str, list[Keys]]:
    """Where the scenario fields each of a roster's units: under its name, with the same stats."""
    apart = {"count", "points", members_key(type(scenario.battle))}

    def stats(keys: Keys, profile: UnitKeys) -> object:
        same = axes.edited(scenario, {keys: {k: v for k, v in profile.items() if k != "points"}})
        return same and {key: value for key, value in same.get(keys).items() if key not in apart}

    fielded = fielded_units(scenario)
    return {
        name: [
            keys
            for title, (keys, profile) in fielded.items()
            if name in (title, keys[-1]) and (own := stats(keys, profile))
            if own == stats(keys, unit)
        ]
        for name, unit in roster.items()
    }
