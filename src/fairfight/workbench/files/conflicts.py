"""Files that have changed on disk since a draft read them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fairfight.engine.base.errors import InputError
from fairfight.workbench.files.folder import Folder
from fairfight.workbench.files.record import DraftRecord


class Conflict(NamedTuple):
    """A file that saving would overwrite. `theirs` is None if it has been deleted."""

    file: str
    mine: str
    theirs: str | None
    is_new: bool  # whether there was no such file when the draft last looked

    def __str__(self) -> str:
        if self.is_new:
            return f"There is already a file {self.file}."
        if self.theirs is None:
            return f"{self.file} has been deleted, moved or renamed since it was opened."
        return f"{self.file} has been changed on disk, and you have changed it here too."


class ChangedOnDisk(InputError):
    """Saving would overwrite what the user has not seen."""

    def __init__(self, message: str, conflicts: Sequence[Conflict] = ()) -> None:
        super().__init__(message)
        self.conflicts = conflicts


def on_disk(folder: Folder, file: str) -> str | None:
    """A file's text. An unreadable one counts as empty: the scenario's error says why."""
    try:
        return folder.text(file)
    except InputError:
        return ""


def conflicts_of(
    folder: Folder, texts: Mapping[str, str], based_on: Mapping[str, str | None]
) -> list[Conflict]:
    """The files that are neither as they were last seen, nor as these texts would make them."""
    return [
        Conflict(file, mine, theirs, based_on.get(file) is None)
        for file, mine in texts.items()
        if (theirs := on_disk(folder, file)) not in (based_on.get(file), mine)
    ]


def follow_disk(folder: Folder, record: DraftRecord) -> None:
    """Take the disk's texts where nothing is unsaved, as a step that can be undone."""
    replaced = {}
    for file, was in list(record.based_on.items()):
        if (file == record.file and not record.named) or (text := on_disk(folder, file)) == was:
            continue
        if file == record.file and text is None:  # the only copy left is this one
            record.changed[file] = record.text(file)
        elif record.changed.get(file, text) == text:
            if record.changed.pop(file, None) is None and was is not None:
                replaced[file] = was
            record.based_on[file] = text
    if replaced:
        record.remember(replaced)
