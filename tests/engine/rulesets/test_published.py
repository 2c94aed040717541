"""What house rules can change in the built-in rulesets, against the same battles without them."""

import pytest
from helpers.grouping import gun, trooper
from helpers.tides import pass_chance

import fairfight
from fairfight import InputError, Scenario
from fairfight.engine.dice.narrative import Pool
from fairfight.engine.play.replay import replay
from fairfight.engine.play.run import play
from fairfight.engine.play.tally import Force
from fairfight.engine.rulesets.auditing import LEFT_OUT


def fight(ruleset, red, blue, clause=None, rounds=3, **rules):
    """A side is its keys or, outside Tides, just its units. A clause may be just its `setup`."""
    sides = [s if ruleset == "tides" or "units" in s else {"units": s} for s in (red, blue)]
    data = {"ruleset": ruleset, "rules": rules, "max_rounds": rounds}
    if clause:
        data["house_rules"] = {"it": {"setup": clause} if isinstance(clause, str) else clause}
    return Scenario.from_dict(data | {"sides": dict(zip(("red", "blue"), sides, strict=True))})


def solved(scenario):
    return play(scenario.battle, max_rounds=scenario.max_rounds, method="exact").tally


def figures(scenario):
    tally = solved(scenario)
    left = (tally.survivors(Force(side)).items() for side in (0, 1))
    return [*tally.outcomes(), *(sum(n * chance for n, chance in each) for each in left)]


def assert_alike(one, other):
    assert figures(one) == pytest.approx(figures(other), abs=1e-10)


def told(scenario, seed=0):
    story = replay(scenario.battle, max_rounds=scenario.max_rounds, seed=seed)
    return "\n".join(line for each in story.rounds for line in each.lines)


def given(name, value, side="first"):
    return f"for unit in {side}:\n  unit.{name} = {value}\n"


def marked(script):
    return {
        "stats": {"marked": False},
        "setup": f"for unit in units where unit.marked:\n  {script}",
    }


def gunner(attack_bonus=0, dodge_bonus=0, damage_bonus=0, resist_bonus=0, cover=0):
    def arm(skill, damage):
        return gun(f"{skill + attack_bonus}D", f"{damage + damage_bonus}D")

    codes = {"dodge": f"{3 + dodge_bonus + cover}D", "resist": f"{3 + resist_bonus}D"}
    return trooper(6, weapons={"light": arm(5, 4), "heavy": arm(3, 6)}, **codes)


BONUSES = ["attack_bonus", "dodge_bonus", "damage_bonus", "resist_bonus"]
CHANGES = [("cover", 2), *((name, value) for name in BONUSES for value in (-1, 2))]


@pytest.mark.parametrize(("name", "value"), CHANGES)
@pytest.mark.parametrize("turn_order", ["initiative", "simultaneous"])
def test_a_grouping_bonus_is_the_code_raised(name, value, turn_order):
    rules = {"gate": "9D", "fire": "best", "targeting": "weakest", "turn_order": turn_order}
    blue, clause = {"b": trooper(7)}, marked(f"unit.{name} = {value}")
    red = {"a": trooper(2), "c": gunner() | {"marked": True}}
    assert_alike(
        fight("grouping", red, blue, clause, 2, **rules),
        fight("grouping", red | {"c": gunner(**{name: value})}, blue, None, 2, **rules),
    )


@pytest.mark.parametrize(
    ("dodge", "name", "value", "defence", "to_reach"),
    [
        ("4D", "dodge_bonus", 2, "fixed", "26"),
        ("4D", "cover", 2, "fixed", "26"),
        (None, "cover", 2, "fixed", "16"),
        (None, "cover", 2, "rolled", "2D+10"),
        (None, "dodge_bonus", 2, "rolled", "10"),
        ("4D", "dodge_bonus", -4, "rolled", "10"),
    ],
)
def test_what_a_grouping_attack_must_reach(dodge, name, value, defence, to_reach):
    blue, rules = {"b": trooper(dodge=dodge)}, {"defence": defence, "turn_order": "listed"}
    story = told(fight("grouping", {"a": trooper()}, blue, given(name, value, "second"), **rules))
    assert f"a -> b: rifle, attack 4D against {to_reach}, damage" in story
    assert (f"(counting {name} {value:+})" in story) == bool(dodge or name == "cover")


def test_the_gates_ignore_bonuses():
    red = {"a": trooper(6)}
    shut = fight("grouping", red, {"b": {"resist": "10D"}}, given("damage_bonus", 9))
    assert figures(shut)[0] == 0
    still_open = fight("grouping", red, {"b": {"resist": "3D"}}, given("resist_bonus", 9, "second"))
    assert figures(still_open)[0] > 0


@pytest.mark.parametrize("change", [("idle", "yes"), ("attack_bonus", -6), ("damage_bonus", -7)])
def test_a_grouping_unit_that_is_idle_or_has_no_dice_is_as_if_unarmed(change):
    blue, rules = {"b": trooper(6)}, {"action_penalty": change[0] == "idle"}
    assert_alike(
        fight("grouping", {"a": trooper(6)}, blue, given(*change), **rules),
        fight("grouping", {"a": trooper(6, weapons={})}, blue, **rules),
    )


def test_those_who_fled_are_neither_casualties_nor_captives():
    red, blue = {"a": trooper(12, weapons={})}, {"b": trooper(12)}
    rules = {"mass_character_chart": {"0+": {"lose": 1}}}
    clause = {
        "before_round": given("attack_bonus", 20, "second") + given("damage_bonus", 20, "second"),
        "after_round": "for unit in first:\n  unit leaves",
    }
    tally = solved(fight("grouping", red, blue, clause, **rules))
    means = [tally.figures[Force(0), name, 1] for name in ("casualties", "captured", "dead")]
    assert means == pytest.approx([6, 2, 4], abs=1e-4)


@pytest.mark.parametrize(
    ("ruleset", "red", "blue", "value"),
    [
        ("grouping", {"a": trooper(13)}, {"b": trooper()}, "modifier == 4"),
        ("grouping", {"a": trooper(wounds_taken=2)}, {"b": trooper()}, "wounds == 2"),
        (
            "squads",
            {"a": {"count": 3, "wounds": 2, "wounds_lost": 1}},
            {"b": {}},
            "wounds_left == 5",
        ),
    ],
)
def test_values_that_can_be_read(ruleset, red, blue, value):
    clause = f"for unit in first where unit.{value}:\n  second wins"
    assert figures(fight(ruleset, red, blue, clause))[1] == 1


@pytest.mark.parametrize(("ruleset", "unit"), [("grouping", trooper()), ("squads", {})])
def test_a_stalemate_names_idleness(ruleset, unit):
    tally = solved(fight(ruleset, {"a": unit}, {"b": unit}, given("idle", "yes", "units"), 100))
    assert {" is idle" in ending.cause for ending in tally.endings} == {True}


CHARACTERISTICS = {
    "attack_bonus": ("ranged", 2),
    "dodge_bonus": ("defence", 6),
    "cover": ("defence", 6),
    "damage_bonus": ("strength", 2),
    "resist_bonus": ("toughness", 2),
}


@pytest.mark.parametrize(("name", "value"), CHANGES)
@pytest.mark.parametrize("wound_roll", ["separate", "carry_over"])
def test_a_squads_bonus_is_the_characteristic_raised(name, value, wound_roll):
    key, usual = CHARACTERISTICS[name]
    friend = {"count": 2, "ranged": 3, "strength": 3}

    def battle(keys, clause):
        red = {"units": {"a": {"count": 2, **keys}, "c": friend}, "groups": [["a", "c"]]}
        return fight("squads", red, {"b": {"count": 4}}, clause, wound_roll=wound_roll)

    changed = battle({"marked": True}, marked(f"unit.{name} = {value}"))
    assert_alike(changed, battle({key: usual + value}, None))
    assert f"(counting {name} {value:+})" in told(changed) or (key, value) in (
        ("ranged", 2),
        ("strength", 2),
    )


@pytest.mark.parametrize("orders", [{"groups": [["a", "c", "d"]]}, {"join_at": 2}, {}])
@pytest.mark.parametrize("absence", ["unit leaves", "unit.idle = yes", "arrives"])
def test_a_squad_that_is_away_or_idle_adds_nothing(orders, absence):
    others, blue = {"a": {"count": 2}, "c": {"count": 2}}, {"b": {"defence": 9, "shots": 0}}
    late = absence == "arrives"
    absent = {"count": 2, "ranged": 0} | ({"arrives": 4} if late else {"marked": True})
    red = {"units": {"d": absent, **others}, **orders}
    fewer = {"units": others, **orders, **({"groups": [["a", "c"]]} if "groups" in orders else {})}
    wins = figures(fight("squads", red, blue, None if late else marked(absence)))[0]
    assert wins == pytest.approx(figures(fight("squads", fewer, blue))[0])
    assert (wins > 0) == bool(orders)


def test_a_group_waits_for_a_late_member_but_not_for_one_that_fled():
    def story(keys, clause):
        units = {"a": {"count": 2}, "late": keys, "c": {"count": 2}}
        red = {"units": units, "groups": [["a", "late"]], "join_at": 2}
        return told(fight("squads", red, {"b": {"defence": 9, "shots": 0, "wounds": 9}}, clause))

    waited = story({"arrives": 2}, None)
    assert "forms a group" not in waited
    assert waited.count("as a group of 2") == 2
    assert "forms a group with c" in story({"marked": True}, marked("unit leaves"))


def test_squads_limits_allow_for_house_rules():
    red, blue = {"a": {"count": 10**6, "ranged": 0}}, {"b": {"count": 10**6, "shots": 0}}
    blue["b"]["defence"] = 9
    assert fight("squads", red, blue, sacrifice="never").battle.remote_winners() is None
    with pytest.raises(InputError, match="The limit is 3,000"):
        fight("squads", red, blue, given("attack_bonus", 5), sacrifice="never")
    red["a"]["count"] = 100
    changed = fight("squads", red, blue, given("attack_bonus", 5), sacrifice="never")
    assert changed.battle.remote_winners() == [0, 1]


def test_bonuses_that_make_too_many_sets_of_remnants_are_refused():
    red = {"units": {f"u{n}": {} for n in range(40)}, "join_at": 1}
    clause = "n = -20\nfor unit in first:\n  unit.attack_bonus = n\n  n += 1"
    with pytest.raises(InputError, match="unlike bonuses"):
        told(fight("squads", red, {"b": {}}, clause))


def army(danger="best", **keys):
    actors = {"ace": {"skill": "YG", "danger": danger, "initiative": "G"}}
    return {"size": 2, "actors": actors, **keys}


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    ("name", "value", "own", "enemy"),
    [
        ("attack_bonus", 2, {"boosts": 2}, {}),
        ("dodge_bonus", -1, {"setbacks": 1}, {}),
        ("cover", 2, {}, {"setbacks": 2}),
        ("damage_bonus", 3, {"leadership": 3}, {}),
        ("resist_bonus", -1, {}, {"leadership": 1}),
    ],
)
def test_a_tides_bonus_is_the_key_raised(side, name, value, own, enemy):
    rules = {"victory": "attrition", "symbols": "ignored"}
    changed = fight("tides", army(), army(), given(name, value, ("first", "second")[side]), **rules)
    sides = [army(**own), army(**enemy)][:: -1 if side else 1]
    assert_alike(changed, fight("tides", *sides, **rules))
    assert f"(counting {name} {value:+})" in told(changed)


@pytest.mark.parametrize("order", ["listed", "rolled"])
@pytest.mark.parametrize(
    ("idle", "dangers"),
    [("first", ("none", "best")), ("second", ("best", "none")), ("units", ("none", "none"))],
)
def test_an_idle_army_makes_no_checks_and_best_play_knows_it(order, idle, dangers):
    assert_alike(
        fight("tides", army(), army(), given("idle", "yes", idle), order=order, phases=3),
        fight("tides", *map(army, dangers), order=order, phases=3),
    )


@pytest.mark.parametrize("rules", [{"phases": 9}, {"victory": "attrition"}])
def test_phases_won(rules):
    clause = {"after_round": "for unit in first where unit.phases_won == 2:\n  first wins"}
    wins = figures(fight("tides", {"size": 3}, {"size": 3}, clause, 2, **rules))[0]
    first, second = (pass_chance(Pool(ability=3, difficulty=n)) for n in (3, 2))
    assert wins == pytest.approx(first * (first if "phases" in rules else second))


def test_no_phase_is_fought_once_a_clause_has_ended_the_battle():
    tally = solved(fight("tides", army(), army(), {"before_round": "second wins"}))
    assert tally.outcomes()[1] == 1
    assert not any(tally.events.values())


@pytest.mark.slow
def test_checks_on_the_rule_itself_leave_out_house_rules_and_say_so():
    def headline(clause):
        scenario = fight("tides", {"size": 2}, {"size": 2}, clause, max_size=2)
        flaws = (each.finding.headline for each in fairfight.audit(scenario).with_status("flaw"))
        return next(flaw for flaw in flaws if flaw.startswith("An even battle"))

    assert headline(given("cover", 5)) == f"{headline(None)} {LEFT_OUT}"
