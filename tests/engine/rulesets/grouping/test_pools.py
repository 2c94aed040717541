"""Bands, pools, scale and the two gates, with the house rule's own figures."""

import pytest
from helpers.grouping import (
    destroyer,
    first_shot,
    gun,
    pools,
    scenario,
    starts,
    surely,
    trooper,
    xwings,
)

import fairfight
from fairfight.engine.rulesets.grouping.forming import band_of, members_by_band
from fairfight.engine.rulesets.grouping.keys import Rules


def test_bands_and_their_doubling():
    edges = [1, 3, 6, 12, 25, 50, 100, 200, 400, 800]
    assert [band_of(Rules(), count) for count in edges] == list(range(10))
    assert [band_of(Rules(), count + 1) for count in edges] == list(range(1, 11))
    assert band_of(Rules(), 10**9) == 30
    assert band_of(Rules(bands=[1, 5, 10], band_growth=10), 101) == 4


@pytest.mark.parametrize(
    ("count", "rules", "left"),
    [
        (100, {}, [100, 50, 25, 12, 6, 3, 0]),
        (13, {}, [13, 7, 4, 2, 0]),
        (11, {"bands": [2, 10]}, [11, 6, 2, 0]),
        (11, {"bands": [9, 10]}, [11, 10, 5, 0]),
        (12, {"members_left": "1/3"}, [12, 4, 2, 0]),
    ],
)
def test_members_left_band_by_band(count, rules, left):
    assert list(members_by_band(Rules(**rules), count))[::-1] == left


def test_two_half_results_take_100_to_25():
    written = scenario(trooper(100), trooper())
    combat, group, _ = starts(written)
    left = surely(combat, group, {"lose": 1}, {"lose": 1})
    assert left == surely(combat, group, {"lose": 2})
    assert written.battle.strength(written.battle.units()[0], left) == 25


def test_the_fleets_of_the_house_rule():
    tables = fairfight.explain("grouping_ties").tables
    assert tables["Units"][["reaction", "resistance"]].values.tolist() == [
        ["10D", "10D"],
        ["10D", "8D"],
    ]
    assert tables["Weapons"][["attack", "damage"]].values.tolist() == [
        ["10D", "11D"],
        ["10D", "14D"],
        ["10D", "11D"],
    ]


@pytest.mark.parametrize(
    ("count", "scale", "gap"),
    [(12, "capital", "-3D"), (12, "walker", "+5D"), (100, "capital", "+0D")],
)
def test_the_gaps_of_the_house_rule(count, scale, gap):
    attacks = fairfight.explain(scenario(xwings(count), destroyer(scale=scale))).tables["Attacks"]
    assert attacks["scale gap"][0] == gap


@pytest.mark.parametrize(
    ("cross_scale", "up", "down"),
    [
        ("shift", "8D 3D 9D 13D", "7D 8D 8D 5D"),
        ("additive", "14D 3D 12D 16D", "7D 14D 11D 8D"),
        ("flat", "2D 3D 6D 10D", "7D 2D 5D 2D"),
    ],
)
def test_each_reading_of_scale(cross_scale, up, down):
    squadron = xwings(12, weapons={"torpedoes": gun("5D", "9D")})
    assert pools(first_shot(squadron, destroyer(), cross_scale=cross_scale)) == up
    assert pools(first_shot(destroyer(), squadron, cross_scale=cross_scale)) == down


def test_a_weapon_of_the_targets_scale_gets_plain_bonuses():
    ship = destroyer(weapons={"flak": gun(scale="starfighter")})
    assert pools(first_shot(ship, xwings(12))) == "4D 8D 5D 8D"


def test_lasers_reach_only_the_shields_and_torpedoes_the_hull():
    combat, squadron, ship = starts(scenario(xwings(100, fire="all"), destroyer()))
    lasers, torpedoes = combat.aim(squadron, ship)
    assert (lasers.shields_only, torpedoes.shields_only) == (True, False)
    shot = combat.gun_shot(lasers, squadron, ship)
    assert pools(shot) == "5D 3D 6D 3D"
    stripped = surely(combat, ship, "shields_blown")
    assert {outcome.after for outcome in combat.strike(shot, ship)} == {ship, stripped}
    bare = surely(combat, ship, {"lose_shields": "3D"})
    assert combat.aim(squadron, bare) == (torpedoes,)
    assert combat.gun_shot(lasers, squadron, bare) is None


@pytest.mark.parametrize(
    ("rifle", "target", "rules", "fires"),
    [
        ({}, {"dodge": "8D"}, {}, True),
        ({}, {"dodge": "8D+1"}, {}, False),
        ({}, {"dodge": "7D+2", "maneuverability": "+2"}, {}, False),
        ({}, {"dodge": "7D+2", "maneuverability": "+2"}, {"gate_counts": "skills"}, True),
        ({"fire_control": "1D"}, {"dodge": "9D"}, {}, True),
        ({"fire_control": "1D"}, {"dodge": "9D"}, {"gate_counts": "skills"}, False),
        ({}, {"dodge": None, "maneuverability": "20D"}, {}, True),
        ({}, {"dodge": "10D", "scale": "speeder"}, {}, True),
        ({"scale": "speeder"}, {"dodge": "6D+1"}, {}, False),
        ({}, {"dodge": "5D"}, {"defence": "fixed"}, True),
        ({}, {"dodge": "5D+1"}, {"defence": "fixed"}, False),
        ({}, {"dodge": "6D"}, {"defence": "fixed", "defence_multiplier": 4}, True),
        ({}, {"armour": "6D"}, {}, True),
        ({}, {"armour": "6D+1"}, {}, False),
        ({}, {"armour": "6D+1"}, {"gate_counts": "skills"}, True),
        ({}, {"armour": "6D+1"}, {"gate": "4D+1"}, True),
        ({}, {"armour": "6D+1", "shields": "+1"}, {}, True),
        ({}, {"armour": "6D+1", "shields": "9D+1"}, {}, False),
        ({}, {"count": 10**6}, {}, True),
    ],
)
def test_the_gates_bind_groups_alone(rifle, target, rules, fires):
    weapons = {"rifle": gun(**rifle)}
    assert bool(first_shot(trooper(200, weapons=weapons), trooper(**target), **rules)) is fires
    assert first_shot(trooper(1, weapons=weapons), trooper(**target), **rules)


def test_gates_heed_lasting_damage_but_not_timed_effects():
    nimble = xwings(1, shields="0D", maneuverability="8D")
    combat, group, ship = starts(scenario(xwings(2), nimble))
    assert not combat.can_fire(group, surely(combat, ship, "ionized"))
    slowed = surely(combat, ship, {"lose_maneuverability": "1D"})
    assert combat.can_fire(surely(combat, group, "ionized"), slowed)


def test_penalties_add_up_and_spare_resistance():
    combat, hero, other = starts(scenario(trooper(resist="4D"), trooper()))
    hurt = surely(combat, hero, "stunned", "stunned", "wounded", "wounded")
    assert pools(combat.first_shot(hurt, other)) == "1D 4D 5D 3D"
    assert pools(combat.first_shot(other, hurt)) == "4D 1D 5D 4D"
    combat, hero, other = starts(scenario(trooper(), trooper(), stun_applies_to=["resistance"]))
    assert pools(combat.first_shot(other, surely(combat, hero, "stunned"))) == "4D 4D 5D 2D"


def test_ionizing_weakens_equipment_and_damage():
    ship = xwings(1, maneuverability="+2", weapons={"lasers": gun(fire_control="1D+1")})
    combat, first, second = starts(scenario(ship, ship))
    ionized = surely(combat, first, "ionized", "ionized")
    assert pools(combat.first_shot(ionized, second)) == "4D+1 2D+2 4D 5D"
    assert pools(combat.first_shot(second, ionized)) == "5D+1 2D 5D 5D"


def test_the_action_penalty_needs_a_dodge_and_a_weapon():
    def shot(red, blue):
        return pools(first_shot(red, blue, action_penalty=True))

    assert shot(trooper(), trooper()) == "3D 3D 5D 3D"
    assert shot(trooper(dodge=None), trooper(weapons={})) == "4D 4D 5D 3D"


def test_the_action_penalty_lasts_all_round():
    one_shot = trooper(weapons={"rifle": gun(ammo=1)})
    combat, first, second = starts(scenario(one_shot, trooper(), action_penalty=True))
    empty = combat.spend(combat.aim(first, second), first)
    assert str(combat.first_shot(second, empty).reaction) == "3D"
    assert str(combat.first_shot(second, combat.run_down(empty)).reaction) == "4D"


def test_a_fixed_defence_counts_bonus_and_penalty_dice_as_three():
    target = trooper(12, dodge="3D+2", maneuverability="1D")
    combat, first, second = starts(scenario(trooper(), target, defence="fixed"))
    assert combat.first_shot(first, second).reaction == (0, 5 * 4 + 2 + 9)
    assert combat.first_shot(first, surely(combat, second, "stunned")).reaction == (0, 28)


def test_pools_of_less_than_a_die():
    assert first_shot(trooper(weapons={"rifle": gun(skill="0D+5")}), trooper()) is None
    assert first_shot(trooper(weapons={"rifle": gun(damage="0D")}), trooper()) is None
    assert first_shot(trooper(2, weapons={"rifle": gun("0D", "0D")}), trooper())
    assert pools(first_shot(trooper(), trooper(dodge="0D+2", resist="0D+2"))) == "4D 0D+10 5D 0D"
    assert pools(first_shot(trooper(12), trooper(50, dodge=None))) == "7D 0D+10 8D 8D"


def test_a_gentler_or_narrower_modifier():
    assert pools(first_shot(trooper(12), trooper(3), bonus_per_band="+2")) == "4D+6 4D+2 5D+6 3D+2"
    only = {"bonus_applies_to": ["damage", "resistance"]}
    assert pools(first_shot(trooper(12), trooper(3), **only)) == "4D 4D 8D 4D"
    assert pools(first_shot(trooper(12), trooper(scale="speeder"), **only)) == "6D 4D 6D 3D"


def test_a_gap_in_pips_never_takes_dice_away():
    def shot(count):
        return pools(first_shot(trooper(count), trooper(scale="speeder"), bonus_per_band="+2"))

    assert shot(3) == "6D-2 4D 5D 5D-2"
    assert shot(25) == "4D 4D+2 5D+2 3D"


def test_a_scale_of_the_designers_own():
    rules = {"scales": {"Giant": "1D", "Death Star": "20D"}, "scale_kinds": {"giant": "character"}}
    assert pools(first_shot(trooper(scale="giant"), trooper(), **rules)) == "4D 5D 6D 3D"
    assert pools(first_shot(trooper(scale="deathstar"), trooper(), **rules)) == "4D 24D 25D 3D"
