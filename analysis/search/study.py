"""What the studies' answers have in common."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any, TypedDict

from fairfight.analysis.answers.answer import Answer, ScenarioOrFile, as_scenario
from fairfight.analysis.document.blocks import Block, Fold, Table
from fairfight.analysis.search.cache import Progress
from fairfight.analysis.search.measuring import Measurement
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.base.estimates import Estimate, Gap, to_fields
from fairfight.engine.contract.declarations import Keys, Stat
from fairfight.engine.play.run import Method
from fairfight.engine.scenario.loading import bundled, find_file
from fairfight.engine.scenario.reading.disk import is_confined, is_file
from fairfight.engine.scenario.scenario import Scenario

Row = dict[str, Any]

MOST_ROWS = 12  # shown at once; the rest are folded away...
MOST_FOLDED = 60  # ...or left to the tables


class Options(TypedDict, total=False):
    """The keyword arguments that every study takes."""

    trials: int | None
    seed: int | None
    jobs: int | None
    method: Method
    progress: Progress | None


class Study(Answer):
    """An answer that a scenario can ask for in its report."""

    title: str  # its heading there
    _trials_differ = False  # whether some battles got fewer than the footer says

    def about(self, scenarios: Sequence[Scenario]) -> str:
        """The scenario and the method, for a chart that is pasted alone."""
        several, basis = wording.counted(len(scenarios), "scenario"), self.provenance.basis
        if self._trials_differ:
            most = wording.counted(self.provenance.trials or 0, "trial")
            basis = basis.replace(most, f"at most {most}")
        return f"{scenarios[0].name if len(scenarios) == 1 else several} ({basis})"


def as_scenarios(given: "ScenarioOrFile | Sequence[ScenarioOrFile]") -> list[Scenario]:
    """The scenarios meant by one or several scenarios or files."""
    several = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    if not several:
        raise InputError("Give at least one scenario.")
    return [as_scenario(scenario) for scenario in several]


def beside(scenario: Scenario, name: str) -> str:
    """A file that a scenario names: the one in its folder, or else a bundled scenario's name."""
    source = Path(scenario.source or "")  # in a confined folder, it may not have been saved yet
    folder = (
        find_file(scenario.source) if scenario.source and not is_confined() else source
    ).parent
    path = folder / name.replace("\\", "/")
    return name if not is_file(path) and name in bundled() else str(path)


def distinct_titles(scenarios: Sequence[Scenario]) -> list[str]:
    """What to call each scenario, told apart by file or number where names are the same."""
    names, sources = Counter(s.name for s in scenarios), Counter(s.source for s in scenarios)
    titles = []
    for number, scenario in enumerate(scenarios, 1):
        file = scenario.source if sources[scenario.source] == 1 else None
        name = scenario.name
        titles.append(name if names[name] == 1 else file or f"{name} ({number})")
    return titles


def in_turn(stats: Iterable[Stat]) -> list[Stat]:
    """The stats of the two sides alternately, so that any first few are fair to both."""
    places = count(), count()
    return sorted(stats, key=lambda stat: (next(places[stat.side]), stat.side))


def long_table(header: Sequence[str], rows: Sequence[Sequence[str]], caption: str) -> list[Block]:
    """A table's first rows, then the next folded away."""
    shown, rest = (rows, []) if len(rows) <= MOST_ROWS + 3 else (rows[:MOST_ROWS], rows[MOST_ROWS:])
    blocks: list[Block] = [Table(header, shown, caption)]
    if rest:
        note = f"{len(rest) - MOST_FOLDED:,} more are in the exported tables."
        table = Table(header, rest[:MOST_FOLDED], note if len(rest) > MOST_FOLDED else "")
        blocks.append(Fold(f"The other {len(rest):,} rows", [table]))
    return blocks


def outcome_fields(scenario: Scenario, measurement: Measurement) -> dict[str, Row]:
    """Every outcome's chance and interval, by name."""
    names = [*scenario.side_names, "mutual", "undecided"]
    return {name: to_fields(measurement.chance(i)) for i, name in enumerate(names)}


def method_of(*estimates: Estimate) -> str:
    """The method behind some figures: "exact" only if they all are."""
    return "exact" if all(estimate.trials is None for estimate in estimates) else "sample"


def change_cell(step: Gap) -> str:
    """A change in a chance for a table: "+38.2 points (±0.4)", "none" or "too close to call"."""
    if not step.real:
        return "too close to call" if step.margin else "none"
    if not step.margin:
        return step.points(signed=True)
    # Rounding to whole points could move it by more than the margin beside it.
    size = f"{100 * step.value:+.1f} points" if step.size >= 0.001 else step.points(signed=True)
    return f"{size} (±{max(100 * step.margin, 0.1):.1f})"


def resolved(scenarios: Sequence[Scenario], paths: Iterable[str]) -> list[dict[str, Keys]]:
    """For each scenario, the full keys of the PATHs that it has; each must be in at least one."""
    found: list[dict[str, Keys]] = [{} for _ in scenarios]
    for path in paths:
        errors = []
        for scenario, keys in zip(scenarios, found, strict=True):
            try:
                keys[path] = scenario.resolve(path)
            except InputError as error:
                errors.append(error)
        if len(errors) == len(scenarios):
            raise errors[0]
    return found
