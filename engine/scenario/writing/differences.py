"""How the keys that a text gives differ from those that it should give."""

from collections.abc import Iterator
from typing import Any

from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.reading.includes import Position, merges
from fairfight.engine.schema.shapes import Shape
from fairfight.engine.schema.words import is_empty


def differences(old: Any, new: Any, shape: Shape) -> Iterator[Keys]:
    """The keys of each value that differs. Order counts, except among a block's fixed keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        yield from ((key,) for key in gone(old, new, shape) + added(old, new, shape))
        for key in (key for key in new if key in old):
            yield from ((key, *keys) for keys in differences(old[key], new[key], shape.under(key)))
        if not shape.block and list(old) != list(new):
            yield ()
    elif isinstance(old, list) and isinstance(new, list):
        pairs = zip(old, new, strict=False)
        if len(old) != len(new) or not all(same(*pair, shape.under(0)) for pair in pairs):
            yield ()
    elif old is None and new == {} and shape.block:  # a name with nothing after it
        return
    elif isinstance(new, str | int | None) or isinstance(old, dict | list):
        if type(old) is not type(new) or old != new:
            yield ()
    elif str(old) != str(new):  # 1e-07 and the like are read back as text
        yield ()


def same(old: Any, new: Any, shape: Shape) -> bool:
    return old is new or next(differences(old, new, shape), None) is None


def gone(old: dict[str, Any], new: dict[str, Any], shape: Shape) -> list[str]:
    """The keys to take out. A fixed key that is left empty is as good as gone."""
    return [key for key in old if key not in new and not _says_nothing(old[key], key, shape)]


def added(old: dict[str, Any], new: dict[str, Any], shape: Shape) -> list[str]:
    return [key for key in new if key not in old and not (shape.block and new[key] is None)]


def laid_over(old: Any, new: Any, where: Position) -> Any:
    """The least to write over an included value to make it the new one, as far as any will do."""
    if not merges(old, where) or not isinstance(new, dict | None):
        return new
    new, shape = new or {}, where.shape
    emptied = gone(old, new, shape) if shape.block else []
    changed = [
        key for key in new if key not in old or not same(old[key], new[key], shape.under(key))
    ]
    return {
        key: laid_over(old.get(key), new.get(key), where.under(key, None))
        for key in changed + emptied
    }


def _says_nothing(value: Any, key: str, shape: Shape) -> bool:
    inner = shape.under(key)
    if shape.block and inner.block and isinstance(value, dict) and value:
        return all(_says_nothing(each, name, inner) for name, each in value.items())
    return bool(shape.block) and is_empty(value)
