"""A scenario's keys with one entry renamed, and with what refers to it."""

from collections.abc import Iterator
from typing import Any

from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.paths import NAMED_IN_FULL, PathFinder, join_path, split_path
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


def rename_in_battle(tree: Any, keys: Keys, name: str, names: list[str]) -> None:
    """Follow a new name wherever the rules and sides use the old one, which was among `names`."""
    for block, key in _mentions(tree, keys, name):
        if isinstance(block.get(key), str | int) and match(str(block[key]), names) == keys[-1]:
            block[key] = name


def _mentions(tree: Any, keys: Keys, name: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each block and key that may hold the name of an entry of this kind."""
    if keys[0] != "sides":
        return
    if len(keys) == 2:
        yield tree, "hold"
        for block in _blocks([tree.get(key) for key in NAMED_IN_FULL]):
            yield from ((block, key) for key in block if plain_key(key) in ("side", "hold"))
        for block in _blocks(tree.get(HOUSE_RULES)):
            yield from ((block, key) for key in block if key not in ("use", "description"))
    elif len(keys) == 4:
        enemy = [side for other, side in tree["sides"].items() if other != keys[1]]
        yield from ((block, "target") for block in _blocks(enemy))
        for block in _blocks([tree.get(key) for key in NAMED_IN_FULL]):
            yield from ((block, key) for key in block if key.endswith(".target"))
    elif keys[4:-1] == ("members",):
        yield tree["sides"][keys[1]][keys[2]][keys[3]], "leader"


def _blocks(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for inner in (
        tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    ):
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
