"""What a scenario offers to the menus of a question, in words."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from fairfight.analysis.questions.audit.targets import goals_of
from fairfight.analysis.search import axes, naming, rulebooks
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.scenario import Scenario, held_side

StudyKind = Literal["sweep", "fair", "tune"]


class Offer(NamedTuple):
    """The words for all that can be varied, of which the scenario's study names the first few."""

    words: dict[Keys, str]
    asked: int


class Variable(NamedTuple):
    """Something that can be varied, and the values to start with."""

    keys: Keys
    now: str
    values: dict[str, Any]  # by their words
    range: list[str]  # from, to and step; empty unless the values are a range
    asked: Any  # as the scenario's own study gives them; None for the usual ones


def variables(scenario: Scenario, study: StudyKind) -> Offer:
    """Each stat, choice and rule, the usual one first. Only a sweep may vary a held side's."""
    battle, held = scenario.battle, held_side(scenario)
    heads = sorted(axes.open_stats(scenario), key=lambda stat: not stat.bodies)[:1]
    paths = [each.path for each in (*heads, *battle.stats())]
    paths += [choice.path for choice in battle.choices()]
    paths += [reading.path for reading in battle.readings()]
    barred = None if held is None or study == "sweep" else ("sides", scenario.side_names[held])
    asked = [keys for keys in _asked(scenario, study) if keys[:2] != barred]
    every = dict.fromkeys([*asked, *map(tuple, paths), *_plain_rules(scenario)])
    words = {keys: naming.label(scenario, keys) for keys in every if keys[:2] != barred}
    return Offer({keys: wording.visible(each) for keys, each in words.items()}, len(asked))


def _asked(scenario: Scenario, study: StudyKind) -> dict[Keys, Any]:
    """What the scenario's first study of a kind varies, with the values that it gives."""
    studies = scenario.studies
    fair, tune = [each.vary for each in studies.fair], [each.allow for each in studies.tune]
    found = {}
    for vary in {"sweep": studies.sweep, "fair": fair, "tune": tune}[study][:1]:
        for path, values in vary.items():
            with suppress(InputError):  # a tune may name what only its other scenarios have
                found[axes.axis(scenario, path, values).keys] = values
    return found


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


def variable(scenario: Scenario, keys: Keys, study: StudyKind) -> Variable:
    """With no usual range, it has its own value alone, as both ends of one."""
    own, asked = scenario.get(keys), _asked(scenario, study).get(keys)
    try:
        values = list(axes.axis(scenario, keys, asked).values)
        ends = _as_range(scenario, keys, values, usual=asked is None)
    except InputError:
        values, ends = [own], [str(own), str(own), ""]
    by_words = {wording.visible(wording.setting(value)): value for value in values}
    return Variable(keys, wording.setting(own), by_words, ends, asked)


def _as_range(scenario: Scenario, keys: Keys, values: list[Any], *, usual: bool) -> list[str]:
    """From, to and step, if they give the values. The usual whole numbers may skip some."""
    first, last, step = values[0], values[-1], ""
    if axes.all_whole(values):
        gaps = {later - earlier for earlier, later in pairwise(values)}
        if not usual and gaps - {1}:
            if len(gaps) > 1 or min(gaps) < 0:
                return []
            step = str(min(gaps))
        return [str(first), str(last), step]
    with suppress(InputError):
        between = axes.axis(scenario, keys, f"{first}..{last}").values
        if isinstance(first, str) and [*map(str, between)] == [*map(str, values)]:
            return [first, last, step]
    return []


def target_words(scenario: Scenario) -> list[str]:
    """Each of the scenario's targets as the answers name it."""
    words = []
    for target in scenario.targets:
        try:
            words.append("; ".join(goal.label for goal in goals_of(scenario, [target])))
        except InputError as error:
            words.append(str(error))
    return words
