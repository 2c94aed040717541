"""What makes this fight fair? The values that meet a win rate, or an honest none."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from fairfight.analysis.answers.answer import Provenance, ScenarioOrFile, as_scenario
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.document.blocks import Block, Table, Text
from fairfight.analysis.document.charts import Chart, Guide
from fairfight.analysis.questions import charts
from fairfight.analysis.questions.sweep import measure_points
from fairfight.analysis.search import axes, naming, rulebooks
from fairfight.analysis.search.axes import Axis, Vary
from fairfight.analysis.search.breakpoints import Point, cause, find_breakpoints, in_order
from fairfight.analysis.search.cache import BattleCache, Progress
from fairfight.analysis.search.goals import Goal, Status, judge
from fairfight.analysis.search.regrouping import regroupings
from fairfight.analysis.search.smallest_edits import Edit, NewValue, Tried, by_path, nearest_changes
from fairfight.analysis.search.study import Row, Study
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.base.estimates import Estimate, share, to_fields
from fairfight.engine.play.run import Method
from fairfight.engine.play.tally import MUTUAL, UNDECIDED
from fairfight.engine.scenario.bounds import read_win_rate
from fairfight.engine.scenario.keys import FairStudy
from fairfight.engine.scenario.scenario import Scenario, holding, side_index

WIDENINGS, WIDER = 3, 4  # a default range of head counts grows so often, and so many times over
MOST_BATTLES = 36  # after which it grows no more
FILLINGS = 12  # rounds of trying the counts between two that were skipped


def fair(
    scenario: ScenarioOrFile,
    vary: Vary | str | None = None,
    *,
    target: str | float | Sequence[float] | None = None,
    side: str | None = None,
    hold: str | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    method: Method = "auto",
    progress: Progress | None = None,
) -> "Fair":
    """The values of one PATH at which `side` wins as often as `target` (45-55% unless given).

    `vary` is a PATH, or like `{"red.count": "1..60"}`; without it, a head count is varied. Every
    value is played, so a win rate that rises and falls again is no obstacle. No change to the side
    named by `hold` is suggested.
    """
    base = holding(as_scenario(scenario), hold)
    asked = next(iter(base.studies.fair), FairStudy())
    if vary is None and target is None and side is None:
        vary, target, side = asked.vary, str(asked.target), asked.side
    vary = {vary: None} if isinstance(vary, str) else vary or {}
    try:
        bounds = FairStudy().target if target is None else read_win_rate(target)
    except ValueError as error:
        raise InputError(f"The target cannot be read: {error}.") from None
    whose = side_index(base, side)
    along = axes.required_axis(base, vary, whose)
    cache = BattleCache(base, trials=trials, seed=seed, jobs=jobs, method=method, progress=progress)
    goal = Goal("wins", whose, bounds, f"{naming.rate(base.side_names[whose])} {bounds}", {})
    scan = Scan(cache, base, along, goal)
    stat = axes.stat_at(base, along.keys)
    if vary.get(along.path) is None and stat and stat.bodies and axes.all_whole(along.values):
        scan.look_further()
    others = [] if scan.runs("pass") else _alternatives(cache, scan)
    flags = [*axes.flags({along.path: vary.get(along.path)}), "--target", str(bounds)]
    flags += ["--side", base.side_names[whose]] if whose else []
    return Fair(scan, others, cache.provenance("fair", [base], flags, [along.keys]))


class Scan:
    """The win rate at each value of a PATH, from less to more, against a goal."""

    def __init__(self, cache: BattleCache, base: Scenario, along: Axis, goal: Goal) -> None:
        self.cache, self.base, self.along, self.goal = cache, base, along, goal
        points = measure_points(cache, base, [along])
        ordered = in_order(points, along.keys)
        self.ordered, self.points = ordered is not None, ordered or points

    def wins(self, point: Point) -> Estimate:
        """The win chance of the side that the goal is for."""
        return point.wins(self.goal.side)

    def statuses(self) -> list[Status]:
        """Whether each point meets the goal."""
        battles = len({point.measurement for point in self.points})
        return [judge(self.goal.bounds, *self.wins(p).interval(battles)) for p in self.points]

    def runs(self, status: Status) -> list[list[Point]]:
        """The runs of neighbouring points that have this status."""
        groups = groupby(zip(self.points, self.statuses(), strict=True), key=lambda pair: pair[1])
        runs = [[point for point, _ in group] for found, group in groups if found == status]
        return runs if self.ordered else [[point] for run in runs for point in run]

    def straddles(self) -> list[tuple[Point, Point]]:
        """The neighbouring points that jump clean over the goal."""
        pairs = pairwise(self.points if self.ordered else [])
        return [pair for pair in pairs if self._direction(pair[0]) * self._direction(pair[1]) < 0]

    def cause(self, before: Point, after: Point) -> str:
        """The rule behind a jump. A rulebook has many that step by the way, so it takes a cliff."""
        if not rulebooks.battle_of(self.base):
            return cause(before, after)
        found = find_breakpoints(self.points, self.along.keys)
        is_cliff = any(each.kind == "cliff" and each.before == before.value for each in found)
        return cause(before, after) if is_cliff else ""

    def closest(self) -> Point:
        """The point that misses the goal by least."""
        return min(self.points, key=lambda p: round(self.goal.bounds.miss(self.wins(p).value), 9))

    def look_further(self) -> None:
        """Widen a default range of counts until it passes the goal, then fill in what matters."""
        for _ in range(WIDENINGS):
            first, last = self.points[0], self.points[-1]
            reached = set(map(self._direction, self.points)) not in ({-1}, {1})
            if reached or len({point.measurement for point in self.points}) >= MOST_BATTLES:
                break
            if self._direction(last) * (self.wins(last).value - self.wins(first).value) > 0:
                break  # more only leads further from the goal
            counts = axes.head_counts(self.base, self.along.keys, last.value * WIDER)
            self._add([count for count in counts if count > last.value])
        for _ in range(FILLINGS):
            pairs = pairwise(self.points)
            gaps = [
                (a.value, b.value) for a, b in pairs if self._direction(a) != self._direction(b)
            ]
            counts = [n for low, high in gaps for n in axes.spaced(low, high, 4) if n < high]
            self._add([n for n in counts if axes.edited(self.base, {self.along.keys: n})])

    def _add(self, counts: Sequence[int]) -> None:
        if counts:
            more = measure_points(self.cache, self.base, [self.along._replace(values=counts)])
            self.points = sorted([*self.points, *more], key=lambda point: point.value)

    def _direction(self, point: Point) -> int:
        """-1 below the goal, 1 above it, 0 within it."""
        bounds, chance = self.goal.bounds, self.wins(point).value
        return 0 if not bounds.miss(chance) else -1 if chance < (bounds.low or 0) else 1


def _alternatives(cache: BattleCache, scan: Scan) -> list[Tried]:
    """The nearest changes to anything else that meet the goal, with or without the PATH's help."""
    base, along = scan.base, scan.along
    near = next(iter(scan.straddles()), [scan.closest()])
    starts: list[Edit] = [
        (NewValue(along.path, point.value, 0),)
        for point in near
        if point.scenario.get(along.keys) != base.get(along.keys)
    ]
    regrouped = []
    if naming.counts_members(base, along.keys):
        regrouped = regroupings(cache, base, scan.goal, along.keys, [p.value for p in near])
    alone = nearest_changes(cache, base, scan.goal, along.keys, [()])
    return regrouped + (alone or nearest_changes(cache, base, scan.goal, along.keys, starts))


class Fair(Study):
    """The answer to `fair`. Its tables are `points` and `alternatives`."""

    def __init__(self, scan: Scan, others: Sequence[Tried], provenance: Provenance) -> None:
        self._scan, self._others, self.provenance = scan, others, provenance
        self._path, self._goal = scan.along.path, scan.goal
        self._what = naming.spoken(scan.base, scan.along.keys)
        self.title = f"What should {self._what} be?"

    @property
    def values(self) -> list[Any]:
        """The values tried that surely meet the target."""
        return [point.value for run in self._scan.runs("pass") for point in run]

    @property
    def verdict(self) -> str:
        scan, wanted = self._scan, self._goal.label
        if runs := scan.runs("pass"):
            return f"With {self._what} at {self._spans(runs)}, the target is met: {wanted}."
        if runs := scan.runs("unsure"):
            return (
                f"Too close to call: {self._what} at {self._spans(runs)} may or may not meet "
                f"the target ({wanted})."
            )
        none = f"None of the values tried for {self._what} meets the target ({wanted})"
        if straddles := scan.straddles():
            either = ", ".join(f"{point} gives {scan.wins(point)}" for point in straddles[0])
            return f"{none}: {either}."
        return f"{none}. The nearest is {scan.closest()}, which gives {scan.wins(scan.closest())}."

    @property
    def tables(self) -> Tables:
        others = [row | {"edit": row["text"]} for row in self._alternative_rows()]
        return {
            "points": frame(self._point_rows(), ["value", "p", "low", "high", "status", "method"]),
            "alternatives": frame(others, ["edit", "p", "low", "high", "method"]),
        }

    def to_dict(self) -> dict[str, Any]:
        bounds = self._goal.bounds
        return self.provenance.to_dict() | {
            "verdict": self.verdict,
            "path": self._path,
            "side": self._scan.base.side_names[self._goal.side],
            "target": {"min": bounds.low, "max": bounds.high},
            "values": self.values,
            "either_side": [[point.value for point in pair] for pair in self._scan.straddles()],
            "alternatives": self._alternative_rows(),
            "points": self._point_rows(),
        }

    def body(self) -> list[Block]:
        return [*map(Text, self._notes()), *self._instead(), self._chart()]

    def suggestions(self) -> list[Suggestion]:
        """From each run of values that meet the target, the one nearest its middle; or others."""
        scan, bounds = self._scan, self._goal.bounds
        base, keys = scan.base, scan.along.keys
        middle = ((bounds.low or 0) + (1 if bounds.high is None else bounds.high)) / 2
        own, rate = base.get(keys), naming.rate(base.side_names[self._goal.side])

        def remoteness(point: Point) -> tuple[float, float]:
            moved = abs(point.value - own) if axes.all_whole([point.value, own]) else 0
            return round(abs(scan.wins(point).value - middle), 9), moved

        best = [min(run, key=remoteness) for run in scan.runs("pass")]
        found = [
            naming.suggestion(base, {keys: point.value}, self._goal.side, scan.wins(point))
            for point in sorted(best, key=remoteness)
            if point.scenario.get(keys) != own
        ]
        others = (t.suggestion(base, f"{rate} becomes {t.readings[0].text}") for t in self._others)
        return [*found, *others]

    def _notes(self) -> Iterator[str]:
        scan = self._scan
        passing, unsure = scan.runs("pass"), scan.runs("unsure")
        if not passing and (straddles := scan.straddles()):
            before, after = straddles[0]
            if why := scan.cause(before, after):
                yield f"Cause: {why}."
            if axes.all_whole([before.value, after.value]) and after.value - before.value > 1:
                yield f"The values between {before} and {after} were not tried."
        if passing and unsure:
            yield f"Too close to call: {self._spans(unsure)}."
        if unsure:
            yield "More trials, or the exact method, may settle that."
        if passing:
            measured = passing[0][0].measurement
            won = measured.chance(0).value + measured.chance(1).value
            drawn = sum(measured.chance(way).value for way in (MUTUAL, UNDECIDED))
            if (drawn := share(drawn, won)) > 0.05:
                other = 1 - self._goal.side
                yield (
                    f"At {passing[0][0]}, {naming.rate(scan.base.side_names[other])} is "
                    f"{measured.chance(other)}: {wording.percent(drawn, measured.trials)} "
                    "of fights have no winner."
                )
        first, last = scan.points[0], scan.points[-1]
        if scan.ordered and passing and passing[-1][-1] is last:
            yield f"Values past {last} may meet it too."
        names = wording.listed(map(str, scan.points))
        span = f"from {first} to {last}" if scan.ordered else f"({names})"
        yield f"Tried {wording.counted(len(scan.points), 'value')} {span}."

    def _instead(self) -> list[Block]:
        if self.values:
            return []
        if not self._others:
            return [Text("No small change to one other stat or choice was found that surely does.")]
        name = self._scan.base.side_names[self._goal.side]
        rows = [[t.in_words([self._scan.base]), t.readings[0].text] for t in self._others]
        return [
            Table(["the nearest other change found that meets it", naming.wins_for(name)], rows)
        ]

    def _spans(self, runs: Sequence[Sequence[Point]]) -> str:
        spans = []
        for run in runs[:4]:
            chances = sorted(map(self._scan.wins, run), key=lambda chance: chance.value)
            gives = " to ".join(dict.fromkeys([str(chances[0]), str(chances[-1])]))
            spans.append(f"{run[0]}{f' to {run[-1]}' if run[1:] else ''} ({gives})")
        return wording.listed([*spans, *([f"{len(runs) - 4} more"] if runs[4:] else [])], "or")

    def _point_rows(self) -> list[Row]:
        return [
            {"value": point.value, **to_fields(self._scan.wins(point)), "status": status}
            | {"method": point.measurement.method}
            for point, status in zip(self._scan.points, self._scan.statuses(), strict=True)
        ]

    def _alternative_rows(self) -> list[Row]:
        return [
            {"edit": by_path(tried.edit), "text": str(tried)}
            | {"p": reading.value, "low": reading.low, "high": reading.high}
            | {"method": reading.method}
            for tried in self._others
            for reading in tried.readings
        ]

    def _chart(self) -> Chart:
        scan, bounds, about = self._scan, self._goal.bounds, self.about([self._scan.base])
        band = Guide(
            bounds.low or 0, 1 if bounds.high is None else bounds.high, f"target: {bounds}"
        )
        side = self._goal.side
        return charts.win_rates(self.title, about, scan.along, scan.points, side, target=band)
