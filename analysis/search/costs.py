"""What a battle costs to play. Costs are counted, never timed, so that a seed repeats a study."""

from collections.abc import Iterable
from functools import cached_property

from fairfight.engine.contract.scripts import Draw, Script, parts_of
from fairfight.engine.contract.steps import If, IfBothStand, Pick, Roll, Step
from fairfight.engine.scenario.scenario import Scenario


class BattleSize:
    """The things that give a battle many states."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario

    @cached_property
    def units(self) -> int:
        return len(self._scenario.battle.units())

    @cached_property
    def strength(self) -> int:
        return strength(self._scenario, 0, 1)

    @cached_property
    def gates_shut(self) -> int:
        """With more of them, a side may be unable to win, which leaves few states."""
        return len(shut_gates(self._scenario))

    def is_near(self, other: "BattleSize") -> bool:
        """Whether this variant of a battle is at least about as large."""
        is_large = self.units >= other.units and 2 * self.strength >= other.strength
        return is_large and self.gates_shut <= other.gates_shut

    def exceeds(self, other: "BattleSize") -> bool:
        """Whether this has more units than another battle, and is in no way smaller."""
        return self.units > other.units and self.strength >= other.strength and self.is_near(other)


def strength(scenario: Scenario, *sides: int) -> int:
    """The strength of these sides before the battle."""
    battle = scenario.battle
    return sum(battle.strength(unit, unit.state) for unit in battle.units() if unit.side in sides)


def named_units(scenario: Scenario) -> int:
    """The units, counting copies once. Each has tables to fill against each enemy."""
    return len({(unit.side, unit.name) for unit in scenario.battle.units()})


def shut_gates(scenario: Scenario) -> set[str]:
    """The names of the thresholds that bar an attack as the battle begins."""
    return {each.name for each in scenario.battle.thresholds() if each.open is False}


def rolls_a_round(scenario: Scenario) -> int:
    """The most rolls that one round makes."""
    units = scenario.battle.units()
    return _rolls(scenario.battle.round(units, 0), len(units))


def _rolls(steps: Iterable[Step], units: int) -> int:
    """The most rolls that these steps make. A script's are written once, for every unit to make."""
    rolls = 0
    for step in steps:
        if isinstance(step, Script):
            rolls += units * sum(isinstance(part, Draw) for part in parts_of(step.body))
        elif isinstance(step, Pick | If | IfBothStand):
            rolls += _rolls(step.steps, units)
        else:
            rolls += isinstance(step, Roll)
    return rolls
