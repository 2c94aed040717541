"""The charts that several questions share: win rates by value, heat maps and gauges."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fairfight.analysis.document import charts
from fairfight.analysis.document.charts import Bars, Chart, Curve, Guide, Mark, Note, Ranges, Scale
from fairfight.analysis.search import axes, naming
from fairfight.analysis.search.breakpoints import Breakpoint, Point, in_order
from fairfight.analysis.search.goals import GoalReading
from fairfight.analysis.stats import wording
from fairfight.engine.play.tally import MUTUAL, UNDECIDED

MOST_MARKED = 4  # breakpoints
MOST_DOTS = 40
MOST_LABELLED = 12  # bars, or a heat map's rows or columns, that have their figures written in
MOST_GAUGES = 16
_STATUSES: dict[str, tuple[charts.Shape, str]] = {
    "pass": ("circle", charts.INK),
    "unsure": ("diamond", charts.AMBER),
    "fail": ("cross", charts.WARM),
}


def win_rates(
    title: str,
    about: str,
    along: axes.Axis,
    points: Sequence[Point],
    side: int = 0,
    *,
    target: Guide | None = None,
    breakpoints: Sequence[Breakpoint] = (),
) -> Chart:
    """A side's win rate at each value of a PATH: a line if they have an order, and else bars."""
    names = points[0].scenario.side_names
    colour, wins = charts.outcome_colours(names)[side], naming.wins_for(names[side])
    ordered = in_order(points, along.keys)
    points = ordered or points
    numeric = all(type(point.value) in (int, float) for point in points)
    at = [point.value for point in points] if numeric else list(range(len(points)))
    chances = [point.wins(side).value for point in points]
    lows, highs = zip(*(point.wins(side).interval() for point in points), strict=True)
    drawn = [sum(p.measurement.chance(way).value for way in (MUTUAL, UNDECIDED)) for p in points]
    draws = max(drawn) > 0.02
    name = wins if target or draws else ""
    marks: list[Mark] = [*filter(None, [target]), Guide(0.5, dash="dotted")]
    across = naming.label(points[0].scenario, along.keys)
    x = Scale(across, "whole" if axes.all_whole(at) else "number")
    if not numeric:
        x = Scale(across, names=[str(point) for point in points])
    elif at[0] > 0 and at[-1] > 100 * at[0] and at[len(at) // 2] < at[-1] / 8:
        x = Scale(across, "log")
    if ordered:
        # Between values that were skipped nothing is known, so no stair is drawn there.
        stairs = axes.all_whole(at) and at[-1] - at[0] == len(at) - 1
        dot: charts.Shape = "circle" if len(at) <= MOST_DOTS else ""
        marks.append(Curve(at, chances, colour, name, stairs=stairs, shape=dot))
        marks.append(Ranges(at, highs, colour, "", 0.25, lows, "stairs" if stairs else "band"))
        marks += [Curve(at, drawn, charts.GREY, "no winner", width=1.5, stairs=stairs)] * draws
        places = {repr(p.value): place for p, *place in zip(points, at, chances, strict=True)}
        marks += _largest(breakpoints, places, late=at[0] + 0.63 * (at[-1] - at[0]))
    else:
        marks += [Bars(at, chances, colour, name, width=0.6), Ranges(at, highs, starts=lows)]
        marks += [Bars(at, drawn, charts.GREY, "no winner", starts=chances, width=0.6)] * draws
        if len(at) <= MOST_LABELLED:
            marks += map(Note, at, highs, (str(point.wins(side)) for point in points))
    return Chart(title, about, marks, x, Scale(wins, "share", -0.02, 1.08))


def _largest(
    found: Sequence[Breakpoint], places: dict[str, list[float]], late: float
) -> Iterator[Mark]:
    """A labelled dot midway up each of the largest steps; past `late`, labelled on its left."""
    steps: dict[tuple[str, str], list[Breakpoint]] = {}
    for step in sorted(found, key=lambda step: -abs(step.change.value)):
        if step.kind in ("cliff", "reversal", "gate"):
            steps.setdefault((repr(step.before), repr(step.after)), []).append(step)
    for (before, after), alike in list(steps.items())[:MOST_MARKED]:
        step, kinds = alike[0], {step.kind for step in alike}
        words = [step.change.points(signed=True)] if step.change.real else []
        words += [kind for kind in ("reversal", "gate") if kind in kinds]
        text = f"{wording.setting(step.before)} → {wording.setting(step.after)}: {', '.join(words)}"
        at, chance = ((a + b) / 2 for a, b in zip(places[before], places[after], strict=True))
        # A small step's label would lie on the line, so it goes on the side that is clear.
        lift = 0 if abs(step.change.value) > 0.08 else -10 if chance > 0.5 else 10
        yield Curve([at], [chance], width=0, shape="diamond", size=5)
        yield Note(at, chance, text, "left" if at > late else "right", lift)


def heat_map(
    chances: Sequence[Sequence[float]], side_names: Sequence[str], side: int = 0
) -> charts.HeatMap:
    """A side's win chances, shaded from its enemy's colour at 0 to its own at 1."""
    colours = charts.outcome_colours(side_names)
    cells = charts.HeatMap(chances, [colours[1 - side], "#F7F7F7", colours[side]])
    if max(len(chances), len(chances[0])) > MOST_LABELLED:
        return cells
    labels = [
        ["<1%" if p < 0.005 else ">99%" if p >= 0.995 else f"{p:.0%}" for p in row]
        for row in chances
    ]
    return replace(cells, labels=labels)


def gauges(title: str, about: str, rows: Sequence[tuple[str, Sequence[GoalReading]]]) -> Chart:
    """A gauge for each named target; a reading before a row's last is drawn hollow."""
    marks: list[Mark] = []
    rows = rows[:MOST_GAUGES]
    for row, (name, readings) in enumerate(rows):
        *earlier, now = readings
        bounds = now.goal.bounds
        ends = [bounds.low or 0, bounds.high or 0, *(reading.value for reading in readings)]
        top = 1 if bounds.share else 1.25 * max(ends) or 1
        low, high = (bounds.low or 0) / top, 1 if bounds.high is None else bounds.high / top
        shape, colour = _STATUSES[now.status]
        before = Curve([], [], charts.MUTED, "before", width=0, shape="circle", size=8, hollow=True)
        marks += [
            Bars([row], [1], charts.PALE, width=0.24),
            Bars([row], [max(high - low, 0.004)], charts.GREEN, "target", 0.45, [low], 0.24),
            *(replace(before, at=[row], values=[was.value / top]) for was in earlier),
            Ranges(
                [row], [min(now.high / top, 1)], colour, "", 1, [max(now.low / top, 0)], width=2
            ),
            Curve([row], [now.value / top], colour, now.status, width=0, shape=shape, size=9),
            Note(row - 0.3, -0.02, name, "right"),
            Note(row - 0.3, 1.02, " → ".join(reading.text for reading in readings), "left"),
        ]
    x, y = Scale("", "hidden", -0.015, 1.015), Scale("", "hidden", len(rows) - 0.6, -0.6)
    return Chart(title, about, marks, x, y, sideways=True, height=1.8 + 0.62 * len(rows))
