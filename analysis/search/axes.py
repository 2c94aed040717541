"""A PATH with the values to try: as given, or a sensible range from what the ruleset declares."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any, NamedTuple

from fairfight.analysis.document.provenance import typed
from fairfight.analysis.search import rulebooks
from fairfight.analysis.search.measuring import cache_key
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.declarations import Choice, Keys, Reading, Stat
from fairfight.engine.dice.d6 import DieCode, parse_code
from fairfight.engine.scenario.scenario import Scenario, held_side
from fairfight.engine.scenario.values import parse_values

Vary = Mapping[str, Any]
"""Values by PATH: a list, text such as "1..200", or None for a sensible range."""

MOST_STEPS = 4  # either way from a stat's own value
MOST_BATTLES = 24  # where each head count has to be played
MOST_COUNTS = 250  # where head counts in a band share a battle


class Axis(NamedTuple):
    """A PATH as it was given, its full keys, and the values to try."""

    path: str
    keys: Keys
    values: Sequence[Any]


def axis(scenario: Scenario, path: str | Keys, values: Any = None) -> Axis:
    """The axis for a PATH; with no `values`, a sensible range."""
    keys = scenario.resolve(path)
    name = path if isinstance(path, str) else scenario.shorten(keys)
    if values is None:
        return Axis(name, keys, _usual_values(scenario, keys))
    plain = bool(rulebooks.scripts_at(scenario, keys)) or _takes_plain_dice(scenario, keys)
    return Axis(name, keys, read_values(name, values, plain))


def _takes_plain_dice(scenario: Scenario, keys: Keys) -> bool:
    """Whether a PATH holds a number or dice, and not a D6 System code, which is kept as 4D+2."""
    with suppress(InputError):
        own = scenario.get(keys)
        return isinstance(own, int) or (isinstance(own, str) and "d" in own)
    return False


def flags(vary: Vary | None) -> list[str]:
    """The --vary options that give these PATHs and values."""
    return [word for entry in (vary or {}).items() for word in ("--vary", spelled(*entry))]


def spelled(path: str, values: Any) -> str:
    """A PATH and its values as they are written after --vary."""
    if values is None or isinstance(values, str):
        return path if values is None else f"{path}={values}"
    first, *rest = listed = read_values(path, values)
    if rest[1:] and all_whole(listed) and rest == list(range(first + 1, first + len(listed))):
        return f"{path}={first}..{rest[-1]}"
    return f"{path}={', '.join(map(typed, listed))}"


def read_values(path: str, values: Any, plain_dice: bool = False) -> list[Any]:
    """The distinct values in some text, a list, a range or an array."""
    try:
        found = parse_values(values, plain_dice=plain_dice)
        return list({repr(value): value for value in found}.values())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def open_stats(scenario: Scenario, side: int | None = None) -> list[Stat]:
    """The stats that a study may change unasked: none of a held side's, unless that is `side`.

    The count of a unit of one is not among them, since a named character cannot be copied.
    """
    held = held_side(scenario)
    return [
        stat
        for stat in scenario.battle.stats()
        if stat.side != held or held == side
        if not (stat.bodies and stat.path[-1] == "count" and scenario.get(stat.path) == 1)
    ]


def open_choices(scenario: Scenario) -> list[Choice]:
    """The choices that a study may change unasked: none of a held side's."""
    return [choice for choice in scenario.battle.choices() if choice.side != held_side(scenario)]


def default_axis(scenario: Scenario, side: int = 0) -> Axis | None:
    """The axis for a side's head count or, failing that, for any stat; None if there is none."""
    stats = sorted(open_stats(scenario), key=lambda stat: (not stat.bodies, stat.side != side))
    return axis(scenario, stats[0].path) if stats else None


def required_axis(scenario: Scenario, vary: Vary | None, side: int = 0) -> Axis:
    """The axis for the one PATH in `vary`, or else the default one."""
    if vary and len(vary) > 1:
        raise InputError(f"Vary one PATH here, not {len(vary)}; `tune` searches several at once.")
    found = axis(scenario, *next(iter(vary.items()))) if vary else default_axis(scenario, side)
    if found is None:
        raise InputError(f"{no_stats(scenario)}, so say what to vary: --vary PATH=VALUES.")
    return found


def no_stats(scenario: Scenario) -> str:
    """Why there are no `open_stats`."""
    if any(scenario.battle.stats()):
        return "Every stat is a held side's, or the count of a unit of one"
    return f"The {scenario.ruleset} ruleset declares no stats"


def owner(scenario: Scenario, keys: Keys) -> int | None:
    """The side that a PATH belongs to; None for a rule."""
    return scenario.side_names.index(keys[1]) if keys[0] == "sides" and keys[1:] else None


def stat_at(scenario: Scenario, keys: Keys) -> Stat | None:
    """The stat declared at a PATH, if any."""
    return next((stat for stat in scenario.battle.stats() if tuple(stat.path) == keys), None)


def edited(scenario: Scenario, edits: Mapping[Any, Any]) -> Scenario | None:
    """The scenario after some edits; None if the rules do not allow them."""
    try:
        changed = scenario.set(edits)
    except InputError:
        return None
    return None if rulebooks.goes_wrong(changed) and not rulebooks.goes_wrong(scenario) else changed


def walk(scenario: Scenario, keys: Keys, up: bool) -> Iterator[Any]:
    """A stat's values, step by declared step, away from the scenario's own."""
    here: Scenario | None = scenario
    while here is not None and (stat := stat_at(here, keys)) is not None:
        value = stat.up if up else stat.down
        if (here := None if value is None else edited(here, {keys: value})) is not None:
            yield value


def ranks(scenario: Scenario, keys: Keys, values: Sequence[Any]) -> list[float] | None:
    """Where each value lies on a scale from less to more; None if they have no such order."""
    if rulebooks.scripts_at(scenario, keys):
        return rulebooks.averages(values)
    if (found := _amounts(values)) is not None:
        return found
    stored = [(edited(scenario, {keys: value}) or scenario).get(keys) for value in values]
    if (found := _amounts(stored)) is not None:
        return found
    # A rule table may give names their amounts, as one does for scales.
    for table in scenario.get(("rules",)).values():
        named = isinstance(table, dict) and all(str(value) in table for value in stored)
        if named and (found := _amounts([table[str(value)] for value in stored])) is not None:
            return found
    # A step down may not undo a step up, as with narrative pools, so more than one start is tried.
    for start in values[0], values[len(values) // 2], values[-1]:
        here = edited(scenario, {keys: start}) or scenario
        below, above = (list(islice(walk(here, keys, up), 12)) for up in (False, True))
        ladder = [*reversed(below), here.get(keys), *above]
        if all(value in ladder for value in stored):
            return [float(ladder.index(value)) for value in stored]
    return None


def all_whole(values: Iterable[Any]) -> bool:
    """Whether these are all whole numbers."""
    return all(type(value) is int for value in values)


def die_code(value: object) -> DieCode | None:
    """The die code that some text spells, if it does."""
    with suppress(InputError):
        return parse_code(value, bonus=True) if isinstance(value, str) else None
    return None


def plays_alike(scenario: Scenario, keys: Keys, one: int, other: int) -> bool | None:
    """Whether two values give battles that play alike; None if either is not allowed."""
    first, second = (edited(scenario, {keys: value}) for value in (one, other))
    if first is None or second is None:
        return None
    return cache_key(first, detail=False) == cache_key(second, detail=False)


def is_banded(scenario: Scenario, keys: Keys, near: int) -> bool:
    """Whether head counts near this one come in bands that play alike."""
    return any(plays_alike(scenario, keys, count - 1, count) for count in (near, near - 1))


def head_counts(scenario: Scenario, keys: Keys, top: int) -> list[int]:
    """Those `counts_to_try` that are legal."""
    return [n for n in counts_to_try(scenario, keys, top) if edited(scenario, {keys: n})]


def counts_to_try(scenario: Scenario, keys: Keys, top: int) -> list[int]:
    """The counts up to `top`: all where that is cheap, else some, with the band edges."""
    own = scenario.get(keys)
    lowest = 1 if rulebooks.battle_of(scenario) or not edited(scenario, {keys: 0}) else 0
    banded = is_banded(scenario, keys, top)
    counts: Iterable[int]
    if top <= (MOST_COUNTS if banded else MOST_BATTLES):
        counts = range(lowest, top + 1)
    elif banded:
        grid = [*(2**power for power in range((top - 1).bit_length())), top]
        counts = [*grid, *(n for ends in pairwise(grid) for n in _edges(scenario, keys, *ends))]
    else:
        counts = [lowest, own - 1, own + 1, *spaced(0, top)]
    return [n for n in sorted({own, *counts}) if n <= top]


def spaced(low: int, high: int, most: int = MOST_BATTLES) -> list[int]:
    """At most so many whole numbers, evenly spaced, from `high` down to just above `low`."""
    return list(range(high, low, -max(1, -((low - high) // most))))


def _edges(scenario: Scenario, keys: Keys, low: int, high: int, depth: int = 64) -> list[int]:
    """The counts either side of the first few places in a range where the battle changes."""
    if plays_alike(scenario, keys, low, high) is not False:
        return []
    same, changed = low, high
    while changed - same > 1:
        middle = (same + changed) // 2
        alike = plays_alike(scenario, keys, low, middle)
        same, changed = (middle, changed) if alike else (same, middle)
    return [same, changed, *(_edges(scenario, keys, changed, high, depth // 4) if depth else [])]


def _usual_values(scenario: Scenario, keys: Keys) -> list[Any]:
    battle, own = scenario.battle, scenario.get(keys)
    decided: list[Choice | Reading] = [*battle.choices(), *battle.readings()]
    for declared in decided:
        if tuple(declared.path) == keys:
            return list(declared.options)
    stat = stat_at(scenario, keys)
    if stat and stat.bodies and type(own) is int:
        return head_counts(scenario, keys, _usual_top(scenario, keys))
    values: Iterable[Any] = ()
    if stat:
        below, above = (list(islice(walk(scenario, keys, up), MOST_STEPS)) for up in (False, True))
        values = [*reversed(below), own, *above]
    elif isinstance(own, bool):
        values = [False, True]
    elif isinstance(own, int):
        values = range(max(own - MOST_STEPS, 0), own + MOST_STEPS + 1)
    elif scripts := rulebooks.scripts_at(scenario, keys):
        values = rulebooks.values_near(scripts, keys, own, MOST_STEPS)
    elif (code := die_code(own)) is not None:
        steps = range(-min(code.dice, MOST_STEPS), MOST_STEPS + 1)
        values = [str(code + DieCode(step)) for step in steps]
    if legal := [value for value in values if edited(scenario, {keys: value})]:
        return legal
    path = scenario.shorten(keys)
    raise InputError(
        f"{path} is {wording.setting(own)} and has no usual range. "
        f"Say which values to try, as in {path}=A,B,C."
    )


def _usual_top(scenario: Scenario, keys: Keys) -> int:
    """A head count well past both this unit's and the enemy's."""
    enemies = [s for s in scenario.battle.stats() if s.bodies and s.side != owner(scenario, keys)]
    counts = [scenario.get(keys), *(scenario.get(stat.path) for stat in enemies)]
    top = max(8, *(2 * count for count in counts if type(count) is int))
    return max(top + top // 5, 60) if is_banded(scenario, keys, top) else top


def _amounts(values: Sequence[Any]) -> list[float] | None:
    if all(type(value) in (int, float) for value in values):
        return [float(value) for value in values]
    codes = [die_code(str(value) if type(value) is int else value) for value in values]
    worths = [float(code.worth()) for code in codes if code is not None]
    return worths if len(worths) == len(values) else None
