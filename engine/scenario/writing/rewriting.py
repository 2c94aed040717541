"""A scenario's text, edited until it gives the keys that are wanted.

Each pass reads the text as a scenario's file is read and mends what differs. So when a change to
an anchor reaches its aliases, or a removed key uncovers an included one, the next pass sees it.
"""

from pathlib import Path
from typing import Any

from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES, is_switch
from fairfight.engine.scenario.reading.includes import (
    IncludeResolver,
    Position,
    as_entries,
    include_key,
    is_keyword,
)
from fairfight.engine.scenario.reading.tree import KeyBlock, as_plain, place_of
from fairfight.engine.scenario.writing.differences import (
    added,
    differences,
    gone,
    laid_over,
    same,
)
from fairfight.engine.scenario.writing.entries import Slot, WrittenBlock
from fairfight.engine.scenario.writing.picks import picking, picks_like
from fairfight.engine.scenario.writing.splicing import Address, YamlText
from fairfight.engine.schema.shapes import Shape
from fairfight.engine.schema.words import match

MOST_PASSES = 24
UNIT_DEPTH = 4  # sides, a side, units, a unit


class Rewriter:
    """Edits one text. `written_out` holds the included units that had to be copied into it."""

    def __init__(self, text: str, file: Path, shape: Shape) -> None:
        self.text = YamlText(text)
        self.original = self.text.layout
        self.top = Position((), shape, None, (file,))
        self.written_out: list[Keys] = []
        self._trees: dict[Any, Any] = {}
        self._last: tuple[str, Shape, KeyBlock] | None = None

    def given(self) -> KeyBlock:
        """The keys that the text gives now, with its aliases and includes written out."""
        if self._last is None or self._last[:2] != (self.text.text, self.top.shape):
            resolver = IncludeResolver()
            resolver.trees = self._trees  # no edit changes the other files
            written = resolver.parse(self.text.text, str(self.top.chain[0]))
            self._last = self.text.text, self.top.shape, resolver.resolve(written, self.top)
        return self._last[2]

    def make(self, wanted: dict[str, Any]) -> None:
        """Edit the text until it gives these keys, or say why it cannot."""
        for _ in range(MOST_PASSES):
            given, before = self.given(), self.text.text
            if not (keys := next(differences(given, wanted, self.top.shape), ())):
                return
            self._change_block(WrittenBlock(self.text, (), self.top), given, wanted)
            if self.text.text == before:
                if len(keys) <= UNIT_DEPTH or keys[:UNIT_DEPTH] in self.written_out:
                    break
                self.written_out.append(keys[:UNIT_DEPTH])
        raise self._cannot(keys)

    def include(self, keys: Keys, naming: dict[str, Any]) -> None:
        """Make the block at some keys name these files to include, in place of any others."""
        block = WrittenBlock(self.text, (), self.top)
        for key in keys:
            if block.slot(key) is None:
                inherited = block.inherited(key)
                block.add(
                    {key: inherited.plain() if inherited else {}}, self._place(block, key, {})
                )
            slot, where = block.slot(key), block.where.under(key, None)
            assert slot is not None
            at = self._value_of(slot, key)
            if not self._open(at, where):
                self.text.replace(at, {})
            block = WrittenBlock(self.text, at, where)
        if block.node.kind == "list":
            entries = as_plain(as_entries(block.node.plain(), block.where))
            self.text.replace(block.at, entries, spread=True)
        own = {key: block.value(key) for key in block.include_keys()}
        plain = WrittenBlock(self.text, block.at, Position((), Shape()))
        if own:
            self._change_block(plain, own, naming)
        else:
            block.add(naming, 0)

    def _change(self, at: Address, where: Position, old: Any, new: Any) -> None:
        """Change the value of an entry that is written here."""
        node = self.text.node(at)
        if isinstance(old, dict) and isinstance(new, dict):
            if self._open(at, where):
                self._change_block(WrittenBlock(self.text, at, where), old, new)
            elif list(new) == ["enabled"] and is_switch(node.plain()):
                self.text.replace(at, new["enabled"])
            else:
                self.text.replace(at, laid_over(old, new, where) or as_plain(new))
        elif isinstance(old, list) and isinstance(new, list) and node.kind == "list":
            self._change_list(at, where, old, new)
        else:
            self.text.replace(at, as_plain(new))

    def _open(self, at: Address, where: Position) -> bool:
        """Whether a value has entries that can be edited, once an alias or file name is opened."""
        node = self.text.node(at)
        if node.target.kind == "single":
            entries = as_entries(node.plain(), where) if where.named else None
            if not isinstance(entries, dict):
                return False
            self.text.replace(at, as_plain(entries), spread=True)
        elif node.kind == "alias":
            self.text.open_alias(at)
        return self.text.node(at).kind == "block" or where.named

    def _change_list(self, at: Address, where: Position, old: list[Any], new: list[Any]) -> None:
        first, ends, shape = 0, 0, where.shape.under(0)
        shorter = min(len(old), len(new))
        while first < shorter and same(old[first], new[first], shape):
            first += 1
        while first + ends < shorter and same(old[-1 - ends], new[-1 - ends], shape):
            ends += 1
        for n in range(first, shorter - ends):
            if not same(old[n], new[n], shape):
                self._change((*at, n), where.under(n, None), old[n], new[n])
        for n in reversed(range(shorter - ends, len(old) - ends)):
            self.text.remove((*at, n), keep_comments=True)
        if more := new[shorter - ends : len(new) - ends]:
            self.text.insert(at, shorter - ends, [(None, as_plain(item)) for item in more])

    def _change_block(self, block: WrittenBlock, old: dict[str, Any], new: dict[str, Any]) -> None:
        shape = block.where.shape
        leaving, coming = gone(old, new, shape), added(old, new, shape)
        renamed = {} if shape.block else _renamed(old, new, shape)
        names = {name: renamed.get(name, name) for name in new}
        staying = [name for name in old if name not in leaving]
        rearranged = not shape.block and (leaving or staying + coming != list(new))
        if rearranged:
            block.write_out_merges()
        if block.include_keys() and self._change_include(block, names, bool(rearranged)):
            return  # `old` no longer says what the block gives
        for name, was in renamed.items():
            block.rename(was, name)
        for key in new:
            if key in old and not same(old[key], new[key], shape.under(key)):
                self._change_entry(block, key, old[key], new[key])
        fresh = {key: as_plain(new[key]) for key in coming if key not in renamed}
        if shape.block:
            for key, value in fresh.items():
                block.add({key: value}, self._place(block, key, value))
        elif fresh:
            block.add(fresh)
        for key in (key for key in leaving if key not in renamed.values()):
            self._remove_entry(block, key, old[key])
        if rearranged:
            block.reorder(list(new))

    def _change_entry(self, block: WrittenBlock, key: str, old: Any, new: Any) -> None:
        where = block.where.under(key, None)
        if block.slot(key) is None and (inherited := block.inherited(key)):
            block.add({key: inherited.plain()})
        if slot := block.slot(key):
            self._change(self._value_of(slot, key), where, old, new)
        elif not self._change_pick(block, key, over := as_plain(laid_over(old, new, where))):
            block.add({key: over}, self._place(block, key, over))

    def _remove_entry(self, block: WrittenBlock, key: str, old: Any) -> None:
        """Take a key out; or empty it, if it is a fixed key that comes from elsewhere."""
        slot, where = block.slot(key), block.where.under(key, None)
        if not block.where.shape.block:
            block.remove(key)
        elif slot and block.inherited(key):
            self.text.replace(slot.entry, None)
        elif slot:
            block.remove(key)
        elif block.inherited(key):
            block.add({key: None})
        elif _says_something(over := laid_over(old, None, where)):
            block.add({key: over})

    def _change_pick(self, block: WrittenBlock, key: str, over: Any) -> bool:
        """Change a count where `pick` gives it, if that is all that changes."""
        picks = block.include_keys()[1:]
        if not (picks and isinstance(over, dict) and list(over) == ["count"] and over["count"]):
            return False
        at = block.slots()[picks[0]].entry
        holders = [at] + [(*at, n) for n in range(len(self.text.node(at).entries))]
        for holder in holders[:1] if self.text.node(at).kind == "block" else holders[1:]:
            for number, entry in enumerate(self.text.node(holder).entries):
                if match(key, [entry.name]) and entry.value.kind == "single":
                    self.text.replace((*holder, number), over["count"])
                    return True
        return False

    def _change_include(self, block: WrittenBlock, names: dict[str, str], rearranged: bool) -> bool:
        """Make a block's include bring only what it should. Whether that changed anything."""
        where, (include, *pick) = block.where, block.include_keys()
        if where.keys[:UNIT_DEPTH] in self.written_out:
            return self._drop_include(block)
        copied = [keys[-1] for keys in self.written_out if keys[:-1] == where.keys]
        if not where.named or not (rearranged or copied):
            return False
        if (plan := picking(block, names, copied)) is None:
            return False
        for name, naming in plan.singly.items():
            block.rename(names[name], name)
            self.include((*where.keys, name), naming)
        if not plan.names:
            return self._drop_include(block)
        if pick:
            old = block.value(pick[0])
            at = block.slots()[pick[0]].entry
            self._change(at, Position((), Shape()), old, picks_like(old, plan.names))
        else:
            block.add({"pick": plan.names}, block.slots()[include].entry[-1] + 1)
        return True

    def _drop_include(self, block: WrittenBlock) -> bool:
        for key in block.include_keys():
            self.text.remove(block.slots()[key].entry, keep_comments=True)
        return True

    def _value_of(self, slot: Slot, key: str) -> Address:
        """Where an entry's value is, once a bare name in a list has been given one."""
        if slot.value is not None:
            return slot.value
        self.text.replace(slot.entry, {key: {}})
        return (*slot.entry, 0)

    def _place(self, block: WrittenBlock, key: str, value: Any) -> int | None:
        """Where a new fixed key reads best: rules before sides, and values before long blocks."""
        if not block.where.shape.block or block.node.flow:
            return None
        for name, slot in list(block.slots().items())[1:]:
            node = self.text.node(slot.entry)
            is_long = node.kind in ("block", "list") and not node.flow
            leads = key in ("rules", HOUSE_RULES) and name == "sides"
            if leads or (is_long and not isinstance(value, dict | list)):
                return slot.entry[-1]
        return None

    def _cannot(self, keys: Keys) -> InputError:
        """The refusal of a change that could not be made, with the file that stands in its way."""
        own, what = str(self.top.chain[0]), shown(keys[-1])
        sources = [Path(path).name for path, _, _ in self._trees]
        tree: Any = self.given()
        for key in keys:
            place = place_of(tree, key)
            sources += [place.file] if place and place.file != own else []
            tree = tree.get(key) if isinstance(tree, dict) else None
        if not sources:
            return InputError(f"The change to {what} cannot be written here. Make it in the text.")
        return InputError(
            f"{what} comes from {sources[-1]}, which this scenario includes. A scenario can add to "
            "that or change its values, but cannot take out, rename or move what it lists. "
            f"Make this change in {sources[-1]}."
        )


def includes_in(value: Any, where: Position) -> dict[Keys, dict[str, Any]]:
    """The `include` and `pick` of each block in a value that names files, by the block's keys."""
    value = as_entries(value, where) if where.named else value
    if not isinstance(value, dict):
        return {}
    found, own = {}, set(value)
    if include := include_key(value, where.shape):
        naming = {key: value[key] for key in value if key == include or is_keyword(key, "pick")}
        found[where.keys], own = naming, value.keys() - naming
    for key in (key for key in value if key in own):
        usual = where.shape.key(str(key)) or str(key)
        found |= includes_in(value[key], where.under(usual, None))
    return found


def _renamed(old: dict[str, Any], new: dict[str, Any], shape: Shape) -> dict[str, str]:
    """The old name of each entry that has only been given another, by its new one."""
    return {
        name: was
        for was, name in zip(old, new, strict=False)
        if was not in new and name not in old and same(old[was], new[name], shape.under(name))
    }


def _says_something(value: Any) -> bool:
    """Whether a value is more than empty blocks."""
    return not isinstance(value, dict) or any(map(_says_something, value.values()))
