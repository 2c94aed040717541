"""From what was written to a battle, or to one error that lists everything wrong with it."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from fairfight.engine.base.errors import FairfightError, InputError, Refusal, RulesetError, shown
from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.rulesets import registry
from fairfight.engine.rulesets.plugins import what_broke
from fairfight.engine.scenario.house_rules.battle import battle_of
from fairfight.engine.scenario.house_rules.clauses import NO_HOUSE_RULES, HouseRules
from fairfight.engine.scenario.keys import ScenarioKeys, keys_for, side_problems
from fairfight.engine.scenario.problems import (
    MOST_READ,
    as_sentence,
    problem_at,
    validation_problems,
)
from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES
from fairfight.engine.scenario.reading.includes import IncludeResolver, Position
from fairfight.engine.scenario.reading.tree import KeyBlock, Place, Problem, joint_refusal, place_of
from fairfight.engine.scenario.rulebooks.finding import find_ruleset, has_key, is_rulebook
from fairfight.engine.schema.shapes import Shape
from fairfight.engine.schema.words import is_empty


class Validated(NamedTuple):
    """A scenario that has passed: what was written, its validated keys, and its battle."""

    tree: KeyBlock
    outline: ScenarioKeys
    battle: Ruleset
    shape: Shape
    ruleset: type[Ruleset]  # the battle's class, before any house rules
    house: HouseRules


class Invalid(Exception):
    """The problems of a scenario, and how many more there were than are listed."""

    def __init__(self, problems: list[Problem], more: int = 0) -> None:
        self.problems = problems
        self.more = more


def validate_written(written: Any, resolver: IncludeResolver, path: Path | None) -> Validated:
    """A scenario as it was read from a file or given in Python, with its includes, validated."""
    source = None if path is None else str(path)
    start = Place(source or "", 1) if path or isinstance(written, KeyBlock) else None
    if not isinstance(written, dict):
        cause = "is empty" if is_empty(written) else f"is {shown(written)}, not a block of keys"
        raise joint_refusal(
            [Problem(start, f"The scenario {cause}. It needs `ruleset:` and `sides:`.")]
        )
    where = Position((), Shape(block=ScenarioKeys), start, () if path is None else (path,))
    refuse_rulebook(written, start, path)
    try:
        top, ruleset = resolver.top_keys(written, where), None
        if named := not is_empty(top.get("ruleset")):
            ruleset = find_ruleset(top["ruleset"], place_of(top, "ruleset"), resolver, "ruleset")
        house = house_rules_in(top, resolver.problems)
        shape = Shape(block=model_for(ruleset, house))
        tree = resolver.resolve(written, where._replace(shape=shape))
        if named:
            tree["ruleset"] = ruleset.name if ruleset else "unknown"
        if path and is_empty(tree.get("name")):
            tree.put("name", path.stem, None)
        return validate(tree, ruleset, resolver.problems, house)
    except Invalid as invalid:
        problems = [problem._replace(place=problem.place or start) for problem in invalid.problems]
        raise joint_refusal(problems, source, invalid.more) from None


def refuse_rulebook(written: object, start: Place | None, path: Path | None) -> None:
    """Refuse a rulebook that was given in place of a scenario."""
    if not has_key(written, "rulebook") or has_key(written, "ruleset"):
        return
    if has_key(written, "sides"):
        message = "A rulebook's keys go under `ruleset:`, indented, and `sides:` goes beside that."
    else:
        message = (
            "This is a rulebook, and a battle needs a scenario too. In another file, write "
            f"`ruleset: {path.name if path else 'FILE'}` and two `sides:` with their `units:`, "
            "and run that. `fairfight new d20` prints an example."
        )
    raise joint_refusal([Problem(start, message)])


def revalidate(
    before: Validated, tree: KeyBlock, ruleset: type[Ruleset], known: list[Problem]
) -> Validated:
    """An edited scenario validated; what the edit left alone is not read again."""
    house, old = before.house, before.tree
    same_sides = isinstance(tree.get("sides"), dict) and list(tree["sides"]) == list(old["sides"])
    if tree.get(HOUSE_RULES) is not old.get(HOUSE_RULES) or not same_sides:
        house = house_rules_in(tree, known, house)
    # A validator may accept only raw keys, and an error's line is found from those alone.
    with suppress(Invalid, RulesetError):
        if model_for(ruleset, house) is before.shape.block:
            valid = validate(reusing(before, tree), ruleset, known, house)
            return valid._replace(tree=with_house_rules(tree, house))
    return validate(tree, ruleset, known, house)


def house_rules_in(
    tree: KeyBlock, known: list[Problem], before: HouseRules = NO_HOUSE_RULES
) -> HouseRules:
    """The scenario's clauses. Raises Invalid at once, since its other keys depend on them."""
    if is_empty(tree.get(HOUSE_RULES)) or tree[HOUSE_RULES] == {}:
        return NO_HOUSE_RULES
    from fairfight.engine.scenario.house_rules.reader import read_house_rules

    sides, problems = tree.get("sides"), list[Problem]()
    house = read_house_rules(tree, list(sides) if isinstance(sides, dict) else [], problems, before)
    if problems:
        raise Invalid([*known, *problems])
    return house


def model_for(ruleset: type[Ruleset] | None, house: HouseRules) -> type[ScenarioKeys]:
    """The model of a scenario with these house rules."""
    if ruleset is None or not house.clauses:
        return keys_for(ruleset) if ruleset else ScenarioKeys
    from fairfight.engine.language.models import AddedStats

    return keys_for(ruleset, AddedStats.of(house.clauses))


def with_house_rules(tree: KeyBlock, house: HouseRules) -> KeyBlock:
    """The tree, with the short forms of its house rules opened."""
    if not house.clauses:
        return tree
    opened = tree.only(tree)
    opened[HOUSE_RULES] = house.written
    return opened


def reusing(before: Validated, tree: KeyBlock) -> KeyBlock:
    """The tree, with its rules, studies and sides already validated where they have not changed."""
    old, keys = before.tree, tree.only(tree)
    if any(tree.get(key) is not old.get(key) for key in ("ruleset", "rules")):
        return keys  # a side is read under the rules
    for key in "rules", "studies":
        if tree.get(key) is old.get(key):
            keys.put(key, getattr(before.outline, key), place_of(tree, key))
    sides, were, valid = tree.get("sides"), old["sides"], before.outline.sides
    if isinstance(sides, dict) and isinstance(were, dict):
        keys["sides"] = dict(sides)
        for name in sides.keys() & valid.keys():
            if sides[name] is were.get(name):
                keys["sides"][name] = valid[name]
            elif before.ruleset.name in registry.BUILT_IN:  # a plugin's side may rework its units
                keys["sides"][name] = reusing_units(sides[name], were.get(name), valid[name])
    return keys


def reusing_units(side: Any, was: Any, valid: Any) -> Any:
    """An edited side, with its units already validated where they have not changed."""
    units, old = (block.get("units") if isinstance(block, dict) else None for block in (side, was))
    if not isinstance(units, dict) or not isinstance(old, dict):
        return side
    kept = {name: unit for name, unit in valid.units.items() if name in old}
    same = {name: kept[name] for name in units if name in kept and units[name] is old[name]}
    return {**side, "units": {**units, **same}}


def validate(
    tree: KeyBlock, ruleset: type[Ruleset] | None, known: list[Problem], house: HouseRules
) -> Validated:
    """The validated scenario; raises Invalid with the known problems and all others found."""
    model, tree = model_for(ruleset, house), with_house_rules(tree, house)
    shape, problems = Shape(block=model), [*known, *side_problems(tree)]
    try:
        outline = model.model_validate(tree, context={})
        if problems or ruleset is None:
            raise Invalid(problems)
        battle = battle_of(ruleset, house, outline.rules, outline.sides)
        return Validated(tree, outline, battle, shape, ruleset, house)
    except ValidationError as error:
        found = validation_problems(error, tree, shape)
        raise Invalid(problems + found, max(0, error.error_count() - MOST_READ)) from None
    except (Refusal, InputError) as error:
        scripted = house.clauses or (ruleset and is_rulebook(ruleset))
        if scripted and isinstance(error, InputError):
            raise  # it has a place of its own, in a script
        at = getattr(error, "at", ())
        raise Invalid([problem_at(tree, shape, at, as_sentence(str(error)))]) from None
    except (Invalid, FairfightError):
        raise
    except Exception as error:
        if ruleset is None or is_rulebook(ruleset) or ruleset.name in registry.BUILT_IN:
            raise
        code = getattr(ruleset.units, "__code__", None)
        cause = what_broke(error, code.co_filename if code else "")
        raise RulesetError(
            f"The ruleset `{ruleset.name}` broke on this scenario: {cause}"
        ) from error
