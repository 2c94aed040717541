"""What a key's type annotation says may be written under it."""

from collections.abc import Iterator, Mapping, Sequence, Set
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    PlainValidator,
    WithJsonSchema,
    WrapValidator,
)
from pydantic.fields import FieldInfo

from fairfight.engine.schema.names import NameAmong
from fairfight.engine.schema.words import bare_key


class Shape(NamedTuple):
    """The forms that a value may take. With none of them, only its own validator knows."""

    block: type[BaseModel] | None = None  # a block of fixed keys
    entries: "Shape | None" = None  # entries under keys of the designer's choosing
    keys: "Shape | None" = None  # what those keys may be
    items: "Shape | None" = None  # a list
    options: tuple[Any, ...] = ()  # named values
    kinds: tuple[Any, ...] = ()  # any other types, NoneType among them
    readers: tuple[Any, ...] = ()  # validators that see the value before any of the above
    examples: tuple[Any, ...] = ()
    among: NameAmong | None = None

    def key(self, typed: str) -> str | None:
        """The usual spelling of one of a block's keys, or None if it has no such key."""
        return spellings(self.block).get(bare_key(typed)) if self.block else None

    def under(self, key: str | int) -> "Shape":
        """The shape of what stands under a key or at a place in a list."""
        if self.block and (known := self.key(str(key))):
            return keys_of(self.block)[known].shape
        return self.entries or self.items or Shape()


class Key(NamedTuple):
    """One of a block's keys: the names it goes by, first the one that pydantic reads."""

    names: tuple[str, ...]
    field: FieldInfo
    shape: Shape


def shape_of(annotation: Any) -> Shape:
    """The shape that an annotation allows."""
    found: dict[str, Any] = {"options": (), "kinds": (), "readers": ()}
    for kind in alternatives(annotation):
        origin, inner = get_origin(kind) or kind, get_args(kind)
        if isinstance(kind, BeforeValidator | PlainValidator | WrapValidator):
            found["readers"] += (kind.func,)
        elif isinstance(kind, WithJsonSchema):
            found["examples"] = tuple((kind.json_schema or {}).get("examples", ()))
        elif isinstance(kind, NameAmong):
            found["among"] = kind
        elif origin is Literal:
            found["options"] += inner
        elif not isinstance(origin, type) or origin is str:
            found["kinds"] += (kind,)
        elif issubclass(origin, Enum):
            found["options"] += tuple(member.value for member in origin)
        elif issubclass(origin, BaseModel) and "block" not in found:
            found["block"] = origin
        elif issubclass(origin, Mapping) and len(inner) == 2:
            found["keys"], found["entries"] = map(shape_of, inner)
        elif issubclass(origin, Sequence | Set) and inner:
            alike = all(other in (inner[0], ...) for other in inner)
            found["items"] = shape_of(inner[0]) if alike else Shape()
        else:
            found["kinds"] += (kind,)
    return Shape(**found)


def alternatives(annotation: Any) -> Iterator[Any]:
    """The types that an annotation allows, the validators that come before them, and its notes."""
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        kept = BeforeValidator | PlainValidator | WrapValidator | WithJsonSchema | NameAmong
        yield from (note for note in inner[1:] if isinstance(note, kept))
        yield from alternatives(inner[0])
    elif origin in (Union, UnionType):
        for member in inner:
            yield from alternatives(member)
    else:
        yield NoneType if annotation is None else annotation


@cache
def keys_of(block: type[BaseModel]) -> dict[str, Key]:
    """A block's keys under their usual spellings."""
    keys = {}
    validators = block.__pydantic_decorators__.field_validators.values()
    for name, field in block.model_fields.items():
        alias = field.validation_alias
        others = alias.choices if isinstance(alias, AliasChoices) else [alias]
        usual = field.serialization_alias or name
        names = (*(other for other in others if isinstance(other, str)), name, usual)
        shape = shape_of(field.rebuild_annotation())
        own = [v.func for v in validators if name in v.info.fields and v.info.mode != "after"]
        examples = (*(field.examples or ()), *shape.examples)
        shape = shape._replace(readers=(*shape.readers, *own), examples=examples)
        keys[usual] = Key(names, field, shape)
    return keys


@cache
def spellings(block: type[BaseModel]) -> dict[str, str]:
    """The usual spelling of each of a block's keys, by every bare name it goes by."""
    return {bare_key(name): usual for usual, key in keys_of(block).items() for name in key.names}
