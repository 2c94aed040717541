"""Writes once the instructions with which several branches end alike.

A critical hit and a plain one both take some number off the target and then see whether it is out.
The branches can find that number, and the rest is followed once for all of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fairfight.engine.contract.scripts import (
    Become,
    Branch,
    Change,
    Fault,
    Faults,
    Fixed,
    Formula,
    Happen,
    Instructions,
    Let,
    Local,
    Look,
    Operation,
    Part,
    Read,
    Standing,
    Store,
    Within,
)
from fairfight.engine.play.scripts.effects import only_locals, only_rolls


class _Unlike(Exception):
    pass


def with_shared_ending(step: Branch) -> Instructions | None:
    """The same, if all its branches that change the battle do so alike, and two or more do."""
    endings = [*_endings(step.then), *_endings(step.otherwise)]
    if len(real := list(filter(None, endings))) < 2:
        return None
    merger = _Merger()
    try:
        shared = merger.merged(real)
    except _Unlike:
        return None
    lets = (
        (Let(merger.which, number + 1), *(Let(into, each[number]) for into, each in merger.gaps))
        for number in range(len(real))
    )
    branch = Branch(step.test, _ending_in(step.then, lets), _ending_in(step.otherwise, lets))
    if len(real) == len(endings):
        return branch, *shared
    unset = (Let(into, False) for into in (merger.which, *(into for into, _ in merger.gaps)))
    return *unset, branch, Branch(Operation(">", (merger.which, 0)), shared)


def _split(body: Instructions) -> tuple[Instructions, Instructions, Branch | None]:
    """The steps that only roll dice, the rest, and the rest as a branch if it is one on those."""
    start = next((n for n, step in enumerate(body) if not only_rolls(step)), len(body))
    match body[start:]:
        case [Branch() as last] if only_locals(last.test):
            return body[:start], (last,), last
    return body[:start], body[start:], None


def _endings(body: Instructions) -> list[Instructions]:
    _, rest, last = _split(body)
    return [*_endings(last.then), *_endings(last.otherwise)] if last else [rest]


def _ending_in(body: Instructions, others: Iterator[Instructions]) -> Instructions:
    """A block with other endings in the places of its own."""
    start, rest, last = _split(body)
    if last:
        return *start, Branch(
            last.test, _ending_in(last.then, others), _ending_in(last.otherwise, others)
        )
    return start + next(others) if rest else start


class _Merger:
    """`gaps` has a local for each formula that differs. `which` counts the endings from 1."""

    def __init__(self) -> None:
        self.which = Local()
        self.gaps: list[tuple[Local, Sequence[Formula]]] = []

    def merged(self, parts: Sequence[Any]) -> Any:
        """One part, or one field of it, that does for all of these."""
        first = parts[0]
        if all(_same(first, other) for other in parts):
            return first
        if all(isinstance(each, int | Part) and only_locals(each) for each in parts):
            self.gaps.append((local := Local(), parts))
            return local
        if any(type(each) is not type(first) for each in parts):
            raise _Unlike
        if isinstance(first, Fault | Faults):
            return Faults(tuple(parts), self.which)
        if isinstance(first, tuple) and len(set(map(len, parts))) == 1:
            return tuple(map(self.merged, zip(*parts, strict=True)))
        match first:
            case Within() if all(_same_range(first, each) for each in parts):
                return replace(first, **self._fields(parts, "value", "fault"))
            case Operation():
                reach = max(each.reach for each in parts)
                return Operation(**self._fields(parts, "name", "operands"), reach=reach)
            case Store() | Become() | Change() | Happen() | Branch() | Read() | Standing() | Look():
                return replace(first, **self._fields(parts, *vars(first)))
        raise _Unlike

    def _fields(self, parts: Sequence[Part], *names: str) -> dict[str, Any]:
        return {name: self.merged([vars(each)[name] for each in parts]) for name in names}


def _same_range(one: Within, other: Within) -> bool:
    return (one.low, one.high, one.zero) == (other.low, other.high, other.zero)


def _same(one: object, other: object) -> bool:
    match one, other:
        case Fixed() as one, Fixed() as other:
            return np.array_equal(one.values, other.values) and _same(one.index, other.index)
        case Operation() as one, Operation() as other:
            alike = (one.name, len(one.operands)) == (other.name, len(other.operands))
            return alike and all(map(_same, one.operands, other.operands))
    return type(one) is type(other) and one == other
