"""A validated scenario, which can be read by PATH and copied with changes."""

import hashlib
import html
import json
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import cloudpickle

from fairfight.engine.base.errors import InputError, did_you_mean, shown
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.scenario.edits import Edit, node_for, with_edits
from fairfight.engine.scenario.keys import ScenarioKeys, Studies, Target
from fairfight.engine.scenario.paths import AnyPath, PathFinder, PathNode, words_of
from fairfight.engine.scenario.problems import problem_at
from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES, is_switch
from fairfight.engine.scenario.reading.disk import is_confined
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES, IncludeResolver, Position
from fairfight.engine.scenario.reading.text import tidy_text
from fairfight.engine.scenario.reading.tree import (
    InputProblems,
    KeyBlock,
    as_plain,
    joint_refusal,
    tidied,
)
from fairfight.engine.scenario.reading.yaml_text import dump_yaml
from fairfight.engine.scenario.rulebooks.finding import (
    as_given,
    is_rulebook,
    rules_digest,
    ruleset_named,
)
from fairfight.engine.scenario.validation import (
    Invalid,
    Validated,
    house_rules_in,
    model_for,
    revalidate,
    validate,
    validate_written,
    with_house_rules,
)
from fairfight.engine.schema.fields import as_typed
from fairfight.engine.schema.shapes import Shape
from fairfight.engine.schema.words import plain_key

At = tuple[str | int, ...]  # the keys that lead to something written


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """One battle under one set of rules. Get one from `load`, `from_yaml` or `from_dict`."""

    _valid: Validated
    source: str | None = None
    """The FILE it was loaded from, as that was given."""
    includes: tuple[Path, ...] = ()
    """The other files that were read for it."""
    edits: tuple[tuple[str, Any], ...] = ()
    """Each PATH and value set since it was loaded."""

    @classmethod
    def from_dict(cls, keys: Mapping[str, Any]) -> "Scenario":
        """The scenario with these keys, which take every form that they do in a file."""
        resolver = IncludeResolver()
        valid = validate_written(dict(keys) if isinstance(keys, Mapping) else keys, resolver, None)
        return checked(cls(valid, includes=tuple(resolver.files)))

    @classmethod
    def from_yaml(cls, text: str) -> "Scenario":
        """The scenario that some YAML or JSON describes."""
        resolver = IncludeResolver()
        valid = validate_written(resolver.parse(tidy_text(text, "")), resolver, None)
        return checked(cls(valid, includes=tuple(resolver.files)))

    @property
    def name(self) -> str:
        return self._valid.outline.name or " against ".join(self.side_names)

    @property
    def description(self) -> str:
        return self._valid.outline.description

    @property
    def ruleset(self) -> str:
        return self.battle.name

    @property
    def trials(self) -> int:
        return self._valid.outline.trials

    @property
    def seed(self) -> int | None:
        return self._valid.outline.seed

    @property
    def max_rounds(self) -> int:
        return self._valid.outline.max_rounds

    @property
    def side_names(self) -> tuple[str, str]:
        first, second = self._valid.outline.sides
        return first, second

    @property
    def studies(self) -> Studies:
        return self._valid.outline.studies

    @property
    def targets(self) -> tuple[Target, ...]:
        return tuple(self._valid.outline.targets)

    @property
    def battle(self) -> Ruleset:
        return self._valid.battle

    def resolve(self, path: AnyPath) -> Keys:
        """The full keys that a PATH stands for."""
        return self._paths.find(path).keys

    def get(self, path: AnyPath) -> Any:
        """The value at a PATH, as it would be typed, with defaults filled in."""
        return as_plain(self._paths.find(path).value)

    def shorten(self, path: AnyPath) -> str:
        """A short PATH that means the same."""
        return self._paths.shorten(self._paths.find(path))

    def set(self, changes: Mapping[Any, Any]) -> "Scenario":
        """A copy with a new value at each PATH. None resets a key, or removes a named entry."""
        if not isinstance(changes, Mapping):
            raise InputError('Give the changes as a dict: set({"red.troopers.count": 13}).')
        folder = Path(self.source).parent if self.source and is_confined() else Path()
        resolver, edits, told = IncludeResolver(folder), list[Edit](), []
        paths = self._paths
        # House rules come first, since they bring keys that the other PATHs may name.
        for path, value in sorted(changes.items(), key=lambda each: not self._is_clause(each[0])):
            if edits and edits[-1][0][0] == HOUSE_RULES and len(edits[-1][0]) < 3:
                paths = self._paths_with_clauses(edits)
            node = node_for(paths, path, value, edits)
            if node.keys[:-1] == (HOUSE_RULES,) and node.value and is_switch(value):
                node = node.children["enabled"]
            value = resolver.resolve(value, Position(node.keys, node.shape))
            edits.append((node.keys, value))
            told.append((path if isinstance(path, str) else paths.shorten(node), value))
        tree, ruleset = with_edits(self._paths.root, edits), self._valid.ruleset
        if tree.get("ruleset") != self.ruleset:
            ruleset = self._other_ruleset(tree.get("ruleset"), resolver)
            tree["ruleset"] = ruleset.name
        try:
            valid = revalidate(self._valid, tree, ruleset, resolver.problems)
        except Invalid as invalid:
            asked = ", ".join(
                f"{path}={'null' if value is None else shown(value).strip('`')}"
                for path, value in told[:5]
            )
            error = joint_refusal(invalid.problems, more=invalid.more)
            raise InputProblems(f"Cannot set {asked}. {error}", error.problems) from None
        includes = tuple(dict.fromkeys([*self.includes, *resolver.files]))
        told = [(path, as_plain(value)) for path, value in told]
        return Scenario(valid, self.source, includes, (*self.edits, *told))

    def to_dict(self) -> dict[str, Any]:
        """The keys that were given, in their usual spellings, with other files written out."""
        return self._dump(defaults=False) | {"ruleset": as_given(self._valid.ruleset)}

    def to_yaml(self) -> str:
        """A file that loads as this scenario and needs no other."""
        return dump_yaml(self.to_dict())

    def fingerprint(self) -> str:
        """A hash of what the scenario says, however it is spelt, and of its scripts or plugin."""
        code = [rules_digest(self._valid.ruleset), self._valid.house.scripts]
        return hashlib.sha256(json.dumps([self._paths.root.value, code]).encode()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scenario) and self.fingerprint() == other.fingerprint()

    def __hash__(self) -> int:
        return hash(self.fingerprint())

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r} ({self.ruleset})>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A plugin's or a rulebook's class has no name to import, so any pickle carries it whole.
        cls = self._valid.ruleset
        ruleset = cls.packed if is_rulebook(cls) else cloudpickle.dumps(cls)
        return unpickle, (ruleset, self._valid.tree, self.source, self.includes, self.edits)

    def _repr_html_(self) -> str:
        name, about, text = map(html.escape, (self.name, self.description, self.to_yaml()))
        body = f"<h4>{name}</h4><p>{about}</p><pre>{text}</pre>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # $ is not maths

    @cached_property
    def _paths(self) -> PathFinder:
        return PathFinder(PathNode(self._dump(defaults=True), self._valid.tree, self._valid.shape))

    def _is_clause(self, path: AnyPath) -> bool:
        """Whether a PATH names all the house rules, or one whole clause."""
        words = words_of(path)
        return 0 < len(words) < 3 and self._valid.shape.key(words[0]) == HOUSE_RULES

    def _paths_with_clauses(self, edits: list[Edit]) -> PathFinder:
        """The scenario's PATHs, with those that edits to its house rules add."""
        root = self._paths.root
        try:
            house = house_rules_in(with_edits(root, edits), [], self._valid.house)
        except Invalid as invalid:
            raise joint_refusal(invalid.problems) from None
        shape = Shape(block=model_for(self._valid.ruleset, house))
        written = with_house_rules(root.written, house)
        return PathFinder(PathNode(root.value | {HOUSE_RULES: house.values}, written, shape))

    def _other_ruleset(self, given: object, resolver: IncludeResolver) -> type[Ruleset]:
        """The ruleset that an edit gives. A file that is not here may be beside the scenario's."""
        names_file = isinstance(given, str) and given.lower().endswith(YAML_SUFFIXES)
        if self.source and names_file and not is_confined():
            with suppress(OSError):
                beside = Path(self.source).parent / str(given)
                given = beside if beside.is_file() and not Path(str(given)).is_file() else given
        return ruleset_named(given, resolver)

    def _dump(self, *, defaults: bool) -> dict[str, Any]:
        tree, outline, _, shape, _, house = self._valid
        keys = outline.model_dump(mode="json", by_alias=True, exclude_unset=not defaults)
        # An edit passes on the rules and studies already validated, even where none were written.
        keys = {key: value for key, value in keys.items() if defaults or key in tree}
        keys = {**as_typed(keys, shape, defaults=defaults), "ruleset": self.ruleset}
        if house.clauses:
            keys[HOUSE_RULES] = as_plain(house.values) if defaults else tidied(house.written)
        return keys


def checked(scenario: Scenario) -> Scenario:
    """The scenario, if its studies and targets name only PATHs and sides that it has."""
    valid, problems = scenario._valid, []
    for at, check, named in _mentions(scenario):
        try:
            check(named)
        except InputError as error:
            problems.append(problem_at(valid.tree, valid.shape, at, str(error)))
    if problems:
        raise joint_refusal(problems, scenario.source)
    return scenario


def refusal_at(scenario: Scenario, at: At, message: str) -> InputError:
    """An error that names the file and line where something in a scenario was written."""
    valid = scenario._valid
    return joint_refusal([problem_at(valid.tree, valid.shape, at, message)], scenario.source)


def unpickle(ruleset: bytes, tree: KeyBlock, *history: Any) -> Scenario:
    """A scenario as it was pickled."""
    return Scenario(validate(tree, pickle.loads(ruleset), [], house_rules_in(tree, [])), *history)


def keys_block(scenario: Scenario) -> type[ScenarioKeys]:
    """The model that a scenario was read with, which has the stats of its house rules."""
    return type(scenario._valid.outline)


def paths_of(scenario: Scenario) -> PathFinder:
    """Every place in a scenario, with its value and what was written there."""
    return scenario._paths


def with_keys(scenario: Scenario, keys: Mapping[str, Any]) -> Scenario:
    """The scenario with all its keys replaced at once, but for its ruleset."""
    before = scenario._valid
    tree = IncludeResolver().resolve(dict(keys), Position((), before.shape))
    tree["ruleset"] = scenario.ruleset
    try:
        return Scenario(revalidate(before, tree, before.ruleset, []), scenario.source)
    except Invalid as invalid:
        raise joint_refusal(invalid.problems, more=invalid.more) from None


def says_the_same(one: Scenario, other: Scenario, but: Keys = ()) -> bool:
    """Whether two scenarios are equal but for some top-level keys, and a clause's order of keys."""

    def said(scenario: Scenario) -> str:
        valid, keys = scenario._valid, scenario._paths.root.value
        clauses = [(name, sorted(own.items())) for name, own in valid.house.values.items()]
        rest = {key: value for key, value in keys.items() if key not in (*but, HOUSE_RULES)}
        return json.dumps([rest, clauses, rules_digest(valid.ruleset), valid.house.scripts])

    return said(one) == said(other)


def is_ready_clause(scenario: Scenario, name: str) -> bool:
    return any(each.is_ready for each in scenario._valid.house.clauses if each.name == name)


def battle_text(scenario: Scenario) -> str:
    """All that a scenario says of its battle under its ruleset: rules, sides and house rules."""
    house = scenario._valid.house
    return json.dumps([rules_and_sides(scenario), house.values, house.scripts])


def rules_and_sides(scenario: Scenario) -> dict[str, Any]:
    """The validated rules and sides as plain values, with the keys that house rules add."""
    return scenario._valid.outline.model_dump(mode="json", include={"rules", "sides"})


def clauses_in_full(scenario: Scenario) -> Mapping[str, Any]:
    """The keys of each house rule, with any ready clause written out."""
    return scenario._valid.house.whole


def side_index(scenario: Scenario, name: str | None) -> int:
    """Which side has this name; the first if there is no name."""
    names = list(scenario.side_names)
    if name is None or name in names:
        return 0 if name is None else names.index(name)
    alike = [side for side in (0, 1) if plain_key(names[side]) == plain_key(str(name))]
    if len(alike) != 1:
        raise InputError(f"{scenario.name} has no side `{name}`. {did_you_mean(name, names)}")
    return alike[0]


def held_side(scenario: Scenario) -> int | None:
    """The side that the scenario's `hold` names, if any."""
    name = scenario._valid.outline.hold
    return None if name is None else side_index(scenario, name)


def holding(scenario: Scenario, side: str | None) -> Scenario:
    """The scenario with `hold` set to a side; with none, as it is."""
    if side is None or held_side(scenario) == (number := side_index(scenario, side)):
        return scenario
    return scenario.set({("hold",): scenario.side_names[number]})


def _mentions(scenario: Scenario) -> Iterator[tuple[At, Callable[[Any], object], object]]:
    """Where studies and targets name a PATH or a side, what checks it, and what they name."""
    studies, side = scenario.studies, partial(side_index, scenario)

    def paths(named: Iterable[str], *at: str | int) -> list[tuple[At, Any, str]]:
        return [((*at, path), scenario.resolve, path) for path in named]

    yield ("hold",), side, scenario._valid.outline.hold
    for n, vary in enumerate(studies.sweep):
        yield from paths(vary, "studies", "sweep", n)
    for n, fair in enumerate(studies.fair):
        yield from paths(fair.vary, "studies", "fair", n, "vary")
    # With more scenarios, a PATH may belong to one of the others.
    for n, tune in enumerate(studies.tune):
        yield from paths(() if tune.scenarios else tune.allow, "studies", "tune", n, "allow")
    for n, compare in enumerate(studies.compare):
        for name, edits in () if compare.scenarios else compare.variants.items():
            yield from paths(edits, "studies", "compare", n, "variants", name)
    for n, fair in enumerate(studies.fair):
        yield ("studies", "fair", n, "side"), side, fair.side
    for n, target in enumerate(scenario.targets):
        yield ("targets", n, "side"), side, target.side
        if target.when:  # it may add what `vary` names
            yield ("targets", n, "when"), scenario.set, target.when
        else:
            yield from paths(target.vary, "targets", n, "vary")
