"""The damage charts and their effects."""

import icepool
import pytest
from helpers.grouping import after, dummy, gun, scenario, starts, surely, trooper, xwings

from fairfight import InputError
from fairfight.engine.rulesets.grouping.state import CASUALTY, fallen


def hit_by(margin, target):
    """Each state that a margin can leave a target in, found through a real attack."""
    combat, _, state = starts(scenario(trooper(), target))
    rows = [r for r in combat.damage.chart(state) if r.low <= margin <= (r.high or margin)]
    return state, after(combat, state, rows[0].effects) if rows else {state: 1}


@pytest.mark.parametrize(
    ("target", "margins", "change"),
    [
        (trooper(50), [0], {}),
        (trooper(50), [1, 3], {"stunned": 1}),
        (trooper(50), [4, 8], {"band": 4}),
        (trooper(50), [9, 12], {"band": 3}),
        (trooper(), [0], {}),
        (trooper(), [1, 3], {"stunned": 2, "stuns": 1}),
        (trooper(), [4, 8], {"wounds": 1, "turn_lost": True}),
        (xwings(50), [0], {}),
        (xwings(50), [1, 3], {"shields": (0, 0)}),
        (xwings(1), [0, 3], {"shields": (0, 0)}),
        (xwings(1, shields="1D+2"), [0], {"shields": (0, 2)}),
        (xwings(1, shields="+2"), [0], {"shields": (0, 0)}),
        (xwings(1, shields="0D"), [0], {"ionized": 2}),
    ],
)
def test_the_lesser_rows(target, margins, change):
    for margin in margins:
        state, left = hit_by(margin, target)
        assert list(left) == [state._replace(**change)]


@pytest.mark.parametrize(
    ("target", "out", "outright"),
    [(trooper(50), 13, 16), (xwings(50), 16, 19), (trooper(), 9, 16), (xwings(1), 13, 16)],
)
def test_the_rows_that_put_a_unit_out(target, out, outright):
    statuses = [
        {state.status for state in hit_by(margin, target)[1]}
        for margin in (out - 1, out, outright - 1, outright, 99)
    ]
    assert statuses == [{"fighting"}, {"casualty"}, {"casualty"}, {"destroyed"}, {"destroyed"}]


def test_one_attack_matches_icepool():
    combat, attacker, target = starts(scenario(trooper(13), trooper(12), wild_die="none"))
    hits = (8 @ icepool.d6 >= 7 @ icepool.d6).probability(True)
    margin = 9 @ icepool.d6 - 6 @ icepool.d6
    chances = {o.note: o.chance for o in combat.strike(combat.first_shot(attacker, target), target)}
    within = margin.probability(">=", 4) - margin.probability(">", 8)
    assert chances["a miss"] == pytest.approx(float(1 - hits))
    assert chances["a hit, margin 4-8: loses 1 band"] == pytest.approx(float(hits * within))
    assert sum(chances.values()) == pytest.approx(1, abs=1e-14)


@pytest.mark.parametrize(("wins_ties", "chance"), [(True, 2 / 6), (False, 1 / 6)])
def test_ties(wins_ties, chance):
    rules = {"wild_die": "none", "difficulty": 5, "attacker_wins_ties": wins_ties}
    combat, one, other = starts(scenario(trooper(weapons={"w": gun("1D")}), dummy(), **rules))
    hit, miss = combat.pools.hit_chances(combat.first_shot(one, other))
    assert (hit, miss) == pytest.approx((chance, 1 - chance))


def test_stuns_and_wounds_add_up_to_a_fall():
    combat, hero, group = starts(scenario(trooper(resist="3D+2", armour="2D"), trooper(2)))
    assert surely(combat, hero, *["stunned"] * 2, *["wounded"] * 2).status == "fighting"
    assert surely(combat, hero, *["stunned"] * 3) == fallen("stunned_out")
    assert surely(combat, hero, *["wounded"] * 3) == fallen("out_of_wounds")
    assert surely(combat, group, *["stunned"] * 9).status == "fighting"
    assert surely(combat, group, {"lose": 1}) == surely(combat, group, {"lose": 2}) == CASUALTY


@pytest.mark.parametrize(
    ("unit", "effect", "rules", "round_ends"),
    [
        (trooper(5), "stunned", {}, 1),
        (trooper(5), "stunned", {"group_stun_rounds": 3}, 3),
        (trooper(5), "stunned", {"turn_order": "simultaneous"}, 2),
        (trooper(), "stunned", {}, 2),
        (xwings(5), "ionized", {}, 2),
    ],
)
def test_timed_effects_run_down(unit, effect, rules, round_ends):
    combat, state, _ = starts(scenario(unit, trooper(), **rules))
    state = surely(combat, state, effect, effect)
    for _ in range(round_ends):
        assert getattr(state, effect)
        state = combat.run_down(state)
    assert not getattr(state, effect)


def sixths(combat, state, effect):
    return {left: round(6 * chance, 9) for left, chance in after(combat, state, effect).items()}


def test_a_starships_light_and_heavy_damage():
    weapons = {"battery": gun(attacks=3), "empty": gun(ammo=0)}
    combat, ship, _ = starts(scenario(xwings(1, weapons=weapons), trooper()))
    without_the_empty = {"guns": (3, 0), "ammo": (None, None)}
    assert sixths(combat, ship, "light_damage") == {
        ship._replace(maneuverability=(2, 0)): 1,
        ship._replace(guns=(2, 1)): 1,
        ship._replace(**without_the_empty): 1,
        ship._replace(shields=(0, 0)): 1,
        ship: 2,
    }
    crippled = ship._replace(crippled=True)
    assert sixths(combat, ship, "heavy_damage") == {
        crippled._replace(maneuverability=(1, 0)): 1,
        crippled._replace(guns=(0, 1)): 1,
        crippled._replace(**without_the_empty): 1,
        crippled._replace(shields=(0, 0)): 1,
        crippled: 2,
    }
    for effect in ("light_damage", "heavy_damage"):
        assert surely(combat, crippled, effect) == fallen("disabled")
    assert surely(combat, crippled, "shields_blown").status == "fighting"


def test_a_vehicles_light_and_heavy_damage():
    tank = trooper(scale="walker", maneuverability="1D+1")
    combat, tank, _ = starts(scenario(tank, trooper()))
    assert sixths(combat, tank, "light_damage") == {
        tank._replace(maneuverability=(0, 1)): 3,
        tank._replace(guns=(0,)): 1,
        tank: 2,
    }
    crippled = tank._replace(crippled=True)
    assert sixths(combat, tank, "heavy_damage") == {
        crippled._replace(maneuverability=(0, 0)): 3,
        crippled: 3,
    }


def test_a_chart_as_a_designer_writes_it():
    chart = {"16+": "All Destroyed", "1 - 3": "stunned", "4\u20138": {"Lose": 1}}
    written = scenario(trooper(), trooper(), mass_character_chart=chart | {"9..15": {"lose": "2"}})
    assert written.get("rules.mass_character_chart") == {
        "1-3": "stunned",
        "4-8": {"lose": 1},
        "9-15": {"lose": 2},
        "16+": "destroyed",
    }


def test_one_row_of_a_default_chart_can_be_set():
    written = scenario(trooper(), trooper())
    for edit in (
        {"rules.mass_character_chart.9-12": {"lose": 1}},
        {"rules.mass_character_chart.9-12.lose": 1},
    ):
        chart = written.set(edit).get("rules.mass_character_chart")
        assert chart == written.get("rules.mass_character_chart") | {"9-12": {"lose": 1}}


@pytest.mark.parametrize(
    ("rules", "says"),
    [
        ({"character_chart": {"1-3": "stunned", "5+": "killed"}}, "no row covers 4"),
        ({"character_chart": {"4+": "killed"}}, "no row covers 1-3"),
        ({"character_chart": {"1-3": "stunned"}}, r"no row covers 4\+"),
        ({"character_chart": {"1-4": "stunned", "4+": "killed"}}, "overlap"),
        ({"character_chart": {"1+": "stunned", "4+": "killed"}}, "overlap"),
        ({"character_chart": {"3-1": "stunned"}}, "low to high"),
        ({"character_chart": {"1+": "stuned"}}, "Did you mean `stunned`"),
        ({"character_chart": {"1+": {"loose": 1}}}, "Did you mean `lose`"),
        ({"character_chart": {"1+": {"lose": 0}}}, "from 1 to"),
        ({"vehicle_light_damage": ["light_damage"]}, "another roll"),
        ({"bands": [3, 12, 6]}, "must grow"),
        ({"recovery": "4/3"}, "not a share"),
        ({"defence_multiplier": 7}, "defence_multiplier"),
        ({"scale_kinds": {"walkr": "vehicle"}}, "Did you mean `walker`"),
    ],
)
def test_bad_rules_are_refused(rules, says):
    with pytest.raises(InputError, match=says):
        scenario(trooper(), trooper(), **rules)
