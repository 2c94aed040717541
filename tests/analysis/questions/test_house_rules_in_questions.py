"""Every question takes a scenario's house rules and late arrivals into account."""

import pytest

import fairfight
from fairfight.analysis.search import axes
from fairfight.analysis.search.breakpoints import Point, cause

# Nothing happens but the clauses, so every chance is known: red wins on a 5 or a 6.
COIN = """
ruleset: {rulebook: idle, round: "second wins"}
house_rules:
  luck:
    options: {roll: d6, lenient: no, spare: 3}
    before_round: |
      if roll >= (3 if lenient else 5):
        first wins
  omen:
    before_round: |
      if battle.round > 50:
        nobody wins
sides:
  red: {units: {a: {}}}
  blue: {units: {b: {}}}
"""
GROUPS = """
ruleset: grouping
house_rules:
  dread:
    options: {roll: 2d6, way: [mild, harsh]}
    tables: {edge: {0-3: 0, 4+: 3}}
    stats: {grit: 1, zeal: d6}
    before_round: |
      for unit in units:
        unit.attack_bonus = edge(unit.grit)
    after_round: |
      for unit in units where unit.strength < unit.start.strength:
        if roll + unit.zeal < (9 if way == mild else 14):
          unit leaves
sides:
  red:
    units:
      a: &a {count: 2, resist: 2D, dodge: 3D, weapons: {gun: {skill: 3D, damage: 5D}}}
  blue:
    units:
      b: {<<: *a, grit: 2, arrives: 2}
"""
TIDES = """
ruleset: tides
house_rules:
  fear:
    stats: {nerve: 4}
    after_round: |
      for unit in units where d6 > unit.nerve:
        unit leaves
sides: {red: {size: 2, nerve: 5}, blue: {size: 2}}
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "fight.yaml").write_text(text)
        return fairfight.load(tmp_path / "fight.yaml")

    return load


def findings(scenario, check):
    found = fairfight.audit(scenario, trials=200, seed=1, jobs=1).to_dict()["findings"]
    return [each for each in found if each["check"] == check]


def test_audit_gives_each_clause_its_worth_and_flags_one_that_never_fires(load):
    never, luck = findings(load(COIN), "house rules")
    assert never["status"] == "flaw"
    assert never["headline"] == "The house rule `omen` never fired in 2,000 battles."
    assert luck["size"] == pytest.approx(1 / 3)
    fired = int(luck["cause"].split()[3])
    assert abs(fired - 2000 / 3) < 85  # four standard errors


def test_a_switch_of_a_clause_is_a_reading(load):
    [reading] = findings(load(COIN), "readings")
    assert reading["size"] == pytest.approx(1 / 3)
    assert "lenient" in reading["headline"]


def test_sides_are_not_swapped_under_a_clause_that_goes_by_their_order(load):
    [first_move] = findings(load(COIN), "first move")
    assert first_move["status"] == "skipped"


def test_explain_warns_of_a_clause_as_of_a_rulebook(load):
    told = fairfight.explain(load(COIN)).to_dict()
    assert told["warnings"] == ["fight.yaml, line 5: The option `spare` is never used."]
    assert told["never_reached"]["lines"] == ["fight.yaml, line 12: `nobody wins`"]


def test_explain_shows_clauses_on_a_built_in_ruleset(load):
    told = fairfight.explain(load(GROUPS)).to_dict()
    sections = {section["title"]: section for section in told["sections"]}
    assert (
        "`grit` starts as 2 for blue.b; 1 for the rest." in sections["House rule: dread"]["lines"]
    )
    assert ["edge", "0-3: 0, 4+: 3"] in sections["House rule: dread"]["rows"]
    assert sections["Late arrivals"]["rows"] == [["blue", "b", "2"]]
    assert "house_rules.dread.after_round" in told["scripts"]
    assert told["warnings"] == []


def test_replay_says_which_clause_acted(load):
    told = fairfight.replay(load(COIN), seed=1).to_dict()
    assert any(line.startswith("[luck] ") for line in told["upset"]["rounds"][0]["lines"])
    assert told["typical"]["rounds"][0]["lines"][-1] == "blue wins"


def test_an_answer_names_its_clauses_and_arrivals(load):
    result = fairfight.simulate(load(GROUPS), trials=100, seed=1, jobs=1, method="sample")
    assert "house_rules.dread.options.roll = 2d6" in result.to_dict()["rulings"]
    text = " ".join(str(result).split())
    assert text.count("house rule dread (roll 2d6, way mild)") == 1
    assert "late arrivals (round 2 for blue's b)" in text
    assert "grit (2 for blue's b)" in text


def test_a_clause_has_plain_dice_beside_die_codes(load):
    scenario = load(GROUPS)
    for path in "house_rules.dread.options.roll", "red.a.zeal":
        along = axes.axis(scenario, path)
        assert len(along.values) > 4
        assert not any("D" in value for value in along.values)
        ranks = axes.ranks(scenario, along.keys, along.values)
        assert ranks == sorted(ranks)
    assert axes.axis(scenario, "house_rules.dread.options.way").values == ["mild", "harsh"]
    assert axes.axis(scenario, "blue.b.arrives").values == [1, 2, 3, 4, 5, 6]


def test_a_row_of_a_clause_is_a_cause(load):
    scenario = load(GROUPS)
    before, after = (Point(n, scenario.set({"red.a.grit": n}), None) for n in (3, 4))
    assert "the row of `edge` goes from 0-3" in cause(before, after)
    assert "under dread" in cause(before, after)


@pytest.mark.parametrize("text", [GROUPS, TIDES], ids=["grouping", "tides"])
def test_every_stat_that_a_clause_adds_can_be_stepped(load, text):
    scenario = load(text)
    added = [stat for stat in scenario.battle.stats() if stat.path[-1] in ("nerve", "grit", "zeal")]
    assert {stat.side for stat in added} == {0, 1}
    for stat in added:
        assert scenario.set({stat.path: stat.up}).get(stat.path) == stat.up


def test_a_roster_keeps_clause_stats_and_drops_the_arrivals_it_replaces(load, tmp_path):
    gun = "weapons: {gun: {skill: 3D, damage: 5D}}, resist: 2D, dodge: 3D"
    (tmp_path / "roster.yaml").write_text(f"keen: {{{gun}, grit: 4}}\nplain: {{{gun}}}\n")
    answer = fairfight.compare(load(GROUPS), roster=str(tmp_path / "roster.yaml"), jobs=1)
    assert answer.verdict.startswith("The strongest is keen")
    assert "late arrivals" not in str(answer)


def test_a_verdict_names_a_clauses_option_in_words(load):
    fight, path = load(GROUPS), "house_rules.dread.options.way"
    options = {"trials": 100, "seed": 1, "jobs": 1, "method": "sample"}
    other = next(r.options for r in fight.battle.readings() if r.path[-1] == "way")[1]
    compared = fairfight.compare(fight, f"{path}={other}", **options)
    tuned = fairfight.tune(fight, {path: [other]}, "rounds=at least 90", **options)
    for answer, joint in (compared, "="), (tuned, "set to"):
        assert f"the dread rule's way {joint} {other}" in " ".join(str(answer).split())
