"""A typical battle and an upset, told turn by turn."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from fairfight.analysis.answers.answer import Answer, Provenance, ScenarioOrFile, as_scenario
from fairfight.analysis.answers.exports import Tables
from fairfight.analysis.answers.run.verdict import cause_in_words
from fairfight.analysis.document.blocks import Block, Bullets, Fold, Heading, Text
from fairfight.analysis.document.charts import Chart, Curve, Scale, outcome_colours
from fairfight.analysis.questions.run import setting_of
from fairfight.analysis.search.naming import singular
from fairfight.analysis.stats import wording
from fairfight.analysis.stats.record import SIDES, Record, percentiles
from fairfight.analysis.stats.wording import counted, does, percent, sentence
from fairfight.engine.base.wording import owned
from fairfight.engine.play.replay import Story, stories
from fairfight.engine.play.run import play
from fairfight.engine.play.tally import MUTUAL, NOBODY_WINS, UNDECIDED

if TYPE_CHECKING:
    from fairfight.engine.scenario.scenario import Scenario

T = TypeVar("T")

# Enough trials to know the favourite and how long its wins take; fewer in a large or long battle.
_MOST_TRIALS, _FEWEST_TRIALS, _UNIT_TRIALS = 10_000, 200, 100_000
_ROUND_TRIALS = 10_000_000
_CANDIDATES = 40
_LIKELY_UPSET = 0.2
# The search is limited by work done, never by time, so that a seed always tells the same stories.
_MOST_TURNS = 40_000
_SCRIPTED_TURNS = 3  # what each piece of a script's work costs, in turns
_MOST_ROUNDS_SHOWN, _MOST_LINES_SHOWN = 20, 80


def replay(scenario: ScenarioOrFile, *, seed: int | None = None) -> "Replay":
    """A battle that ends as most do and, if one turns up, a battle that the underdog wins."""
    scenario = as_scenario(scenario)
    seed = scenario.seed if seed is None else seed
    trials = min(_MOST_TRIALS, _UNIT_TRIALS // len(scenario.battle.units()))
    trials = max(_FEWEST_TRIALS, min(trials, _ROUND_TRIALS // scenario.max_rounds))
    run = play(scenario.battle, max_rounds=scenario.max_rounds, trials=trials, seed=seed, jobs=1)
    assert run.seed is not None
    record = Record(setting_of(scenario), run.tally, run.trials)
    provenance = Provenance.of("replay", scenario, seed=run.seed)
    margin = max(outcome.margin for outcome in record.outcomes)
    provenance = replace(provenance, method=run.method, trials=run.trials, margin=margin)
    return Replay(record, *_search(scenario, record, run.seed), provenance)


def _wanted(record: Record) -> tuple[int, int]:
    """The likeliest outcome, and the side whose win would be the upset."""
    weights = record.tally.outcomes()
    usual = weights.index(max(weights))
    return usual, 1 - usual if usual < 2 else int(weights[1] > weights[0])


def _search(scenario: "Scenario", record: Record, seed: int) -> tuple[Story, Story | None, int]:
    """The most ordinary battle of the likeliest outcome, the first upset, and the number told."""
    usual, underdog = _wanted(record)
    [length] = percentiles(record.lengths(usual), 0.5)
    usual_survivors = [record.survivors(side) for side in SIDES]

    def oddness(story: Story) -> tuple[bool, int, int]:
        left = zip(story.end, usual_survivors, strict=True)
        unusual_losses = sum(abs(strength - spread.median) for strength, spread in left)
        return story.ending.outcome != usual, abs(story.ending.rounds - length), unusual_losses

    told = stories(scenario.battle, max_rounds=scenario.max_rounds, seed=seed)
    units = len(scenario.battle.units())
    hopeless = not record.outcomes[underdog].value
    close = record.outcomes[underdog].value >= _LIKELY_UPSET
    typical = story = next(told)
    upset, count, turns = None, 1, 0
    while True:
        typical = min(typical, story, key=oddness)
        if upset is None and story.ending.outcome == underdog:
            upset = story
        turns += units + sum(max(units, len(played.lines)) for played in story.rounds)
        turns += _SCRIPTED_TURNS * story.scripted
        missing = typical.ending.outcome != usual or (close and upset is None)
        patience = 2 if story.scripted and missing else 1
        if turns > patience * _MOST_TURNS or (count >= _CANDIDATES and (upset or hopeless)):
            return typical, None if upset is typical else upset, count
        story, count = next(told), count + 1


def _strengths(story: Story) -> list[tuple[int, int]]:
    """The strengths at the start and after each round, or after a setup that ends the battle."""
    later = [played.strengths for played in story.rounds]
    return [story.start, *(later or [story.end] * (story.end != story.start))]


class Replay(Answer):
    """Two battles, turn by turn. `upset` is None if the search found none."""

    def __init__(
        self, record: Record, typical: Story, upset: Story | None, told: int, provenance: Provenance
    ) -> None:
        self._record = record
        self._told = told
        self._stories = {"typical": typical} | ({"upset": upset} if upset else {})
        self.provenance = provenance

    @property
    def verdict(self) -> str:
        typical = self._stories["typical"]
        usual = typical.ending.outcome == _wanted(self._record)[0]
        return self._ending(typical, "a typical battle" if usual else "one battle")

    def _ending(self, story: Story, which: str) -> str:
        setting, ending = self._record.setting, story.ending
        rounds = counted(ending.rounds, setting.round_name) if ending.rounds else "the setup"
        if ending.outcome == UNDECIDED:
            when = f" after {rounds}" * (ending.cause == NOBODY_WINS)
            cause = cause_in_words(self._record, ending.cause)
            told = f"{which.capitalize()} ends undecided{when}: {cause}"
        elif ending.outcome == MUTUAL:
            told = f"{which.capitalize()} ends after {rounds} with both sides out of the fight"
        else:
            left, start = story.end[ending.outcome], story.start[ending.outcome]
            told = f"In {which}, {does(setting.sides[ending.outcome], 'win')}"
            told += " by objective" * (story.way == "objective") + f" in {rounds}"
            if left < start:
                told += f", with {left:,} of {start:,} {setting.strength_name} left"
            elif left > start:
                told += f", growing from {start:,} to {left:,} {setting.strength_name}"
        return " ".join([sentence(told), *self._flights(story)])

    def _flights(self, story: Story) -> Iterator[str]:
        sides, strength = self._record.setting.sides, self._record.setting.strength_name
        for side, gone, left in zip(sides, story.fled, story.end, strict=True):
            if gone:
                who = (
                    does(side, "flee") if gone == left else f"part of {owned(side, 'force')} flees"
                )
                amount = counted(gone, singular(strength), strength)
                yield f"{wording.opening(who, sides)} with {amount}."

    def body(self) -> list[Block]:
        record, typical = self._record, self._stories["typical"]
        blocks: list[Block] = [Text(self._rarity(typical.ending.outcome)), *self._telling(typical)]
        underdog = _wanted(record)[1]
        if upset := self._stories.get("upset"):
            close = record.favourite is None and typical.ending.outcome < MUTUAL
            opening = f"{self._ending(upset, 'this one')} {self._rarity(underdog)}"
            title = "A win for the other side" if close else "An upset"
            blocks.append(Fold(title, [Text(opening), *self._telling(upset)]))
        elif typical.ending.outcome != underdog:
            search = f"No upset turned up in {counted(self._told, 'battle')} replayed."
            blocks.append(Text(f"{search} {self._rarity(underdog)}"))
        if any(len(set(_strengths(story))) > 1 for story in self._stories.values()):
            blocks.append(self.main_chart())
        return blocks

    def _rarity(self, outcome: int) -> str:
        p = self._record.outcomes[outcome]
        share = percent(p.value, p.trials, decimals=0)
        some = re.sub(r"^[\d.]+%$", r"about \g<0>", share) + " of" * ("%" in share) + " battles"
        sides = self._record.setting.sides
        if outcome < MUTUAL:
            return f"{wording.opening(does(sides[outcome], 'win'), sides)} {some}."
        fate = "with both sides out" if outcome == MUTUAL else "undecided"
        return f"{some.capitalize()} end {fate}."

    def _telling(self, story: Story) -> Iterator[Block]:
        setting = self._record.setting
        if story.opening:
            yield Heading("Setup", 4)
            changed = not story.rounds and story.end != story.start
            yield self._lines(story.opening, story.end if changed else None)
        start, skipped, end = _abridged(list(enumerate(story.rounds, 1)), _MOST_ROUNDS_SHOWN)
        for number, played in [*start, *end]:
            if skipped and number == end[0][0]:
                yield Text(
                    f"({counted(skipped, setting.round_name)} left out; the export has all.)"
                )
            opener = f": initiative to {setting.sides[played.first]}"
            title = f"{setting.round_name.capitalize()} {number}"
            yield Heading(title + opener * bool(self._record.going_first), 4)
            changed = played.strengths != _strengths(story)[number - 1]
            yield self._lines(played.lines, played.strengths if changed else None)

    def _lines(self, told: list[str], strengths: tuple[int, int] | None) -> Bullets:
        setting = self._record.setting
        first, cut, last = _abridged(told, _MOST_LINES_SHOWN)
        lines = [
            *first,
            *[f"({counted(cut, 'line')} left out; the export has all.)"] * bool(cut),
            *last,
        ]
        if strengths:
            left = zip(setting.sides, strengths, strict=True)
            counts = ", ".join(f"{side} {strength:,}" for side, strength in left)
            lines.append(f"{setting.strength_name.capitalize()} left: {counts}")
        return Bullets(lines or ["Nothing to tell."])

    @cached_property
    def tables(self) -> Tables:
        from pandas import DataFrame

        sides, told = self._record.setting.sides, self._stories.items()
        turns = [
            (name, number, line)
            for name, story in told
            for number, lines in enumerate([story.opening, *(each.lines for each in story.rounds)])
            for line in lines
        ]
        strengths = [
            (name, number, side, strength)
            for name, story in told
            for number, pair in enumerate(_strengths(story))
            for side, strength in zip(sides, pair, strict=True)
        ]
        return {
            "turns": DataFrame(turns, columns=["battle", "round", "line"]),
            "strengths": DataFrame(strengths, columns=["battle", "round", "side", "strength"]),
        }

    def to_dict(self) -> dict[str, Any]:
        told = {"upset": None} | {name: self._story(s) for name, s in self._stories.items()}
        heading = {"name": self._record.setting.name, "verdict": self.verdict}
        return {**heading, **self.provenance.to_dict(), **told, "searched": self._told}

    def _story(self, story: Story) -> dict[str, Any]:
        sides = self._record.setting.sides
        return {
            "outcome": self._record.outcome_names[story.ending.outcome],
            "cause": story.ending.cause,
            "how": story.way,
            "start": dict(zip(sides, story.start, strict=True)),
            "setup": story.opening,
            "end": dict(zip(sides, story.end, strict=True)),
            "fled": dict(zip(sides, story.fled, strict=True)),
            "rounds": [
                {
                    "first": sides[played.first],
                    "lines": played.lines,
                    "strengths": dict(zip(sides, played.strengths, strict=True)),
                }
                for played in story.rounds
            ],
        }

    def main_chart(self) -> Chart:
        """Each side's strength by round: solid in the typical battle, dashed in the upset."""
        setting, curves = self._record.setting, []
        for name, story in self._stories.items():
            for side, left in enumerate(zip(*_strengths(story), strict=True)):
                look = outcome_colours(setting.sides)[side], f"{setting.sides[side]}, {name}"
                curve = Curve(list(range(len(left))), left, *look, width=2.4, size=6)
                if name == "upset":
                    curve = replace(curve, width=1.6, dash="dashed")
                elif len(left) < 30:
                    curve = replace(curve, shape="square" if side else "circle")
                curves.append(curve)
        top = 1.05 * max(1, *(max(curve.values) for curve in curves))
        x = Scale(setting.round_name.capitalize(), "whole", 0, max(1, *(c.at[-1] for c in curves)))
        y = Scale(f"{setting.strength_name.capitalize()} left", "whole", -0.02 * top, top)
        about = " · ".join(filter(None, [setting.name, f"seed {self.provenance.seed}"]))
        return Chart("The battles replayed", about, curves, x, y)


def _abridged(items: list[T], most: int) -> tuple[list[T], int, list[T]]:
    """The first items, how many are left out, and the last few."""
    if len(items) <= most:
        return items, 0, []
    last = most // 4
    return items[: most - last], len(items) - most, items[-last:]
