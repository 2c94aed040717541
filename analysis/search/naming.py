"""A PATH in the game's words, for the sentences that a designer will paste."""

import re
from collections.abc import Mapping

from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.search import axes, rulebooks
from fairfight.analysis.stats import wording
from fairfight.engine.base.estimates import Estimate
from fairfight.engine.base.wording import owned
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.paths import join_path, split_path
from fairfight.engine.scenario.scenario import Scenario

# Troopers and rifles, but not armies, bosses, elves, heroes or Zeus.
PLAIN_PLURAL = re.compile(r"[^\W\d_]([b-df-hj-np-rtv-z]|[dklmnt]e)s$")


def rate(side: str) -> str:
    """A side's win rate, a subject that takes the same verb whatever the side is called."""
    return owned(side, "win rate")


def wins_for(side: str) -> str:
    """The label of a column or an axis that holds a side's win rate."""
    return f"wins for {side}"


def step_up(scenario: Scenario, keys: Keys, before: object, after: object, effect: str) -> str:
    """A step and its effect: "One more trooper is worth 38 points at 12 -> 13"."""
    if type(before) is int and after == before + 1 and counts_members(scenario, keys):
        return f"{one_more(scenario, keys)} {effect} at {before} -> {after}"
    low, high = wording.setting(before), wording.setting(after)
    return f"Raising {spoken(scenario, keys)} from {low} to {high} {effect}"


def spoken(scenario: Scenario, keys: Keys) -> str:
    """What a PATH holds: "the damage of red's troopers' rifle", "red's size", "the gate rule"."""
    if keys[0] == "house_rules" and len(keys) in (3, 4):
        rule = f"the {keys[1].replace('_', ' ')} rule"
        return rule if keys[2:] == ("enabled",) else owned(rule, keys[-1].replace("_", " "))
    if keys[0] != "sides" or len(keys) < 3:
        is_rule = keys[0] == "rules" and len(keys) == 2
        if (
            is_rule
            and (battle := rulebooks.battle_of(scenario))
            and keys[1] in battle.book.battle.stats
        ):
            return f"the {keys[1].replace('_', ' ')}"
        if keys[0] == "rules" and keys[1:]:
            rule, entry = f"the {keys[1].replace('_', ' ')} rule", " ".join(keys[2:])
            return owned(rule, f"entry for {entry.replace('_', ' ')}") if entry else rule
        return "the round limit" if keys == ("max_rounds",) else join_path(keys)
    whose, *names, key = _names(scenario, keys)
    key = "arrival round" if key == "arrives" else key.replace("_", " ")
    for name in names:
        whose = owned(whose, name)
    if not names:
        return owned(whose, key)
    return f"the {'number' if counts_members(scenario, keys) else key} of {whose}"


def label(scenario: Scenario, keys: Keys) -> str:
    """What a PATH holds, to head a column or an axis: "number of red's troopers"."""
    words = spoken(scenario, keys)
    is_a_name = keys[0] == "sides" and words.startswith(owned(keys[1], ""))
    return words if is_a_name else words.removeprefix("the ")


def set_to(scenario: Scenario, keys: Keys, value: object) -> str:
    """A new value: "the gate rule set to 3", "red's troopers ungrouped"."""
    if keys[0] == "sides" and keys[-1] == "grouped" and isinstance(value, bool) and keys[3:]:
        return f"{owned(keys[1], keys[-2])} {'grouped' if value else 'ungrouped'}"
    if isinstance(value, bool):
        return f"{spoken(scenario, keys)} switched {'on' if value else 'off'}"
    return f"{spoken(scenario, keys)} set to {wording.setting(value)}"


def suggestion(
    scenario: Scenario, changes: Mapping[Keys, object], side: int, wins: Estimate
) -> Suggestion:
    """Some new values, with the win rate that they were found to give a side."""
    words = wording.listed(set_to(scenario, *each) for each in changes.items())
    return Suggestion(words, f"{rate(scenario.side_names[side])} becomes {wins}", changes)


def named(scenario: Scenario, path: str) -> str:
    """A PATH as it is typed or, since a clause's is long and says little, in words."""
    keys = scenario.resolve(path)
    return spoken(scenario, keys) if keys[0] == "house_rules" else path


def counts_members(scenario: Scenario, keys: Keys) -> bool:
    """Whether a PATH is the head count of a named unit."""
    if rulebooks.battle_of(scenario):  # its other bodies, such as hit points, go by their names
        return keys[-1] == "count" and len(keys) == 5
    stat = axes.stat_at(scenario, keys)
    return bool(stat and stat.bodies and len(_names(scenario, keys)) > 2)


def one_more(scenario: Scenario, keys: Keys) -> str:
    """A head count going up by one: "One more trooper", "One more member of blue's levy"."""
    side, *_, unit, _ = _names(scenario, keys)
    one = singular(unit)
    if one == unit:
        return f"One more member of {owned(side, unit)}"
    return f"One more {one}" + ("" if side == scenario.side_names[0] else f" for {side}")


def singular(name: str) -> str:
    """One of them, if the name is a plain plural; otherwise the name."""
    return name[:-1] if PLAIN_PLURAL.search(name) else re.sub(r"(?<=[a-z]{3})men$", "man", name)


def _names(scenario: Scenario, keys: Keys) -> list[str]:
    words = split_path(scenario.shorten(keys))
    return list(keys[1:]) if len(words) == len(keys) else words
