"""What a scenario offers to the menus of a question, in words."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from fairfight.analysis.questions.audit.targets import goals_of
from fairfight.analysis.search import axes, naming, rulebooks
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.scenario import Scenario, held_side


class Variable(NamedTuple):
    """Something that can be varied, with its usual values; `ranged` if their ends are enough."""

    keys: Keys
    now: str
    values: list[Any]
    ranged: bool


def variables(scenario: Scenario) -> dict[Keys, str]:
    """The words for each stat, choice and rule, the usual one to vary first; no held side's."""
    battle, held = scenario.battle, held_side(scenario)
    heads = sorted(axes.open_stats(scenario), key=lambda stat: not stat.bodies)[:1]
    stats = [stat for stat in battle.stats() if stat.side != held]
    declared = [*heads, *stats, *axes.open_choices(scenario), *battle.readings()]
    every = dict.fromkeys([*(tuple(each.path) for each in declared), *_plain_rules(scenario)])
    return {keys: wording.visible(naming.label(scenario, keys)) for keys in every}


def _plain_rules(scenario: Scenario) -> Iterator[Keys]:
    """The rules and house rules' options that are a number, dice or a switch."""
    rules = scenario.get(("rules",))
    found: dict[Keys, Any] = {("rules", key): value for key, value in rules.items()}
    for name, clause in (scenario.get(("house_rules",)) or {}).items():
        found["house_rules", name, "enabled"] = clause["enabled"]
        for key, value in (clause.get("options") or {}).items():
            found["house_rules", name, "options", key] = value
    for keys, value in found.items():
        scripted = isinstance(value, str) and rulebooks.scripts_at(scenario, keys)
        if isinstance(value, int) or scripted or axes.die_code(value):
            yield keys


def variable(scenario: Scenario, keys: Keys) -> Variable:
    """With no usual range, it has its own value alone, as both ends of one."""
    own = scenario.get(keys)
    values, ranged = [own], True
    with suppress(InputError):
        values, ranged = list(axes.axis(scenario, keys).values), False
        ends = f"{values[0]}..{values[-1]}"
        # Whole numbers that have skipped some are still a range; other values must be all there.
        ranged = axes.all_whole(values) or (
            isinstance(values[0], str)
            and [*map(str, axes.axis(scenario, keys, ends).values)] == [*map(str, values)]
        )
    return Variable(keys, wording.setting(own), values, ranged)


def target_words(scenario: Scenario) -> list[str]:
    """Each of the scenario's targets as the answers name it."""
    words = []
    for target in scenario.targets:
        try:
            words.append("; ".join(goal.label for goal in goals_of(scenario, [target])))
        except InputError as error:
            words.append(str(error))
    return words
