"""One tree for a scenario: includes read, aliases written out, keys in their usual spellings."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fairfight.engine.base.errors import InputError, did_you_mean, nearest, shown
from fairfight.engine.base.files import note_read
from fairfight.engine.base.limits import (
    MAX_FILE_BYTES,
    MAX_INCLUDE_DEPTH,
    MAX_INCLUDES,
    MAX_NESTING,
    MAX_UNITS,
)
from fairfight.engine.scenario.reading.clause_forms import (
    HOUSE_RULES,
    as_clause,
    picks_a_word,
    with_names_opened,
    word_first,
)
from fairfight.engine.scenario.reading.disk import locate
from fairfight.engine.scenario.reading.rosters import ROSTER_SUFFIXES, parse_roster
from fairfight.engine.scenario.reading.sheets import read_csv
from fairfight.engine.scenario.reading.text import read_bytes, read_text, too_large
from fairfight.engine.scenario.reading.tree import (
    ItemList,
    KeyBlock,
    Place,
    Problem,
    SizeLimit,
    from_python,
    is_list,
    key_text,
    place_of,
    refusal,
    size_of,
)
from fairfight.engine.scenario.reading.workbooks import (
    WORKBOOK_SUFFIXES,
    read_workbook,
    split_sheet,
)
from fairfight.engine.scenario.reading.yaml_text import parse_yaml
from fairfight.engine.schema.fields import to_entries, too_many_entries
from fairfight.engine.schema.shapes import Shape, keys_of
from fairfight.engine.schema.words import bare_key, is_empty, match

YAML_SUFFIXES = (".yaml", ".yml", ".json")


class Position(NamedTuple):
    """Where a value stands: its keys, what it may be, its line, and the files that led to it."""

    keys: tuple[str, ...]
    shape: Shape
    place: Place | None = None
    chain: tuple[Path, ...] = ()

    def under(self, key: str | int, place: Place | None) -> "Position":
        return Position(
            (*self.keys, str(key)), self.shape.under(key), place or self.place, self.chain
        )

    @property
    def named(self) -> bool:
        """Whether named entries, such as units, go here."""
        return to_entries in self.shape.readers


class IncludeResolver:
    """Reads one scenario and the files that it includes, keeping the problems found so far."""

    def __init__(self, folder: Path = Path()) -> None:
        self.folder = folder  # where the files are that a value from no file names
        self.problems: list[Problem] = []
        self.files: dict[Path, int] = {}  # each with its length
        self.trees: dict[tuple[Path, object, str], Any] = {}
        self.parsed = SizeLimit()
        self.written_out = SizeLimit()
        self.real = cache(lambda path: locate(path).resolve())
        self.includes = 0
        self.shallow = False

    def parse(self, text: str, file: str = "") -> Any:
        """The tree of some YAML."""
        return parse_yaml(text, file, self.parsed, self.problems)

    def read(self, path: Path, entry: Shape | None = None, sheet_name: str = "") -> Any:
        """The tree of a file, which is a roster if the shape of its entries is given."""
        note_read(locate(path))
        key = self.real(path), entry and entry.block, sheet_name
        if key in self.trees:
            return self.trees[key]
        if entry and path.suffix.lower() in WORKBOOK_SUFFIXES:
            sheet, length = read_workbook(read_bytes(path), path, sheet_name, entry)
            self.record(path, length)
        else:
            text = read_text(path)
            self.record(path, len(text))
            if not entry:
                return self.trees.setdefault(key, self.parse(text, str(path)))
            sheet = read_csv(text, str(path), entry)
        return self.trees.setdefault(key, parse_roster(sheet, entry, self.parsed, self.problems))

    def record(self, path: Path, length: int) -> None:
        """Note that a file was read, and how much text it holds."""
        self.files[self.real(path)] = length
        if sum(self.files.values()) > MAX_FILE_BYTES:
            raise too_large("The scenario with its includes")

    def top_keys(self, written: Mapping[Any, Any], where: Position) -> KeyBlock:
        """A scenario's top-level keys, included ones too, and below them just its house rules."""
        self.shallow = True
        top = self.resolve_block(written, where)
        self.shallow, self.includes = False, 0
        return top

    def resolve(self, value: Any, where: Position) -> Any:
        """A fresh copy of a value that shares nothing, with whatever it includes."""
        if where.keys == ("ruleset",):
            return value  # a rulebook is resolved on its own, before the scenario's other keys
        if self.shallow and where.keys and where.keys[0] != HOUSE_RULES:
            if where.keys == ("sides",):  # for their names, which a clause may use
                return self.resolve_names(value, where)
            return value if isinstance(value, str | int | float) else []
        value = from_python(value)
        self.written_out.spend(size_of(value), where.place)
        if len(where.keys) > MAX_NESTING:
            raise refusal(where.place, f"This is nested over {MAX_NESTING} deep, the limit.")
        if where.named:
            value = as_entries(value, where)
        elif where.keys[:-1] == (HOUSE_RULES,):
            value = as_clause(value, where.place)
        if isinstance(value, Mapping):
            return self.resolve_block(value, where)
        if not is_list(value):
            return value
        items = ItemList()
        for number, item in enumerate(value):
            place = place_of(value, number)
            items.put(self.resolve(item, where.under(number, place)), place)
        return items

    def resolve_names(self, value: Any, where: Position) -> Any:
        """Named entries, with nothing under them while the resolver is shallow."""
        where = where._replace(shape=Shape(readers=(to_entries,)))
        entries = as_entries(from_python(value), where)
        return self.resolve_block(entries, where) if isinstance(entries, Mapping) else []

    def resolve_block(self, written: Mapping[Any, Any], where: Position) -> KeyBlock:
        """A block's own keys, laid over what it includes."""
        if len(written) > MAX_UNITS:
            raise refusal(where.place, too_many_entries(len(written)))
        include = include_key(written, where.shape)
        if include is None:
            return self.own_keys(written, where, but=())
        pick = next((key for key in written if is_keyword(key, "pick")), None)
        own = self.own_keys(written, where, but=(include, pick or include))
        where = where._replace(place=place_of(written, include) or where.place)
        files, picks = written[include], written[pick] if pick else None
        return overlay(
            self.included(files if is_list(files) else [files], picks, where), own, where
        )

    def own_keys(
        self, written: Mapping[Any, Any], where: Position, but: tuple[object, ...]
    ) -> KeyBlock:
        """A block's keys in their usual spellings, with their values resolved."""
        block, spelt = KeyBlock(), dict[str, str]()
        inherited = written.inherited if isinstance(written, KeyBlock) else set()
        for key, value in written.items():
            if key in but or is_ignored(written, key, where.shape):
                continue
            self.written_out.spend(size_of(key), where.place)
            place, text = place_of(written, key), key_text(key)
            usual = where.shape.key(text) or text
            if usual not in block or (spelt[usual] in inherited and key not in inherited):
                spelt[usual] = text
                block.put(usual, self.resolve(value, where.under(usual, place)), place)
            elif key not in inherited:
                message = f"{shown(spelt[usual])} and {shown(text)} are the same key, given twice."
                self.problems.append(Problem(place, f"{message} Keep one."))
        return block

    def included(self, files: list[str], picks: Any, where: Position) -> KeyBlock:
        """What some files give a block, each laid over those before it."""
        if picks is not None and not where.named:
            if isinstance(picks, Mapping) or is_list(picks) or not where.keys:
                raise refusal(
                    where.place, "`pick` takes several names only where units are listed."
                )
            where, picked = where._replace(keys=(*where.keys[:-1], key_text(picks))), True
        else:
            picked = False
        block = KeyBlock()
        for file in files:
            path, tree = self.open(file, where)
            part = part_for(tree, path, where, picked=picked)
            block = overlay(
                block, self.resolve(part, where._replace(chain=(*where.chain, path))), where
            )
        return self.picked(block, picks, where) if picks is not None and where.named else block

    def open(self, file: str, where: Position) -> tuple[Path, Any]:
        """The path and the tree of an included file, found from the file that names it."""
        folder = where.chain[-1].parent if where.chain else self.folder
        name, sheet_name = split_sheet(file.strip())
        path = folder / name.replace("\\", "/")
        try:
            self.check_limits(path, where.chain)
            if path.suffix.lower() not in ROSTER_SUFFIXES:
                return path, self.read(path)
            entry = where.shape.entries if where.named else where.shape
            if entry is None or entry.block is None or len(where.keys) < 3:
                raise InputError("It is a roster: include it where named units go.")
            return path, self.read(path, entry, sheet_name)
        except (ValueError, OSError, RuntimeError) as error:
            if re.match(rf"{re.escape(str(path))}(#.*)?, line", str(error)):
                raise
            own_key = not (path.suffix or where.shape.block or where.named)
            fix = " The key `include` names a file: give anything else another name." * own_key
            raise refusal(where.place, f"Cannot include {shown(file)}. {error}{fix}") from None

    def check_limits(self, path: Path, chain: tuple[Path, ...]) -> None:
        self.includes += 1
        if self.includes > MAX_INCLUDES:
            raise InputError(f"A scenario can have {MAX_INCLUDES:,} includes, the limit.")
        if self.real(path) in map(self.real, chain):
            cycle = " -> ".join(file.name for file in (*chain, path))
            raise InputError(f"The includes go round in a cycle: {cycle}.")
        if len(chain) > MAX_INCLUDE_DEPTH:
            raise InputError(f"Includes go over {MAX_INCLUDE_DEPTH} deep, the limit.")

    def picked(self, entries: KeyBlock, picks: Any, where: Position) -> KeyBlock:
        """The entries that `pick` names, in its order, with the counts or changes it gives."""
        block = KeyBlock()
        for typed, change, place in as_picks(picks, where.place):
            name = match(typed, entries)
            if name is None:
                fix = did_you_mean(typed, entries, listing="It has")
                raise refusal(place, f"{shown(typed)} is not in the included file. {fix}")
            if name in block:
                raise refusal(place, f"{shown(typed)} is picked twice.")
            if not isinstance(change, Mapping) and not is_empty(change):
                count, change = change, KeyBlock()
                change.put("count", count, place)
            inner, entry = where.under(name, place), entries[name]
            if isinstance(change, Mapping):
                base = entry if isinstance(entry, KeyBlock) else KeyBlock()
                entry = overlay(base, self.resolve(change, inner), inner)
            block.put(name, entry, entries.places[name])
        return block


def is_keyword(key: object, word: str) -> bool:
    """Whether a key is a word or its plural, in any case."""
    return isinstance(key, str) and len(key) < 20 and bare_key(key) in (word, word + "s")


def include_key(block: Mapping[Any, Any], shape: Shape) -> str | None:
    """The key under which a block names files to include, if it does."""
    for key, value in block.items():
        if is_keyword(key, "include") and not shape.key(key):
            files = value if isinstance(value, list | tuple) else [value]
            if all(isinstance(file, str) for file in files):
                return str(key)
    return None


def is_ignored(block: Mapping[Any, Any], key: Any, shape: Shape) -> bool:
    """Whether a key is an empty include, points an editor to a schema, or only holds anchors."""
    if shape.block is None or not isinstance(key, str) or shape.key(key):
        return False
    if is_keyword(key, "include"):
        return is_empty(block[key])
    anchored = isinstance(block, KeyBlock) and key in block.anchored
    return key == "$schema" or (anchored and nearest(key, keys_of(shape.block), 0.8) is None)


def as_entries(written: Any, where: Position) -> Any:
    """Named entries as a block, from a list or a file's name. A faulty list is refused later."""
    file = split_sheet(written)[0].lower() if isinstance(written, str) else ""
    if file.endswith((*ROSTER_SUFFIXES, *YAML_SUFFIXES, ".xls", ".numbers")):
        return {"include": written}
    if where.keys[:1] == (HOUSE_RULES,):
        written = with_names_opened(written)
    if not is_list(written):
        return written
    try:
        entries = to_entries(written)
    except ValueError:
        return written
    block = KeyBlock()
    for number, (name, entry) in enumerate(entries.items()):
        item = written[number]
        if isinstance(item, KeyBlock) and not isinstance(entry, KeyBlock):
            entry = item.only(entry)
        block.put(name, entry, place_of(written, number))
    return block


def as_picks(picks: Any, place: Place | None) -> list[tuple[str, Any, Place | None]]:
    """Each picked name, with its count or its changes if it has any, and its line."""
    if isinstance(picks, Mapping):
        return [(key_text(k), change, place_of(picks, k) or place) for k, change in picks.items()]
    if is_list(picks):
        lines = [place_of(picks, number) or place for number in range(len(picks))]
        return [pick for at in zip(picks, lines, strict=True) for pick in as_picks(*at)]
    return [(key_text(picks), None, place)]


def part_for(tree: Any, path: Path, where: Position, *, picked: bool) -> KeyBlock:
    """The part of an included file that belongs here: what is under the same keys, or all."""
    roster = path.suffix.lower() in ROSTER_SUFFIXES
    part, arrived = (tree, False) if roster else follow_keys(tree, where)
    if not isinstance(part, KeyBlock):
        raise refusal(where.place, f"{path} holds no keys to include here.")
    if where.named or arrived or not where.keys:
        return part
    name = match(where.keys[-1], part)
    if name is not None and (roster or not where.shape.key(name)):
        return part[name] if isinstance(part[name], KeyBlock) else KeyBlock()
    if roster or picked or is_library(part, where.shape):
        fix = did_you_mean(where.keys[-1], part, listing="It has")
        raise refusal(where.place, f"{path} has nothing named {shown(where.keys[-1])}. {fix}")
    return part


def follow_keys(part: Any, where: Position) -> tuple[Any, bool]:
    """What a file has under those of a position's keys that it uses, and if it uses the last."""
    inside = False
    for depth, key in enumerate(where.keys):
        # A side's name is followed only within `sides`: elsewhere it may be a unit's name too.
        follows = inside or depth != 1 or len(where.keys) == 2
        found = match(key, part) if follows and isinstance(part, KeyBlock) else None
        inside = found is not None and isinstance(part[found], KeyBlock | ItemList)
        inside = inside and not where.shape.key(key)
        if inside:
            part = as_entries(part[found], where)
    return as_entries(part, where) if isinstance(part, ItemList) else part, inside


def is_library(block: KeyBlock, shape: Shape) -> bool:
    """Whether a block holds named entries, and not the keys of one entry."""
    blocks = all(isinstance(value, KeyBlock) for value in block.values())
    return bool(shape.block and block and blocks and not any(map(shape.key, block)))


def overlay(base: KeyBlock, own: KeyBlock, where: Position) -> KeyBlock:
    """`base` with `own` laid over it, block within block."""
    names = list(base) if where.named and len(base) * len(own) < 100_000 else ()
    for typed, value in own.items():
        key, place = match(typed, names) or typed, own.places[typed]
        inner = where.under(key, place)
        if merges(base.get(key), inner) and (value is None or isinstance(value, KeyBlock)):
            value = overlay(base[key], value or KeyBlock(), inner)
        elif picks_a_word(inner.keys, base.get(key), value):
            try:
                value = word_first(base[key], value)
            except ValueError as error:
                raise refusal(place, f"{key}: {error}") from None
        base.put(key, value, place)
    return base


def merges(base: object, where: Position) -> bool:
    """Whether a value takes changes key by key. A chart does not: new rows would overlap old."""
    if not isinstance(base, KeyBlock):
        return False
    is_chart = any(key[:1].isdigit() for key in base)
    return bool(where.shape.block or where.named or (where.shape.entries and not is_chart))
