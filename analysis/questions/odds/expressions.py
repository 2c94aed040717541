"""The odds of plain dice: any roll that a rulebook can make, alone or against another."""

import math
import re

import numpy as np

from fairfight.analysis.questions.odds.answer import (
    Odds,
    RollTotals,
    WantedTotals,
    beating,
    difficulty_in,
    repeating,
)
from fairfight.analysis.questions.odds.limits import all_listed, limits
from fairfight.analysis.questions.odds.reading import plain_errors, read_roll
from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.dice.pools import Distribution, limited_work
from fairfight.engine.language.dice import is_test
from fairfight.engine.language.program import distribution
from fairfight.engine.language.syntax import Binary, Conditional, Dice, Expression, Name, walk

_MOST_SECONDS = 1.0
_AIMS = {
    ">=": lambda n: WantedTotals(n),
    ">": lambda n: WantedTotals(n + 1),
    "<=": lambda n: WantedTotals(-math.inf, n),
    "<": lambda n: WantedTotals(-math.inf, n - 1),
    "==": lambda n: WantedTotals(n, n),
    "!=": lambda n: WantedTotals(n, n, outside=True),
}
_EXPLOSIONS = {
    "!": "With `!`, the top face adds another die.",
    "!!": "With `!!`, the top face is rolled again and added to the same die.",
}


def expression_odds(sides: list[str], need: int | None, wild_die: str) -> Odds:
    """`sides` is the roll, and whatever stands after `vs`."""
    if len(sides) > 2 or not all(sides):
        raise InputError("A roll has one 'vs' at most, between two rolls or numbers: 2d6 vs d12.")
    sides = [re.sub(r"(?i)(?<=[0-9]) ?d ?(?=[0-9])", "d", side) for side in sides]
    if ending := re.fullmatch(r"(?i)(.*)((?:>=|\u2265) ?[0-9]+ ?(?:\+|or [mhb]\w+))", sides[0]):
        sides[:1] = [ending[1].strip(), ending[2]]
    if len(sides) == 2 and (difficulty := difficulty_in(sides[1])) is not None:
        sides, need = sides[:1], difficulty + (need or 0)
    text = " vs ".join(sides)
    with plain_errors(), limited_work(_MOST_SECONDS):
        first, *others = map(read_roll, sides)
        if isinstance(first, Binary) and not others and _compares_numbers(first):
            roll, deed = _compared(text, first, need)
        elif any(map(_is_switch, [first, *others])):
            if others or need is not None:
                raise _already_a_test(text)
            roll, deed = _totals(text, WantedTotals(1), first), f"{text} holds"
            roll.counts = "result"
            roll.in_words += " Yes counts as 1, and no as 0."
        elif others:
            roll, deed = (
                _totals(text, WantedTotals(need or 0), first, *others),
                beating(sides[0], sides[1], need),
            )
        else:
            roll = _totals(text, None if need is None else WantedTotals(need), first)
            deed = f"{text} rolls {roll.aim}"
    return Odds(roll, deed, repeating(text, need, wild_die))


def _is_switch(node: Expression) -> bool:
    if isinstance(node, Conditional):
        return _is_switch(node.then)
    return is_test(node) or isinstance(node, Name)


def _compares_numbers(node: Binary) -> bool:
    return node.operator in _AIMS and not _is_switch(node.left) and not _is_switch(node.right)


def _dice_in(*rolls: Expression) -> list[Dice]:
    return [node for node in walk(rolls) if isinstance(node, Dice)]


def _already_a_test(text: str) -> InputError:
    return InputError(f"{shown(text)} already says what to roll. Give it no number to reach.")


def _compared(text: str, test: Binary, by: int | None) -> tuple[RollTotals, str]:
    """`3d6 > 10` as the totals of 3d6, and `2d6 > d12` as margins."""
    if by is not None and not test.operator.startswith(">"):
        raise _already_a_test(text)
    left, right, by = test.left, test.right, by or 0
    if _dice_in(right):
        roll = _totals(text, _AIMS[test.operator](by), left, right)
        return roll, f"{text} holds" + f" with {by} to spare" * bool(by)
    number = int(distribution(right).values[0])
    roll = _totals(text, _AIMS[test.operator](number + by), left)
    if isinstance(left, Dice) and limits(left.count).high > 1 and not left.keep:
        roll.in_words += f" The total is compared; to count dice, write count({text})."
    return roll, f"{left.at.text} rolls {roll.aim}"


def _chances(roll: Expression) -> Distribution:
    """A sum is added up part by part, which is far less work than pairing off their totals."""
    if not isinstance(roll, Binary) or roll.operator not in ("+", "-"):
        return distribution(roll)
    if _is_switch(roll.left) or _is_switch(roll.right):
        return distribution(roll)  # for its refusal
    left, right = _chances(roll.left), _chances(roll.right)
    return left.plus(right if roll.operator == "+" else right.scored(np.negative))


def _totals(text: str, aim: WantedTotals | None, *rolls: Expression) -> RollTotals:
    """The totals of one roll, or the margins of the first of two."""
    totals, ends = _chances(rolls[0]), limits(rolls[0])
    for other in rolls[1:]:
        totals = totals.plus(_chances(other).scored(np.negative))
        ends = ends.minus(limits(other))
    dice = _dice_in(*rolls)
    marks = [words for mark, words in _EXPLOSIONS.items() if any(d.explode == mark for d in dice)]
    words = " ".join(["Plain dice, with no wild die." if dice else "No dice are rolled.", *marks])
    if code := re.fullmatch(r"(?i)([0-9]+)d6( ?[-+] ?[0-9]+)?", text):
        words += f" For the D6 System's, write {code[1]}D{code[2] or ''}."
    roll = RollTotals(text, "margin" if rolls[1:] else "total", totals, aim, words)
    roll.limits = None if all_listed(*rolls) else ends
    roll.remark = "dice explode" * bool(marks)
    if rolls[1:]:
        roll.add_margins()
    return roll
