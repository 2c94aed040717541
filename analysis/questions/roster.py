"""A roster's units, and the rules under which they are set against each other."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairfight.analysis.answers.answer import Provenance, ScenarioOrFile
from fairfight.analysis.document import rulings
from fairfight.analysis.document.provenance import command, file_word
from fairfight.analysis.search.cache import BattleCache
from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.house_rules.blocks import named_keys, units_field
from fairfight.engine.scenario.loading import bundled, load, load_roster
from fairfight.engine.scenario.reading.disk import is_file
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES, IncludeResolver
from fairfight.engine.scenario.reading.rosters import LOG
from fairfight.engine.scenario.rulebooks.finding import has_key, ruleset_named
from fairfight.engine.scenario.scenario import Scenario

UnitKeys = dict[str, Any]


def rules_for(roster: str | os.PathLike[str], ruleset: ScenarioOrFile) -> Scenario:
    """A scenario with the rules that `ruleset` names: a ruleset, a rulebook or a scenario."""
    if isinstance(ruleset, Scenario):
        return ruleset
    if not isinstance(ruleset, str | os.PathLike):
        raise InputError("Give `ruleset` as a ruleset's name, a rulebook's file or a scenario.")
    given = os.fspath(ruleset)
    if _is_scenario(given):
        return load(given)
    cls = ruleset_named(given)
    if units_field(cls) is None:
        raise InputError(
            f"`{cls.name}` has no units that fight each other, so a roster is not enough to make "
            "a battle, and there is nothing to price. To weigh its actors, give `compare` a "
            "scenario and --roster, or try `sensitivity`."
        )
    key, _ = next(named_keys(cls.Side))
    was_disabled, LOG.disabled = LOG.disabled, True  # its notices come when it is read again
    try:
        name, unit = next(iter(load_roster(roster, cls).items()), ("", None))
    finally:
        LOG.disabled = was_disabled
    if unit is None:
        raise InputError(f"{roster} has no units.")
    sides = {side: {key: {name: unit}} for side in ("first", "second")}
    try:
        scenario = Scenario.from_dict({"name": cls.name, "ruleset": given, "sides": sides})
    except InputError as error:
        raise InputError(
            f"{roster} is not enough to make a battle, so give a scenario for its rules. {error}"
        ) from None
    return replace(scenario, source=given)


def _is_scenario(given: str) -> bool:
    if given.lower().endswith(YAML_SUFFIXES) and is_file(Path(given)):
        return not has_key(IncludeResolver().read(Path(given)), "rulebook")
    return given in bundled()


def with_units(
    base: Scenario, names: Sequence[str], units: Sequence[Mapping[str, UnitKeys]]
) -> Scenario:
    """The scenario with these units in place of each side's own, and nothing that named those."""
    key, _ = next(named_keys(base.battle.Side))
    sides = {}
    for (side, block), own in zip(base.to_dict()["sides"].items(), units, strict=True):
        kept = {name: value for name, value in block.items() if not isinstance(value, list)}
        sides[side] = kept | {key: dict(own)}
    try:
        return base.set({"sides": sides})
    except InputError as error:
        raise InputError(f"{names[0]} cannot fight {names[1]} here. {error}") from None


def roster_provenance(
    cache: BattleCache,
    base: Scenario,
    words: Sequence[str],
    flags: Sequence[str],
    *,
    by_ruleset: bool,
) -> Provenance:
    """The provenance of a command that starts with these words, less the replaced units' rulings.

    With `by_ruleset`, the scenario is given to --ruleset.
    """
    key, _ = next(named_keys(base.battle.Side))
    replaced = [keys for keys in rulings.in_force(base) if keys[::2][:2] == ("sides", key)]
    made = cache.provenance(words[0], [base], flags, replaced)
    if not by_ruleset:
        return made
    rest = made.command.removeprefix(command(words[:1]))
    return replace(made, command=command([*map(file_word, words), "--ruleset"]) + rest)
