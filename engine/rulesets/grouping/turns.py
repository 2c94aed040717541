"""The steps of a round."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from operator import not_
from typing import Literal

from fairfight.engine.contract.pieces import Marker, Picked, Unit, View
from fairfight.engine.contract.steps import If, IfBothStand, Pick, Roll, Step, Update
from fairfight.engine.dice.d6 import DieCode
from fairfight.engine.rulesets.grouping.combat import gun, tell_shot, tell_withdrawal, withdraw
from fairfight.engine.rulesets.grouping.forces import Fielded, Forces
from fairfight.engine.rulesets.grouping.sharing import SharedCombat
from fairfight.engine.rulesets.grouping.state import State, as_attacker, as_target, ready
from fairfight.engine.rulesets.markers import cleared, put


class Turns:
    """Lays out each round, with no step that this battle cannot need."""

    def __init__(self, forces: Forces) -> None:
        self.forces = forces
        self.combat = forces.combat
        self.shared = SharedCombat(forces.combat)
        self.volley = Marker(())
        self.fired = Marker(False)  # at the target that the unit names
        self.simultaneous = forces.rules.turn_order == "simultaneous"
        # A narrower view costs a lookup, which pays only where units have many states.
        self.narrow = self.simultaneous or any(
            entry.fighter.profile.kind != "character" or any(entry.state.ammo)
            for entry in forces.entries
        )

    def round(self, units: Sequence[Unit], first: int) -> list[Step]:
        """Each unit's turn, the side with the initiative first, and then the end of the round."""
        entries = dict(zip(units, (entry for entry, _ in self.forces.roll_call()), strict=True))
        sides = [tuple(unit for unit in units if unit.side == side) for side in (0, 1)]
        steps: list[Step] = [
            self.turn(unit, entries[unit], sides[1 - unit.side])
            for unit in (*sides[first], *sides[1 - first])
            if any(entries[unit].state.loaded)
        ]
        steps += [Update(self.shared.run_down, unit) for unit in units]
        withdrawals = [
            Update(withdraw, unit, tell=tell_withdrawal)
            for unit in units
            if self.combat.may_withdraw(entries[unit].state)
        ]
        return [*steps, IfBothStand(withdrawals)] if withdrawals else steps

    def turn(self, unit: Unit, entry: Fielded, enemies: Sequence[Unit]) -> Step:
        """One unit's turn: if it is ready it picks a target and attacks."""
        attacker = View(as_attacker, unit) if self.narrow else unit

        def pick(among: Sequence[Unit], *then: Step) -> Step:
            return Pick(
                among,
                lambda target: [*self.attacks(unit, entry.state, attacker, target), *then],
                can=self.shared.can_fire,
                reads=[attacker],
                how=self.targeting(entry) if len(among) > 1 else "first",
            )

        steps = [pick(enemies)]
        if name := self.forces.targets[entry.formation.at]:
            named = pick([enemy for enemy in enemies if enemy.name == name], put(True, self.fired))
            steps = [named, If(View(not_, self.fired), steps), *cleared(self.fired)]
        return If(View(ready, unit), steps)

    def attacks(self, unit: Unit, start: State, attacker: Hashable, target: Picked) -> list[Step]:
        """A unit's attacks on the target it picked."""
        combat, volley = self.shared, self.volley
        defender = View(as_target, target) if self.narrow else target
        guns = self.combat.most_attacks(start)
        strike = partial(Roll, combat.strike, target, tell=tell_shot)
        first = strike(reads=[View(combat.first_shot, attacker, defender)])
        if guns == 1 and not any(start.ammo):
            return [first]
        steps = [put(View(combat.aim, attacker, defender), volley), first]
        for number in range(1, guns):
            shot = View(combat.gun_shot, View(gun, volley, number), attacker, defender)
            steps.append(strike(reads=[shot]))
        if any(start.ammo):
            steps.append(Update(combat.spend, unit, reads=[volley]))
        return [*steps, *cleared(volley)]

    def targeting(
        self, entry: Fielded
    ) -> Literal["first", "random"] | Callable[[Unit, State], int]:
        """How a unit picks among the enemies that it can fire at."""
        how = entry.formation.targeting
        return self.size if how == "largest" else self.weakness if how == "weakest" else how

    def size(self, unit: Unit, state: State) -> int:
        """The score of an enemy under `targeting: largest`."""
        return self.forces.strength(unit, state.seen)

    def weakness(self, _: Unit, state: State) -> int:
        """The score of an enemy under `targeting: weakest`."""
        rules, seen = self.forces.rules, state.seen
        profile = self.combat.profiles[seen.profile]
        resistance = profile.resist + profile.armour + seen.shields + DieCode(seen.resist_bonus)
        if rules.weakest_by == "pools":
            resistance += profile.scale + self.combat.pools.grouping(seen.band, "resistance")
        return -rules.worth(resistance)
