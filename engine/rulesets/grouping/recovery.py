"""After the battle: who comes home, who is taken and who is dead."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairfight.engine.contract.pieces import Unit
from fairfight.engine.contract.ruleset import Endings, Figure
from fairfight.engine.rulesets.grouping.forces import Forces
from fairfight.engine.rulesets.grouping.forming import Formation
from fairfight.engine.rulesets.grouping.state import Fate, State

Counts = NDArray[np.int64]
Shares = NDArray[np.float64]


@dataclass(frozen=True)
class Fates:
    """A rule that counts an individual who has met one of these fates."""

    fates: tuple[Fate, ...]

    def __call__(self, _: Unit, state: State) -> int:
        return state.fate in self.fates


RETURN = Fates(("stunned_out", "out_of_wounds", "incapacitated"))
NEED_CARE = Fates(("mortally_wounded", "disabled"))
DEAD = Fates(("killed", "destroyed"))


class GroupLosses(NamedTuple):
    """A group's casualties in each battle, and those of them who were not destroyed outright."""

    casualties: Counts
    recoverable: Counts


def figures(forces: Forces, units: Sequence[Unit], endings: Endings) -> Iterator[Figure]:
    """The fate of the casualties of one side, its units and their member types."""
    fielded: dict[str, list[Unit]] = {}
    for unit in units:
        fielded.setdefault(unit.name, []).append(unit)
    side = units[0].side
    formations = [formation for formation in forces.formations if formation.side == side]
    groups = {}
    for group in (group for group in forces.groups() if group.side == side):
        [unit] = fielded[group.name]
        fallen = group.size - endings.count(forces.strength, unit)
        groups[group.name] = GroupLosses(fallen, fallen - endings.count(forces.destroyed, unit))
    pool = sum((lost.recoverable for lost in groups.values()), np.zeros(len(endings.winner), int))
    shares = forces.rules.recovery, forces.rules.recovery_with_care
    returning = np.array([_share_of(pool, share) for share in shares], float)
    divisor = np.maximum(pool, 1.0)

    # Five rows each: casualties, the saved without and with care, the dead without and with it.
    by_unit: dict[str, Shares] = {}
    by_type: dict[str, Shares] = {}
    for formation in formations:
        if lost := groups.get(formation.name):
            whole = _of_group(lost, divisor, returning)
            parts: Iterable[Shares] = (whole * (m.size / formation.size) for m in formation.types)
        else:
            parts = list(_of_individuals(formation, fielded[formation.name], endings))
            whole = np.sum(parts, axis=0)
        by_unit[formation.name] = whole
        if formation.keys.members:
            by_type.update(zip(map(formation.label, formation.types), parts, strict=True))

    beaten = endings.winner == 1 - side
    free, taken = (~beaten).astype(float), beaten.astype(float)
    everyone = reduce(np.add, by_unit.values())
    for name, (casualties, *rest) in [("", everyone), *by_unit.items(), *by_type.items()]:
        yield Figure(side, name, "casualties", casualties)
        for care, saved, dead in zip(("", " with care"), rest[:2], rest[2:], strict=True):
            yield Figure(side, name, f"recovered{care}", saved * free)
            yield Figure(side, name, f"captured{care}", saved * taken)
            yield Figure(side, name, f"dead{care}", dead)


def _of_group(lost: GroupLosses, pool: Shares, returning: Shares) -> Shares:
    """A group's part of those who return. It is not rounded, which would favour some group."""
    rows, recoverable = np.empty((5, len(pool))), lost.recoverable.astype(float)
    rows[0] = lost.casualties
    np.minimum(recoverable / pool * returning, recoverable, out=rows[1:3])
    np.subtract(rows[0], rows[1:3], out=rows[3:])
    return rows


def _of_individuals(formation: Formation, units: list[Unit], endings: Endings) -> Iterator[Shares]:
    """The fates that their charts gave to the individuals of each member type."""
    start = 0
    for members in formation.types:
        own, start = units[start : start + members.size], start + members.size
        back, tended, dead = (
            sum(endings.average(rule, unit) for unit in own) for rule in (RETURN, NEED_CARE, DEAD)
        )
        yield np.array([back + tended + dead, back, back + tended, tended + dead, dead])


def _share_of(counts: Counts, share: Fraction) -> Counts:
    """The share of each count, rounded down, without a product that could overflow."""
    whole, rest = counts // share.denominator, counts % share.denominator
    return whole * share.numerator + rest * share.numerator // share.denominator
