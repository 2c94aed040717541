"""Where are the cliffs? The win rate over one or two PATHs, and its breakpoints."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import Any, NamedTuple

from fairfight.analysis.answers.answer import Provenance, ScenarioOrFile, as_scenario
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.document.blocks import Block, Bullets, Fold, Text
from fairfight.analysis.document.charts import Chart, Scale
from fairfight.analysis.questions import charts
from fairfight.analysis.search import axes, breakpoints, naming, study
from fairfight.analysis.search.axes import Axis, Vary
from fairfight.analysis.search.breakpoints import Breakpoint, Point, in_order
from fairfight.analysis.search.cache import BattleCache, Progress
from fairfight.analysis.search.study import Options, Row, Study
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.base.estimates import ROUNDING, difference, to_fields
from fairfight.engine.base.limits import MAX_SWEEP_POINTS
from fairfight.engine.play.run import Method
from fairfight.engine.play.tally import UNDECIDED
from fairfight.engine.scenario.scenario import Scenario, holding

MOST_FINDINGS = 5
WEIGHT = {"cliff": 0, "reversal": 0, "option": 0, "gate": 1, "crossing": 2, "plateau": 3}


class Located(NamedTuple):
    """A breakpoint along one PATH, with the value of the other if there are two."""

    breakpoint: Breakpoint
    along: str
    where: dict[str, Any]


class Cliff(NamedTuple):
    """A cliff in words. The least is the nearest to the scenario's own values, then the largest."""

    steps_away: int
    smallness: float
    text: str


def sweep(
    scenario: ScenarioOrFile,
    vary: Vary | str | None = None,
    *,
    hold: str | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    method: Method = "auto",
    progress: Progress | None = None,
) -> "Sweep":
    """The win rate at every value of one or two PATHs, and where and why it breaks.

    `vary` is like `{"red.count": "1..60"}`. Without it, this is the scenario's first sweep or
    else the first side's head count.
    """
    base = holding(as_scenario(scenario), hold)
    options = Options(trials=trials, seed=seed, jobs=jobs, method=method, progress=progress)
    vary = {vary: None} if isinstance(vary, str) else vary
    return sweep_along(base, vary or next(iter(base.studies.sweep), {}), options)


def sweep_along(base: Scenario, vary: Vary, options: Options) -> "Sweep":
    """The sweep of these PATHs; with none, of the first side's head count."""
    along, cache = _axes(base, vary), BattleCache(base, **options)
    points = measure_points(cache, base, along)
    flags = axes.flags({axis.path: vary.get(axis.path) for axis in along})
    varied = [axis.keys for axis in along]
    return Sweep(base, along, points, cache.provenance("sweep", [base], flags, varied))


def measure_points(cache: BattleCache, base: Scenario, along: Sequence[Axis]) -> list[Point]:
    """A point for each combination of values, the last axis changing fastest."""
    grid = list(product(*(axis.values for axis in along)))
    paths = [axis.keys for axis in along]
    scenarios = [base.set(dict(zip(paths, values, strict=True))) for values in grid]
    measured = cache.measure(scenarios, keep_trials=True)
    values = grid if len(along) > 1 else along[0].values
    return list(map(Point, values, scenarios, measured))


def _axes(base: Scenario, vary: Vary) -> list[Axis]:
    if len(vary) > 2:
        raise InputError(f"A sweep varies one or two PATHs, not {len(vary)}.")
    if len(vary) < 2:
        return [axes.required_axis(base, vary)]
    first, second = (axes.axis(base, path, values) for path, values in vary.items())
    if all(one == other for one, other in zip(first.keys, second.keys, strict=False)):
        raise InputError(f"{first.path} and {second.path} change the same value. Vary it once.")
    if (size := len(first.values) * len(second.values)) > MAX_SWEEP_POINTS:
        raise InputError(
            f"This sweep has {size:,} points, and the limit is {MAX_SWEEP_POINTS:,}. "
            "Use fewer values, as in 10..200 step 10."
        )
    return [first, second]


class Sweep(Study):
    """The answer to `sweep`. Its tables are `points` and `breakpoints`."""

    def __init__(
        self, base: Scenario, along: Sequence[Axis], points: Sequence[Point], provenance: Provenance
    ) -> None:
        self._base, self._along, self._points = base, along, points
        self.provenance = provenance
        self._paths = [axis.path for axis in along]
        self.title = f"Breakpoints: {' by '.join(map(self._label, along))}"
        self._found = list(self._find())

    @property
    def has_cliff(self) -> bool:
        return any(found.breakpoint.kind == "cliff" for found in self._found)

    def cliffs(self) -> Iterator[Cliff]:
        """Each cliff, with how many of the values tried lie between it and the scenario's own."""
        for found in self._found:
            if (step := found.breakpoint).kind == "cliff":
                away = self._remoteness(found)
                cause = f" Cause: {step.cause}." * (step.cause != breakpoints.NO_RULE)
                yield Cliff(away, -abs(step.change.value), self._sentence(found, []) + cause)

    def suggestions(self) -> list[Suggestion]:
        """The values on either side of the cliffs that are nearest to the scenario's own."""
        cliffs = [found for found in self._found if found.breakpoint.kind == "cliff"]
        cliffs.sort(key=lambda found: (self._remoteness(found), -found.breakpoint.change.size))
        base, offered = self._base, {}
        for found in cliffs[:MOST_FINDINGS]:
            for end in found.breakpoint.before, found.breakpoint.after:
                values = [found.where.get(path, end) for path in self._paths]
                point = next(p for p in self._points if list(self._values(p)) == values)
                changes = {
                    axis.keys: value
                    for axis, value in zip(self._along, values, strict=True)
                    if point.scenario.get(axis.keys) != base.get(axis.keys)
                }
                suggestion = naming.suggestion(base, changes, 0, point.wins())
                offered[suggestion.words] = suggestion
        return [each for each in offered.values() if each.changes]

    def _label(self, axis: Axis) -> str:
        return naming.label(self._base, axis.keys)

    def _remoteness(self, found: Located) -> int:
        ends = {found.along: [found.breakpoint.before, found.breakpoint.after]}
        ends |= {path: [value] for path, value in found.where.items()}
        return sum(self._steps_away(axis, ends[axis.path]) for axis in self._along)

    def _steps_away(self, axis: Axis, ends: list[Any]) -> int:
        own = self._base.get(axis.keys)
        ranks = axes.ranks(self._base, axis.keys, [own, *ends, *axis.values])
        if ranks is None:
            return int(own not in ends)
        start, span, tried = ranks[0], ranks[1 : len(ends) + 1], ranks[len(ends) + 1 :]
        return sum(start < rank <= min(span) or max(span) <= rank < start for rank in tried)

    @property
    def verdict(self) -> str:
        findings = self._findings()
        if findings and WEIGHT[findings[0][0].kind] <= WEIGHT["gate"]:
            return findings[0][1]
        rate = naming.rate(self._base.side_names[0])
        what = wording.listed(naming.spoken(self._base, axis.keys) for axis in self._along)
        low, *_, high = sorted([*self._points] * 2, key=lambda point: point.wins().value)
        spread = difference(low.wins(), high.wins(), math.comb(len(self._points), 2))
        if len(self._points) == 1:
            return f"With {what} at {self._at(low)}, {rate} is {low.wins()}."
        if spread.most <= ROUNDING:
            return f"No change: {rate} is {low.wins()} at every value tried for {what}."
        if not spread.real:
            return (
                f"The effect of {what} is too close to call: {rate} is {low.wins()} at its lowest "
                f"and {high.wins()} at its highest, which the dice alone could explain."
            )
        first, last = (point for point in self._points if point is low or point is high)
        found = (
            "Too few trials to rule out a cliff" if self._may_hide_a_cliff() else "No cliff found"
        )
        return (
            f"{found} in {what}: {rate} runs from {first.wins()} (at {self._at(first)}) "
            f"to {last.wins()} (at {self._at(last)})."
        )

    @property
    def tables(self) -> Tables:
        # A PATH may be as short as `rounds` or `p`: the figures keep their names.
        figures = ["outcome", "p", "low", "high", "rounds", "method"]
        names = [f"{path} (varied)" if path in figures else path for path in self._paths]
        points = [
            dict(zip(names, row["values"].values(), strict=True))
            | {"outcome": name, **chance, "rounds": row["rounds"]["mean"], "method": row["method"]}
            for row in map(self._point_row, self._points)
            for name, chance in row["outcomes"].items()
        ]
        rows = [
            self._breakpoint_row(found) | {"where": next(iter(found.where.values()), None)}
            for found in self._found
        ]
        columns = ["kind", "path", "from", "to", "change", "low", "high", "cause", "text"]
        return {
            "points": frame(points, [*names, *figures]),
            "breakpoints": frame(rows, [*columns, *(["where"] if self._paths[1:] else [])]),
        }

    def to_dict(self) -> dict[str, Any]:
        return self.provenance.to_dict() | {
            "verdict": self.verdict,
            "points": [self._point_row(point) for point in self._points],
            "breakpoints": [self._breakpoint_row(found) for found in self._found],
        }

    def body(self) -> list[Block]:
        findings = self._findings()
        blocks: list[Block] = []
        if findings and WEIGHT[findings[0][0].kind] <= WEIGHT["gate"]:
            top = findings.pop(0)[0]
            blocks += [Text(f"Cause: {top.cause}.")] if top.names_a_rule else []
        else:
            blocks += map(Text, self._largest_step())
            if self._may_hide_a_cliff():
                blocks.append(
                    Text("So few trials could hide a cliff: use more trials, or the exact method.")
                )
            # With no step to mark them off, plateaus that have no cause only repeat the verdict.
            findings = [(b, text) for b, text in findings if b.kind != "plateau" or b.names_a_rule]
        blocks.append(self._chart())
        lines = [f"{text} Cause: {b.cause}." if b.names_a_rule else text for b, text in findings]
        shown = self._most_telling([found for found, _ in findings])
        if shown or self._stalemates():
            blocks.append(Bullets([*(lines[index] for index in shown), *self._stalemates()]))
        # The table shows the other plateaus at a glance.
        rest = [i for i, (b, _) in enumerate(findings) if i not in shown and b.kind != "plateau"]
        if rest:
            blocks.append(
                Fold("Other breakpoints", [Bullets([lines[i] for i in rest[: study.MOST_FOLDED]])])
            )
        return blocks + (self._steps() if len(self._along) == 1 else self._grid())

    def _at(self, point: Point) -> str:
        return " by ".join(map(wording.setting, self._values(point)))

    def _values(self, point: Point) -> Sequence[Any]:
        return point.value if len(self._along) > 1 else [point.value]

    def _find(self) -> Iterator[Located]:
        if len(self._along) == 1:
            for found in breakpoints.find_breakpoints(self._points, self._along[0].keys):
                yield Located(found, self._along[0].path, {})
            return
        lines = [(which, line) for which in (0, 1) for line in self._lines(which)]
        for which, line in lines:
            axis, other = self._along[which], self._along[1 - which]
            points = [Point(p.value[which], p.scenario, p.measurement) for p in line]
            for found in breakpoints.find_breakpoints(points, axis.keys, len(lines)):
                yield Located(found, axis.path, {other.path: line[0].value[1 - which]})

    def _findings(self) -> list[tuple[Breakpoint, str]]:
        """Each breakpoint and its sentence, weightiest first; of one on many lines, the largest."""
        alike: dict[Hashable, list[Located]] = {}
        told: set[Hashable] = set()
        for found in sorted(self._found, key=_weight):
            step = found.breakpoint
            place = found.along, repr(step.before), repr(step.after)
            # A step that is a cliff, a reversal and a gate at once is told once.
            here = place, repr(found.where)
            if here not in told or step.kind not in ("cliff", "reversal", "gate"):
                way = step.kind != "plateau" and step.change.value > 0
                alike.setdefault((place, step.kind, way), []).append(found)
            told.add(here)
        return [(first.breakpoint, self._sentence(first, rest)) for first, *rest in alike.values()]

    def _sentence(self, found: Located, others: Sequence[Located]) -> str:
        text = found.breakpoint.sentence
        spoken = {axis.path: naming.spoken(self._base, axis.keys) for axis in self._along}
        for path, value in found.where.items():
            text += f", with {spoken[path]} at {wording.setting(value)}"
            if found.breakpoint.kind in ("crossing", "plateau"):
                text = f"Along {spoken[found.along]}: {text}"
            if others:
                text += f" (it shows at {wording.counted(len(others), 'other value')} too)"
        return f"{text}."

    def _largest_step(self) -> Iterator[str]:
        """What "no cliff" leaves out: how large a step is."""
        points = None if self._along[1:] else in_order(self._points, self._along[0].keys)
        if not points or not points[2:]:
            return
        steps = [(difference(a.wins(), b.wins(), len(points)), a, b) for a, b in pairwise(points)]
        step, before, after = max(steps, key=lambda step: abs(step[0].value))
        if step.real:
            cause = breakpoints.scripted_cause(before, after)
            size = f"The largest step is {step.points()}, from {before} to {after}."
            yield size + f" What changes there: {cause}." * bool(cause)

    def _may_hide_a_cliff(self) -> bool:
        """Whether the dice leave some step too unsure for a cliff to show."""
        points = self._points
        margins = (difference(a.wins(), b.wins(), len(points)).margin for a, b in pairwise(points))
        return max(margins, default=0) > breakpoints.SMALLEST_CLIFF / 2

    def _most_telling(self, findings: Sequence[Breakpoint]) -> list[int]:
        """Which findings to show at once: the first of each kind, then the weightiest."""
        kinds = [found.kind for found in findings]
        order = sorted(range(len(kinds)), key=lambda index: kinds.index(kinds[index]) != index)
        return sorted(order[:MOST_FINDINGS])

    def _stalemates(self) -> list[str]:
        stuck = [p for p in self._points if p.measurement.chance(UNDECIDED).interval()[0] > 0.5]
        lines = []
        for cause, count in Counter(p.measurement.cause for p in stuck).most_common(2):
            first = next(p for p in stuck if p.measurement.cause == cause)
            others = f" and {wording.counted(count - 1, 'other point')}" if count > 1 else ""
            lines.append(
                wording.sentence(f"Mostly undecided at {self._at(first)}{others}: {cause}")
            )
        return lines

    def _steps(self) -> list[Block]:
        """The staircase as a table, with neighbours that come out alike on one row."""

        def cells(point: Point) -> list[str]:
            measured = point.measurement
            return [*(str(measured.chance(side)) for side in (0, 1)), str(measured.rounds)]

        rows = []
        for same, group in groupby(self._points, key=cells):
            first, *rest = group
            joined = ", ".join(map(str, [first, *rest]))
            rows.append([f"{first} to {rest[-1]}" if len(rest) > 2 else joined, *same])
        wins = [naming.wins_for(name) for name in self._base.side_names]
        header = [self._label(self._along[0]), *wins, f"{self._base.battle.round_name}s"]
        return study.long_table(header, rows, "")

    def _lines(self, which: int) -> list[Sequence[Point]]:
        """The points along one of two axes, for each value of the other."""
        height, width = (len(axis.values) for axis in self._along)
        if which == 0:
            return [self._points[start::width] for start in range(width)]
        return [self._points[row * width : (row + 1) * width] for row in range(height)]

    def _grid(self) -> list[Block]:
        """The heat map as a table, if it is narrow enough either way."""
        shorter = int(len(self._along[1].values) <= len(self._along[0].values))
        down, across = self._along[1 - shorter], self._along[shorter]
        grid = [[str(point.wins()) for point in row] for row in self._lines(shorter)]
        if len(across.values) > 8:
            return []
        rows = []
        for same, group in groupby(zip(down.values, grid, strict=True), key=lambda pair: pair[1]):
            names = [wording.setting(value) for value, _ in group]
            rows.append([f"{names[0]} to {names[-1]}" if names[3:] else ", ".join(names), *same])
        caption = f"The win rate of {self._base.side_names[0]}; across: {self._label(across)}."
        header = [self._label(down), *map(wording.setting, across.values)]
        return study.long_table(header, rows, caption)

    def _point_row(self, point: Point) -> Row:
        return {
            "values": dict(zip(self._paths, self._values(point), strict=True)),
            "outcomes": study.outcome_fields(self._base, point.measurement),
            "rounds": {"mean": point.measurement.rounds.value},
            "method": point.measurement.method,
        }

    def _breakpoint_row(self, found: Located) -> Row:
        step = found.breakpoint
        row = {"kind": step.kind, "path": found.along, "from": step.before, "to": step.after}
        row |= to_fields(step.change, "change") | {"cause": step.cause, "text": step.sentence}
        return row | ({"where": found.where} if found.where else {})

    def _chart(self) -> Chart:
        names, about = self._base.side_names, self.about([self._base])
        title = f"The win rate of {names[0]}"
        if len(self._along) == 1:
            [along], steps = self._along, [found.breakpoint for found in self._found]
            title += f", by {naming.spoken(self._base, along.keys)}"
            return charts.win_rates(title, about, along, self._points, breakpoints=steps)
        longer = int(len(self._along[1].values) >= len(self._along[0].values))
        down, across, points = self._along[1 - longer], self._along[longer], self._lines(longer)
        cells = charts.heat_map([[p.wins().value for p in row] for row in points[::-1]], names)
        x = Scale(self._label(across), names=[*map(wording.setting, across.values)])
        y = Scale(self._label(down), names=[*map(wording.setting, down.values)][::-1])
        return Chart(title, about, [cells], x, y, height=4.6)


def _weight(found: Located) -> tuple[int, float, bool]:
    step = found.breakpoint
    return WEIGHT[step.kind], -round(abs(step.change.value), 6), step.kind != "reversal"
