"""The entries of a written block by their keys, whichever form and spelling they were given."""

from typing import Any, NamedTuple

from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES
from fairfight.engine.scenario.reading.includes import Position, include_key, is_keyword
from fairfight.engine.scenario.writing.nodes import MERGE, TextNode
from fairfight.engine.scenario.writing.splicing import Address, YamlText
from fairfight.engine.schema.words import match, plain_key


class Slot(NamedTuple):
    """Where an entry is written. In a list, its name and its value may be inside the item."""

    entry: Address
    value: Address | None  # None for a bare name, such as `morale` in `[morale, cover]`
    name: Address
    name_is_key: bool = True


class WrittenBlock:
    """A block of keys, or a list of named entries, in a text that is being edited."""

    def __init__(self, text: YamlText, at: Address, where: Position) -> None:
        self.text = text
        self.at = at
        self.where = where

    @property
    def node(self) -> TextNode:
        return self.text.node(self.at)

    def slots(self) -> dict[str, Slot]:
        """The entries that are written here, by their keys' usual spellings."""
        found = {}
        for number, entry in enumerate(self.node.entries):
            at = (*self.at, number)
            name, slot = (entry.name, Slot(at, at, at)) if entry.key else self._listed(at)
            found[self.where.shape.key(name) or name] = slot
        return found

    def slot(self, key: str) -> Slot | None:
        slots = self.slots()
        name = key if self.where.shape.block else match(key, slots)
        return slots.get(name or key)

    def inherited(self, key: str) -> TextNode | None:
        """The value that `<<:` gives a key."""
        offered = self.node.inherited().items()
        return next((v for name, v in offered if key in (name, self.where.shape.key(name))), None)

    def include_keys(self) -> list[str]:
        """The keys `include` and `pick`, as they are spelt here, if the block includes files."""
        own = [entry for entry in self.node.entries if is_keyword(entry.name, "include")]
        include = include_key({entry.name: entry.value.plain() for entry in own}, self.where.shape)
        picks = [entry.name for entry in self.node.entries if is_keyword(entry.name, "pick")]
        return [include, *picks[:1]] if include else []

    def value(self, key: str) -> Any:
        return self.text.node(self.slots()[key].entry).plain()

    def add(self, entries: dict[str, Any], number: int | None = None) -> None:
        """Write new entries, in the form that the others have, before an entry or last."""
        node = self.node
        if not node.entries:
            self.text.replace(self.at, entries, spread=self.where.named)
            return
        pairs: list[tuple[str | None, Any]] = [
            (None, self._item(name, value or {})) if node.kind == "list" else (name, value)
            for name, value in entries.items()
        ]
        self.text.insert(self.at, len(node.entries) if number is None else number, pairs)

    def remove(self, key: str) -> None:
        """Take out an entry if it is written here. A named one takes its comments with it."""
        if slot := self.slot(key):
            self.text.remove(slot.entry, keep_comments=not self.where.named or key == MERGE)

    def rename(self, key: str, name: str) -> None:
        if (slot := self.slot(key)) and slot.name_is_key:
            self.text.rename(slot.name, name)
        elif slot:
            self.text.replace(slot.name, name)

    def write_out_merges(self) -> None:
        """Write here what `<<:` brings, so that it can be renamed, moved or taken out."""
        while (slot := self.slots().get(MERGE)) is not None:
            offered = self.node.inherited().items()
            if missing := {name: value.plain() for name, value in offered if not self.slot(name)}:
                self.add(missing, slot.entry[-1] + 1)
            self.remove(MERGE)

    def reorder(self, names: list[str]) -> None:
        """Put the entries that have these names in this order; any others stay where they are."""
        slots = self.slots()
        wanted = [slots[own].entry[-1] for name in names if (own := match(name, slots))]
        if wanted != sorted(wanted):
            moved = dict(zip(sorted(wanted), wanted, strict=True))
            self.text.reorder(self.at, [moved.get(n, n) for n in range(len(self.node.entries))])

    def _item(self, name: str, keys: dict[str, Any]) -> Any:
        """A new item for a list of named entries."""
        if self.where.keys == (HOUSE_RULES,):
            return {name: keys} if keys else name
        by_key = any(slot.name_is_key for slot in self.slots().values())
        return {name: keys} if by_key else {"name": name, **keys}

    def _listed(self, at: Address) -> tuple[str, Slot]:
        """The name and slot of `- name: troopers`, of `- troopers: {...}` or of `- morale`."""
        item = self.text.node(at)
        if item.kind == "alias":
            self.text.open_alias(at)
            item = self.text.node(at)
        if item.kind == "single":
            return item.typed, Slot(at, None, at, name_is_key=False)
        for number, entry in enumerate(item.entries):
            if plain_key(entry.name) == "name":
                return entry.value.target.typed, Slot(at, at, (*at, number), name_is_key=False)
        if item.entries[0].name != MERGE and len(item.entries) == 1:
            return item.entries[0].name, Slot(at, (*at, 0), (*at, 0))
        WrittenBlock(self.text, at, self.where.under("", None)).write_out_merges()
        return self._listed(at)
