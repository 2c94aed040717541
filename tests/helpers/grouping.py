"""Short ways to write a Grouping scenario, look at its first attack, and solve it."""

from collections import defaultdict

from fairfight import Scenario
from fairfight.engine.play.run import play
from fairfight.engine.play.tally import Force
from fairfight.engine.rulesets.grouping.charts import read_effects


def gun(skill="4D", damage="5D", **keys):
    return {"skill": skill, "damage": damage, **keys}


def trooper(count=1, **keys):
    return {"count": count, "resist": "3D", "dodge": "4D", "weapons": {"rifle": gun()}} | keys


def xwings(count, **keys):
    weapons = {
        "lasers": gun("2D", "6D", fire_control="3D"),
        "torpedoes": gun("2D", "9D", fire_control="3D", ammo=6),
    }
    codes = {"hull": "4D", "shields": "1D", "dodge": "2D", "maneuverability": "3D"}
    return {"count": count, "scale": "starfighter", **codes, "weapons": weapons} | keys


def destroyer(**keys):
    codes = {"hull": "7D", "shields": "3D", "dodge": "2D", "maneuverability": "1D"}
    weapons = {"turbolasers": gun("3D", "5D", fire_control="4D")}
    return {"scale": "capital", **codes, "weapons": weapons} | keys


def dummy(count=1, **keys):
    """A target that is always hit, resists with 0 and never fires back."""
    return {"count": count, "resist": "0D"} | keys


def scenario(red, blue, max_rounds=100, **rules):
    """Each side is one unit, named `a`, or a list of them: `a`, `b`, `c`."""

    def side(units):
        return {
            "units": dict(zip("abc", units if isinstance(units, list) else [units], strict=False))
        }

    sides = {"red": side(red), "blue": side(blue)}
    return Scenario.from_dict(
        {"ruleset": "grouping", "max_rounds": max_rounds, "rules": rules, "sides": sides}
    )


def starts(written):
    """The battle's rules of combat, and each unit's first state."""
    return written.battle.forces.combat, *(unit.state for unit in written.battle.units())


def pools(shot):
    """Attack, reaction, damage and resistance."""
    return shot and " ".join(map(str, shot[1:5]))


def first_shot(red, blue, **rules):
    combat, attacker, target = starts(scenario(red, blue, **rules))
    return combat.first_shot(attacker, target)


def after(combat, state, effects):
    """The chance of each state that some effects leave."""
    chances = defaultdict(float)
    ways = combat.damage.body(state).suffer(read_effects(effects), state)
    for chance, left in zip(ways.chances, ways.states, strict=True):
        chances[left] += chance
    return dict(chances)


def surely(combat, state, *effects):
    for effect in effects:
        (state,) = after(combat, state, effect)
    return state


def solved(written):
    return play(written.battle, max_rounds=written.max_rounds, method="exact").tally


def survivors(tally, side, unit=""):
    return {n: round(chance, 9) for n, chance in tally.survivors(Force(side, unit)).items()}


def sure_hits(effects, **rules):
    """Rules under which any attack of 1D or more on a `dummy` has these effects."""
    charts = ["mass_character_chart", "mass_craft_chart", "character_chart", "craft_chart"]
    return {"difficulty": 0, **{chart: {"0+": effects} for chart in charts}, **rules}
