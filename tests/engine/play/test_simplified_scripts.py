"""Scripts as they are simplified for sampling, against the same scripts as they were written."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from helpers.literal.generated_rulebooks import generated
from helpers.rulebooks import trial_by_trial

import fairfight
from fairfight.engine.contract.scripts import (
    AllAtOnce,
    Branch,
    Draw,
    Each,
    Fault,
    Local,
    Repeat,
    Script,
    Store,
    parts_of,
)
from fairfight.engine.play.scripts import members
from fairfight.engine.play.scripts.exact import ExactBatch, solve_script
from fairfight.engine.play.scripts.simplify import simplified
from fairfight.engine.play.tables.budget import Budget
from fairfight.engine.play.tables.tables import Tables

ATTACK = """
for unit in units:
  pick target from unit.enemies by lowest target.hp:
    roll = d20
    if roll == 20:
      note "critical hit"
      target.hp -= 2 * unit.damage
    else if roll + unit.aim >= 12 + target.aim:
      target.hp -= unit.damage
"""


def scenario(script, rounds=1, **first):
    book = {
        "rulebook": "Tiny",
        "stats": {"hp": 5, "aim": 0, "damage": "d4"},
        "out": "unit.hp <= 0",
        "strength": "unit.hp",
        "round": script,
    }
    red = {"a": {"aim": 3, "damage": "d3 + 1"} | first, "b": {"hp": 3}}
    sides = {"red": {"units": red}, "blue": {"units": {"c": {"hp": 9, "aim": -1}}}}
    return fairfight.Scenario.from_dict({"ruleset": book, "max_rounds": rounds, "sides": sides})


class AsSampled(ExactBatch):
    solving = False


def one_by_one(step):
    if isinstance(step, AllAtOnce):
        turn = Branch(step.members.test, step.body)
        return Each(step.members, "listed", 0, Local(), (turn,), Fault(str, -1))
    blocks = {Branch: ("then", "otherwise"), Each: ("body",), Repeat: ("body",)}.get(type(step), ())
    return replace(step, **{name: tuple(map(one_by_one, getattr(step, name))) for name in blocks})


def solved_round(tables, script):
    """The chance of each state after a round, and the mean of each event."""
    start = AsSampled(tables.scripts, tables.start.astype(np.int32), np.ones(1), Budget())
    found = Counter()
    for end in solve_script(script, start):
        for state, chance in zip(end.ids.T.tolist(), end.chances, strict=True):
            found[tuple(state)] += chance
        for _, events, chances in end.events:
            for event, chance in np.broadcast(events, chances):
                found[int(event)] += chance
    return found


def check_round(battle):
    tables, script = Tables(battle), battle.program.round
    tables.start, tables.scripts.rows = np.vstack([tables.start, [[0]]]), len(tables.start)
    simple = Script(tuple(map(one_by_one, simplified(script))))
    assert solved_round(tables, simple) == pytest.approx(solved_round(tables, script), abs=1e-12)


def count(kind, battle):
    return sum(isinstance(part, kind) for part in parts_of(simplified(battle.program.round)))


def test_a_whole_attack_is_one_draw_and_one_change_with_the_same_chances():
    battle = scenario(ATTACK).battle
    assert (count(Draw, battle), count(Store, battle)) == (1, 1)
    check_round(battle)


@pytest.mark.parametrize("seed", [6, 10, 14, 16, 18, 20, 22, 24])
def test_a_generated_round_keeps_its_chances(seed):
    check_round(fairfight.Scenario.from_dict(generated(seed, small=True)).battle)


@pytest.mark.parametrize(("aim", "line"), [(3, 3), (-3, 5)])
def test_a_mistake_in_a_shared_ending_names_its_own_line(aim, line):
    script = """for unit in first:
  if unit.aim * d2 > 0:
    unit.hp += unit.aim * 300000000
  else:
    unit.hp += unit.aim * -300000000
"""
    big = scenario(script, aim=aim, hp=200_000_000)
    assert count(Store, big.battle) == 1
    with pytest.raises(fairfight.InputError, match=f"line {line}, .* on the turn of a"):
        trial_by_trial(big, 10)


@pytest.mark.parametrize("large_lot", [0, 1000])
@pytest.mark.parametrize(
    ("script", "loops", "strengths"),
    [
        ("for u in units where u.hp > 3: u.hp += u.aim", 0, [11, 8]),
        ("for u in units where u.hp > 3: u.hp += first.strength", 1, [16, 25]),
        ("n = 0\nfor u in units:\n  n += 1\n  u.hp += n", 1, [11, 12]),
    ],
)
def test_only_independent_turns_are_taken_at_once(monkeypatch, large_lot, script, loops, strengths):
    monkeypatch.setattr(members, "_LARGE_LOT", large_lot)
    fight = scenario(script)
    assert count(Each, fight.battle) == loops
    figures = trial_by_trial(fight, 20)
    assert [figures["survivors", side].mean for side in ("red", "blue")] == strengths
