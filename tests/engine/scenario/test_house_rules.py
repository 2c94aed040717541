"""`house_rules` and `arrives`: how they are written, and answers that can be worked by hand."""

import pickle
from fractions import Fraction

import jsonschema
import pytest
import yaml
from helpers.rulebooks import solved
from helpers.scenarios import PATROL, REMNANTS, SIEGE, refusal, write

import fairfight
from fairfight import Scenario, json_schema, load
from fairfight.analysis.search.measuring import cache_key
from fairfight.engine.rulesets import registry
from fairfight.engine.scenario.house_rules.ready import ready_clauses
from fairfight.engine.scenario.loading import load_roster
from fairfight.plugin import check_conformance
from fairfight.starters import starter

# Each round a coin takes one life from one side.
COINS = """\
ruleset:
  rulebook: Coins
  stats: {lives: 2, idle: no, cover: 0}
  out: unit.lives <= 0
  strength: unit.lives
  round: |
    striker = first if d2 == 1 else second
    pick unit from striker where not unit.idle:
      pick target from unit.enemies where target.cover == 0:
        target.lives -= 1
sides:
  red: {units: {a: {}}}
  blue: {units: {b: {}}}
"""

# The same game as a plugin, whose units go by another key.
PLUGIN = """\
from fairfight.plugin import *

class Ship(Model):
    lives: Count = 2

class Fleet(Model):
    ships: Named[Ship]

def toss(red, blue):
    return [Outcome(0.5, (red - 1, blue)), Outcome(0.5, (red, blue - 1))]

class Coins(Ruleset):
    name = "coin ships"
    Side = Fleet

    def __init__(self, rules, sides):
        super().__init__(rules, sides)
        self.program = "its own"

    def units(self):
        return [Unit(n, s, u.lives) for s in (0, 1) for n, u in self.sides[s].ships.items()]

    def round(self, units, first):
        return [Roll(toss, *units)]

    def standing(self, state):
        return state > 0

    def strength(self, unit, state):
        return state
"""
SHIPS = "ruleset: coin ships\nsides: {red: {ships: {a: {}}}, blue: {ships: {b: {}}}}\n"

BOLT = """\
house_rules:
  bolt:
    options: {nerve: 3, mood: [wary, bold, rash]}
    tables: {steel: {1 or less: 0, 2+: 6}}
    stats: {stubborn: no}
    side_stats: {banner: 0}
    battle_stats: {fog: 0}
    after_round: |
      for unit in units where mood == wary and not unit.stubborn and unit.strength == 1:
        if d6 + steel(unit.strength) + unit.side.banner + battle.fog <= nerve:
          unit leaves
"""


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("plugin"), coins_py=PLUGIN)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_registered", dict(registry._registered))
        yield fairfight.load_plugin(path)[0]


@pytest.fixture(params=[COINS, SHIPS], ids=["rulebook", "plugin"])
def coins(request, plugin):
    return lambda more="": Scenario.from_yaml(request.param + more)


def answer(scenario):
    """The first side's chance to win, and the mean number of rounds."""
    figures = solved(scenario)
    return figures["outcome", scenario.side_names[0]].mean, figures["rounds"].mean


def near(*values):
    return pytest.approx(tuple(float(Fraction(value)) for value in values))


@pytest.mark.parametrize(
    ("changes", "wins"),
    [
        ({"blue.b.stubborn": True}, "11/32"),
        ({"blue.banner": 6}, "11/32"),
        ({"blue.banner": 6, "house_rules.bolt.options.nerve": 6}, "1/4"),
        ({"blue.banner": 6, "bolt.nerve": 0}, "1/2"),
        ({"blue.banner": 6, "rules.fog": 3}, "1/2"),
        ({"blue.banner": 6, "mood": "bold"}, "1/2"),
        ({"blue.banner": 6, "bolt.steel.1 or less": -3}, "1/4"),
        ({"blue.banner": 6, "bolt.enabled": False}, "1/2"),
        ({"blue.banner": 6, "house_rules.bolt": "no"}, "1/2"),
    ],
)
def test_a_clause_by_hand(coins, changes, wins):
    # Red stays with chance s when hurt: it wins 1/2 (1/2 + s/4) + 1/2 s (s/4), or 11/32 at s = 1/2.
    scenario = coins(BOLT).set(changes)
    assert answer(scenario)[:1] == near(wins)
    assert Scenario.from_yaml(scenario.to_yaml()) == scenario
    assert pickle.loads(pickle.dumps(scenario)) == scenario


@pytest.mark.parametrize(
    ("clauses", "changes", "wins", "rounds"),
    [
        ("{morale: {nerve: 19}}", {}, "1/2", 1),
        ("{morale: {nerve: 19}}", {"red.a.fearless": True}, "3/4", "3/2"),
        ("{morale: {nerve: 19, side: blue}}", {}, "3/4", "3/2"),
        ("[morale]", {"morale.side": "second", "blue.b.morale_bonus": 8}, "1/2", "5/2"),
        # Blue stays on its one test half the time: (3/4 + 1/2) / 2, and (3/2 + 5/2) / 2 rounds.
        ("morale", {"morale.side": "blue"}, "5/8", 2),
        ("{retreat: {side: red, losses: 50}}", {}, "1/4", "3/2"),
        ("{retreat: {side: red, round: 2}}", {}, "1/4", 2),
        ("{retreat: {side: both, round: 1}}", {}, 0, 1),
        ("{hold_out: {side: red, rounds: 2}}", {}, "3/4", 2),
        ("{hold_out: {side: second, rounds: 2}}", {}, "1/4", 2),
        (
            "{retreat: {side: red, losses: 50}, rout: {use: retreat, side: blue, round: 1}}",
            {},
            "1/2",
            1,
        ),
        ("{}", {"red.a.arrives": 3}, "1/2", "9/2"),
    ],
)
def test_ready_clauses_by_hand(coins, clauses, changes, wins, rounds):
    scenario = coins(f"house_rules: {clauses}").set(changes)
    assert answer(scenario) == near(wins, rounds)
    assert Scenario.from_yaml(scenario.to_yaml()) == scenario


@pytest.mark.parametrize(
    ("clauses", "wins"),
    [
        # Red has a free blow half the time, which takes its chance to 3/4.
        ("{surprise: {surprised: blue}}", "5/8"),
        ("{cover: {side: red, rounds: 1}}", "5/8"),
        ("{cover: {side: blue}}", 0),
    ],
)
def test_surprise_and_cover_by_hand(clauses, wins):
    scenario = Scenario.from_yaml(f"{COINS}house_rules: {clauses}\nmax_rounds: 60")
    assert answer(scenario)[:1] == near(wins)


@pytest.mark.parametrize(
    ("units", "wins"),
    [
        ({"chief": {"lives": 1, "commander": True}, "guard": {}}, "1/4"),
        ({"chief": {"lives": 0, "commander": True}, "guard": {}}, 0),
        ({"guard": {"lives": 1}, "chief": {"lives": 1, "commander": True, "arrives": 2}}, "1/2"),
    ],
)
def test_kill_the_leader_by_hand(units, wins):
    scenario = Scenario.from_yaml(COINS).set({"red.units": units, "house_rules": "kill_the_leader"})
    assert answer(scenario)[:1] == near(wins)


def test_a_word_keeps_its_others(coins, tmp_path):
    edited = coins(BOLT).set({"mood": "rash"}).set({"nerve": 2}).set({"mood": "bold"})
    assert edited.get("mood") == "bold"
    assert edited.to_dict()["house_rules"]["bolt"]["options"]["mood"] == ["bold", "rash", "wary"]
    assert "Did you mean `wary`?" in refusal(edited.set, {"mood": "weary"})
    assert "Unknown PATH" in refusal(edited.set, {"house_rules.bolt.options.pluck": 1})


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("include: bolt.yaml", {}),
        ("house_rules: bolt.yaml", {}),
        ("house_rules: {include: bolt.yaml, bolt: no}", {"bolt.enabled": False}),
        ("include: bolt.yaml\nhouse_rules: [bolt]", {}),
        ("house_rules: {include: bolt.yaml, bolt: {mood: rash}}", {"mood": "rash"}),
        ("house_rules: {bolt: {include: bolt.yaml, options: {mood: rash}}}", {"mood": "rash"}),
    ],
)
def test_includes(tmp_path, text, changes):
    path = write(tmp_path, s_yaml=f"{COINS}name: x\n{text}", bolt_yaml=BOLT)
    assert load(path) == Scenario.from_yaml(f"{COINS}name: x\n{BOLT}").set(changes)


def test_a_roster_has_the_added_keys(tmp_path):
    text = REMNANTS.replace("units:\n      wraith: {defence: 8, shots: 2}", "units: army.csv")
    army = "name,count,fearless,arrives\nguard,4,yes,2\nlevy,5,,\n"
    scenario = load(write(tmp_path, s_yaml=text + "house_rules: [morale]", army_csv=army))
    assert [scenario.get(f"guard.{key}") for key in ("fearless", "arrives")] == [True, 2]
    assert load_roster(tmp_path / "army.csv", scenario)["guard"]["fearless"]


@pytest.mark.parametrize("name", ready_clauses())
def test_a_printed_clause_plays_like_the_ready_one(tmp_path, name):
    options = {"surprise": {"surprised": "red"}, "kill_the_leader": {}}.get(name, {"side": "red"})
    options |= {"losses": 50} if name == "retreat" else {}
    text = COINS.replace("{a: {}}", "{a: {commander: yes}}") if not options else COINS
    own = f"{text}house_rules: {{include: own.yaml, {name}: {options}}}"
    printed = load(write(tmp_path, s_yaml=own, own_yaml=starter(name)))
    ready = Scenario.from_yaml(f"{text}house_rules: {{{name}: {options}}}")
    assert "round" in printed.to_yaml().partition("house_rules")[2]
    assert answer(printed) == answer(ready)


@pytest.mark.parametrize(
    ("scenario", "clauses", "said"),
    [
        (PATROL, "[moral]", "line 23: house_rules.moral: There is no ready clause `moral`. Did"),
        (PATROL, "{morale: {nerv: 9}}", "Unknown key `nerv`. Did you mean `nerve`?"),
        (PATROL, "{morale: 9}", "as in `morale: {nerve: 9}`"),
        (PATROL, "{morale: {nerve: yes}}", "line 23: house_rules.morale.options.nerve:"),
        (PATROL, "{morale: {side: rde}}", "Did you mean `red`?"),
        (PATROL, "{morale: {after_rund: first wins}}", "Did you mean `after_round`?"),
        (PATROL, "{morale: {setup: x = nerve}}", "line 23, column 35: Unknown name `nerve`"),
        (PATROL, "{x: {use: morale, setup: first wins}}", "`fairfight new morale`"),
        (PATROL, "{x: {options: {brave: no}}}", "needs a `setup`"),
        (PATROL, "{moral: {stats: {fearless: yes}}}", "Did you mean `morale`?"),
        (PATROL, "{morale: {stats: {fearles: yes}}}", "Did you mean `fearless`?"),
        (PATROL, "{x: {stats: {strength: 1}}}", "`strength` is taken"),
        (PATROL, "{x: {stats: {hull: 1}, setup: first wins}}", "`hull` is already a key of"),
        (PATROL, "{x: {side_stats: {fire: 1}, setup: first wins}}", "already a key of the side"),
        (PATROL, "{x: {battle_stats: {gate: 1}, setup: first wins}}", "`gate` is already a key"),
        (PATROL, "{x: {stats: {attack_bonus: 1}, setup: first wins}}", "already has `attack_"),
        (PATROL, "[kill_the_leader]", "line 23: house_rules.kill_the_leader: This clause does no"),
        (PATROL, "[hold_out]", "Say who holds out"),
        (PATROL, "{retreat: {side: red}}", "Say when"),
        (SHIPS, "{cover: {side: red}}", "needs `cover`, which `coin ships` lacks"),
        (COINS.replace("idle", "lazy"), "{surprise: {surprised: red}}", "rulebook's `stats`"),
        (SIEGE.replace("leadership", "arrives"), "{}", "fights as one army"),
    ],
    ids=range(22),
)
def test_refusals(plugin, scenario, clauses, said):
    assert said in refusal(Scenario.from_yaml, f"{scenario}house_rules: {clauses}")


def test_a_mistake_in_a_script_has_a_caret(tmp_path):
    path = write(tmp_path, s_yaml=PATROL + BOLT.replace("unit.stubborn", "unit.stuborn"))
    first, line, carets = refusal(load, path).splitlines()
    assert first.startswith(f"{path}, line 31, column 52:")
    assert (
        "".join(c for c, mark in zip(line, carets, strict=False) if mark == "^") == "unit.stuborn"
    )


def test_tides_keeps_a_units_stats_on_its_side():
    text = (
        f"{SIEGE}rules: {{victory: attrition}}\nhouse_rules: {{morale: {{nerve: 19, losses: 1}}}}"
    )
    scenario = Scenario.from_yaml(text)
    assert answer(scenario)[1] < answer(scenario.set({"red.fearless": True}))[1]
    assert list(scenario.battle.explain())


def test_a_switch_shares_groupings_leader():
    script = "pick u from units where u.leader:\\n  u.side wins"
    clause = f'house_rules: {{x: {{stats: {{leader: no}}, setup: "{script}"}}}}'
    mixed = {"members": {"men": {"count": 3}, "sergeant": {}}, "leader": "sergeant", "resist": "3D"}
    scenario = Scenario.from_yaml(PATROL + clause).set({"troopers": mixed, "guards.leader": "yes"})
    assert answer(scenario) == near(0, 0)
    assert scenario.battle.sides[0].units["troopers"].leader == "sergeant"


def test_the_ruleset_keeps_its_class_and_its_keys(plugin):
    plain, off = (Scenario.from_yaml(SHIPS + more) for more in ("", "house_rules: {morale: no}"))
    assert type(plain.battle) is type(off.battle) is plugin
    on = off.set({"morale.enabled": True, "red.a.fearless": True, "red.a.arrives": 2})
    assert isinstance(on.battle, plugin)
    assert (on.battle.sides, on.battle.program) == (plain.battle.sides, "its own")
    assert registry.plugin_of(type(on.battle)) == registry.plugin_of(plugin)
    assert "--plugin" in fairfight.simulate(on).provenance.command


def test_the_contract_holds_with_clauses(coins):
    edits = {"red.a.commander": True, "blue.b.arrives": 2}
    check_conformance(coins().set(edits | {"house_rules": ["morale", "kill_the_leader"]}))


def test_trap_caches_tell_clauses_apart(coins):
    base = coins(BOLT)
    script = base.get("bolt.after_round").replace("d6", "d8")
    changes = {
        "nerve": 4,
        "red.a.stubborn": True,
        "fog": 1,
        "red.a.arrives": 2,
        "after_round": script,
    }
    scenarios = [base, *(base.set({path: value}) for path, value in changes.items())]
    assert len({cache_key(each, False) for each in scenarios}) == len(scenarios)
    assert len({each.fingerprint() for each in scenarios}) == len(scenarios)
    swept = fairfight.sweep(base.set({"blue.banner": 6}), {"nerve": [0, 3, 6]})
    assert tuple(next(iter(swept.tables.values()))["p"][::4]) == near("1/2", "11/32", "1/4")


def test_trap_counting_rounds_hides_no_stalemate():
    text = COINS + "house_rules: {cover: {side: both}, surprise: {surprised: red}}"
    endings = fairfight.simulate(Scenario.from_yaml(text), method="exact").record.tally.endings
    assert [ending.cause for ending in endings] == [Scenario.from_yaml(COINS).battle.stalemate({})]


def test_trap_a_clause_sees_groupings_head_count():
    # Ten guards and twelve troopers are in one size band.
    clause = "house_rules:\n  x:\n    setup: |\n      if second.strength == 10:\n        first wins"
    scenario = Scenario.from_yaml(PATROL + clause)
    assert answer(scenario) == near(1, 0)
    assert cache_key(scenario, False) != cache_key(scenario.set({"guards.count": 11}), False)


@pytest.mark.parametrize(
    ("text", "path", "other"),
    [(REMNANTS, "rules.sacrifice", "never"), (SIEGE, "ace.danger", "none")],
)
def test_trap_best_play_is_said_not_to_see_clauses(text, path, other):
    def says(changes):
        scenario = Scenario.from_yaml(f"{text}house_rules: [morale]").set(changes)
        return "does not plan for the clauses" in str(
            fairfight.explain(scenario).provenance.remarks
        )

    fixed = {"sage.danger": "none"} if text is SIEGE else {}
    assert says({path: "best"})
    assert not says({path: other, **fixed})
    assert not says({path: "best", "morale.enabled": False})


def test_the_json_schema(tmp_path):
    ready = REMNANTS.replace("shots: 2", "fearless: true, arrives: 2") + "house_rules: [morale]"
    own = REMNANTS.replace("shots: 2", "stubborn: true") + BOLT
    path = write(tmp_path, s_yaml=own)
    for given, text in [(None, ready), (None, own), ("squads", ready), (path, own)]:
        jsonschema.validate(yaml.safe_load(text), json_schema(given))
    slip = yaml.safe_load(own.replace("stubborn: true", "stuborn: true"))
    assert not jsonschema.Draft202012Validator(json_schema(path)).is_valid(slip)
