"""Entries that a block includes, taken out, renamed or moved without copying them."""

from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from fairfight.engine.scenario.reading.includes import IncludeResolver, as_picks
from fairfight.engine.scenario.writing.entries import WrittenBlock
from fairfight.engine.schema.words import match


class Picking(NamedTuple):
    """What a block is to `pick`, and the keys with which other entries fetch themselves."""

    names: list[str]
    singly: dict[str, dict[str, Any]]


def picking(
    block: WrittenBlock, names: Mapping[str, str], written_out: Container[str]
) -> Picking | None:
    """How to include entries in the order of `names`, which maps each new name to its old one.

    Picked entries come first and keep their names, so each of the others gets an `include` of its
    own. None if the block's include is right as it is.
    """
    keys, resolver = block.include_keys(), IncludeResolver()
    supplied = list(resolver.resolve({key: block.value(key) for key in keys}, block.where))
    kept = {new: old for new, old in names.items() if old in supplied and old not in written_out}
    picked: list[str] = []
    for name in names:
        if kept.get(name) != name:
            break
        picked.append(name)
    if picked == supplied:
        return None
    files = block.value(keys[0])
    holds = {
        file: resolver.resolve({"include": file}, block.where)
        for file in (files if isinstance(files, list) else [files])
    }
    singly = {}
    for new, old in list(kept.items())[len(picked) :]:
        own = [file for file, entries in holds.items() if match(old, entries)]
        singly[new] = {"include": own if len(own) > 1 else own[0], "pick": old}
    return Picking(picked, singly)


def picks_like(old: Any, names: list[str]) -> Any:
    """A `pick` of these names, in the form of the old one and with its counts and changes."""
    given = {typed: change for typed, change, _ in as_picks(old, None)} if old else {}
    spelt = [match(name, given) or name for name in names]
    if isinstance(old, dict):
        return {name: given.get(name) for name in spelt}
    return [name if given.get(name) is None else {name: given[name]} for name in spelt]
