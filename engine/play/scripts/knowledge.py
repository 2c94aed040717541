"""What is certain about a script's locals at one instruction, and what that makes of a formula."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from fairfight.engine.contract.scripts import (
    LARGEST,
    Fixed,
    Formula,
    Local,
    Look,
    Operation,
    Read,
    Standing,
    Within,
)
from fairfight.engine.play.scripts.effects import may_fail
from fairfight.engine.play.scripts.formulas import Calculator, Mishap, Numbers
from fairfight.engine.play.scripts.operations import ARITHMETIC, COMPARISONS
from fairfight.engine.play.tables.arrays import Ids, Value
from fairfight.engine.play.tables.widths import magnitude, narrowest

_ON_NUMBERS = {*ARITHMETIC, *COMPARISONS, "and", "or", "not", "if", "row"}


@dataclass
class Knowledge:
    """`equal` holds constants, other locals and fixed stats; `places` what a member can be.

    Each local in `standing` is a unit that is in the fight, or else -1.
    """

    equal: dict[Local, int | Local | Fixed] = field(default_factory=dict)
    places: dict[Local, Ids] = field(default_factory=dict)
    standing: frozenset[Local] = frozenset()

    def without(self, changed: Collection[Local]) -> "Knowledge":
        """What still holds once these locals have changed."""
        equal = {
            local: formula
            for local, formula in self.equal.items()
            if local not in changed and _source(formula) not in changed
        }
        places = {name: each for name, each in self.places.items() if name not in changed}
        return Knowledge(equal, places, self.standing.difference(changed))

    def after_states_change(self) -> "Knowledge":
        return Knowledge(self.equal, self.places)

    def after_let(self, local: Local, formula: Formula) -> "Knowledge":
        known = self.without([local])
        if isinstance(formula, int) or _source(formula) not in (None, local):
            assert isinstance(formula, int | Local | Fixed)
            known.equal[local] = formula
        return known

    def among(self, local: Local, places: Ids) -> "Knowledge":
        """What holds once a local has been given one of these places."""
        known = self.without([local])
        known.places[local] = places
        return known

    def given(self, test: Formula, holds: bool) -> "Knowledge":
        """What is known where a simplified test holds, or where it does not."""
        places, standing = dict(self.places), self.standing
        for part in _implied(test, "and" if holds else "or"):
            if holds and isinstance(part, Standing) and isinstance(part.unit, Local):
                standing |= {part.unit}
            if (name := self._only_member(part)) and (results := self._at(name, part)) is not None:
                left = np.intersect1d(places[name], self.places[name][results == holds], True)
                places[name] = left if len(left) else places[name]
        return Knowledge(self.equal, places, standing)

    def shared(self, other: "Knowledge") -> "Knowledge":
        """What is known where two ways through a script come together."""
        equal = {k: v for k, v in self.equal.items() if v == other.equal.get(k)}
        places = {}
        for name in self.places.keys() | other.places.keys():
            ours, theirs = self.values(name), other.values(name)
            if ours is not None and theirs is not None:
                places[name] = ours if ours is theirs else np.union1d(ours, theirs)
        return Knowledge(equal, places, self.standing & other.standing)

    def values(self, formula: Formula) -> Ids | None:
        """All that a formula can come to, if that is known."""
        match formula := self.simplified(formula):
            case int():
                return np.array([formula])
            case Fixed():
                return formula.values
        return self.places.get(formula) if isinstance(formula, Local) else None

    def simplified(self, formula: Formula) -> Formula:
        """The same result, with whatever is known worked out beforehand."""
        match formula:
            case int():
                return formula
            case Local() if formula in self.equal:
                return self.simplified(self.equal[formula])
            case Local():
                places = self.places.get(formula)
                return int(places[0]) if places is not None and len(places) == 1 else formula
            case Read():
                return Read(formula.variable, self.simplified(formula.index))
            case Standing():
                unit = self.simplified(formula.unit)
                is_someone = isinstance(unit, Local) and self.places.get(unit, [-1])[0] >= 0
                return (is_someone and unit in self.standing) or Standing(unit)
            case Look():
                return Look(formula.rule, self.simplified(formula.unit))
            case Fixed():
                return self._worked_out(Fixed(formula.values, self.simplified(formula.index)))
            case Within():
                return self._worked_out(replace(formula, value=self.simplified(formula.value)))
            case Operation():
                return self._operation(formula)
        return False  # `Solving`

    def _operation(self, formula: Operation) -> Formula:
        name, operands = formula.name, tuple(map(self.simplified, formula.operands))
        first, last = operands[0], operands[-1]
        if name in ("and", "or") and isinstance(first, int):
            return last if bool(first) == (name == "and") else first
        if name in ("and", "or") and last is (name == "and"):
            return first
        if name in ("and", "or") and isinstance(last, bool) and not may_fail(first):
            return last
        if name == "if" and isinstance(first, int):
            return operands[1 if first else 2]
        if name == "if" and operands[1] is True and last is False:
            return first
        return self._worked_out(Operation(name, operands, formula.reach))

    def _worked_out(self, formula: Fixed | Within | Operation) -> Formula:
        """A constant or one fixed stat in a formula's place, if it depends on one member alone."""
        inputs = _inputs(formula)
        if inputs and all(isinstance(each, int) for each in inputs):
            result = _result(formula)
            return formula if result is None else result
        name = self._only_member(formula)
        if name is None or (results := self._at(name, formula)) is None:
            return formula
        if (results == results[0]).all():
            constant: int = results.item(0)
            return constant
        places = self.places[name]
        if name in inputs or places[0] < 0 or magnitude(results) > LARGEST:
            return formula
        table = np.full(places[-1] + 1, results[0])
        table[places] = results
        return Fixed(table if table.dtype == np.bool_ else narrowest(table), name)

    def _only_member(self, formula: Formula) -> Local | None:
        """The one member whose place and fixed stats are all that a formula reads."""
        sources = {_source(each) for each in _inputs(formula) if not isinstance(each, int)}
        return sources.pop() if len(sources) == 1 and sources <= self.places.keys() else None

    def _at(self, name: Local, formula: Formula) -> Value:
        """A formula at each of a member's places, or None if it is at fault at any."""
        return _result(formula, name, self.places[name])


def _result(formula: Formula, name: Local | None = None, places: Value = None) -> Value:
    try:
        result = Calculator(Numbers(), name, places)(formula)
    except Mishap:
        return None
    return result if name is None else np.full(len(places), result)


def _inputs(formula: Formula) -> tuple[Formula, ...]:
    """What a formula is worked out from, if it needs nothing else."""
    match formula:
        case Fixed():
            return (formula.index,)
        case Within():
            return (formula.value,)
        case Operation() if formula.name in _ON_NUMBERS:
            return formula.operands
    return ()


def _source(formula: Formula) -> Local | None:
    """The local that a formula is, or is a fixed stat of."""
    index = formula.index if isinstance(formula, Fixed) else formula
    return index if isinstance(index, Local) else None


def _implied(test: Formula, joiner: str) -> Iterator[Formula]:
    if isinstance(test, Operation) and test.name == joiner:
        for operand in test.operands:
            yield from _implied(operand, joiner)
    else:
        yield test
