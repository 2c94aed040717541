"""Units to bring into a side: from pasted rows, a roster, or another scenario."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from fairfight.engine.base.errors import FairfightError, shown
from fairfight.engine.base.wording import listed as listed_words
from fairfight.engine.scenario.forms.additions import Changes, free_name, least_block, taken_by
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.engine.scenario.forms.lines import to_line
from fairfight.engine.scenario.loading import bundled, load, load_roster
from fairfight.engine.scenario.reading.columns import holders
from fairfight.engine.scenario.rulebooks.finding import bundled_name
from fairfight.engine.scenario.scenario import Scenario
from fairfight.engine.schema.names import From
from fairfight.engine.schema.shapes import Shape, keys_of
from fairfight.engine.schema.words import bare_key
from fairfight.workbench.files.draft import Draft
from fairfight.workbench.files.faults import faults_of
from fairfight.workbench.files.folder import Folder
from fairfight.workbench.files.listing import listed, scenarios_in
from fairfight.workbench.files.reading import notices_kept
from fairfight.workbench.forms.words import in_words

_PASTED = "pasted rows.tsv"
Unit = tuple[str, dict[str, Any]]


class OfferedUnits(NamedTuple):
    units: Sequence[Unit] = ()
    notices: Sequence[str] = ()
    faults: Sequence[str] = ()


def from_rows(folder: Folder, scenario: Scenario, text: str) -> OfferedUnits:
    """The units in rows that were copied from a spreadsheet."""
    return from_roster(folder, scenario, _PASTED, text) if text.strip() else OfferedUnits()


def from_roster(
    folder: Folder, scenario: Scenario, file: str, text: str | None = None
) -> OfferedUnits:
    """The units in one of the folder's rosters."""
    try:
        with notices_kept() as notices, folder.confined(None if text is None else {file: text}):
            units = load_roster(file, scenario)
    except FairfightError as error:
        return OfferedUnits(faults=_causes(error))
    told = [in_words(each.replace(f"{_PASTED}, line", "Line")) for each in notices]
    return OfferedUnits(list(units.items()), told)


def _causes(error: FairfightError) -> list[str]:
    causes = []
    for fault in faults_of(error):
        place = [f"Line {fault.line}"] * bool(fault.line) + list(fault.keys)
        cause = in_words(fault.message.replace(f"{_PASTED}, line", "Line"))
        causes.append(f"{', '.join(place)}: {cause}" if place else cause)
    return causes


def scenarios_like(draft: Draft, scenario: Scenario) -> dict[str, str]:
    """The folder's and the bundled scenarios of the same ruleset: each one's title by its file."""

    def spelt(ruleset: str) -> str:
        return bundled_name(ruleset) or bare_key(PurePath(ruleset).name)

    same = {spelt(scenario.ruleset), *map(spelt, draft.now.texts)}
    others = [each for each in scenarios_in(draft.folder).scenarios if each.file != draft.file]
    titles = {e.file: f"{e.name} ({e.file})" for e in others if spelt(e.ruleset) in same}
    for each in (listed(name, path) for name, path in bundled().items()):
        if spelt(each.ruleset) in same:
            titles[each.file] = f"{each.name} (bundled)"
    return {draft.file: "This scenario"} | titles


def from_scenario(draft: Draft, file: str, into: FormField) -> OfferedUnits:
    """The units of both sides of a scenario, without what they cannot take along."""
    try:
        with draft.folder.confined():
            source = draft.now.scenario if file == draft.file else load(file)
    except FairfightError as error:
        return OfferedUnits(faults=_causes(error))
    assert source is not None
    units, notices, shape = [], [], into.shape.under("")
    for side in source.to_dict()["sides"].values():
        for name, unit in side.get(into.key, {}).items():
            units.append((name, {key: unit[key] for key in unit if _travels(key, shape)}))
            if left := [shown(key) for key in unit if not _travels(key, shape)]:
                cause = f"{shown(name)} comes without {listed_words(left)}, which is that fight's."
                notices.append(in_words(cause))
    return OfferedUnits(units, notices)


def _travels(key: str, unit: Shape) -> bool:
    """Whether a key means the same in another scenario: a named enemy does not."""
    among = unit.under(key).among
    return bool(unit.key(key)) and not (among and among.start is From.OTHER_SIDE)


def new_names(names: Iterable[str], present: Collection[str], *, replace: bool) -> list[str]:
    """The name that each unit gets. One that is taken gets a number, unless it is to replace."""
    given: list[str] = []
    for name in names:
        old = taken_by(name, present) if replace else None
        given.append(old if old and old not in given else free_name(name, [*present, *given]))
    return given


def changes_to_add(into: FormField, units: Sequence[Unit], *, replace: bool) -> Changes:
    names = new_names((name for name, _ in units), into.children, replace=replace)
    return {(*into.keys, name): unit for name, (_, unit) in zip(names, units, strict=True)}


def gist_of(unit: dict[str, Any]) -> str:
    """A unit's stats on one line."""
    parts = []
    for key, value in unit.items():
        if isinstance(value, dict) and all(isinstance(each, dict) for each in value.values()):
            parts += [f"{name} ({gist_of(each)})" for name, each in value.items()]
        else:
            text = f"({gist_of(value)})" if isinstance(value, dict) else to_line(value)
            parts.append(f"{key.replace('_', ' ')} {text}".removesuffix(" true"))
    return ", ".join(parts)


def example_rows(into: FormField) -> str:
    """A header and a row that could be pasted, taken from a unit that is there."""
    shape = into.shape.under("")
    assert shape.block is not None
    plain = (each for each in into.children.values() if not _has_other_entries(each))
    like = next(plain, None)
    unit = {**like.node.written} if like and like.node.written else least_block(shape.block)
    cells = {"name": like.key if like else "Militia"}
    for key, value in unit.items():
        if key in holders(shape) and value:
            name, held = next(iter(value.items()))
            cells |= {key.removesuffix("s"): name} | {
                k: to_line(v) for k, v in (held or {}).items()
            }
        elif isinstance(value, dict):
            cells |= {f"{key} {inner}": to_line(each) for inner, each in value.items()}
        elif _travels(key, shape):
            cells[key] = to_line(value)
    return "\n".join(["\t".join(cells), "\t".join(cells.values())])


def _has_other_entries(unit: FormField) -> bool:
    """Whether it holds entries, such as member types, that one short row cannot give."""
    inner = (
        key for key, each in unit.children.items() if each.shape.under("").block and each.value
    )
    return any(key not in holders(unit.shape) for key in inner)


def columns_in_words(into: FormField) -> str:
    """Which columns a roster may have."""
    shape = into.shape.under("")
    assert shape.block is not None

    def words(block: Any) -> str:
        plain = (key for key, each in keys_of(block).items() if not each.shape.under("").block)
        return ", ".join(key.replace("_", " ") for key in plain)

    told = [f"The first row holds the headings: name, and any of {words(shape.block)}."]
    for key, inner in holders(shape).items():
        noun = key.removesuffix("s")
        told.append(
            f"For a {noun}, add {noun} (its name) and any of {words(inner.block)}. "
            "A further one goes on the next row, with no name."
        )
    return " ".join(told)
