"""How far rounds must be counted.

A counter that went on for ever would make every round a new state, which ruins exact solving and
hides stalemates. So it stops at the first round that no formula can tell from any later one.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from fairfight.engine.base.limits import MAX_ROUNDS
from fairfight.engine.contract.scripts import (
    Fixed,
    Formula,
    Operation,
    Part,
    Read,
    Tell,
    Variable,
    Watch,
    Within,
    inner_parts,
)
from fairfight.engine.play.scripts.formulas import Calculator, Mishap, Numbers
from fairfight.engine.play.tables.arrays import Value

_MOST_CASES = 200


class _EveryRound(Numbers):
    """A battle at each round."""

    def __len__(self) -> int:
        return MAX_ROUNDS + 1

    def read(self, variable: Variable | None, index: Value) -> Value:
        return np.arange(len(self), dtype=np.int32)


def last_round_told_apart(script: object, counter: Variable) -> int:
    """The round at which the counter may stop; 0 if these instructions never read it."""
    cases = {repr(case): case for part in _about_rounds(script, counter) for case in _cases(part)}
    return max(map(_last_change, cases.values()), default=0)


def _about_rounds(part: object, counter: Variable) -> Iterator[Part]:
    """The largest formulas that read the counter, and nothing else that can change."""
    for inner in inner_parts(part):
        leaves = list(_leaves(inner))
        if all(isinstance(leaf, Fixed) or _reads(leaf, counter) for leaf in leaves):
            if any(_reads(leaf, counter) for leaf in leaves):
                yield inner
            for leaf in leaves:
                yield from _about_rounds(leaf, counter)
        elif not isinstance(inner, Tell | Watch):
            yield from _about_rounds(inner, counter)


def _reads(part: Part, counter: Variable) -> bool:
    return isinstance(part, Read) and part.variable is counter


def _leaves(part: object) -> Iterator[Part]:
    if isinstance(part, Operation | Within):
        for operand in part.operands if isinstance(part, Operation) else [part.value]:
            yield from _leaves(operand)
    elif isinstance(part, Part):
        yield part


def _cases(part: Part) -> list[Formula]:
    """A formula for each mix of the values that its fixed stats have."""
    stats = [leaf for leaf in _leaves(part) if isinstance(leaf, Fixed)]
    values = [np.unique(stat.values).tolist() for stat in stats]
    if math.prod(map(len, values)) > _MOST_CASES:
        return [next(leaf for leaf in _leaves(part) if isinstance(leaf, Read))]
    return [_filled(part, dict(zip(stats, mix, strict=True))) for mix in product(*values)]


def _filled(part: object, values: dict[Fixed, int]) -> Formula:
    match part:
        case Fixed():
            return values[part]
        case Operation():
            return replace(part, operands=tuple(_filled(each, values) for each in part.operands))
        case Within():
            return replace(part, value=_filled(part.value, values))
    assert isinstance(part, int | Read)
    return part


def _last_change(formula: Formula) -> int:
    try:
        results = np.atleast_1d(Calculator(_EveryRound())(formula))
    except Mishap:
        return MAX_ROUNDS
    changes = np.flatnonzero(results[1:] != results[:-1])
    return int(changes[-1]) + 1 if changes.size else 0
