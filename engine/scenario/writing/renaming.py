"""A scenario's keys with one entry renamed, and with what refers to it."""

from collections.abc import Iterable, Iterator
from typing import Any

from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.paths import NAMED_IN_FULL, PathFinder, by_key, join_path, split_path
from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES
from fairfight.engine.scenario.reading.tree import as_plain
from fairfight.engine.schema.words import match, plain_key


def with_names(tree: Any, keys: Keys, names: dict[str, str]) -> Any:
    """A copy of a tree in which the block at some keys has these new names, in their order."""
    tree = holder = as_plain(tree)
    for key in keys:
        holder = holder[key]
    entries = {new: holder[old] for old, new in names.items()}
    holder.clear()
    holder.update(entries)
    return tree


def follow_name(tree: Any, keys: Keys, name: str, names: list[str]) -> None:
    """Use a new name wherever a value is the old one, which was among `names`."""

    def renamed(value: Any) -> Any:
        if isinstance(value, list):
            return [renamed(item) for item in value]
        is_old = isinstance(value, str | int) and match(str(value), names) == keys[-1]
        return name if is_old else value

    for block, key in _mentions(tree, keys):
        if key in block:
            block[key] = renamed(block[key])


def _mentions(tree: Any, keys: Keys) -> Iterator[tuple[dict[str, Any], str]]:
    """Each block and key that may hold the name of an entry of this kind."""
    asked = list(_blocks([tree.get(key) for key in NAMED_IN_FULL]))
    match keys:
        case ("sides", _):
            yield tree, "hold"
            yield from _ending(asked, "side", "hold")
            for block in _blocks(tree.get(HOUSE_RULES)):
                yield from ((block, key) for key in block if key not in ("use", "description"))
        case ("sides", side, _, _):
            enemy = [each for other, each in tree["sides"].items() if other != side]
            yield from _ending([*_blocks(enemy), *asked], "target")
            yield from _ending([tree["sides"][side]], "groups")
            yield from _ending(_blocks(tree.get("rules")), "order")
        case ("sides", side, units, unit, "members", _):
            yield tree["sides"][side][units][unit], "leader"


def _ending(blocks: Iterable[dict[str, Any]], *words: str) -> Iterator[tuple[dict[str, Any], str]]:
    """The keys that are one of these words, or are PATHs that end in one."""
    for block in blocks:
        yield from ((block, key) for key in block if plain_key(key.rpartition(".")[2]) in words)


def _blocks(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for inner in by_key(tree).values():
        yield from _blocks(inner)


class PathRenamer:
    """Rewrites the PATHs in studies and targets so that each leads where it did."""

    def __init__(self, before: PathFinder, after: PathFinder, keys: Keys, name: str) -> None:
        self.before, self.after = before, after
        self.keys, self.name = keys, name

    def within(self, tree: Any, key: str = "") -> Any:
        """A part of `studies` or `targets`. A PATH is a key there, or text such as `PATH=1..9`."""
        if isinstance(tree, dict):
            return {self._path(name): self.within(inner, name) for name, inner in tree.items()}
        if isinstance(tree, list):
            return [self.within(item, key) for item in tree]
        if isinstance(tree, str) and plain_key(key) in ("sweep", "sweeps", "vary", "allow"):
            path, equals, values = tree.partition("=")
            return path.replace(path.strip(), self._path(path.strip())) + equals + values
        return tree

    def _path(self, path: str) -> str:
        try:
            words = split_path(path)
        except InputError:
            return path
        if len(found := self.before.matches(words)) != 1:
            return path
        keys, depth = found[0].keys, len(self.keys)
        if keys[:depth] == self.keys:
            keys = (*self.keys[:-1], self.name, *keys[depth:])
        old = [n for n, word in enumerate(words) if plain_key(word) == plain_key(self.keys[-1])]
        tries = [[*words[:n], self.name, *words[n + 1 :]] for n in old if keys != found[0].keys]
        for typed in [*tries, words]:
            if [node.keys for node in self.after.matches(typed)] == [keys]:
                return path if typed is words else join_path(typed)
        return self.after.shorten(self.after.find(keys))
