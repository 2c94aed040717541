"""The answer to `price`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any, NamedTuple

from fairfight.analysis.answers.answer import Answer, Provenance
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.document import charts
from fairfight.analysis.document.blocks import Block, Bullets, Fold, Heading, Table, Text
from fairfight.analysis.document.charts import Chart, Scale
from fairfight.analysis.questions.charts import heat_map
from fairfight.analysis.questions.price.break_even import BreakEven
from fairfight.analysis.questions.price.fights import LOPSIDED
from fairfight.analysis.questions.price.uneven import PlayedFight, Uneven, cell
from fairfight.analysis.search.study import Row
from fairfight.analysis.stats import wording
from fairfight.engine.base.estimates import to_fields
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.play.tally import MUTUAL, UNDECIDED

TOLERANCE = 1.1  # today's price is about right within this factor and the dice's margin
MOST_NAMED, MOST_SHOWN, WIDEST_TABLE = 3, 6, 10
SEAT_MATTERS = 0.1
ROUNDED = 1.02  # prices and worths are each shown to about 1%


class Suggested(NamedTuple):
    """A unit's price, which is None if no chain of even fights leads to it."""

    unit: str
    points: float | None
    margin: float  # what the dice alone could do to the logarithm of `points`
    today: float | None
    by_opponent: Sequence[float]
    by_budget: Mapping[float, float]

    @property
    def judgement(self) -> str | None:
        if self.points is None or self.today is None:
            return None
        if self.error <= math.log(TOLERANCE) + self.margin:
            return "about right"
        return "too cheap" if self.today < self.points else "too dear"

    @property
    def is_off_its_worth(self) -> bool:
        """Whether the price is beyond every foe's measure of it, by more than rounding explains."""
        if not (self.points and self.by_opponent):
            return False
        least, most = min(self.by_opponent), max(self.by_opponent)
        return not least / ROUNDED <= self.points <= most * ROUNDED

    @property
    def error(self) -> float:
        """How far today's price is out, for ranking."""
        return abs(math.log(self.today / self.points)) if self.today and self.points else math.inf


def _points(points: float | None) -> str:
    return "-" if points is None else f"{points:,.12g}"


@dataclass(repr=False, eq=False)
class PriceList(Answer):
    """The answer to `price`. Its tables are `prices`, `matchups`, `break_evens` and `budgets`."""

    _about: str
    _budget: float
    _units: Sequence[Suggested]
    _played: Sequence[PlayedFight]
    _found: Sequence[BreakEven]
    _uneven: Sequence[Uneven]
    _notes: Sequence[str]
    provenance: Provenance
    _places: Mapping[str, Sequence[Keys]] = field(default_factory=dict)  # in the rules' scenario

    @property
    def prices(self) -> dict[str, float | None]:
        """The points for one member of each unit; None for a unit that has no even fight."""
        return {each.unit: each.points for each in self._units}

    @property
    def _priced(self) -> list[Suggested]:
        return sorted((e for e in self._units if e.points), key=lambda each: -(each.points or 0))

    @property
    def verdict(self) -> str:
        even = sum(
            each.fought.decided and abs(round(100 * each.fought.share) - 50) <= 100 * LOPSIDED
            for each in self._played
        )
        return (
            f"At {_points(self._budget)} points a side, {self._headline()}. The suggested prices "
            f"bring {even} of {wording.counted(len(self._played), 'matchup')} within "
            f"{50 - 100 * LOPSIDED:.0f}-{0.5 + LOPSIDED:.0%}."
        )

    def suggestions(self) -> list[Suggestion]:
        """The prices of the units that the scenario fields: all at once, then each alone."""
        each = [
            Suggestion(
                f"{unit.unit} priced at {_points(unit.points)}",
                "" if unit.today is None else f"today {_points(unit.today)}, {unit.judgement}",
                {(*keys, "points"): unit.points for keys in self._places[unit.unit]},
            )
            for unit in self._priced
            if self._places.get(unit.unit) and unit.points != unit.today
        ]
        changes = {keys: points for one in each for keys, points in one.changes.items()}
        every = Suggestion("every unit priced as suggested", "", changes)
        return [every, *each] if each[1:] else each

    def _headline(self) -> str:
        judged = [each for each in self._priced if each.judgement]
        wrong = sorted((e for e in judged if e.judgement != "about right"), key=lambda e: -e.error)
        if wrong:
            said = [
                f"{e.unit} should cost {_points(e.points)} ({e.judgement} at {_points(e.today)})"
                for e in wrong[:MOST_NAMED]
            ]
            more = len(wrong) - MOST_NAMED
            return wording.listed(
                said + [f"{more} more {'are' if more > 1 else 'is'} off"] * (more > 0)
            )
        if len(judged) == len(self._priced):
            return "today's prices are about right"
        first, *rest = self._priced
        if len(rest) >= MOST_SHOWN:
            ends = (f"{_points(each.points)} for {each.unit}" for each in (rest[-1], first))
            return f"prices run from {' to '.join(ends)}"
        said = [f"{first.unit} should cost {_points(first.points)} each"]
        return wording.listed(said + [f"{each.unit} {_points(each.points)}" for each in rest])

    @property
    def tables(self) -> Tables:
        return {
            "prices": frame([{"unit": each.unit} | _fields(each) for each in self._units]),
            "matchups": frame(self._matchups()),
            "break_evens": frame(self._break_evens(), _BREAK_EVEN_COLUMNS),
            "budgets": frame(self._budgets()),
        }

    def to_dict(self) -> dict[str, Any]:
        return self.provenance.to_dict() | {
            "verdict": self.verdict,
            "budget": self._budget,
            "prices": {each.unit: _fields(each) for each in self._units},
            "matchups": self._matchups(),
            "break_evens": self._break_evens(),
            "budgets": self._budgets(),
            "uneven": [e._asdict() | {"units": list(e.units)} for e in self._uneven],
        }

    def _both_ways(self) -> dict[tuple[str, str], PlayedFight]:
        every = (each for one in self._played for each in (one, one.turned()))
        return {(each.fight.unit, each.fight.against): each for each in every}

    def _matchups(self) -> list[Row]:
        return [
            {"unit": fight.unit, "count": fight.members}
            | {"against": fight.against, "against_count": fight.enemies}
            | to_fields(fought.chance(0))
            | {"lost": fought.chance(1).value}
            | {"no_winner": fought.chance(MUTUAL).value + fought.chance(UNDECIDED).value}
            | {"p_first": fought.first.chance(0).value, "p_second": fought.second.chance(1).value}
            for fight, fought in self._both_ways().values()
        ]

    def _break_evens(self) -> list[Row]:
        return [
            dict(zip(_BREAK_EVEN_COLUMNS, (unit, *counts, against, enemies), strict=True))
            for ratio, low, high, (unit, _, against, enemies), _ in self._found
            if ratio
            for counts in [[each * enemies for each in (ratio, low, high)]]
        ]

    def _budgets(self) -> list[Row]:
        return [
            {"unit": each.unit, "budget": budget, "points": points}
            for each in self._priced
            for budget, points in sorted({**each.by_budget, self._budget: each.points}.items())
        ]

    def body(self) -> list[Block]:
        blocks: list[Block] = [self._price_table(), Bullets([*self._notes, *self._remarks()])]
        blocks.append(self._price_chart())
        if lines := [each.text for each in self._uneven]:
            blocks += [Heading("What prices cannot even out", 3), Bullets(lines[:MOST_SHOWN])]
            if rest := lines[MOST_SHOWN:]:
                blocks.append(Fold(f"{len(rest)} more uneven", [Bullets(rest)]))
        blocks += [Heading("Equal points, played", 3), *self._matrix()]
        rows = [
            [
                f"{wording.number(row['count'])} {row['unit']}",
                f"{row['against_count']} {row['against']}",
            ]
            for row in self._break_evens()
        ]
        caption = "Counts between whole numbers are interpolated."
        return [*blocks, Fold("Even fights", [Table(["about", "match"], rows, caption)])]

    def _price_table(self) -> Table:
        budgets = sorted({budget for each in self._units for budget in each.by_budget})
        known = any(each.today is not None for each in self._units)
        rows = [
            [each.unit, _points(each.points) if each.points else "none"]
            + [_span(each.by_opponent)]
            + [_points(each.today), each.judgement or "-"] * known
            + [_points(each.by_budget.get(budget)) for budget in budgets]
            for each in [*self._priced, *(each for each in self._units if not each.points)]
        ]
        header = ["unit", "points", "by foe", *["today", "which is"] * known]
        header += [f"at {_points(budget)}" for budget in budgets]
        return Table(
            header,
            rows,
            f"{self._about}. By foe: its worth against one other unit, least to most. "
            "At: its price at another budget.",
        )

    def _remarks(self) -> Iterator[str]:
        if unpriced := [each.unit for each in self._units if not each.points]:
            yield f"No price for {wording.listed(unpriced)}: no even fight with the rest was found."
        if (margin := math.expm1(self._units[0].margin)) > 1e-4:
            yield f"The dice leave each fitted price unsure by up to {math.ceil(100 * margin)}%."
        if outside := [each.unit for each in self._priced if each.is_off_its_worth]:
            yield (
                f"For {wording.listed(outside)}, the price is outside the worth by foe: armies "
                "come in whole members, and worth moves with their size. Trust it less."
            )
        moves = [
            (abs(math.log(other / each.points)), each, budget, other)
            for each in self._priced
            for budget, other in each.by_budget.items()
            if each.points
        ]
        move, each, budget, other = max(moves, key=lambda move: move[0])
        if move > math.log(TOLERANCE):
            yield (
                f"Prices depend on the budget: {each.unit} moves most, from {_points(each.points)} "
                f"to {_points(other)} at {_points(budget)} points a side."
            )
        elif len({len(each.by_budget) for each in self._priced}) == 1:
            yield f"No price moves by over {TOLERANCE - 1:.0%} at half or twice the budget."
        gaps = [(_first_less_second(each), each) for each in self._played]
        gap, (fight, fought) = max(gaps, key=lambda each: abs(each[0]))
        if abs(gap) > SEAT_MATTERS + 4 * fought.margin:
            yield (
                f"The side of the table matters, and prices average the two: against "
                f"{fight.against}, {fight.unit} wins {cell(fought.first.chance(0).value)} when "
                f"listed first and {cell(fought.second.chance(1).value)} when listed second."
            )
        stalled = [each for each in self._played if each.fought.chance(UNDECIDED).value > 0.25]
        if stalled:
            yield (
                f"In {wording.counted(len(stalled), 'matchup')}, such as {stalled[0].fight.unit} "
                f"against {stalled[0].fight.against}, over a quarter of battles are undecided. "
                "Only decided battles count."
            )

    def _matrix(self) -> Iterator[Block]:
        names, played = [each.unit for each in self._priced], self._both_ways()
        grid = [[played.get((row, column)) for column in names] for row in names]
        cells = [[_cell(each) for each in row] for row in grid]
        title = "The row's share of the wins at equal points"
        if len(names) <= WIDEST_TABLE:
            # Letters, since "4 Levy" would read as a head count.
            header = ["", *ascii_uppercase[: len(names)]]
            rows = [[f"{header[n + 1]}: {names[n]}", *row] for n, row in enumerate(cells)]
            yield Table(header, rows, f"{title}, played from both sides of the table.")
        else:
            yield Text("The exported `matchups` table has every figure.")
        shares = [[each.fought.share if each else 0.5 for each in row] for row in grid]
        marks = heat_map(shares, ("row", "column"))
        marks = replace(marks, labels=cells) if marks.labels else marks
        x, y = Scale("against", names=names), Scale(names=names)
        yield Chart(title, self._basis(), [marks], x, y, height=min(2.8 + 0.35 * len(names), 8))

    def _basis(self) -> str:
        return f"{self._about}, at {_points(self._budget)} points ({self.provenance.basis})"

    def _price_chart(self) -> Chart:
        """Each price as a bar, with today's and its range over the budgets."""
        units = self._priced
        at, points = range(len(units)), [each.points or 0 for each in units]
        spans = [[each.points or 0, *each.by_budget.values()] for each in units]
        lows, highs = [*map(min, spans)], [*map(max, spans)]
        marks: list[charts.Mark] = [
            charts.Bars([*at], points, charts.SKY, "suggested", width=0.6),
            charts.Ranges([*at], highs, name="at half to twice the budget", starts=lows, width=1.5),
        ]
        today = {n: each.today for n, each in enumerate(units) if each.today is not None}
        if today:
            dots = charts.Curve([*today], [*today.values()], charts.WARM, "today", width=0)
            marks.append(replace(dots, shape="diamond", size=8))
        ends = [max(highs[n], today.get(n, 0)) for n in at]
        for n in at:
            was = f" (today {_points(today[n])})" if n in today else ""
            marks.append(charts.Note(n, ends[n], f" {_points(points[n])}{was}", "right"))
        x = Scale("points for one member", low=0, high=(1.45 if today else 1.15) * max(ends))
        y, height = Scale(names=[each.unit for each in units]), 2.1 + 0.36 * len(units)
        return Chart("What each should cost", self._basis(), marks, x, y, True, height)


_BREAK_EVEN_COLUMNS = ["unit", "count", "low", "high", "against", "against_count"]


def _fields(unit: Suggested) -> Row:
    least, most = (end(unit.by_opponent, default=None) for end in (min, max))
    figures = {"points": unit.points, "least": least, "most": most}
    return figures | {"today": unit.today, "judgement": unit.judgement}


def _span(worths: Sequence[float]) -> str:
    ends = dict.fromkeys(_points(end(worths, default=None)) for end in (min, max))
    return " to ".join(ends)


def _first_less_second(played: PlayedFight) -> float:
    return played.fought.first.chance(0).value - played.fought.second.chance(1).value


def _cell(played: PlayedFight | None) -> str:
    if played is None:
        return "-"
    return cell(played.fought.share) if played.fought.decided else "none"
