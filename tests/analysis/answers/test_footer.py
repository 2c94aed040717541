"""The footer names what an answer rests on, and its command works wherever it is pasted."""

import os
import re
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import fairfight
from fairfight import Scenario, explain, load_result, simulate, sweep
from fairfight.analysis.answers.answer import render
from fairfight.analysis.document.provenance import Provenance, command
from fairfight.analysis.document.rulings import footnotes
from fairfight.engine.play.run import play
from fairfight.engine.schema.shapes import keys_of
from fairfight.plugin import Ruleset


def trooper(count=1, **keys):
    gun = {"skill": "4D", "damage": "5D"}
    return {"count": count, "resist": "3D", "dodge": "3D", "weapons": {"gun": gun}} | keys


def battle(ruleset, red, blue, **top):
    sides = (red, blue) if ruleset == "tides" else ({"units": red}, {"units": blue})
    sides = dict(zip(("red", "blue"), sides, strict=True))
    return Scenario.from_dict({"ruleset": ruleset, "max_rounds": 2, "sides": sides} | top)


def army(*dangers):
    actors = {f"a{n}": {"skill": "YG", "danger": danger} for n, danger in enumerate(dangers)}
    return {"size": 2, "actors": actors}


TWO_GUNS = {"light": {"skill": "3D", "damage": "3D"}, "heavy": {"skill": "5D", "damage": "7D"}}
ONE_SHOT = {"gun": {"skill": "4D", "damage": "5D", "ammo": 1}}
MIXED = {"members": {"chief": trooper(resist="4D"), "rest": trooper(3)}}
BATTLES = {
    "groups": battle("grouping", {"a": trooper(13)}, {"b": trooper(2), "c": trooper(7)}),
    "duel": battle("grouping", {"a": trooper(weapons=TWO_GUNS)}, {"b": trooper(weapons=ONE_SHOT)}),
    "craft": battle("grouping", {"a": trooper(2, scale="speeder")}, {"b": trooper(scale="walker")}),
    "mixed": battle("grouping", {"a": MIXED}, {"b": trooper(2, dodge=None, armour="6D")}),
    "squads": battle("squads", {"a": {"count": 4}}, {"b": {}, "c": {"count": 2, "defence": 8}}),
    "armies": battle("tides", army(), army()),
    "actors": battle("tides", army("determined", "suicidal"), army("suicidal")),
}


def other_words(block, value, at):
    """Each word or switch in a block and the blocks under it, with another value."""
    for name, key in keys_of(block).items():
        shape, now = key.shape, value.get(name)
        options = [*shape.options, *[True, False] * (bool in shape.kinds)]
        options += [[one] for one in shape.items.options] if shape.items else []
        yield from (((*at, name), option) for option in options if option != now)
        if shape.entries and shape.entries.block:
            for entry, inner in (now or {}).items():
                yield from other_words(shape.entries.block, inner, (*at, name, entry))


def chances(scenario):
    return play(scenario.battle, max_rounds=2, method="exact").tally.outcomes()


def named(scenario):
    return dict(line.split(" = ") for line in Provenance.of("run", scenario).rulings)


def small_print(scenario):
    return Provenance.of("run", scenario).footer().rulings


@pytest.mark.slow
@pytest.mark.parametrize("base", BATTLES.values(), ids=BATTLES)
def test_a_word_or_switch_that_moves_the_answer_is_named(base):
    rules, usual = named(base), chances(base)
    edits = list(other_words(base.battle.Rules, base.get("rules"), ("rules",)))
    for side in base.side_names:
        edits += other_words(base.battle.Side, base.get(("sides", side)), ("sides", side))
    for keys, option in edits:
        try:
            changed = base.set({keys: option})
        except fairfight.InputError:
            continue
        assert small_print(changed) != small_print(base), (keys, option)
        if keys[0] == "rules" and keys[1] not in rules:
            assert chances(changed) == pytest.approx(usual, abs=1e-12), (keys, option)


def test_a_units_switch_is_not_called_a_ruling():
    lines = ["targeting = first", "red.targeting = largest", "red.barbarian.berserk = true"]
    assert footnotes(lines) == [
        "Rulings: targeting (first; largest for red).",
        "By side or unit: berserk (yes for red's barbarian).",
    ]


def test_targeting_is_named_wherever_it_is_set():
    base = BATTLES["groups"]
    assert named(base)["targeting"] == "first"
    assert "targeting (largest)" in small_print(base.set({"rules.targeting": "largest"}))
    assert "targeting (largest for red)" in small_print(base.set({"red.targeting": "largest"}))
    aimed = base.set({"red.a.targeting": "random"})
    assert "red.a.targeting = random" in simulate(aimed, trials=10).to_dict()["rulings"]
    assert "targeting (random for red's a)" in " ".join(str(explain(aimed)).split())


def test_default_choices_and_changed_numbers_are_named():
    assert named(BATTLES["mixed"])["red.a.leader"] == "chief"
    assert named(BATTLES["squads"]).items() >= {("sacrifice", "best"), ("join_at", "0")}
    assert "danger (determined for red's a0; suicidal for" in small_print(BATTLES["actors"])
    changed = BATTLES["duel"].set({"rules.gate": "3D", "rules.limit": "2D"})
    assert named(changed).keys() - named(BATTLES["duel"]) == {"gate"}


def test_a_ruleset_that_declares_nothing_has_all_its_words_and_switches_named():
    assert {*Ruleset.rulings(BATTLES["armies"].battle)} == {
        *("order", "suicidal_conflict", "symbols", "leftovers", "victory")
    }


def test_a_study_names_what_matters_only_in_its_variants():
    base = battle("grouping", {"a": trooper()}, {"b": trooper()})
    assert "last_survivor" not in named(base)
    assert "last_survivor = false" in sweep(base, {"red.a.count": [1, 2]}).provenance.rulings


def test_many_units_leave_the_footer_short():
    many = {f"u{n}": trooper(2, grouped=False) for n in range(50)}
    text = small_print(battle("grouping", many, {"b": trooper()}))
    assert "grouped (no for red's u0, red's u1, red's u2 and 47 more)" in text


def test_numpys_version_is_kept_and_never_made_up(tmp_path):
    result = simulate(BATTLES["armies"], trials=10)
    assert result.to_dict()["numpy"] == np.__version__
    assert f"numpy {np.__version__}." in result.provenance.footer().text
    result.provenance = replace(result.provenance, numpy="1.0")
    assert load_result(result.save(tmp_path / "run.json")).provenance.numpy == "1.0"
    released = Path(__file__).parents[2] / "released" / "saved"
    for old in released / "run.json", released / "explain.json":
        assert load_result(old).provenance.numpy is None
        assert "numpy" not in str(load_result(old))


@pytest.mark.parametrize("format", ["discord", "markdown", "bbcode"])
def test_a_paste_mentions_nobody_and_its_command_still_works(format):
    edited = BATTLES["armies"].to_dict()
    edited["sides"] = {"@everyone": army("determined"), "<@&12> @here": army()}
    result = simulate(Scenario.from_dict(edited), trials=10)
    words = ["run", "@everyone.yaml", "--set", 'name="hi @here"', "--side", "$ @Ann", "me@work"]
    result.provenance = replace(result.provenance, command=command(words))
    paste = render(result.document(), format)
    assert not re.search("@(everyone|here|Ann|&)", paste)
    assert shlex.split(re.search("^fairfight run.*", paste, re.M)[0])[1:] == words


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_sh_reads_back_every_word():
    words = ["a b", 'n="it\'s"', "$HOME `x` !", "a\\b", '"R&D"', "@everyone", "'@here'", "", "é"]
    line = command(words).replace("fairfight", "printf '%s\\n'", 1)
    done = subprocess.run(["sh", "-c", line], capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.splitlines() == words


def test_on_windows_paths_have_forward_slashes_and_quotes_are_double(monkeypatch):
    scenario = replace(BATTLES["armies"], source="battles\\the ridge.yaml")
    scenario = scenario.set({"name": "R&D's $5!"})
    monkeypatch.setattr("fairfight.analysis.document.provenance.os", type("os", (), {"sep": "\\"}))
    expected = 'fairfight run "battles/the ridge.yaml" --set "name=""R&D\'s $5!"""'
    assert Provenance.of("run", scenario).command == expected
    assert command(["out\\", "a\\b"]) == 'fairfight "out\\\\" "a\\b"'
