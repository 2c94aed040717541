"""A scenario's targets, one figure each, and how a battle measures up to them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from fairfight.analysis.document.provenance import typed
from fairfight.analysis.search import axes, naming
from fairfight.analysis.search.axes import Axis
from fairfight.analysis.search.breakpoints import Point, cause, in_order
from fairfight.analysis.search.cache import BattleCache
from fairfight.analysis.search.measuring import Measurement
from fairfight.analysis.search.study import Row, method_of
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError, did_you_mean
from fairfight.engine.base.estimates import difference
from fairfight.engine.base.wording import owned
from fairfight.engine.play.tally import UNDECIDED
from fairfight.engine.scenario.bounds import Bounds
from fairfight.engine.scenario.flaw_limits import is_flaw_limit
from fairfight.engine.scenario.keys import Target
from fairfight.engine.scenario.paths import split_path
from fairfight.engine.scenario.scenario import Scenario, side_index
from fairfight.engine.scenario.values import parse_value, split_assignment

Status = Literal["pass", "fail", "unsure"]
Written = Target | Mapping[str, Any] | str
Targets = Written | Sequence[Written] | None

MEASURES = ("wins", "rounds", "losses", "undecided", "largest_cliff")


class Goal(NamedTuple):
    """One figure that should lie within bounds. A cliff is looked for `along` an axis.

    A goal on flaws has its own way to `read` a scenario, given the trials and the comparisons.
    """

    measure: str
    side: int
    bounds: Bounds
    label: str
    when: Mapping[str, Any]
    along: Axis | None = None
    read: "Callable[[Goal, Scenario, BattleCache, int, int], GoalReading] | None" = None


class GoalReading(NamedTuple):
    """A goal's figure, with an interval that allows for the other figures judged."""

    goal: Goal
    value: float
    low: float
    high: float
    text: str
    method: str
    where: str = ""  # for a cliff: between which values, and why; for flaws: which
    judged: Status | None = None  # for flaws, which the interval alone does not decide

    @property
    def status(self) -> Status:
        """Whether the whole interval is inside the bounds, outside them, or neither."""
        return self.judged or judge(self.goal.bounds, self.low, self.high)

    @property
    def miss(self) -> float:
        """How far the figure is from its bounds, as a share of 1 or else of the bound."""
        bounds = self.goal.bounds
        return bounds.miss(max(self.value, 0)) / (
            1 if bounds.share else bounds.high or bounds.low or 1
        )

    def fields(self) -> Row:
        """The reading as a row of a table."""
        goal, bounds = self.goal, self.goal.bounds
        asked = goal.label, goal.measure, bounds.low, bounds.high
        found = self.value, self.low, self.high, self.status, self.method
        return dict(zip(READING_COLUMNS, (*asked, *found), strict=True))


READING_COLUMNS = ("target", "measure", "min", "max", "value", "low", "high", "status", "method")


def judge(bounds: Bounds, low: float, high: float) -> Status:
    """Whether an interval is wholly inside the bounds, wholly outside them, or neither."""
    low, high = max(low, 0), max(high, 0)  # a side that ends stronger has lost nothing
    if bounds.miss(low, high):
        return "fail"
    return "unsure" if bounds.miss(low) or bounds.miss(high) else "pass"


def worst(readings: Sequence[GoalReading]) -> Status:
    statuses = {reading.status for reading in readings}
    return "fail" if "fail" in statuses else "unsure" if "unsure" in statuses else "pass"


def read_targets(given: Targets) -> list[Target]:
    """Targets from mappings, or from text such as "side=red; wins=60-70%"."""
    several = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    return [_read_target(written) for written in several if written is not None]


def _read_target(written: Written) -> Target:
    try:
        return Target.model_validate(_fields(written) if isinstance(written, str) else written)
    except ValidationError as error:
        first = error.errors()[0]
        why = first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            why = f"Unknown key. {did_you_mean(first['loc'][-1], Target.model_fields)}"
        raise _unreadable(written, why) from None


def _unreadable(written: Written, why: str) -> InputError:
    return InputError(
        f"The target {written!r} cannot be read: {wording.sentence(why)} "
        'A target is like "wins=60-70%", "side=red; losses=at most 30%" or "no flaws".'
    )


def _fields(text: str) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    parts = [part for part in text.split(";") if part.strip()]
    parts = [f"flaws={part}" if is_flaw_limit(part) else part for part in parts]
    if any("=" not in part for part in parts):
        raise _unreadable(text, "each part needs an = sign")
    for key, value in map(split_assignment, parts):
        if key == "when":
            path, setting = split_assignment(value)
            fields.setdefault(key, {})[path] = parse_value(setting)
        elif fields.setdefault(key, value) != value:
            raise InputError(f"The target {text!r} gives {key} twice. Make that two targets.")
    return fields


def target_flags(targets: Sequence[Target]) -> list[str]:
    """The --target options that give these targets."""
    words = []
    for target in targets:
        fields = target.model_dump(mode="json", exclude_defaults=True, exclude={"vary", "when"})
        parts = [f"{key}={value}" for key, value in fields.items()]
        parts += [f"vary={axes.spelled(path, values)}" for path, values in target.vary.items()]
        parts += [f"when={path}={typed(value)}" for path, value in target.when.items()]
        words += ["--target", "; ".join(parts)]
    return words


def goals_of(scenario: Scenario, targets: Sequence[Target] = ()) -> list[Goal]:
    """A goal for each figure in the targets given or, with none, in the scenario's own."""
    return [goal for target in targets or scenario.targets for goal in _goals(scenario, target)]


def _goals(scenario: Scenario, target: Target) -> Iterator[Goal]:
    side = side_index(scenario, target.side)
    base, name = scenario.set(target.when), scenario.side_names[side]
    strength = base.battle.strength_name
    for measure in MEASURES:
        if (bounds := getattr(target, measure)) is None:
            continue
        along = axes.required_axis(base, target.vary, side) if measure == "largest_cliff" else None
        if along and len(along.values) < 2:
            raise InputError(f"largest_cliff needs at least two values of {along.path}.")
        varied = along and naming.spoken(base, along.keys)
        label = {
            "wins": f"{naming.rate(name)} {bounds}",
            "rounds": f"lasts {bounds} {scenario.battle.round_name}s",
            "losses": f"{owned(name, 'losses')} {bounds} {'of ' * bounds.share}{strength}",
            "undecided": f"undecided {bounds}",
            "largest_cliff": f"largest cliff in {varied} {bounds}",
        }[measure]
        yield Goal(measure, side, bounds, labelled(base, target, label), target.when, along)


def labelled(scenario: Scenario, target: Target, label: str) -> str:
    """A goal's label, with its target's name and conditions, which the scenario has met."""

    def condition(path: str, value: object) -> str:
        try:
            return naming.set_to(scenario, scenario.resolve(path), value)
        except InputError:  # the condition takes it away
            return f"no {split_path(path)[-1]}"

    if target.when:
        label += f" with {wording.listed(condition(*each) for each in target.when.items())}"
    return f"{target.name}: {label}" if target.name else label


def battles(scenario: Scenario, goal: Goal) -> list[Scenario]:
    """The battles that decide a goal."""
    base = scenario.set(goal.when) if goal.when else scenario
    if goal.along is None:
        return [base]
    return [base.set({goal.along.keys: value}) for value in goal.along.values]


def assess(
    cache: BattleCache,
    cases: Sequence[tuple[Goal, Sequence[Scenario]]],
    comparisons: int,
    *,
    trials: int | None = None,
    fresh: bool = False,
) -> list[GoalReading]:
    """A reading for each goal, given with its `battles`."""
    options: dict[str, Any] = {"trials": trials, "fresh": fresh, "keep_trials": trials is None}
    measured = {}
    for detail in False, True:  # only losses need a battle measured in detail
        some = [
            s
            for goal, each in cases
            if not goal.read and (goal.measure == "losses") == detail
            for s in each
        ]
        if some:
            measured[detail] = iter(cache.measure(some, detail=detail, **options))
    readings = []
    for goal, scenarios in cases:
        if goal.read:
            # A screen has fewer trials than the full run, which therefore plays on new dice.
            each_gets = trials or cache.trials_for(1)
            readings.append(goal.read(goal, scenarios[0], cache, each_gets, comparisons))
            continue
        found = list(islice(measured[goal.measure == "losses"], len(scenarios)))
        if goal.along:
            points = list(map(Point, goal.along.values, scenarios, found))
            readings.append(_largest_cliff(goal, goal.along, points, comparisons))
        else:
            readings.append(_reading(goal, found[0], comparisons))
    return readings


def _reading(goal: Goal, measured: Measurement, comparisons: int) -> GoalReading:
    if goal.measure == "losses":
        figure = measured.losses(goal.side, share=goal.bounds.share)
    elif goal.measure == "rounds":
        figure = measured.rounds
    else:
        figure = measured.chance(goal.side if goal.measure == "wins" else UNDECIDED)
    low, high = figure.interval(comparisons)
    # A near miss gets more digits, or it would read as the bound itself.
    finer = 2 * (0 < goal.bounds.miss(figure.value) < 0.005 / (10 if goal.bounds.share else 1))
    if goal.bounds.share:
        words = wording.loss if goal.measure == "losses" else wording.percent
        text, high = words(figure.value, figure.trials, decimals=1 + finer), min(high, 1)
    else:
        text = wording.number(figure.value, figure.margin, decimals=2 + finer)
    return GoalReading(goal, figure.value, low, high, text, method_of(figure))


def _largest_cliff(goal: Goal, along: Axis, points: list[Point], comparisons: int) -> GoalReading:
    pairs = list(pairwise(in_order(points, along.keys) or points))
    comparisons *= max(1, sum(a.measurement is not b.measurement for a, b in pairs))
    steps = [difference(a.wins(goal.side), b.wins(goal.side), comparisons) for a, b in pairs]
    largest, (before, after) = max(zip(steps, pairs, strict=True), key=lambda p: p[0].size)
    text, where = "none found", ""
    if largest.real:
        text = f"{100 * abs(largest.value):.{0 if largest.margin >= 0.01 else 1}f} points"
        why = cause(before, after)
        where = f"from {before} to {after}" + (f", where {why}" if why else "")
    low, high = max(step.least for step in steps), max(step.most for step in steps)
    method = method_of(*(point.wins() for point in points))
    return GoalReading(goal, abs(largest.value), low, high, text, method, where)
