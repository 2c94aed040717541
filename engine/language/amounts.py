"""Reads what a stat, an option or a table is set to: whole numbers, dice, and a table's rows."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from math import inf
from typing import NamedTuple

from fairfight.engine.base.errors import Refusal, shown
from fairfight.engine.language.book import Amount
from fairfight.engine.language.calls import FUNCTIONS
from fairfight.engine.language.grammar import MAX_NUMBER
from fairfight.engine.language.placed import PlacedText, parse_placed
from fairfight.engine.language.program import NO_LINEUP, NO_RULES, compile_battle
from fairfight.engine.language.source import Source
from fairfight.engine.language.syntax import (
    Assign,
    Binary,
    Call,
    Dice,
    Expression,
    Name,
    Number,
    ScriptError,
    mistake,
    walk,
)
from fairfight.engine.schema.words import to_needed

_A_DIE = re.compile(r"(?<![^\W\d])d(?:[0-9%({]|f(?![^\W\dkd]))|[0-9)] ?d(?![^\W\d])", re.IGNORECASE)
_N = r"([-+]?[0-9][0-9,_]{0,20})"
_BETWEEN = re.compile(rf"{_N}(?: ?(?:-|\.\.|to) ?{_N})?")
_AT_LEAST = re.compile(
    rf"{_N} ?(?:\+|(?:or|and) (?:more|higher|over|above|up))|(?:>=|≥|at least) ?{_N}"
)
_AT_MOST = re.compile(
    rf"{_N} (?:or|and) (?:less|fewer|lower|under|below)|(?:<=|≤|at most|up to) ?{_N}"
)


class RefusedDice(Refusal):
    """A mistake in dice that a scenario gives, at a column of their own text."""

    def __init__(self, message: str, column: int) -> None:
        super().__init__(message)
        self.column = column


class RowRange(NamedTuple):
    """The numbers that a table's row is for; None is no limit."""

    low: int | None
    high: int | None

    @property
    def label(self) -> str:
        if self.low is None:
            return f"{self.high} or less"
        if self.high is None or self.high == self.low:
            return f"{self.low}{'+' * (self.high is None)}"
        return f"{self.low}{' to ' if self.low < 0 else '-'}{self.high}"


def has_dice(value: object) -> bool:
    """Whether a value is meant as dice, and not as a number or a word."""
    return isinstance(value, str) and bool(_A_DIE.search(value))


def read_number(value: object) -> int:
    """A whole number within the limit, which may be written as a roll to reach: `4+`."""
    try:
        number = to_needed(value)
    except ValueError as error:
        if not str(error).endswith("is not a whole number."):
            raise
        raise ValueError(f"{error} Write one such as 3, or dice such as 2d6 + 1.") from None
    if abs(number) > MAX_NUMBER:
        raise ValueError(f"{shown(value)} is too large: the limit is {MAX_NUMBER:,} either way.")
    return number


def read_dice(text: PlacedText) -> Expression:
    """Dice that mention no name. Raises ScriptError."""
    dice: Expression = parse_placed(text, "formula")
    for node in walk(dice):
        if isinstance(node, Name) or (isinstance(node, Call) and node.name not in FUNCTIONS):
            raise mistake(
                node.at,
                f"Only numbers and dice go here, such as `2d6 + 1`, and `{node.name}` is neither. "
                "To add a stat or an option to a roll, do that in a script.",
            )
    if not any(isinstance(node, Dice) for node in walk(dice)):
        raise mistake(dice.at, "There are no dice in this. Write a whole number, or dice.")
    # Compiling finds the other mistakes, such as too many dice, while their place is known.
    total = Assign(
        dice.at, Name(dice.at, "total"), "=", Binary(dice.at, "+", dice, Number(dice.at, 0))
    )
    compile_battle(replace(NO_RULES, setup=(total,)), NO_LINEUP)
    return dice


@lru_cache(maxsize=4096)
def amount_of(written: int | str) -> Amount:
    """The amount that a scenario's number, or the text of its dice, stands for."""
    if isinstance(written, int):
        return written
    try:
        return read_dice(PlacedText(Source(written, f"the dice {shown(written)}")))
    except ScriptError as error:
        raise RefusedDice(error.span.with_excerpt(error.cause), error.span.column) from None


def to_amount(value: object) -> int | str:
    """A scenario's number, or the text of its dice once they have been checked."""
    if not has_dice(value):
        return read_number(value)
    text = re.sub(r"\s", " ", str(value)).strip()
    amount_of(text)
    return text


def as_written(amount: Amount) -> int | str:
    """A number, or the text of some dice."""
    return amount if isinstance(amount, int) else amount.at.text


def row_ranges(keys: Iterable[str]) -> dict[str, RowRange]:
    """What each key of a table is for, in rising order. Refuses a gap or an overlap."""
    ranges = {}
    for key in keys:
        try:
            ranges[key] = row_range(key)
        except ValueError as error:
            raise Refusal(str(error), at=[key]) from None
    if not ranges:
        raise Refusal("A table needs rows, as in {1: 0, 2-3: d4, 4+: 2}.")
    rising = sorted(ranges.items(), key=lambda row: -inf if row[1].low is None else row[1].low)
    for (before, (_, high)), (key, (low, _)) in pairwise(rising):
        both = f"rows {shown(before)} and {shown(key)}"
        if high is None or low is None or low <= high:
            cause = f"The {both} overlap. Change one, so that each number has a single row."
            raise Refusal(cause, at=[key])
        if low > high + 1:
            gap = RowRange(high + 1, low - 1).label
            cause = f"There is a gap between the {both}. Add a row for `{gap}`, or widen one."
            raise Refusal(cause, at=[key])
    return dict(rising)


def row_range(key: str) -> RowRange:
    """The numbers meant by `1`, `2-3`, `4+` or `-2 or less`."""
    text = " ".join(re.sub("[\u2010-\u2015\u2212]", "-", key[:80]).lower().split())
    text = re.sub(r"(?<=[a-z])[-_]|[-_](?=[a-z])", " ", text) if "to-" not in text else text
    if found := _AT_LEAST.fullmatch(text):
        return RowRange(read_number(found[1] or found[2]), None)
    if found := _AT_MOST.fullmatch(text):
        return RowRange(None, read_number(found[1] or found[2]))
    if not (found := _BETWEEN.fullmatch(text)):
        raise ValueError(f"{shown(key)} cannot head a row. Write 1, 2-3, 4+ or -2 or less.")
    low, high = read_number(found[1]), read_number(found[2] or found[1])
    if low > high:
        raise ValueError(f"{shown(key)} runs backwards. Write `{RowRange(high, low).label}`.")
    return RowRange(low, high)
