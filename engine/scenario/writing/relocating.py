"""A scenario's text for another folder, with the files that it names found from there."""

import os
from contextlib import suppress
from pathlib import Path

from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.reading.disk import is_file, locate
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES, is_keyword
from fairfight.engine.scenario.reading.rosters import ROSTER_SUFFIXES
from fairfight.engine.scenario.reading.workbooks import split_sheet
from fairfight.engine.scenario.writing.lines import TypedText
from fairfight.engine.scenario.writing.splicing import Address, YamlText
from fairfight.engine.schema.words import bare_key

NEVER_FILES = ("name", "description", "pick", "target")


def relocated(text: str, old: Path, new: Path) -> str:
    """The text of a sound scenario in the folder `old`, as it must be in the folder `new`."""
    typed = TypedText(text)
    editing = YamlText(typed.as_yaml)

    def visit(at: Address, key: str) -> None:
        node = editing.node(at)
        for number, entry in enumerate(node.entries):
            visit((*at, number), entry.name or key)
        if not isinstance(node.value, str) or bare_key(key) in NEVER_FILES:
            return
        name, sheet = split_sheet(node.value.strip())
        path = Path(name.replace("\\", "/"))
        is_named = name.lower().endswith((*YAML_SUFFIXES, *ROSTER_SUFFIXES))
        if (is_named or is_keyword(key, "include")) and _is_beside(path, old):
            moved = Path(os.path.relpath(locate(old / path), locate(new))).as_posix()
            editing.replace(at, moved + f"#{sheet}" * bool(sheet))

    visit((), "")
    return typed.edited(editing.text)


def _is_beside(path: Path, folder: Path) -> bool:
    with suppress(InputError, OSError):
        return not path.is_absolute() and is_file(folder / path)
    return False
