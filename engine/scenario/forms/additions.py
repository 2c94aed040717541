"""What to write for a new unit, weapon or other entry, so that it is valid at once."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import count
from types import NoneType
from typing import Any

from pydantic import BaseModel, ValidationError

from fairfight.engine.base.limits import MAX_NAME_LENGTH
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.forms.fields import FieldKind, FormField, takes_one_value
from fairfight.engine.scenario.reading.columns import holders
from fairfight.engine.scenario.reading.tree import as_plain
from fairfight.engine.schema.shapes import Shape, keys_of
from fairfight.engine.schema.words import plain_key

Changes = dict[Keys, Any]


def entry_noun(entries: FormField) -> str:
    """What one of some entries is called: unit, weapon, danger level."""
    return _singular(entries.key)


def _singular(key: str) -> str:
    words = key.replace("_", " ")
    return words.removesuffix("ies") + "y" if words.endswith("ies") else words.removesuffix("s")


def taken_by(name: str, names: Collection[str]) -> str | None:
    """The name in use that this one would be read as, if any."""
    alike = (each for each in names if plain_key(each) == plain_key(name))
    return name if name in names else next(alike, None)


def free_name(name: str, names: Collection[str]) -> str:
    """The name, with a number after it if it is taken."""
    if taken_by(name, names) is None:
        return name
    words, _, last = name.rpartition(" ")
    stem = (words if words and last.isdecimal() else name)[: MAX_NAME_LENGTH - 5]
    return next(new for n in count(2) if taken_by(new := f"{stem} {n}", names) is None)


def ways_to_add(entries: FormField, name: str) -> Iterator[Changes]:
    """Changes that add an entry, the plainest first. The rules may refuse some."""
    assert entries.shape.entries and entries.shape.entries.block
    keys, shape = (*entries.keys, name), entries.shape.entries
    plain, others = least_block(entries.shape.entries.block), list(entries.children.values())
    # A unit gets a weapon if the others have one.
    held = {
        key: {_singular(key): least_block(inner.block)}
        for key, inner in holders(shape).items()
        if inner.block and others and all(other.value.get(key) for other in others)
    }
    yield {keys: plain | held}
    owner = entries.parent
    if owner and shape.key("count") and (members := owner.children.get("count")):
        yield {keys: plain | {"count": members.value}, members.keys: None}
    if others:
        yield from ways_to_copy(others[-1], name)


def ways_to_copy(entry: FormField, name: str) -> Iterator[Changes]:
    """Changes that add a copy of an entry: as it was written, or else with its defaults."""
    for value in entry.node.written, entry.value:
        if value is not None:
            yield {(*entry.keys[:-1], name): as_plain(value)}


def least_block(block: type[BaseModel]) -> dict[str, Any]:
    """A block with a sample value for each key that it cannot do without."""
    shape, written = Shape(block=block), dict[str, Any]()
    samples = {key: iter(sample_values(each.shape)) for key, each in keys_of(block).items()}
    with suppress(StopIteration):
        while faulty := _faulty_keys(block, written):
            written |= {key: next(samples[key]) for key in map(shape.key, faulty) if key}
    return written


def _faulty_keys(block: type[BaseModel], written: dict[str, Any]) -> list[str]:
    try:
        block.model_validate(written)
    except ValidationError as error:
        keys = (str(each["loc"][0]) for each in error.errors() if each["loc"])
        return [key for key in dict.fromkeys(keys) if Shape(block=block).key(key)]
    return []


def sample_values(shape: Shape) -> list[Any]:
    """Values that a key may take, the likeliest first."""
    several = [_several(shape)] if shape.block or shape.entries or shape.items else []
    plain: dict[Any, list[Any]] = {
        bool: [False],
        int: [1, 2, 0, 10],
        float: [1, 0.5],
        str: ["text"],
    }
    return [
        *shape.examples,
        *shape.options,
        *(v for k in shape.kinds for v in plain.get(k, ())),
        *several,
    ]


def _several(shape: Shape) -> Any:
    if shape.block:
        return least_block(shape.block)
    inner = next(iter(sample_values(shape.entries or shape.items or Shape())), None)
    return {"unnamed": inner} if shape.entries else [inner]


def other_forms(field: FormField) -> list[Any]:
    """Values to try that spell a single value out in parts, or else put the parts back as one.

    There are none unless the key takes both forms, as a skill takes a pool or its ranks.
    """
    shape = field.shape
    if not (shape.block or shape.entries or shape.items):
        return []
    if field.kind in (FieldKind.BLOCK, FieldKind.TABLE, FieldKind.LIST):
        single = sample_values(shape._replace(block=None, entries=None, items=None))
        if field.kind is FieldKind.TABLE and int in shape.kinds:
            return [sum(cell.value for cell in field.children.values())]  # amounts add up
        if field.kind is FieldKind.BLOCK and not takes_one_value(shape):
            return [None] if NoneType in shape.kinds and field.default is None else []
        several = isinstance(field.default, dict | list)
        return ([None] * (not several) + single) if takes_one_value(shape) else []
    if field.kind in (FieldKind.ENTRIES, FieldKind.CHOICES):
        return []
    if isinstance(field.default, dict | list):
        return [None]
    if shape.entries and field.value is not None:
        return [{"unnamed": field.value}]
    return [field.names_for(shape.items or Shape()) or _several(shape)]
