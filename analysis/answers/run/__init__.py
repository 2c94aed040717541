"""The answer to `run`: who wins, how fast, and at what cost."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from fairfight.analysis.answers.answer import Answer, Provenance, draw
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.answers.run import charts, fates, points, tables
from fairfight.analysis.answers.run.verdict import (
    always_fall,
    band,
    remarks,
    start_in_words,
    verdict,
    way_in_words,
)
from fairfight.analysis.document.blocks import Block, Bullets, Fold, Heading, Table, Text
from fairfight.analysis.document.charts import Chart
from fairfight.analysis.stats.record import REMOTE, SIDES, Rate, Record, losses
from fairfight.analysis.stats.wording import counted, interval, number
from fairfight.engine.base.errors import InputError, did_you_mean, shown
from fairfight.engine.base.estimates import ROUNDING, Estimate
from fairfight.engine.play.tally import Force

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from fairfight.engine.scenario.scenario import Scenario


_MOST_ROWS = 24
_MOST_ROUNDS = 6
_GIVE_OR_TAKE = "Give or take"


class Result(Answer):
    """A scenario's outcomes, lengths and casualties.

    In its tables, `low` and `high` say how sure a figure is (a 95% interval), and `p10` and `p90`
    how much it swings from battle to battle.
    """

    def __init__(self, record: Record, provenance: Provenance) -> None:
        self.record = record
        self.provenance = provenance

    @property
    def verdict(self) -> str:
        return verdict(self.record, self.provenance.withdrawal)

    @cached_property
    def tables(self) -> Tables:
        return {name: self._table(name) for name in tables.COLUMNS}

    @property
    def outcomes(self) -> "DataFrame":
        """The chance of each side's win, of both sides being out and of no decision."""
        return self._table("outcomes")

    def _table(self, name: str) -> "DataFrame":
        return frame(tables.rows(self.record, name), tables.COLUMNS[name])

    @property
    def scenario(self) -> "Scenario":
        """The scenario that was played. This alone needs its ruleset to be at hand."""
        from fairfight.engine.scenario.scenario import Scenario

        return Scenario.from_dict(self.record.setting.scenario)

    def body(self) -> list[Block]:
        return list(_body(self.record))

    def to_dict(self) -> dict[str, Any]:
        heading = {"name": self.record.setting.name, "verdict": self.verdict}
        return heading | self.provenance.to_dict() | tables.summary(self.record)

    def main_chart(self) -> Chart:
        return charts.outcomes(self.record)

    def plot_lengths(self, ax: "Axes | None" = None) -> "Axes":
        """The Axes, showing when battles end and how."""
        return draw(charts.lengths(self.record), ax)

    def plot_casualties(self, ax: "Axes | None" = None, *, side: str | None = None) -> "Axes":
        """The Axes, showing both sides' strength by round, or that of one side's units."""
        sides = self.record.setting.sides
        if side is not None and side not in sides:
            raise InputError(f"There is no side named {shown(side)}. {did_you_mean(side, sides)}")
        if side is None:
            return draw(charts.casualties(self.record), ax)
        number = sides.index(side)
        own = charts.of_units(self.record, number) or [charts.casualties(self.record, number)]
        return draw(own[-1], ax)

    def _saved(self) -> dict[str, Any]:
        tally = self.record.tally
        return {
            "fairfight": "run",
            "format": 1,
            "provenance": asdict(self.provenance),
            "setting": asdict(self.record.setting),
            "endings": [[*ending, weight] for ending, weight in tally.endings.items()],
            "strengths": [
                [*force, [[*key, weight] for key, weight in totals.items()]]
                for force, totals in tally.strengths.items()
            ],
            "figures": [[*force, *key, total] for (force, *key), total in tally.figures.items()],
            "events": [[*event, weight] for event, weight in tally.events.items()],
            "covariances": [[*map(list, pair), value] for pair, value in tally.covariances.items()],
            "ways": [[*key, weight] for key, weight in tally.ways.items()],
            "counts": [[*force, *key, weight] for (force, *key), weight in tally.counts.items()],
            "standing": [
                [*force, *key, weight]
                for force, totals in tally.standing.items()
                for key, weight in sorted(totals.items())
            ],
            "fates": [[*force, *key, weight] for (force, *key), weight in tally.fates.items()],
            "standing_in_wins": [[*f, up, w] for (f, up), w in tally.standing_in_wins.items()],
            "befallen": [[*key, weight] for key, weight in tally.befallen.items()],
            "copies": sorted(map(list, tally.copies)),
        }


def _body(record: Record) -> Iterator[Block]:
    """Every block of a result's body."""
    yield _outcomes(record)
    yield from fates.blocks(record)
    yield charts.outcomes(record)
    if lines := remarks(record):
        yield Bullets(lines)
    if record.ends_by("fled", "objective"):
        yield _ways(record)
    yield from points.blocks(record, _MOST_ROWS)
    if len(record.finished_lengths) > 1:
        yield charts.lengths(record)
    if record.bloodless:
        yield from _flights(record)
    else:
        yield Heading("Casualties")
        yield from _survivors(record)
        yield from _flights(record)
        yield charts.casualties(record)
        for side in 0, 1:
            yield from charts.of_units(record, side)
        yield _by_round(record)
        yield from _aftermath(record)
    if any(rate.per_battle.value for rate in record.rates):
        yield Heading("Along the way")
        yield from _events(record)


def _outcomes(record: Record) -> Table:
    rows = [([name], p) for name, p in zip(_outcome_names(record), record.outcomes, strict=True)]
    no_winner = [(name, chance) for name, chance in rows[2:] if chance.value >= REMOTE]
    return _chances(record, ["Outcome"], [*rows[:2], *no_winner])


def _ways(record: Record) -> Table:
    names = _outcome_names(record)
    likeliest = sorted(record.ways.items(), key=lambda item: (item[0][0], -item[1].rounded))
    rows = [([names[key[0]], way_in_words(record, *key)], p) for key, p in likeliest]
    return _chances(record, ["Outcome", "How"], rows, "How battles are decided")


def _outcome_names(record: Record) -> list[str]:
    both = "Both sides fall" if always_fall(record) else "Both sides out"
    return [*(f"Win for {side}" for side in record.setting.sides), both, "Undecided"]


def _chances(
    record: Record, header: list[str], rows: list[tuple[list[str], Estimate]], caption: str = ""
) -> Table:
    """A table whose rows end in a chance and, if it is sampled, its interval."""
    width = len(header) + 1 + bool(record.trials)
    cells = [[*names, str(p), interval(p.low, p.high)][:width] for names, p in rows]
    return Table([*header, "Chance", "How sure (95%)"][:width], cells, caption)


def _mean(mean: Estimate) -> str:
    return number(mean.value, mean.margin)


def _capped(table: Table, name: str) -> Iterator[Block]:
    yield Table(table.header, table.rows[:_MOST_ROWS], table.caption)
    if (more := len(table.rows) - _MOST_ROWS) > 0:
        yield Text(f"The exported {name} table has the other {counted(more, 'row')}.")


def _survivors(record: Record) -> Iterator[Block]:
    def row(force: Force, *names: str) -> list[str]:
        left = record.survivors(force)
        figures = [start_in_words(record, force), _mean(left.mean), band(left)]
        return [*names, *figures, str(record.wiped_out(force))]

    sides = record.setting.sides
    header = ["Start", "Average left", "How swingy (10-90%)", "Wiped out"]
    caption = f"{record.setting.strength_name.capitalize()} left at the end"
    yield Table(["Side", *header], [row(side, sides[side.side]) for side in SIDES], caption)
    units = [unit for side in (0, 1) if len(each := record.units(side)) > 1 for unit in each]
    if units:
        rows = [row(unit, _unit_name(record, unit)) for unit in units]
        yield from _capped(Table(["Unit", *header], rows), "unit_survivors")


def _flights(record: Record) -> Iterator[Block]:
    """Those who left the fight, apart from casualties and from those who stayed."""

    def row(force: Force, name: str) -> list[str]:
        lost, variance = losses(record.tally, force)
        change = Estimate(abs(lost) if abs(lost) > ROUNDING else 0.0, record.trials, variance)
        gone = "gains " * (lost < -ROUNDING) + _mean(change)
        return [name, gone, _mean(record.fled(force)), str(record.any_fled(force))]

    if all(record.any_fled(side).value < REMOTE for side in SIDES):
        return
    setting, header = record.setting, ["Average lost", "Average fled", "Any fled"]
    rows = [row(side, setting.sides[side.side]) for side in SIDES]
    caption = f"{setting.strength_name.capitalize()} lost and fled; those who fled are survivors"
    yield Table(["Side", *header], rows, caption)
    units = [unit for side in (0, 1) if len(each := record.units(side)) > 1 for unit in each]
    if rows := [row(u, _unit_name(record, u)) for u in units if record.any_fled(u).value]:
        yield from _capped(Table(["Unit", *header], rows), "unit_fled")


def _unit_name(record: Record, force: Force) -> str:
    return f"{force.unit} ({record.setting.sides[force.side]})"


def _by_round(record: Record) -> Fold:
    setting, last = record.setting, record.horizon
    step = next(s for s in _steps() if last <= s * _MOST_ROUNDS)
    numbers = sorted({1, *range(step, last - step // 2, step), last})
    curves = [record.curve(side, last) for side in SIDES]
    rows = [
        [str(n), *(cell for c in curves for cell in (_mean(c[n].mean), band(c[n])))]
        for n in numbers
    ]
    header = [cell for side in setting.sides for cell in (side, "10-90%")]
    title = (
        f"{setting.strength_name.capitalize()} left, {setting.round_name} by {setting.round_name}"
    )
    return Fold(title, [Table([setting.round_name.capitalize(), *header], rows)])


def _steps() -> Iterator[int]:
    return (digit * 10**power for power in range(12) for digit in (1, 2, 5))


def _aftermath(record: Record) -> Iterator[Block]:
    figures = record.aftermath

    def cells(force: Force, names: Sequence[str]) -> list[str]:
        own = figures.get(force, {})
        return [_mean(own[name]) if name in own else "-" for name in names]

    def happened(forces: Sequence[Force]) -> list[str]:
        means = [each for force in forces for each in figures.get(force, {}).items()]
        seen = {name for name, mean in means if mean.value}
        return [name for name in dict(means) if name in seen]

    if names := happened(SIDES):
        survivors = ["survivors", *(_mean(record.survivors(side).mean) for side in SIDES)]
        rows = zip(names, *(cells(side, names) for side in SIDES), strict=True)
        yield Table(["On average", *record.setting.sides], [survivors, *rows], "Who comes home")
    units = [force for force in figures if force.unit]
    if (len(units) > 2 or not names) and (names := happened(units)):
        table = Table(["Unit", *names], [[_unit_name(record, u), *cells(u, names)] for u in units])
        yield Fold("Who comes home, by unit", list(_capped(table, "unit_aftermath")))


def _events(record: Record) -> Iterator[Block]:
    """The whole battle's events, a table for each kind of occasion (checks, say), then the rest."""
    happened = [rate for rate in record.rates if rate.per_battle.value]
    rates = {rate.event[:3]: rate for rate in happened}
    during: dict[Rate, list[Rate]] = {}
    for rate in record.rates:
        side, who, _, per = rate.event
        if occasion := rates.get((side, who, per)):
            during.setdefault(occasion, []).append(rate)
    placed = {rate for occasion, kinds in during.items() for rate in (occasion, *kinds)}
    general = [rate for o, kinds in during.items() if not _who(record, o) for rate in kinds]
    general = [rate for rate in general if rate.per_battle.value]
    if general:
        yield Bullets([_sentence(rate) for rate in general])
    for name in dict.fromkeys(o.event.what for o in during if _who(record, o)):
        rows = {o: kinds for o, kinds in during.items() if o.event.what == name and _who(record, o)}
        yield from _capped(_per_occasion(record, name, rows), "events")
    if rest := [rate for rate in happened if rate not in placed]:
        yield from _capped(_per_battle_table(record, rest), "events")


def _per_battle_table(record: Record, rates: list[Rate]) -> Table:
    """Events of one kind together. If they will not all fit, each kind's commonest come first."""
    kinds: dict[str, list[Rate]] = {}
    for rate in rates:
        kinds.setdefault(rate.event.what, []).append(rate)
    ranks = {
        rate: rank
        for alike in kinds.values()
        for rank, rate in enumerate(sorted(alike, key=lambda rate: -rate.per_battle.rounded))
    }
    shown = set(sorted(ranks, key=ranks.__getitem__)[:_MOST_ROWS])
    rows = [
        [
            _who(record, r) or "the battle",
            r.event.what,
            _per_battle(r),
            _rounded_up(_margin(r.per_battle)),
        ]
        for r in sorted(chain(*kinds.values()), key=lambda rate: rate not in shown)
    ]
    columns = slice(
        0 if any(_who(record, rate) for rate in rates) else 1,
        None if any(_margin(rate.per_battle) for rate in rates) else -1,
    )
    header = ["Who", "What", "Times per battle", _GIVE_OR_TAKE]
    return Table(header[columns], [row[columns] for row in rows])


def _sentence(rate: Rate) -> str:
    what, margin = _capital(rate.event.what), 100 * _margin(rate.rate)
    doubt = f", give or take {_rounded_up(margin)}" if margin else ""
    return f"{what}: {_per_100(rate)} in every 100{doubt}."


def _margin(estimate: Estimate | None) -> float:
    """How far its interval reaches; 0 if it is exact or has none."""
    return estimate.margin if estimate and math.isfinite(estimate.margin) else 0.0


def _rounded_up(margin: float) -> str:
    """A margin to one significant figure, and never less than it is."""
    if not margin:
        return "-"
    power = math.floor(math.log10(margin))
    return f"{math.ceil(margin / 10**power) * 10**power:,.{max(-power, 0)}f}"


def _per_occasion(record: Record, name: str, during: dict[Rate, list[Rate]]) -> Table:
    """How often each event happens to each party in 100 of its occasions of this name."""
    kinds = list(dict.fromkeys(rate.event.what for rates in during.values() for rate in rates))
    varies = any(_per_battle(occasion) != "1" for occasion in during)
    margins = {o: max(100 * _margin(rate.rate) for rate in rates) for o, rates in during.items()}
    unsure = any(margins.values())
    rows = []
    for occasion, rates in during.items():
        cells = {rate.event.what: _per_100(rate) for rate in rates}
        figures = [cells.get(kind, "-") for kind in kinds]
        figures += [_rounded_up(margins[occasion])] * unsure + [_per_battle(occasion)] * varies
        rows.append([_who(record, occasion), *figures])
    header = [*_headings(kinds), *[_GIVE_OR_TAKE] * unsure, *[f"{name} per battle"] * varies]
    # Not percentages: an event may happen twice on one occasion, as two triumphs on a check.
    caption = f"In every 100 {name}" + " sampled" * bool(record.trials)
    return Table([_capital(heading) for heading in header], rows, caption)


def _headings(kinds: list[str]) -> list[str]:
    """A heading for who, then each kind; a verb that they share is said once: "who chooses"."""
    verbs, _, rests = zip(*(kind.partition(" ") for kind in kinds), strict=True)
    shared = len(kinds) > 1 and len(set(verbs)) == 1 and all(rests)
    return [f"who {verbs[0]}", *rests] if shared else ["who", *kinds]


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _who(record: Record, rate: Rate) -> str:
    """Whom an event happens to; nobody, if it belongs to the whole battle."""
    side, who, *_ = rate.event
    owner = "" if side is None else record.setting.sides[side]
    return f"{who} ({owner})" if who and owner and who != owner else who or owner


def _per_battle(rate: Rate) -> str:
    return number(rate.per_battle.value, _margin(rate.per_battle), decimals=2)


def _per_100(rate: Rate) -> str:
    if rate.rate is None:
        return "-"
    # With no interval to go by, the digits are those that so many occasions would support.
    value, high, trials = rate.rate.value, rate.rate.high, rate.rate.trials
    occasions = trials * rate.per_battle.value / value if trials and value else math.inf
    return number(100 * value, 100 * (occasions**-0.5 if math.isnan(high) else rate.rate.margin))
