"""Each key of a scenario as a field: its label, description, kind, value and default."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from types import NoneType
from typing import Any

from pydantic import BaseModel

from fairfight.engine.base.wording import sentence
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.dice.d6 import DieCode
from fairfight.engine.language.amounts import to_amount
from fairfight.engine.scenario.edits import blank
from fairfight.engine.scenario.forms.declared import Declaration, comment_on, declarations
from fairfight.engine.scenario.house_rules.keys import SCRIPTS
from fairfight.engine.scenario.house_rules.ready import ready_name
from fairfight.engine.scenario.paths import PathNode, by_key
from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES
from fairfight.engine.scenario.scenario import Scenario, paths_of
from fairfight.engine.schema.fields import as_typed
from fairfight.engine.schema.names import From
from fairfight.engine.schema.shapes import Shape, keys_of

PLACES = ("first", "second")  # how a clause's option speaks of the sides


class FieldKind(Enum):
    NUMBER = auto()
    DICE = auto()  # a die code, or a rulebook's number or dice
    SWITCH = auto()
    CHOICE = auto()
    CHOICES = auto()  # any of some options
    NAME = auto()  # of a unit, a side or another entry
    TEXT = auto()
    SCRIPT = auto()
    LIST = auto()  # of values that fit one line
    TABLE = auto()  # values in rows, which are numbered or else headed by the designer
    BLOCK = auto()
    ENTRIES = auto()  # blocks, each under a name


@dataclass(eq=False)
class FormField:
    """A place in a scenario. What is under it is described only when asked for."""

    node: PathNode
    shape: Shape
    declared: Declaration
    texts: Mapping[str, str]
    parent: "FormField | None" = None

    @property
    def keys(self) -> Keys:
        return self.node.keys

    @property
    def key(self) -> str:
        return self.keys[-1] if self.keys else ""

    @property
    def value(self) -> Any:
        """What it holds, or else its default."""
        return self.node.value

    @property
    def is_written(self) -> bool:
        return self.node.written is not None

    @property
    def is_changed(self) -> bool:
        """Whether it has a default, and differs from it."""
        return self.is_written and not self.is_required and self.value != self.default

    @property
    def is_entry(self) -> bool:
        """Whether its key is a name that the designer chose, or a row."""
        return bool(self.parent and self.parent.kind is not FieldKind.BLOCK)

    @property
    def is_required(self) -> bool:
        block = self.parent and self.parent.shape.block
        needed = keys_of(block)[self.key].field.is_required() if block else True
        return needed and self.default is None

    @property
    def label(self) -> str:
        is_ready_clause = self.keys[:-1] == (HOUSE_RULES,) and ready_name(self.key)
        if self.is_entry and not is_ready_clause:
            return self.key
        words = self.key.replace("_", " ")
        is_short_form = len(words) < 3 and self.declared.at  # such as hp
        return words.upper() if is_short_form else words.capitalize()

    @cached_property
    def about(self) -> str:
        """Its description. That of a rulebook's stat is the comment beside it."""
        if self.declared.at and (comment := comment_on(self.declared.at, self.texts)):
            return sentence(comment[0].upper() + comment[1:])
        block = self.parent and self.parent.shape.block
        return (keys_of(block)[self.key].field.description or "") if block else ""

    @cached_property
    def default(self) -> Any:
        """What it would be if it were left out; None if nothing."""
        if self.declared.default is not None or self.parent is None:
            return self.declared.default
        if self.key in (inherited := by_key(self.parent.default)):
            return inherited[self.key]
        block = self.parent.shape.block
        return _defaults(block).get(self.key) if block else None

    @cached_property
    def kind(self) -> FieldKind:
        """The kind of its present value, where its key takes several."""
        if self.keys[:1] == (HOUSE_RULES,) and self._is_script():
            return FieldKind.SCRIPT
        if isinstance(self.value, dict | list) or not takes_one_value(self.shape):
            return self._kind_of_several() or FieldKind.TEXT
        kinds = set(self.shape.kinds) - {NoneType}
        if self.shape.among and kinds <= {str, bool}:
            return FieldKind.NAME
        if DieCode in kinds or to_amount in self.shape.readers:
            return FieldKind.DICE
        if kinds & {int, float}:
            return FieldKind.NUMBER
        if kinds <= {bool}:
            plain = not self.shape.options and self.value is not None
            return FieldKind.SWITCH if plain else FieldKind.CHOICE
        return FieldKind.TEXT

    def _is_script(self) -> bool:
        return self.keys[2:] in [(key,) for key in SCRIPTS] or self.keys[2:-1] == ("actions",)

    def _kind_of_several(self) -> FieldKind | None:
        shape, is_list = self.shape, isinstance(self.value, list)
        if shape.items and not isinstance(self.value, dict):
            if shape.items.options and not shape.items.kinds:
                return FieldKind.CHOICES
            is_row = self.parent and self.parent.kind is FieldKind.TABLE
            nested = shape.items.items or shape.items.block or shape.items.entries
            return FieldKind.TABLE if nested and not is_row else FieldKind.LIST
        if shape.entries and not is_list:
            return FieldKind.ENTRIES if shape.entries.block else FieldKind.TABLE
        if (shape.block or self.declared.shape == Shape()) and isinstance(self.value, dict):
            return FieldKind.BLOCK
        return FieldKind.LIST if shape.items else None

    @cached_property
    def options(self) -> dict[Any, str]:
        """The values that it offers, each with its label."""
        shape = self.shape.items if self.kind is FieldKind.CHOICES else self.shape
        assert shape is not None
        options = {each: str(each).replace("_", " ") for each in shape.options}
        if self.keys[0] == HOUSE_RULES and set(PLACES) <= options.keys():
            sides = dict(zip(PLACES, self.at(("sides",)).children, strict=True))
            return {
                (self.value if sides.get(each) == self.value else each): sides.get(each, label)
                for each, label in options.items()
            }
        options |= {name: name for name in self.names_for(shape)}
        return options | ({True: "yes", False: "no"} if bool in shape.kinds else {})

    def names_for(self, shape: Shape) -> list[str]:
        """The names that a value of some shape could give here."""
        if (among := shape.among) is None:
            return []
        sides = [side.keys for side in self.at(("sides",)).children.values()]
        starts: dict[From, list[Keys]] = {
            From.TOP: [()],
            From.OWN_BLOCK: [self.keys[:-1]],
            From.OWN_SIDE: [self.keys[:2]],
            From.OTHER_SIDE: [side for side in sides if side != self.keys[:2]],
            From.BOTH_SIDES: sides,
        }
        blocks = (self.at((*start, *among.keys)).value for start in starts[among.start])
        return [*(name for block in blocks for name in by_key(block)), *among.also]

    @cached_property
    def children(self) -> dict[str, "FormField"]:
        if self.kind not in (FieldKind.BLOCK, FieldKind.ENTRIES, FieldKind.TABLE):
            return {}
        return {key: self.field_for(node) for key, node in self.node.children.items()}

    def field_for(self, node: PathNode) -> "FormField":
        """The field of a place just under this one, which need not exist yet."""
        key, in_clauses = node.keys[-1], self.keys[:1] == (HOUSE_RULES,)
        declared = self.declared.inner.get(key, Declaration())
        if self.kind is FieldKind.ENTRIES and not in_clauses:
            declared = Declaration(self.declared.inner)
        own = declared.shape if in_clauses else None
        return FormField(
            node, self.shape.under(key) if own is None else own, declared, self.texts, self
        )

    def find(self, keys: Keys) -> "FormField | None":
        """The field at some full keys, if there is one."""
        found: FormField | None = self.lineage()[0]
        for key in keys:
            found = found.children.get(key) if found else None
        return found

    def at(self, keys: Keys) -> "FormField":
        """The field at some full keys that are known to lead to one."""
        found = self.find(keys)
        assert found is not None
        return found

    def lineage(self) -> list["FormField"]:
        """The fields from the whole scenario down to this one."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def descendants(self) -> Iterator["FormField"]:
        for child in self.children.values():
            yield child
            yield from child.descendants()


def describe(scenario: Scenario, texts: Mapping[str, str] | None = None) -> FormField:
    """The whole scenario as a block. `texts` are its files by name, for their comments."""
    root = paths_of(scenario).root
    return FormField(root, root.shape, declarations(scenario), texts or {})


def takes_one_value(shape: Shape) -> bool:
    """Whether a key can hold a single value, and not only a block or a list."""
    return bool(shape.options or set(shape.kinds) - {NoneType})


@cache
def _defaults(block: type[BaseModel]) -> dict[str, Any]:
    """The default of each key that has one, as it would be typed."""
    dumped = blank(block) or block.model_construct().model_dump(
        mode="json", by_alias=True, warnings=False
    )
    typed: dict[str, Any] = as_typed(dumped, Shape(block=block), defaults=True)
    return typed
