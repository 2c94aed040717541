"""Sensitivity with more steps than can be played, on a toss whose every effect is known."""

import shlex
from statistics import fmean

import pytest
from pydantic import Field

from fairfight import Scenario, sensitivity
from fairfight.engine.rulesets import registry
from fairfight.plugin import Model, Named, Number, Outcome, Roll, Ruleset, Stat, Unit, Whole

STATS = "aim", "grit", "luck"
SAMPLE = {"method": "sample", "jobs": 1}


class Member(Model):
    aim: Whole = Field(default=0, description="A stat.")
    grit: Whole = Field(default=0, description="A stat.")
    luck: Whole = Field(default=0, description="A stat.")
    worth: list[Number] = Field(description="What a step in each stat adds to its side's chance.")


class CrowdSide(Model):
    units: Named[Member] = Field(description="Its units.")


class Crowd(Ruleset):
    name = "crowd"
    Side = CrowdSide

    def units(self):
        """Only the two who toss are standing, so that the toss ends the fight."""
        names = [(name, side) for side in (0, 1) for name in self.sides[side].units]
        return [Unit(*each, int(each in (names[0], names[-1]))) for each in names]

    def round(self, units, first):
        return [Roll(self.toss, units[0], units[-1])]

    def toss(self, red, blue):
        ours, theirs = (
            sum(
                getattr(unit, stat) * worth
                for unit in side.units.values()
                for stat, worth in zip(STATS, unit.worth, strict=True)
            )
            for side in self.sides
        )
        chance = min(max(0.5 + ours - theirs, 0), 1)
        return [Outcome(chance, (red, 0)), Outcome(1 - chance, (0, blue))]

    def standing(self, state):
        return state > 0

    def strength(self, unit, state):
        return state

    def stats(self):
        for side, name in enumerate(self.side_names):
            for unit in self.sides[side].units:
                yield from (Stat(("sides", name, "units", unit, s), side, -1, 1) for s in STATS)


registry.register(Crowd)


def crowd(usual, special=None):
    """Ten units a side whose stats are each worth `usual`, but for the `special` units."""
    sides = {
        side: {
            "units": {
                name: {"worth": (special or {}).get(name, [usual] * 3)}
                for name in (f"{side[0]}{number}" for number in range(10))
            }
        }
        for side in ("red", "blue")
    }
    return Scenario.from_dict({"ruleset": "crowd", "sides": sides})


def steps_of(scenario, seed):
    return sensitivity(scenario, seed=seed, **SAMPLE).to_dict()["steps"]


def test_a_rationed_answer_says_what_it_played_and_repeats():
    scenario = crowd(0.01, {"b6": [0, 0.15, 0]})
    answer = sensitivity(scenario, seed=1, **SAMPLE)
    played = len(answer.tables["steps"])
    assert "the grit of blue's b6" in answer.verdict
    assert answer.verdict.endswith(f"Only {played} of the 120 steps were played.")
    assert answer.provenance.trials == 40_000
    assert answer.provenance.margin == pytest.approx(1.96 * 0.5 / 5_000**0.5, rel=0.03)
    assert shlex.split(answer.provenance.command)[3:] == ["--method", "sample", "--seed", "1"]
    assert sensitivity(scenario, seed=1, **SAMPLE).to_dict() == answer.to_dict()


def test_given_trials_or_solved_every_step_is_played():
    for options in {"trials": 500, **SAMPLE}, {"jobs": 1}:
        answer = sensitivity(crowd(0.01), **options)
        assert len(answer.tables["steps"]) == 120
        assert answer.provenance.trials == options.get("trials")


@pytest.mark.slow
def test_steps_that_do_nothing_are_not_found():
    alarms = [any(step["real"] for step in steps_of(crowd(0), seed)) for seed in range(10)]
    assert sum(alarms) <= 1


@pytest.mark.slow
def test_a_large_step_among_small_ones_is_found_wherever_it_is():
    for seed, name in enumerate(["r0", "r5", "r9", "b2", "b7", "b9"]):
        top = steps_of(crowd(0.01, {name: [0.01, 0.01, 0.1]}), seed)[0]
        assert top["path"].endswith(f"{name}.luck")
        assert top["low"] < (0.1 if top["step"] == "up" else -0.1) < top["high"]


@pytest.mark.slow
def test_the_largest_of_many_equal_steps_is_not_overstated():
    # The largest of thirty first figures would be 0.014 too high.
    largest = [abs(steps_of(crowd(0.04), seed)[0]["change"]) for seed in range(8)]
    assert fmean(largest) == pytest.approx(0.04, abs=0.008)
