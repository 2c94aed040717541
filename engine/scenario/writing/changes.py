"""Setting, renaming and moving, in the text of a scenario.

Every edit is checked: the new text is read, and must give the scenario that was asked for.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.house_rules.ready import ready_name
from fairfight.engine.scenario.paths import NAMED_IN_FULL, AnyPath, PathNode
from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES
from fairfight.engine.scenario.reading.includes import Position
from fairfight.engine.scenario.reading.tree import Problem, as_plain, from_python, joint_refusal
from fairfight.engine.scenario.scenario import (
    Scenario,
    is_ready_clause,
    paths_of,
    says_the_same,
    with_keys,
)
from fairfight.engine.scenario.writing.lines import TypedText
from fairfight.engine.scenario.writing.nodes import Layout
from fairfight.engine.scenario.writing.renaming import PathRenamer, follow_name, with_names
from fairfight.engine.scenario.writing.rewriting import Rewriter, includes_in
from fairfight.engine.scenario.writing.spelling import Speller
from fairfight.engine.scenario.writing.studies import stranded, without
from fairfight.engine.schema.words import plain_key, to_name


class Rewritten(NamedTuple):
    """A scenario's new text, and what the user should know of how it was changed."""

    text: str
    notices: list[str]


@dataclass(frozen=True)
class ScenarioText:
    """The text of a sound scenario's file, with the way to load another text in its place."""

    text: str
    scenario: Scenario
    read: Callable[[str], Scenario]

    def set(self, changes: Mapping[Any, Any]) -> Rewritten:
        """The text that loads as `scenario.set(changes)`. Files that values name stay included.

        A study or target about something that is taken away goes too, with a notice.
        """
        after, rewriter = self.scenario.set(changes), self._rewriter()
        given, root = rewriter.given(), paths_of(after).root
        wanted = dict(
            Speller(rewriter.text.is_json).spelt(given, paths_of(self.scenario).root, root)
        )
        if "name" not in given and after.name == self.scenario.name:
            wanted.pop("name", None)
        for key in "rules", HOUSE_RULES:
            if wanted.get(key) == {} != given.get(key):
                del wanted[key]
        rewriter.top = rewriter.top._replace(shape=root.shape)
        for path, value in changes.items():
            node, value = self._node(path, after), from_python(value)
            if node and node.keys == ("ruleset",) and value != self.scenario.ruleset:
                wanted["ruleset"] = as_plain(value)
            elif node:
                for keys, naming in includes_in(value, Position(node.keys, node.shape)).items():
                    rewriter.include(keys, naming)
        asks_the_same = all(wanted.get(key) is given.get(key) for key in NAMED_IN_FULL)
        if not (asks_the_same and (places := stranded(after, wanted))):
            return self._finished(rewriter, wanted, after)
        wanted = without(wanted, places)
        text, notices = self._finished(rewriter, wanted, with_keys(after, wanted))
        kinds = dict.fromkeys("a target" if at[0] == "targets" else "a study" for at in places)
        told = f"This also took out {' and '.join(kinds)} about what is no longer there."
        return Rewritten(text, [told, *notices])

    def rename(self, keys: Keys, name: str) -> Rewritten:
        """The text with a side, unit, weapon or clause renamed wherever it is named."""
        rewriter = self._rewriter()
        keys, names = self._entry(keys, rewriter.given())
        name = _free_name(name, keys, names)
        wanted = with_names(rewriter.given(), keys[:-1], {n: n for n in names} | {keys[-1]: name})
        rewriter.make(wanted)  # on its own first, so that it is seen to be the same entry
        follow_name(wanted, keys, name, names)
        if keys[:-1] == (HOUSE_RULES,) and is_ready_clause(self.scenario, keys[-1]):
            clause = wanted[HOUSE_RULES][name] or {}
            wanted[HOUSE_RULES][name] = {"use": ready_name(keys[-1])} | clause
        after = with_keys(self.scenario, wanted)
        renamer = PathRenamer(paths_of(self.scenario), paths_of(after), keys, name)
        wanted |= {key: renamer.within(wanted[key]) for key in NAMED_IN_FULL if key in wanted}
        return self._finished(rewriter, wanted, with_keys(self.scenario, wanted))

    def move(self, keys: Keys, by: int) -> Rewritten:
        """The text with a named entry so many places later, or as far as it can go."""
        rewriter = self._rewriter()
        keys, names = self._entry(keys, rewriter.given())
        names.insert(max(0, names.index(keys[-1]) + by), names.pop(names.index(keys[-1])))
        wanted = with_names(rewriter.given(), keys[:-1], {name: name for name in names})
        return self._finished(rewriter, wanted, with_keys(self.scenario, wanted))

    @cached_property
    def _typed(self) -> TypedText:
        return TypedText(self.text)

    def _rewriter(self) -> Rewriter:
        shape = paths_of(self.scenario).root.shape
        return Rewriter(self._typed.as_yaml, Path(self.scenario.source or ""), shape)

    def _node(self, path: AnyPath, after: Scenario) -> PathNode | None:
        for scenario in self.scenario, after:
            with suppress(InputError):
                return paths_of(scenario).find(path)
        return None

    def _entry(self, path: AnyPath, given: Any) -> tuple[Keys, list[str]]:
        """The full keys of a named entry, and the names of all those in its block."""
        node = paths_of(self.scenario).find(path)
        for key in node.keys[:-1]:
            given = given.get(key) if isinstance(given, dict) else None
        if not (node.is_name and isinstance(given, dict) and node.keys[-1] in given):
            raise InputError(f"{shown(node.keys[-1])} is not an entry that this scenario names.")
        return node.keys, list(given)

    def _finished(self, rewriter: Rewriter, wanted: dict[str, Any], after: Scenario) -> Rewritten:
        rewriter.top = rewriter.top._replace(shape=paths_of(after).root.shape)
        rewriter.make(wanted)
        if rewriter.text.text == self._typed.as_yaml:
            text, loaded = self.text, self.scenario
        else:
            loaded = self.read(text := self._typed.edited(rewriter.text.text))
        if not says_the_same(loaded, after, but=() if wanted.get("name") else ("name",)):
            raise InputError(
                "This change cannot be written into the file as that is laid out. "
                "Make it in the text."
            )
        return Rewritten(text, self._losses(rewriter, loaded))

    def _losses(self, rewriter: Rewriter, loaded: Scenario) -> list[str]:
        """A notice for each include and comment that an edit took away."""
        notices = [
            f"{shown(keys[-1])} is now written in this scenario, and no longer follows the file "
            "that it came from."
            for keys in rewriter.written_out
        ]
        notices += [
            f"{file.name} is no longer used by this scenario."
            for file in self.scenario.includes
            if file not in loaded.includes
        ]
        lost = _comments(rewriter.original) - _comments(rewriter.text.layout)
        if lost:
            some = ", ".join(map(shown, list(lost)[:3])) + ", ..." * (len(lost) > 3)
            notices.append(f"Comments went with what was taken out: {some}.")
        return notices


def _comments(layout: Layout) -> Counter[str]:
    return Counter(found[0].strip() for found in layout.comments(0, len(layout.text)))


def _free_name(typed: str, keys: Keys, names: list[str]) -> str:
    """A new name for an entry, unless it is no name or another entry has it."""
    try:
        name = to_name(typed).strip()
        if any(plain_key(name) == plain_key(other) for other in names if other != keys[-1]):
            raise ValueError(f"The name {shown(name)} is taken. Choose another.")
    except ValueError as error:
        raise joint_refusal([Problem(None, str(error), keys=keys)]) from None
    return name
