"""Damage charts and tables, as a designer writes them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import yaml
from pydantic import BeforeValidator, PlainSerializer, PlainValidator, WithJsonSchema

from fairfight.engine.base.errors import Refusal, did_you_mean, shown
from fairfight.engine.base.wording import counted
from fairfight.engine.dice.d6 import parse_code
from fairfight.engine.rulesets import declaring
from fairfight.engine.schema.words import plain_key, to_whole

MAX_ROWS = 100
MAX_EFFECTS = 4  # in one row
MAX_MARGIN = 10_000

CASUALTY = ("casualties", "incapacitated", "mortally_wounded", "disabled")
OUTRIGHT = ("destroyed", "killed")
TABLES = ("light_damage", "heavy_damage")
WORDS = (
    *("nothing", "stunned", "wounded", "shields_blown", "ionized", "gun_lost", "weapon_lost"),
    *TABLES,
    *CASUALTY,
    *OUTRIGHT,
)
LOSSES = ("lose", "lose_maneuverability", "lose_shields")


class HitEffect(NamedTuple):
    """One thing a hit does: a word, or a loss of `amount` bands or dice."""

    name: str
    amount: int = 0

    def __str__(self) -> str:
        if self.name == "lose":
            return f"loses {counted(self.amount, 'band')}"
        if self.name in LOSSES:
            return f"-{self.amount}D {self.name.removeprefix('lose_')}"
        return self.name.replace("_", " ")


Effects = tuple[HitEffect, ...]


class ChartRow(NamedTuple):
    """A chart's effects for the margins from `low` to `high` (None: and above)."""

    low: int
    high: int | None
    effects: Effects = ()

    @property
    def margins(self) -> str:
        """The row's key: 0, 4-8 or 16+."""
        if self.high is None:
            return f"{self.low}+"
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"


def read_effects(written: Any) -> Effects:
    """The effects meant by `stunned`, `{lose: 1}` or a list of those."""
    items = written if isinstance(written, list | tuple) else [written]
    if not 1 <= len(items) <= MAX_EFFECTS:
        raise ValueError(f"List from 1 to {MAX_EFFECTS} effects; `nothing` is one.")
    return tuple(map(_read_effect, items))


def _read_effect(written: Any) -> HitEffect:
    if isinstance(written, HitEffect):
        return written
    if isinstance(written, Mapping):
        if len(written) != 1:
            raise ValueError("Write several effects as a list: [{lose: 1}, light_damage].")
        return _read_loss(*next(iter(written.items())))
    word = plain_key(written).removeprefix("all_") if isinstance(written, str) else ""
    if word not in WORDS:
        offer = did_you_mean(written, WORDS)
        raise ValueError(f"{shown(written)} is not an effect. {offer} Casualties are {{lose: 1}}.")
    return HitEffect(word)


def _read_loss(key: object, written: object) -> HitEffect:
    name = plain_key(str(key))
    if name not in LOSSES:
        raise ValueError(f"{shown(key)} is not an effect. {did_you_mean(key, LOSSES)}")
    if name == "lose":
        amount = to_whole(written)
        if not 1 <= amount <= MAX_ROWS:
            raise ValueError(f"`lose` takes from 1 to {MAX_ROWS} bands. For none, write `nothing`.")
        return HitEffect(name, amount)
    code = parse_code(written)
    if code.pips or not code.dice:
        raise ValueError(f"`{name}` takes whole dice, such as 1D or 2D.")
    return HitEffect(name, code.dice)


def _write_effects(effects: Effects) -> Any:
    written = [
        {name: amount if name == "lose" else f"{amount}D"} if name in LOSSES else name
        for name, amount in effects
    ]
    return written[0] if len(written) == 1 else written


@lru_cache(maxsize=256, typed=True)  # every edit of a scenario reads its charts again
def _read_margins(key: object) -> ChartRow:
    text = re.sub(r"\s", "", str(key)).lower()
    found = re.fullmatch(r"([0-9]{1,9})(?:(\+)|(?:[-\u2010-\u2015]|\.\.|to)([0-9]{1,9}))?", text)
    if not found:
        raise Refusal(f"{shown(key)} is not a range of margins such as 4-8 or 16+.", [str(key)])
    low, high = int(found[1]), int(found[3] or found[1])
    if not low <= high <= MAX_MARGIN:
        raise Refusal(f"Margins run from low to high, up to {MAX_MARGIN:,}.", [str(key)])
    return ChartRow(low, None if found[2] else high)


def _read_chart(written: Any) -> Any:
    """A chart in order of margin, once it is known to cover each margin from 1 up just once."""
    if not isinstance(written, Mapping) or not 1 <= len(written) <= MAX_ROWS:
        raise ValueError(f"A chart has 1 to {MAX_ROWS} rows, as in {{1-3: stunned, 4+: killed}}.")
    keyed = sorted(((_read_margins(key), key) for key in written), key=lambda pair: pair[0].low)
    (first, first_key), (last, last_key) = keyed[0], keyed[-1]
    if first.low > 1:
        raise _gap(ChartRow(1, first.low - 1), first_key)
    for (above, _), (row, key) in pairwise(keyed):
        if above.high is None or row.low <= above.high:
            overlap = f"Rows {above.margins} and {row.margins} overlap at a margin of {row.low}."
            raise Refusal(f"{overlap} Give each margin one row.", [str(key)])
        if row.low > above.high + 1:
            raise _gap(ChartRow(above.high + 1, row.low - 1), key)
    if last.high is not None:
        raise _gap(ChartRow(last.high + 1, None), last_key)
    return {row.margins: written[key] for row, key in keyed}


def _gap(missing: ChartRow, key: object) -> Refusal:
    fix = f"Widen a row, or add `{missing.margins}: nothing` if that is what you mean."
    return Refusal(f"The chart has a gap: no row covers {missing.margins}. {fix}", [str(key)])


def _read_table(written: Any) -> Any:
    if not isinstance(written, list | tuple) or not 1 <= len(written) <= MAX_ROWS:
        raise ValueError(f"A table is a list of 1 to {MAX_ROWS} equally likely results.")
    return written


def _read_table_entry(written: Any) -> Effects:
    effects = read_effects(written)
    if any(effect.name in TABLES for effect in effects):
        raise ValueError("A light or heavy damage table cannot call for another roll on one.")
    return effects


_WRITTEN = WithJsonSchema(
    {"type": ["string", "object", "array"], "examples": [*WORDS, {"lose": 1}]}
)
_ChartEntry = Annotated[
    Effects, PlainValidator(read_effects), PlainSerializer(_write_effects), _WRITTEN
]
_TableEntry = Annotated[
    Effects, PlainValidator(_read_table_entry), PlainSerializer(_write_effects), _WRITTEN
]
Chart = Annotated[dict[str, _ChartEntry], BeforeValidator(_read_chart)]
DamageTable = Annotated[tuple[_TableEntry, ...], BeforeValidator(_read_table)]


def rows_of(chart: Chart) -> tuple[ChartRow, ...]:
    """A chart's rows, lowest margin first."""
    return tuple(_read_margins(key)._replace(effects=effects) for key, effects in chart.items())


def chart_for(whom: str, rows: str) -> Any:
    """A chart's key, whose default is what a designer would get by writing these rows in braces."""
    chart = {margins: read_effects(row) for margins, row in yaml.safe_load(f"{{{rows}}}").items()}
    return declaring.key(chart, f"What each damage margin does to {whom}.")


def table_for(damage: str, results: str) -> Any:
    """A table's key, whose default is what a designer would get by listing these results."""
    table = tuple(map(read_effects, yaml.safe_load(f"[{results}]")))
    return declaring.key(table, f"The equally likely results of {damage}.")
