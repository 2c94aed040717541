"""Turns a run of rolls into one draw: an attack's roll, whether it hits, and its damage.

The run is solved beforehand, for each attacker and each target that can come to it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from fairfight.engine.base.errors import TooManyStates
from fairfight.engine.contract.scripts import (
    LARGEST,
    AllAtOnce,
    Branch,
    Draw,
    Each,
    Fixed,
    Formula,
    Happen,
    Instruction,
    Instructions,
    Let,
    Local,
    Operation,
    Repeat,
    parts_of,
)
from fairfight.engine.dice.pools import Distribution
from fairfight.engine.play.scripts.effects import locals_changed, only_rolls
from fairfight.engine.play.scripts.exact import outcomes_of_rolls
from fairfight.engine.play.scripts.formulas import Mishap
from fairfight.engine.play.scripts.liveness import Liveness, Locals
from fairfight.engine.play.tables.arrays import Ids, Weights, distinct
from fairfight.engine.play.tables.budget import SECOND
from fairfight.engine.play.tables.widths import magnitude, narrowest

Places = Mapping[Local, Ids]
"""Those that each member in hand can have."""

_MOST_CASES, _MOST_KEYS = 400, 1 << 16
_WORK = 0.01 * SECOND  # for one run


def with_joint_rolls(body: Instructions, places: Mapping[Instruction, Places]) -> Instructions:
    """The same instructions, given the members' places before each."""
    live = Liveness(body)

    def block(steps: Instructions) -> Iterator[Instruction]:
        for rolls, group in groupby(filter(live.before.__contains__, steps), only_rolls):
            run = tuple(group)
            joint = rolls and _joint(run, places.get(run[0], {}), live.after[run[-1]])
            yield from joint or map(inside, run)

    def inside(step: Instruction) -> Instruction:
        if isinstance(step, Branch):
            return Branch(step.test, tuple(block(step.then)), tuple(block(step.otherwise)))
        if isinstance(step, Each | AllAtOnce | Repeat):
            return replace(step, body=tuple(block(step.body)))
        return step

    return tuple(block(body))


def _joint(run: Instructions, places: Places, needed: Locals) -> Instructions | None:
    """One draw and what is read from it; None if the run reads a number that could be anything."""
    parts, changed = list(parts_of(run)), locals_changed(run)
    draws = [part for part in parts if isinstance(part, Draw)]
    flags = {part: Local() for part in parts if isinstance(part, Happen)}
    if len(draws) < 2 or any(p in changed for event in flags for p in parts_of(event)):
        return None
    body = (*(Let(flag, False) for flag in flags.values()), *_flagged(run, flags))
    results = [
        *(p for p in parts if isinstance(p, Local) and p in changed & needed),
        *flags.values(),
    ]
    read = Liveness(body, results).at_start
    members = [part for part in parts if isinstance(part, Local) and part in read]
    if not all(each in places and places[each][0] >= 0 for each in read):
        return None
    count = math.prod(len(places[each]) for each in members)
    keys = math.prod(int(places[each][-1]) + 1 for each in members)
    if not results or count > _MOST_CASES or keys > _MOST_KEYS:
        return None
    if any(each.unordered for each in results):
        return None
    cases = [each.ravel() for each in np.meshgrid(*(places[each] for each in members))]
    try:
        origins, values, chances = outcomes_of_rolls(
            body, dict(zip(members, cases, strict=True)), results, _WORK
        )
    except (TooManyStates, Mishap):
        return None  # a fault is reported if a battle comes to it
    if max(map(magnitude, values)) > LARGEST:
        return None
    examples, outcomes = distinct(np.array(values, np.int64))
    rows, row_of_case = _rows(origins, outcomes, chances)
    row, outcome = _looked_up(row_of_case, members, cases), Local()
    columns = (each[examples] for each in values)
    tables = (each if each.dtype == np.bool_ else narrowest(each) for each in columns)
    return (
        Draw(outcome, lambda number: rows[number], (row,), draws[0].fault),
        *(Let(into, Fixed(table, outcome)) for into, table in zip(results, tables, strict=True)),
        *(Branch(flag, (event,)) for event, flag in flags.items()),
    )


def _flagged(body: Instructions, flags: Mapping[Happen, Local]) -> Instructions:
    """The instructions, with each event setting a local in the place of being counted."""

    def one(step: Instruction) -> Instruction:
        if isinstance(step, Branch):
            return Branch(step.test, _flagged(step.then, flags), _flagged(step.otherwise, flags))
        return Let(flags[step], True) if isinstance(step, Happen) else step

    return tuple(map(one, body))


def _rows(origins: Ids, outcomes: Ids, chances: Weights) -> tuple[list[Distribution], Ids]:
    """The distinct distributions of outcomes, and which of them each case has."""
    shape = origins.max() + 1, outcomes.max() + 1
    table = np.bincount(origins * shape[1] + outcomes, chances, math.prod(shape)).reshape(shape)
    numbers: dict[bytes, int] = {}
    row_of_case = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in table])
    rows = map(np.frombuffer, numbers)
    return [Distribution(row.nonzero()[0], row[row != 0]) for row in rows], row_of_case


def _looked_up(row_of_case: Ids, members: Sequence[Local], cases: Sequence[Ids]) -> Formula:
    """The formula for a battle's row. Each member is a digit of one number."""
    if not row_of_case.any():
        return 0
    key: Formula = members[0]
    keys = cases[0].astype(np.intp)
    for member, places in zip(members[1:], cases[1:], strict=True):
        base = int(places.max()) + 1
        keys = keys * base + places
        reach = max(int(keys.max()), base)
        key = Operation("+", (Operation("*", (key, base), reach), member), reach)
    table = np.zeros(keys.max() + 1, np.intp)
    table[keys] = row_of_case
    return Fixed(narrowest(table), key)
