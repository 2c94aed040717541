"""A scenario read back in the game's words, so that a designer can see it was understood."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fairfight.analysis.answers.answer import Answer, Provenance, ScenarioOrFile, as_scenario
from fairfight.analysis.answers.exports import Tables
from fairfight.analysis.document import rulings
from fairfight.analysis.document.blocks import Block, Bullets, Heading, Table, Text, Verdict
from fairfight.analysis.document.charts import Bars, Chart, Scale, outcome_colours
from fairfight.analysis.search import naming, rulebooks
from fairfight.analysis.stats.wording import counted, opening, sentence, setting
from fairfight.engine.play.tables.calling import blaming
from fairfight.engine.scenario.scripted import scripts_of

if TYPE_CHECKING:
    from fairfight.engine.scenario.scenario import Scenario

MOST_BARS = 6  # a side


def explain(scenario: ScenarioOrFile) -> "Explanation":
    """The scenario as its ruleset reads it: dice pools, gates and rulings.

    Scripts also get warnings, and a few seeded battles to see which lines are never reached.
    """
    return Explanation(as_scenario(scenario))


class Explanation(Answer):
    """What a scenario means to its ruleset."""

    def __init__(self, scenario: "Scenario") -> None:
        self.scenario = scenario
        self.provenance = Provenance.of("explain", scenario)
        battle = scenario.battle
        with blaming(battle.explain):
            self._sections = list(battle.explain())
        self._review = None
        if (scripts := scripts_of(scenario)) and (
            scripts.book.in_force or rulebooks.battle_of(scenario)
        ):
            from fairfight.analysis.questions.explain_rulebook import RulebookReview

            self._review = RulebookReview(scripts, scenario.max_rounds)
        self._strengths: list[dict[str, int]] = [{}, {}]
        for unit in battle.units():
            units = self._strengths[unit.side]
            units[unit.name] = units.get(unit.name, 0) + battle.strength(unit, unit.state)
        self._in_force = rulings.in_force(scenario)
        self._readings = {tuple(reading.path): reading for reading in battle.readings()}
        self._rulings = [
            {
                "path": scenario.shorten(reading.path),
                "value": (value := setting(self._in_force[keys])),
                "others": ", ".join(o for o in map(setting, reading.options) if o != value),
                "about": reading.about,
            }
            for keys, reading in self._readings.items()
        ]

    @property
    def verdict(self) -> str:
        scenario = self.scenario
        starts = [
            "rolled" if rulebooks.rolls_its_strength(scenario, side) else f"{sum(units.values()):,}"
            for side, units in enumerate(self._strengths)
        ]
        first, second = (
            f"{name} ({scenario.battle.strength_name}: {start})"
            for name, start in zip(scenario.side_names, starts, strict=True)
        )
        text = f"This is {first} against {second}, under the {scenario.ruleset} rules."
        return text + (self._review.verdict if self._review else "")

    @cached_property
    def tables(self) -> Tables:
        from pandas import DataFrame

        tables = {
            "units": DataFrame(self._units(), columns=["side", "unit", "start"]),
            "rulings": DataFrame(self._rulings, columns=["path", "value", "others", "about"]),
        }
        for section in self._sections:
            if section.rows:
                name = section.title
                while name in tables:
                    name += " (more)"
                tables[name] = DataFrame(list(section.rows), columns=list(section.header))
        return tables

    def _units(self) -> list[dict[str, Any]]:
        return [
            {"side": side, "unit": unit, "start": start}
            for side, units in zip(self.scenario.side_names, self._strengths, strict=True)
            for unit, start in units.items()
        ]

    def body(self) -> list[Block]:
        return list(self._blocks())

    def _blocks(self) -> Iterator[Block]:
        if self.scenario.description:
            yield Text(self.scenario.description.strip())
        yield from self._review.findings() if self._review else ()
        for section in self._sections:
            yield Heading(section.title, 3)
            if section.lines:
                yield Bullets(section.lines) if section.lines[1:] else Text(section.lines[0])
            if section.rows:
                yield Table(section.header, section.rows)
        if not self._sections:
            rows = [[u["side"], u["unit"], f"{u['start']:,}"] for u in self._units()]
            yield Table(["Side", "Unit", self.scenario.battle.strength_name.capitalize()], rows)
        yield from self._review.script_blocks() if self._review else ()
        yield Heading("Rulings", 3)
        limit = counted(self.scenario.max_rounds, self.scenario.battle.round_name)
        others = [
            rulings.line(self.scenario, keys, value)
            for keys, value in self._in_force.items()
            if keys not in self._readings
        ]
        yield Bullets(
            [
                *(_ruling(self.scenario, ruling) for ruling in self._rulings),
                *([f"Also in force: {said}."] if (said := rulings.in_words(others)) else []),
                f"Round limit: a battle is undecided after {limit}.",
                *map(sentence, self.provenance.remarks),
            ]
        )

    def document(self) -> list[Block]:
        """The whole answer; the body gives the rulings in full, so the footer leaves them out."""
        return [Verdict(self.verdict), *self.body(), self.provenance.footer(with_rulings=False)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.scenario.name,
            "verdict": self.verdict,
            "units": self._units(),
            "sections": [section._asdict() for section in self._sections],
            "readings": self._rulings,
            **(self._review.to_dict() if self._review else {}),
            **self.provenance.to_dict(),
        }

    def main_chart(self) -> Chart:
        """A bar for each unit's starting strength."""
        scenario, sides, bars = self.scenario, self.scenario.side_names, []
        names: list[str] = []
        for side, colour, strengths in zip(
            sides, outcome_colours(sides), self._strengths, strict=False
        ):
            units, sizes = list(strengths), list(strengths.values())
            if len(units) > MOST_BARS:
                rest = sizes[MOST_BARS - 1 :]
                units[MOST_BARS - 1 :], sizes[MOST_BARS - 1 :] = [f"{len(rest)} more"], [sum(rest)]
            at = list(range(len(names), len(names) + len(units)))
            bars.append(Bars(at, sizes, colour, side, labels=[f"{size:,}" for size in sizes]))
            names += units
        most = max([1, *(size for each in bars for size in each.values)])
        x = Scale(scenario.battle.strength_name.capitalize(), "whole", 0, 1.12 * most)
        y = Scale(names=names)
        return Chart("The forces at the start", scenario.name, bars, x, y, sideways=True)


def _ruling(scenario: "Scenario", ruling: dict[str, str]) -> str:
    others = f" (or {ruling['others']})" if ruling["others"] else ""
    about = ruling["about"][:1].upper() + ruling["about"][1:]
    name = opening(naming.label(scenario, scenario.resolve(ruling["path"])), scenario.side_names)
    return sentence(f"{name}: {ruling['value']}{others}. {about}".strip())
