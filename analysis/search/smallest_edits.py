"""Find the smallest edits that meet some goals: screen cheaply, then confirm on fresh dice."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.search import axes, goals, naming, rulebooks, study
from fairfight.analysis.search.cache import BattleCache
from fairfight.analysis.search.goals import Goal, GoalReading, Status
from fairfight.analysis.search.measuring import cache_key
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.declarations import Keys, Stat
from fairfight.engine.dice.d6 import DieCode
from fairfight.engine.scenario.scenario import Scenario

SCREENS = (2_000, 20_000)  # trials; after each, what surely fails is dropped
BATCH = 8  # edits that are screened together
BEST_FEW = 3
MOST_STEPS = 3  # in a ladder
PIPS = 3  # to a die
MOST_LADDERS = 40  # for each start
AT_ONCE = 6  # ladders that are climbed side by side


class NewValue(NamedTuple):
    """A new value for a PATH, and how many steps that is from the old one."""

    path: str
    value: Any
    steps: float
    words: str = ""  # for a value that is too long to spell out
    name: str = ""  # for a PATH that reads better in words

    def __str__(self) -> str:
        return self.words or f"{self.name or self.path} = {wording.setting(self.value)}"


Edit = tuple[NewValue, ...]
Ladder = list[NewValue]  # ever larger changes to one PATH, all the same way


class Case(NamedTuple):
    """A scenario with its goals, and the full keys of each PATH that it has."""

    scenario: Scenario
    goals: Sequence[Goal]
    keys: Mapping[str, tuple[str, ...]]

    def after(self, edit: Edit) -> Scenario:
        """The scenario with those changes that apply to it."""
        changes = {self.keys[c.path]: c.value for c in edit if c.path in self.keys}
        return self.scenario.set(changes) if changes else self.scenario


@dataclass(frozen=True)
class Tried:
    """An edit with a reading for every goal; `confirmed` if those are exact or from fresh dice."""

    edit: Edit
    readings: Sequence[GoalReading]
    confirmed: bool

    @property
    def status(self) -> Status:
        return goals.worst(self.readings)

    @property
    def miss(self) -> float:
        """How far the goals are missed, all told."""
        return sum(reading.miss for reading in self.readings)

    def __str__(self) -> str:
        return wording.listed(map(str, self.edit)) or "no change"

    def in_words(self, scenarios: Sequence[Scenario]) -> str:
        """The edit with no PATHs, each change as the first scenario that has it would say it."""
        said = []
        for change in self.edit:
            found = zip(scenarios, study.resolved(scenarios, [change.path]), strict=True)
            scenario, keys = next((each, has[change.path]) for each, has in found if has)
            said.append(change.words or naming.set_to(scenario, keys, change.value))
        return wording.listed(said) or "no change"

    def suggestion(self, scenario: Scenario, effect: str) -> Suggestion:
        changes = {scenario.resolve(change.path): change.value for change in self.edit}
        return Suggestion(self.in_words([scenario]), effect, changes)


def by_path(edit: Edit) -> dict[str, Any]:
    """An edit's new values by PATH, as `Scenario.set` takes them."""
    return {change.path: change.value for change in edit}


def size(edit: Edit) -> tuple[int, float]:
    """How large an edit is: the PATHs it changes, then the steps it takes."""
    return len(edit), sum(change.steps for change in edit)


class Search:
    """Tries edits in the order given, smallest first, until the best few are found."""

    def __init__(self, cache: BattleCache, cases: Sequence[Case], edits: Sequence[Edit]) -> None:
        self.cache, self.cases, self.edits = cache, cases, edits
        self.comparisons = (len(edits) + 1) * sum(len(case.goals) for case in cases)
        self.tried: dict[int, Tried] = {}
        self.forbidden = 0

    def passing(self, enough: int) -> list[Tried]:
        """The smallest few edits that are confirmed to pass, once there are `enough` of them."""
        numbers = iter(range(len(self.edits)))
        while len(self._passed()) < enough and (batch := list(islice(numbers, BATCH))):
            for trials in SCREENS:
                if trials < self.cache.trials_for(1):
                    batch = self._try(batch, trials)
            while batch and len(self._passed(before=batch[0])) < enough:
                self._try(batch[:enough], None)
                batch = batch[enough:]
        return self._passed()[:BEST_FEW]

    def best(self) -> list[Tried]:
        """The smallest edits that pass; with none, those that come closest. All are confirmed."""
        if passing := self.passing(BEST_FEW):
            return passing
        closest = sorted(self.tried, key=self._distance)[: 2 * BEST_FEW]
        self._try([number for number in closest if not self.tried[number].confirmed], None)
        return [self.tried[number] for number in sorted(closest, key=self._distance)[:BEST_FEW]]

    def unedited(self) -> Tried:
        """How the scenarios do as they stand."""
        return Tried((), goals.assess(self.cache, list(self._battles(())), self.comparisons), True)

    def _distance(self, number: int) -> tuple[int, float]:
        tried = self.tried[number]
        return ("pass", "unsure", "fail").index(tried.status), tried.miss

    def _passed(self, before: float = math.inf) -> list[Tried]:
        tried = (tried for number, tried in sorted(self.tried.items()) if number < before)
        return [one for one in tried if one.confirmed and one.status == "pass"]

    def _try(self, numbers: Sequence[int], trials: int | None) -> list[int]:
        """The edits still in doubt after so many trials, or else a full run on fresh dice."""
        legal = {}
        for number in numbers:
            try:
                legal[number] = list(self._battles(self.edits[number]))
            except InputError:
                self.forbidden += 1
        cases = [case for some in legal.values() for case in some]
        final = trials is None
        found = iter(goals.assess(self.cache, cases, self.comparisons, trials=trials, fresh=final))
        for number, some in legal.items():
            readings = list(islice(found, len(some)))
            solved = all(reading.method == "exact" for reading in readings)
            self.tried[number] = Tried(self.edits[number], readings, final or solved)
        return [n for n in legal if not self.tried[n].confirmed and self.tried[n].status != "fail"]

    def _battles(self, edit: Edit) -> Iterator[tuple[Goal, list[Scenario]]]:
        for case in self.cases:
            scenario = case.after(edit)
            for goal in case.goals:
                yield goal, goals.battles(scenario, goal)


def nearest_changes(
    cache: BattleCache, base: Scenario, goal: Goal, but: Keys, starts: Sequence[Edit]
) -> list[Tried]:
    """The smallest changes found, each made after one of `starts`, that meet a win-rate goal."""
    ladders = [
        (strength, [(*start, change) for change in ladder])
        for start in starts
        for strength, ladder in _promising(cache, base.set(by_path(start)), goal, but)
    ]
    # The strongest stats need the fewest steps; weaker ones are tried if those all jump the goal.
    ladders.sort(key=lambda pair: -pair[0])
    edits = [
        edit
        for first in range(0, len(ladders), AT_ONCE)
        for edit in sorted(chain(*(some for _, some in ladders[first:][:AT_ONCE])), key=size)
    ]
    keys = {change.path: base.resolve(change.path) for edit in edits for change in edit}
    found = Search(cache, [Case(base, [goal], keys)], edits).passing(enough=1)
    return sorted(found, key=lambda tried: size(tried.edit))


def _promising(
    cache: BattleCache, scenario: Scenario, goal: Goal, but: Keys
) -> Iterator[tuple[float, Ladder]]:
    """The ladders whose last rung may go far enough, each with its effect for one step."""
    own = cache.start_from(scenario).chance(goal.side).value
    gain = own < (goal.bounds.low or 0)
    ladders = list(islice(_ladders(scenario, but, goal.side, gain), MOST_LADDERS))
    ends = [scenario.set(by_path((ladder[-1],))) for ladder in ladders]
    trials = min(SCREENS[0], cache.trials_for(1))
    for ladder, end in zip(ladders, cache.measure(ends, trials=trials), strict=True):
        chance = end.chance(goal.side)
        low, high = chance.interval(len(ladders))
        if high >= (goal.bounds.low or 0) if gain else low <= (goal.bounds.high or 0):
            yield round(abs(chance.value - own) / ladder[-1].steps, 9), ladder


def _ladders(scenario: Scenario, but: Keys, side: int, gain: bool) -> Iterator[Ladder]:
    """Each stat's legal changes in the way that makes a side gain (or lose), then each choice's."""
    for stat in axes.open_stats(scenario):
        ways = (True, False) if stat.helps is None else (stat.helps,)
        for helps in ways if tuple(stat.path) != but else ():
            path, up = scenario.shorten(stat.path), gain == (helps == (stat.side == side))
            name = naming.named(scenario, path)
            ladder = [NewValue(path, *each, name=name) for each in _values(scenario, stat, up)]
            while ladder and not axes.edited(scenario, {stat.path: ladder[-1].value}):
                ladder.pop()
            yield from [ladder] if ladder else []
    for choice in axes.open_choices(scenario):
        for option in choice.options if tuple(choice.path) != but else ():
            if option != scenario.get(choice.path) and axes.edited(scenario, {choice.path: option}):
                yield [NewValue(scenario.shorten(choice.path), option, 1)]


def _values(scenario: Scenario, stat: Stat, up: bool) -> Iterator[tuple[Any, float]]:
    own = scenario.get(stat.path)
    if stat.bodies and type(own) is int:
        yield from _other_counts(scenario, stat.path, own, up)
    elif not rulebooks.scripts_at(scenario, stat.path) and (code := axes.die_code(own)) is not None:
        # A whole die is often too coarse to even a fight, so codes move a pip at a time.
        for pips in range(1, 2 * PIPS + 1):
            if (worth := code.worth(PIPS) + (pips if up else -pips)) >= 0:
                yield str(DieCode(*divmod(worth, PIPS))), pips / PIPS
    else:
        walked = islice(axes.walk(scenario, stat.path, up), MOST_STEPS)
        yield from ((value, steps) for steps, value in enumerate(walked, 1))


def _other_counts(
    scenario: Scenario, keys: Keys, own: int, up: bool
) -> Iterator[tuple[int, float]]:
    """The nearest count for each of the next few different battles."""
    counts = {*axes.axis(scenario, keys).values, *range(max(own - 3, 1), own + 4)}
    seen = {cache_key(scenario, detail=False)}
    for count in sorted((n for n in counts - {own} if (n > own) == up), reverse=not up):
        if len(seen) > 2 * MOST_STEPS:
            break
        changed = axes.edited(scenario, {keys: count})
        if changed and (key := cache_key(changed, detail=False)) not in seen:
            yield count, len(seen) / PIPS
            seen.add(key)
