"""Studies and targets that name what an edit took away, and would stop the file from loading."""

from collections.abc import Iterable
from typing import Any

from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.paths import NAMED_IN_FULL
from fairfight.engine.scenario.reading.tree import InputProblems, as_plain
from fairfight.engine.scenario.scenario import Scenario, checked


def stranded(scenario: Scenario, keys: dict[str, Any]) -> list[Keys]:
    """Where each such study or target stands among a scenario's written keys."""
    try:
        checked(scenario)
    except InputProblems as error:
        faulty = (each.keys for each in error.problems if each.keys[0] in NAMED_IN_FULL)
        return list(dict.fromkeys(_whole(keys, at) for at in faulty))
    return []


def without(keys: dict[str, Any], places: Iterable[Keys]) -> dict[str, Any]:
    """A copy of the keys without what stands at these places, or the blocks that this empties."""
    kept: dict[str, Any] = _without(as_plain(keys), set(places), ())
    return kept


def _whole(keys: dict[str, Any], at: Keys) -> Keys:
    """The keys of the study or target that a value is in. A lone one is in no list."""
    depth = 2 if at[0] == "studies" else 1
    holder = keys[at[0]] if depth == 1 else keys[at[0]].get(at[1])
    return at[: depth + isinstance(holder, list)]


def _without(tree: Any, places: set[Keys], at: Keys) -> Any:
    if not any(place[: len(at)] == at for place in places):
        return tree
    pairs = tree.items() if isinstance(tree, dict) else enumerate(tree)
    left: dict[Any, Any] = {}
    for key, value in pairs:
        if (inner := (*at, str(key))) not in places:
            rest = _without(value, places, inner)
            left |= {key: rest} if rest or not value else {}
    return left if isinstance(tree, dict) else list(left.values())
