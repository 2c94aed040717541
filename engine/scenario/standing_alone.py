"""A scenario as one piece of text that needs no other file."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fairfight.engine.base.errors import InputError
from fairfight.engine.rulesets.registry import plugin_of
from fairfight.engine.scenario.loading import bundled
from fairfight.engine.scenario.reading.disk import BUNDLED
from fairfight.engine.scenario.reading.yaml_text import dump_yaml
from fairfight.engine.scenario.scenario import Scenario


class WholeText(NamedTuple):
    """The text, and what its reader should know of how it differs from the file."""

    text: str
    notes: list[str]


def standing_alone(scenario: Scenario, written: str) -> WholeText:
    """The file's own text if that says it all, or else one with the other files written in."""
    notes = []
    if plugin := plugin_of(type(scenario.battle)):
        notes.append(f"Its ruleset is a program, {Path(plugin).name}, which a reader also needs.")
    if kept := _studies_of_no_other_file(scenario):
        scenario = scenario.set(kept)
        notes.append("Studies that name other files are left out.")
    # A scenario with no name takes its file's, which a paste does not have.
    named = f"{written.rstrip()}\n{dump_yaml({'name': scenario.name})}"
    for text in written, named:
        with suppress(InputError):
            read = Scenario.from_yaml(text)
            if read == scenario and all(map(_is_bundled, read.includes)):
                return WholeText(text, notes)
    notes.append("Everything is written out in one piece, so comments are left out.")
    return WholeText(scenario.to_yaml(), notes)


def _is_bundled(file: Path) -> bool:
    return file.resolve().is_relative_to(BUNDLED.resolve())


def _studies_of_no_other_file(scenario: Scenario) -> dict[tuple[str, str], object]:
    """The edits that remove the studies of other scenarios and of rosters, if there are any."""
    edits: dict[tuple[str, str], object] = {}
    for kind in "compare", "tune":
        asked = getattr(scenario.studies, kind)
        kept = [
            study.model_dump(mode="json", exclude_unset=True)
            for study in asked
            if set(study.scenarios) <= bundled().keys() and not getattr(study, "roster", None)
        ]
        if len(kept) < len(asked):
            edits["studies", kind] = kept or None
    return edits
