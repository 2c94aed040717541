"""Will my party survive? Each individual's fates, as blocks, a chart, rows and JSON."""

from collections.abc import Iterator
from typing import Any

from fairfight.analysis.document import charts
from fairfight.analysis.document.blocks import Block, Fold, Table, Text
from fairfight.analysis.document.charts import Chart, Curve, Scale
from fairfight.analysis.stats.fates import FateChances
from fairfight.analysis.stats.record import REMOTE, Record
from fairfight.analysis.stats.wording import counted, listed
from fairfight.engine.base.estimates import Estimate, to_fields
from fairfight.engine.contract.fates import Severity
from fairfight.engine.play.tally import Force

Row = dict[str, Any]

MOST_ROWS = 24
MOST_COLUMNS = 5  # so few individuals get a column each, which makes a narrower table
_KEYS = {Severity.DEAD: "any_dead", Severity.DYING: "any_dying", Severity.DOWN: "any_down"}
_DASHES: tuple[charts.Dash, ...] = ("solid", "dashed", "dotted", "dash-dot")


def blocks(record: Record) -> Iterator[Block]:
    """Each side's fates, folded where they say little."""
    fates = FateChances(record)
    for side, name in enumerate(record.setting.sides):
        if _is_news(fates, side):
            yield from _of_side(fates, side)
        elif fates.individuals(side):
            yield Fold(f"Fates for {name}, one by one", list(_of_side(fates, side)))


def headlines(record: Record) -> list[str]:
    """The chance that anyone dies or goes down, for each side of several named characters."""
    fates = FateChances(record)
    return [
        _any_in_words(fates, side)
        for side in (0, 1)
        if len(everyone := fates.individuals(side)) > 1 and record.tally.copies.isdisjoint(everyone)
    ]


def _is_news(fates: FateChances, side: int) -> bool:
    """Not if it has only copies, or one unit that can only stand or fall, as the outcomes tell."""
    says_more = len(fates.individuals(side)) > 1 or len(fates.any_of(side)) > 1
    return fates.has_characters(side) and says_more


def _of_side(fates: FateChances, side: int) -> Iterator[Block]:
    name, everyone = fates.record.setting.sides[side], fates.individuals(side)
    if len(everyone) > 1:
        yield Text(_any_in_words(fates, side))
    chances = {force: fates.of(force) for force in everyone[:MOST_ROWS]}
    met = dict.fromkeys(fate for own in chances.values() for fate in own)
    shown = [f for f in met if any(_happens(own.get(f)) for own in chances.values())]
    in_wins = _happens(fates.record.outcomes[side])
    rows = [
        [force.unit, *(_cell(own.get(fate)) for fate in shown)]
        + [_cell(fates.standing_in_wins(force))] * in_wins
        for force, own in chances.items()
    ]
    header = ["Who", *(fate.replace("_", " ").capitalize() for fate in shown)]
    header += ["Standing, if they win"] * in_wins
    if len(rows) <= MOST_COLUMNS:
        header, *rows = map(list, zip(["Fate", *header[1:]], *rows, strict=True))
    yield Table(header, rows, f"How the fight ends for {name}")
    if (more := len(everyone) - MOST_ROWS) > 0:
        yield Text(f"The exported fates table has the other {counted(more, 'individual')}.")


def _happens(chance: Estimate | None) -> bool:
    return chance is not None and chance.value >= REMOTE


def _cell(chance: Estimate | None) -> str:
    return "-" if chance is None else str(chance)


def _any_in_words(fates: FateChances, side: int) -> str:
    """The gravest thing first, then each lesser one that is likelier."""
    everyone = [force.unit for force in fates.individuals(side)]
    who = listed(everyone, "or") if len(everyone) == 2 else f"any of {listed(everyone)}"
    if len(everyone) > 6:
        who = f"any of the {len(everyone):,} individuals of {fates.record.setting.sides[side]}"
    chances, sentences = fates.any_of(side), []
    dead, dying, down = (chances.get(each) for each in _KEYS)
    if dead:
        sentences.append(f"The chance that {who} dies is {dead}.")
        if dying and str(dying) != str(dead):
            sentences.append(f"Counting those left dying, it is {dying}.")
    elif dying:
        sentences.append(f"The chance that {who} is left dying is {dying}.")
    if str(down) != str(dying or dead):
        sentences.append(f"The chance that {'anyone' if sentences else who} goes down is {down}.")
    return " ".join(sentences)


def standing_chart(record: Record, side: int, about: str) -> Chart | None:
    """Each individual's chance of still standing, by round; None where that says little."""
    fates, setting = FateChances(record), record.setting
    if not _is_news(fates, side):
        return None
    everyone = sorted(fates.individuals(side), key=record.tally.copies.__contains__)
    shown, rounds = everyone[: len(charts.SERIES)], list(range(record.horizon + 1))
    marks = [
        Curve(
            rounds,
            [chance.value for chance in fates.curve(force, record.horizon)],
            charts.SERIES[place],
            force.unit,
            width=2.4,
            dash=_DASHES[place % len(_DASHES)],
        )
        for place, force in enumerate(shown)
    ]
    some = f" (the first {len(shown)} of {len(everyone)})" * (shown != everyone)
    x = Scale(setting.round_name.capitalize(), "whole", 0, record.horizon)
    y = Scale("Chance still standing", "share", -0.03, 1.03)
    return Chart(f"Who is still standing for {setting.sides[side]}{some}", about, marks, x, y)


def _everyone(fates: FateChances) -> Iterator[tuple[Row, Force]]:
    for side, name in enumerate(fates.record.setting.sides):
        yield from (({"side": name, "unit": f.unit}, f) for f in fates.individuals(side))


def fate_rows(record: Record, *, in_wins: bool) -> Iterator[Row]:
    fates = FateChances(record)
    for who, force in _everyone(fates):
        for fate, chance in fates.of(force, in_wins=in_wins).items():
            yield {**who, "fate": fate, **to_fields(chance)}


def standing_rows(record: Record) -> Iterator[Row]:
    fates = FateChances(record)
    for who, force in _everyone(fates):
        for number, chance in enumerate(fates.curve(force, record.last_round)):
            yield {**who, "round": number, **to_fields(chance)}


def by_side(record: Record, *, in_wins: bool) -> Row:
    """The fates by side, individual and name."""
    found: Row = {}
    for row in fate_rows(record, in_wins=in_wins):
        found.setdefault(row.pop("side"), {}).setdefault(row.pop("unit"), {})[row.pop("fate")] = row
    return found


def any_of(record: Record, side: int) -> Row:
    """What may befall at least one of a side's individuals; nothing if it has none."""
    chances = FateChances(record).any_of(side)
    return {_KEYS[severity]: to_fields(chance) for severity, chance in chances.items()}
