"""Reads a rulebook's keys, keeping all of their problems."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from fairfight.engine.base.errors import did_you_mean, shown
from fairfight.engine.contract.fates import Fate, Severity
from fairfight.engine.language.amounts import has_dice, read_dice, read_number, row_ranges
from fairfight.engine.language.book import (
    Action,
    Amount,
    Declared,
    LookupTable,
    Row,
    Rulebook,
    Sheet,
)
from fairfight.engine.language.calls import FUNCTIONS
from fairfight.engine.language.names import BUILT_IN_NAMES
from fairfight.engine.language.parse import parse_signature
from fairfight.engine.language.parse_errors import fault_in_name, fault_in_spelling
from fairfight.engine.language.placed import PlacedText, parse_placed
from fairfight.engine.language.source import Source, SourceText
from fairfight.engine.language.syntax import Body, Expression, ScriptError, Span
from fairfight.engine.scenario.problems import validation_problems
from fairfight.engine.scenario.reading.syntax import KEEP_LINES
from fairfight.engine.scenario.reading.tree import (
    KeyBlock,
    Place,
    Problem,
    key_text,
    place_of,
)
from fairfight.engine.scenario.rulebooks.keys import RulebookKeys
from fairfight.engine.schema.shapes import Shape
from fairfight.engine.schema.words import SWITCHES, bare_key, is_empty, to_name

# The names that a stat cannot have, with what each is already.
_INCLUDE = dict.fromkeys(["include", "includes"], "names a file to take keys from")
_ANY = _INCLUDE | {"start": "gives the values at the start, as in `unit.start.hp`"}
_ENTRY = _ANY | {"name": "is the name that a scenario gives it"}
_FIGHTER = _ENTRY | {"enemies": "is the other side"}
# A clause's stats join the rulebook's, so this one would change what the rulebook's scripts mean.
_IN_CLAUSES = {"strength": "is what it counts for in casualty curves"}
_UNIT = _FIGHTER | {
    "side": "is the side that a unit fights for",
    "count": "is how many copies of a unit there are",
    "arrives": "is the round in which a unit joins the fight",
}
_SIDE = _FIGHTER | {"units": "lists a side's units"}
_BATTLE = _ANY | {"round": "is the number of the round"}
_OWN_MEANING = "has a meaning of its own in scripts"
_OPTION = _INCLUDE | dict.fromkeys([*BUILT_IN_NAMES, "unit"], _OWN_MEANING)
_CALLED = dict.fromkeys([*FUNCTIONS, "repeat", "return"], _OWN_MEANING)
_FATE = dict.fromkeys(["standing", "out", "left"], "is a fate of every rulebook")
_MEANINGS = {"down": Severity.DOWN, "dying": Severity.DYING, "dead": Severity.DEAD}


class Written(NamedTuple):
    """A key or an item of a list, with its value and its place."""

    keys: tuple[str, ...]
    value: Any
    place: Place | None

    @property
    def path(self) -> str:
        return ".".join(shown(key).strip("`") for key in self.keys)

    def under(self, key: str) -> "Written":
        place = place_of(self.value, key) or self.place
        return Written((*self.keys, key), self.value.get(key), place)

    def inside(self) -> "list[Written]":
        """What a block holds; nothing if this is not one."""
        return [self.under(key) for key in self.value] if isinstance(self.value, dict) else []

    def heading(self) -> Source:
        """The key, where it stands."""
        if self.place is None:
            return Source(self.keys[-1], self.path)
        return Source(self.keys[-1], self.place.file, self.place.line, self.place.column)

    @property
    def at(self) -> Span:
        return SourceText(self.heading()).span(0, len(self.keys[-1]))

    def text(self) -> PlacedText:
        """The value as text. With no file, its lines are counted within the key that holds it."""
        text = key_text(self.value)
        if self.place is None:
            return PlacedText(Source(text, self.path))
        marks = self.place.scalar.marks() if self.place.scalar else []
        fits = len(marks) == len("".join(text.split()))
        return PlacedText(
            Source(text, self.place.file, self.place.line), tuple(marks) if fits else ()
        )


class RulebookReader:
    """Reads the parts of one rulebook. What has a problem is left out of the result."""

    def __init__(self, top: Written, problems: list[Problem]) -> None:
        self.top = top
        self.problems = problems
        self.under_rules: dict[str, Written] = {}  # by bare key, as a scenario tells them apart
        self.called: dict[str, Written] = {}
        self.words: dict[str, list[Written]] = {}

    @contextmanager
    def noting(self, written: Written) -> Iterator[None]:
        """Keep an objection to what was written, and carry on with the next part."""
        try:
            yield
        except ScriptError as error:
            at, cause = error.span, error.span.with_excerpt(error.cause)
            self.problems.append(Problem(Place(at.file, at.line), cause, at.column))
        except ValueError as error:
            for key in getattr(error, "at", ()):
                written = written.under(key)
            told = f"{written.path}: {error}"
            self.problems.append(Problem(written.place, told, keys=written.keys, cause=str(error)))

    def options(self) -> dict[str, Declared]:
        """The options. Read them after the stats, so that they are checked against their words."""
        options, places = {}, {}
        for written in self.top.under("options").inside():
            with self.noting(written):
                name = _name(written.keys[-1], _OPTION, alone=True)
                _claim(bare_key(name), written, self.under_rules)
                options[name], places[name] = self._declared(written), written
        for name, written in places.items():
            # Only between two lists of words could `aim == low` be read in two ways.
            others = [each for each in self.words.get(name, ()) if each is not written]
            if others and options[name].kind == "word":
                cause = f"`{name}` is also one of the words of `{others[0].path}`"
                self.problems.append(
                    Problem(written.place, f"{written.path}: {cause}. Rename one.")
                )
        return options

    def tables(self) -> dict[str, LookupTable]:
        tables = {}
        for written in self.top.under("tables").inside():
            with self.noting(written):
                name = _name(written.keys[-1], _CALLED | _INCLUDE, alone=True)
                _claim(bare_key(name), written, self.under_rules)
                _claim(name, written, self.called)
                values = {}
                for row in written.inside():
                    with self.noting(row):
                        values[row.keys[-1]] = _amount(row)
                rows = [
                    Row(*numbers, values.get(key, 0), numbers.label)
                    for key, numbers in row_ranges(row.keys[-1] for row in written.inside()).items()
                ]
                tables[name] = LookupTable(tuple(rows), written.at)
        return tables

    def sheets(self, *, of_clause: bool = False) -> tuple[Sheet, Sheet, Sheet]:
        """What each unit, each side and the battle has."""
        taken = _IN_CLAUSES if of_clause else {}
        return (
            self._sheet(self.top.under("stats"), _UNIT | taken, {}),
            self._sheet(self.top.under("side_stats"), _SIDE | taken, {}),
            self._sheet(self.top.under("battle_stats"), _BATTLE, self.under_rules),
        )

    def actions(self) -> dict[str, Action]:
        actions = {}
        for written in self.top.under("actions").inside():
            body = self.script(written)
            with self.noting(written):
                name, parameters = parse_signature(written.heading())
                _claim(_name(name, _CALLED, alone=True), written, self.called)
                actions[name] = Action(parameters, body, written.at)
        return actions

    def fates(self) -> tuple[tuple[Fate, Expression], ...]:
        """Each fate with its test. One named down, dying, dead or killed means what it says."""
        fates, names = [], dict[str, Written]()
        for written in self.top.under("fates").inside():
            with self.noting(written):
                name = _name(written.keys[-1], _FATE, alone=False)
                _claim(bare_key(name), written, names)
                severity = _MEANINGS.get("dead" if name == "killed" else name, Severity.SAFE)
                parts = {bare_key(part.keys[-1]): part for part in written.inside()}
                when = parts.pop("when", written)
                if means := parts.pop("means", None):
                    if (word := bare_key(key_text(means.value))) not in _MEANINGS:
                        fix = did_you_mean(word, _MEANINGS)
                        raise ValueError(f"A fate cannot mean {shown(means.value)}. {fix}")
                    severity = _MEANINGS[word]
                if parts or is_empty(when.value) or isinstance(when.value, dict | list):
                    raise ValueError(
                        "A fate is a test such as `unit.hp == 0`, or a block such as "
                        "{when: unit.hp == 0, means: down}."
                    )
                if test := self.expression(when):
                    fates.append((Fate(name, severity), test))
        return tuple(fates)

    def script(self, written: Written) -> Body:
        return self._parsed(written, "script") or ()

    def expression(self, written: Written) -> Expression | None:
        expression: Expression | None = self._parsed(written, "formula")
        return expression

    def _parsed(self, written: Written, rule: Literal["script", "formula"]) -> Any:
        with self.noting(written):
            if isinstance(written.value, dict | list):
                raise ValueError(f"Expected text, not {shown(written.value)}. {KEEP_LINES}")
            if not is_empty(written.value):
                return _parse(written, rule)
        return None

    def _sheet(self, block: Written, taken: Mapping[str, str], keys: dict[str, Written]) -> Sheet:
        stats, lists = {}, {}
        for written in block.inside():
            with self.noting(written):
                name = _name(written.keys[-1], taken, alone=False)
                _claim(bare_key(name), written, keys)
                if isinstance(written.value, dict):
                    lists[name] = self._sheet(written, _ENTRY, {})
                else:
                    stats[name] = self._declared(written)
        return Sheet(stats, lists, block.at)

    def _declared(self, written: Written) -> Declared:
        value = written.value
        listed = value if isinstance(value, list) else [value]
        if is_empty(value) or not listed or isinstance(value, dict):
            raise ValueError(
                "This needs a default: a number, dice, yes or no, or a list of words such as "
                "[weakest, anyone]."
            )
        if None not in (switches := [_switch(item) for item in listed]):
            return Declared("switch", bool(switches[0]), written.at)
        if isinstance(value, list):
            words = _words(value)
            for word in words:
                self.words.setdefault(word, []).append(written)
            return Declared("word", words[0], written.at, words)
        if isinstance(value, str) and value[0].isalpha() and not has_dice(value):
            raise ValueError(
                f"{shown(value)} is not a number, dice, yes or no. For a choice of words, list "
                "them all in brackets, with the default first: [weakest, anyone]."
            )
        return Declared("number", _amount(written), written.at)


def read_rulebook(tree: KeyBlock, place: Place | None, problems: list[Problem]) -> Rulebook:
    """The rulebook with these keys, which is whole only if no problem was added."""
    name, description = "", ""
    try:
        keys = RulebookKeys.model_validate(tree)
        name, description = keys.rulebook, keys.description.strip()
    except ValidationError as error:
        found = validation_problems(error, tree, Shape(block=RulebookKeys))
        problems += [problem._replace(place=problem.place or place) for problem in found]
    top = Written((), tree, place)
    reader = RulebookReader(top, problems)
    unit, side, battle = reader.sheets()
    options, tables, actions = reader.options(), reader.tables(), reader.actions()
    out, strength = (reader.expression(top.under(key)) for key in ("out", "strength"))
    setup, round_ = (reader.script(top.under(key)) for key in ("setup", "round"))
    return Rulebook(
        name,
        description,
        options,
        tables,
        unit,
        side,
        battle,
        out,
        strength,
        actions,
        setup,
        round_,
        fates=reader.fates(),
    )


def _parse(written: Written, rule: Literal["script", "formula"]) -> Any:
    """A script or an expression, with a word on what YAML did to its lines where that matters."""
    text, scalar = written.text(), written.place and written.place.scalar
    joined = list(_joined(text)) if scalar and scalar.folds else []
    if any("#" in re.sub(r'"[^"]*"', "", line) for line in joined):
        raise ValueError(f"These lines are joined, so a `#` hides those after it. {KEEP_LINES}")
    try:
        return parse_placed(text, rule)
    except ScriptError as error:
        if joined and rule == "script":
            cause = "Without a `|`, the lines of this script are joined into one."
        elif scalar and scalar.before_comment and text.source.text.count('"') % 2:
            cause = "Without a `|`, a `#` starts a comment even between quotes."
        else:
            raise
        raise ScriptError(error.span, f"{error.cause} {cause} {KEEP_LINES}") from None


def _joined(text: PlacedText) -> Iterator[str]:
    """For each line of the file that YAML has joined to the next, what it holds."""
    letters = list(re.finditer(r"\S", text.source.text)) if text.marks else []
    start = 0
    for (before, (line, _)), (after, (later, _)) in pairwise(zip(letters, text.marks, strict=True)):
        if later > line:
            if "\n" not in text.source.text[before.end() : after.start()]:
                yield text.source.text[start : before.end()]
            start = after.start()


def _name(typed: str, taken: Mapping[str, str], *, alone: bool) -> str:
    """A key or a word as scripts write it. A name that stands `alone` comes after no dot."""
    name = re.sub(r"[\s-]+", "_", to_name(typed).strip().lower())
    if fault := (fault_in_name if alone else fault_in_spelling)(name):
        raise ValueError(fault.replace("Use only", "Start with a letter, and use only"))
    if name.startswith("_"):
        raise ValueError(f"{shown(typed)} cannot be a name. Start it with a letter.")
    if meaning := taken.get(bare_key(name)):
        raise ValueError(f"`{name}` is taken: it {meaning}. Choose another name.")
    return name


def _claim(key: str, written: Written, claimed: dict[str, Written]) -> None:
    """Refuse a name that could not be told from an earlier one."""
    if (other := claimed.setdefault(key, written)) is not written:
        line = f", on line {other.place.line}" if other.place else ""
        raise ValueError(f"This name cannot be told apart from `{other.path}`{line}. Rename one.")


def _switch(value: object) -> bool | None:
    word = str(value).strip().lower()
    return SWITCHES.get(word) if len(word) > 1 else None  # 1 is a number, and y a word


def _words(items: list[Any]) -> tuple[str, ...]:
    words: dict[str, str] = {}
    for item in items:
        if isinstance(item, bool) or str(item).lower() in ("yes", "no"):
            raise ValueError(
                f"{shown(item)} is a switch, and cannot be one of several words. Choose another "
                "word, such as `always` or `never`."
            )
        if not isinstance(item, str) or has_dice(item) or not item.strip()[:1].isalpha():
            raise ValueError(
                f"{shown(item)} is not a word, and a list holds words such as [weakest, anyone]. "
                "For a number or dice, write just the default, with no brackets."
            )
        word = _name(item, {}, alone=True)
        if (key := bare_key(word)) in words:
            raise ValueError(f"`{word}` cannot be told apart from `{words[key]}`. Keep one.")
        words[key] = word
    return tuple(words.values())


def _amount(written: Written) -> Amount:
    return read_dice(written.text()) if has_dice(written.value) else read_number(written.value)
