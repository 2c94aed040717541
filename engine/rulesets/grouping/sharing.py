"""All that each rule of combat depends on, so that battles can share its answers."""

from collections.abc import Hashable

from fairfight.engine.contract.sharing import Shared
from fairfight.engine.rulesets.grouping.combat import Combat
from fairfight.engine.rulesets.grouping.pools import Shot
from fairfight.engine.rulesets.grouping.state import State, as_attacker, as_target

# Readings that play no part in picking a weapon or making its pools, but through units' states.
_NOT_IN_POOLS = {
    "action_penalty",
    "disarmed",
    "group_stun_rounds",
    "last_survivor",
    "turn_order",
    "wild_die",  # but see `_attacker`
}


class SharedCombat:
    """A battle's rules of combat, as its steps name them."""

    def __init__(self, combat: Combat) -> None:
        self.combat = combat
        self._unarmed = [profile._replace(weapons=()) for profile in combat.profiles]
        rules = combat.rules
        terms, pair = rules.model_dump_json(exclude=_NOT_IN_POOLS), (self._attacker, self._target)
        self.can_fire = Shared(combat.can_fire, *pair, given=terms)
        self.aim = Shared(combat.aim, *pair, given=terms)
        self.first_shot = Shared(combat.first_shot, *pair, given=terms)
        self.gun_shot = Shared(combat.gun_shot, None, *pair, given=terms)
        dice = rules.wild_die, rules.attacker_wins_ties, rules.shields_only_margin
        self.strike = Shared(combat.strike, _pools, self._body, given=dice)
        self.spend = Shared(combat.spend, None, self._body)
        self.run_down = Shared(combat.run_down, self._reacting, given=rules.action_penalty)

    # A state holds only its profile's place, which is another profile's in another battle.

    def _attacker(self, state: State) -> Hashable:
        profile = self.combat.profiles[state.profile]
        odds = profile.fire == "best" and self.combat.rules.wild_die
        return profile.weapons, profile.fire, odds, as_attacker(state)

    def _target(self, state: State) -> Hashable:
        return self._unarmed[state.profile], as_target(state)

    def _body(self, state: State) -> Hashable:
        return self.combat.damage.body(state), state

    def _reacting(self, state: State) -> Hashable:
        return self.combat.profiles[state.profile].dodge is not None, state


def _pools(shot: Shot | None) -> Hashable:
    return shot and (shot.attack, shot.reaction, shot.damage, shot.resistance, shot.shields_only)
