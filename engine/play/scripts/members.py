"""Looks at every member of a group at once: to put them in order, choose one or add them up."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from fairfight.engine.contract.scripts import LARGEST, Choose, Each, Formula, Members, Total
from fairfight.engine.play.scripts.batch import Batch
from fairfight.engine.play.scripts.formulas import Calculator
from fairfight.engine.play.scripts.operations import column, plain, taken, worked_out
from fairfight.engine.play.tables.arrays import Value, varies
from fairfight.engine.play.tables.widths import (
    INTEGERS,
    extremes,
    magnitude,
    width_for,
    width_of,
)

B = TypeVar("B", bound=Batch)

_MANY_BATTLES = 256  # with more, it is quicker to work row by row than along each column
_LARGE_LOT = 4096  # with more members at each place, it is quicker to take one place at a time
_MOST_SWAPPED = 48  # members that are sorted row by row


def over(members: Members, battles: Batch) -> Calculator:
    """A calculator over the members' places, with -1 where a battle has fewer than others."""
    value = Calculator(battles)
    low, high = value(members.low), value(members.high)
    if not varies(low) and not varies(high):
        return Calculator(battles, members.name, slice(low, high))
    most, integer = extremes(high - low)[1], INTEGERS[width_for(2 * magnitude(high) + 1)]
    after = np.add(low, column(1, most + 1), dtype=integer)
    return Calculator(battles, members.name, after * (after <= high) - 1)


def allowed_among(members: Members, value: Calculator) -> Value:
    """For each place (row) and battle (column), whether it holds a member."""
    shape = len(places := value(members.name)), len(value.battles)
    if not shape[0]:
        return np.zeros(shape, np.bool_)
    if type(value.places) is slice:
        allowed = value(members.test)
    else:
        allowed = (there := places >= 0) & value.where(there, members.test)
    return allowed if varies(allowed) and allowed.shape == shape else np.full(shape, allowed)


def _counted(allowed: Value) -> Value:
    """How many members each battle has. Adding bytes is much quicker than adding switches."""
    return np.add.reduce(allowed.view(np.int8), dtype=INTEGERS[width_for(len(allowed))])


def _ranks(allowed: Value, value: Calculator, key: Formula) -> Value:
    """Numbers that are highest for the member who comes first, and 0 for no member.

    The lowest bits count the places from the last, so that the first listed wins a tie.
    """
    if isinstance(key, int):
        return allowed.view(np.int8) * column(len(allowed), 0, -1)
    if not varies(keys := value.where(allowed, key)) or keys.shape != allowed.shape:
        keys = np.full(allowed.shape, keys)
    (least, most), step = extremes(keys), 1 << len(allowed).bit_length()
    # Any overflow on the way is undone by the end.
    ranks = keys.astype(np.min_scalar_type((most - least + 1) * step))
    ranks *= step
    ranks += _counting_down(len(allowed), -least * step, ranks.dtype)
    ranks *= allowed.view(np.uint8)
    return ranks


@lru_cache(maxsize=256)
def _counting_down(rows: int, above: int, integer: np.dtype[Any]) -> Value:
    return np.arange(above + rows, above, -1).astype(integer)[:, None]


def _places(ranks: Value, members: int, low: Value) -> Value:
    """The place of the member with each rank, or -1."""
    from_last = ranks.astype(INTEGERS[width_for(magnitude(low) + members + 1)])
    from_last &= (1 << members.bit_length()) - 1
    return _or_nobody(members + 1 - from_last + low, from_last != 0)


def _or_nobody(from_one: Value, found: Value) -> Value:
    """Places, given as counted from 1, and -1 where no member was found."""
    from_one *= found.view(np.int8)
    from_one -= 1
    return from_one


def _highest_first(ranks: Value) -> Value:
    if len(ranks) > _MOST_SWAPPED or ranks.shape[1] < _MANY_BATTLES:
        return np.ascontiguousarray(np.sort(ranks, axis=0)[::-1])
    for turn in range(len(ranks)):  # swapping neighbours so often sorts any order
        upper, lower = ranks[turn % 2 : -1 : 2], ranks[turn % 2 + 1 :: 2]
        higher = np.maximum(upper, lower)
        np.minimum(upper, lower, out=lower)
        upper[:] = higher
    return ranks


def listed(allowed: Value, low: Value) -> Iterator[tuple[Value, Value]]:
    """Every member of every battle, in some lots: their places, and which battle each is in."""
    battles = allowed.shape[1]
    if (count := np.count_nonzero(allowed)) > _LARGE_LOT * len(allowed):
        for row, owners in enumerate(map(np.flatnonzero, allowed)):
            if len(owners):
                yield worked_out("+", LARGEST, row, taken(low, owners)), owners
    elif count:
        owners = allowed.reshape(-1).nonzero()[0]
        ends = owners.searchsorted(np.arange(len(allowed) + 1) * battles)
        rows = column(0, len(allowed))[:, 0].repeat(ends[1:] - ends[:-1])
        owners -= np.multiply(rows, battles, dtype=np.intp)
        yield worked_out("+", LARGEST, rows, taken(low, owners)), owners


def in_order(step: Each, value: Calculator) -> Value:
    """Each battle's members, a row for each turn."""
    places, battles = value(step.members.name), len(value.battles)
    if step.order == "listed" or not len(places):
        return np.broadcast_to(places, (len(places), battles))
    allowed = allowed_among(step.members, value)
    ranks = _highest_first(_ranks(allowed, value, step.key))[: magnitude(_counted(allowed))]
    return _places(ranks, len(places), value(step.members.low))


def choose(step: Choose, battles: B) -> B:
    """The battles, each with its choice under the members' name."""
    battles = battles.ready_for_dice() if step.order == "random" else battles
    value = over(step.members, battles)
    allowed, low = allowed_among(step.members, value), value(step.members.low)
    if not len(allowed):
        place = -1
    elif step.order == "random":
        running = allowed.astype(INTEGERS[width_for(magnitude(low) + len(allowed) + 1)])
        if len(battles) < _MANY_BATTLES:
            running = np.add.accumulate(running, dtype=running.dtype)
        else:
            for row in range(1, len(running)):
                running[row] += running[row - 1]
        battles, parents, chosen = battles.evenly(running[-1] + (running[-1] == 0))
        if parents is not None:
            running, low = taken(running, parents), taken(low, parents)
        passed = _counted(running <= chosen.astype(running.dtype)).astype(running.dtype, copy=False)
        place = _or_nobody(passed + low + 1, passed < len(allowed))
    else:
        place = _places(np.maximum.reduce(_ranks(allowed, value, step.key)), len(allowed), low)
    battles.let(step.members.name, place)
    return battles


def total(step: Total, battles: Batch) -> Value:
    """The sum over each battle's members."""
    value = over(step.members, battles)
    allowed = allowed_among(step.members, value)
    if not len(allowed) or (isinstance(step.value, int) and step.value == 1):
        return _counted(allowed)
    each = value.where(allowed, step.value)
    integer = INTEGERS[min(max(width_of(each), width_for(len(allowed))) * 2, 8)]
    return plain(np.add.reduce(each * allowed, dtype=integer))
