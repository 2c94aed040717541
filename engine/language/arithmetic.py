"""Builds formulas, working out at once whatever is already known."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from fairfight.engine.contract.scripts import LARGEST, Fixed, Formula, Local, Operation, Within
from fairfight.engine.play.scripts.operations import ARITHMETIC, COMPARISONS
from fairfight.engine.play.tables.widths import narrowest

WIDEST = 2**62
"""How far from 0 a result may be on its way to a stat or a local."""


def reach(formula: Formula) -> int:
    """How far from 0 a formula's result can be."""
    match formula:
        case int():
            return abs(formula)
        case Operation() | Local():
            return formula.reach
        case Fixed():
            return int(np.abs(formula.values.astype(np.int64)).max())
        case Within():
            return max(abs(formula.low), abs(formula.high))
    return LARGEST


def reach_of(name: str, operands: Sequence[Formula]) -> int:
    """How far from 0 an operation's result, or an operand, can be."""
    reaches = [reach(operand) for operand in operands]
    if name in ("+", "-"):
        return sum(reaches)
    return max(*reaches, reaches[0] * reaches[-1] if name == "*" else 0)


def operation(name: str, *operands: Formula) -> Formula:
    """Arithmetic, a comparison or `not`. A divisor must not be able to be 0."""
    known = [operand for operand in operands if isinstance(operand, int)]
    if len(known) == len(operands):
        if name == "not":
            return not known[0]
        result: int = (ARITHMETIC | COMPARISONS)[name](*known).item()
        return result
    if name in COMPARISONS and isinstance(stat := operands[0], Fixed) and len(known) == 1:
        return fixed(COMPARISONS[name](stat.values, known[0]).tolist(), stat.index)
    if name in ("+", "-") and isinstance(operands[1], int) and operands[1] == 0:
        return operands[0]
    return Operation(name, operands, reach_of(name, operands) if name in ARITHMETIC else 1)


def both(first: Formula, second: Formula) -> Formula:
    """`first and second`"""
    if isinstance(first, int):
        return second if first else False
    return first if second is True else Operation("and", (first, second), 1)


def all_of(tests: Iterable[Formula]) -> Formula:
    """Whether every test holds."""
    return reduce(both, [True, *tests])


def either(first: Formula, second: Formula) -> Formula:
    """`first or second`"""
    if isinstance(first, int):
        return True if first else second
    return first if second is False else Operation("or", (first, second), 1)


def choice(test: Formula, then: Formula, otherwise: Formula) -> Formula:
    """`then if test else otherwise`"""
    if isinstance(test, int):
        return then if test else otherwise
    return Operation("if", (test, then, otherwise), max(reach(then), reach(otherwise)))


def fixed(values: Sequence[int], index: Formula) -> Formula:
    """The value at a place in a list that never changes."""
    if len(set(values)) <= 1:
        return values[0] if values else 0
    if isinstance(index, int):
        return values[index]
    table = np.array(values, np.bool_ if type(values[0]) is bool else np.int64)
    return Fixed(table if table.dtype == np.bool_ else narrowest(table), index)
