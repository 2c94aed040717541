"""Drafts on disk, one file each in FOLDER/.fairfight/, so that a restart loses nothing."""

import os
import re
import time
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, ValidationError

from fairfight.engine.base.errors import InputError
from fairfight.workbench.files.folder import Folder

HOME = ".fairfight"
MOST_STEPS = 200
MOST_REMEMBERED = 2_000_000  # characters, in all the steps of undo
KEPT_FOR = 30 * 24 * 3600  # seconds, for a draft that holds no work


class DraftRecord(BaseModel):
    """All that there is to a draft. A step of undo holds the texts that it brings back."""

    format: Literal[1] = 1
    file: str
    named: bool = True  # whether the user chose the file, or it is only a suggestion
    disposable: bool = False  # a template, or work that was given up, until it is changed
    number: int = 0
    changed_at: float = 0
    changed: dict[str, str] = {}  # the texts that are not saved
    based_on: dict[str, str | None] = {}  # each file as it was last seen; None if it was not there
    undo: list[dict[str, str]] = []
    redo: list[dict[str, str]] = []
    last_sound: str | None = None  # while the texts have faults
    baseline: str | None = None  # the scenario that was pinned

    @property
    def holds_work(self) -> bool:
        """Whether anything would be lost with it. A template that was only looked at is no loss."""
        return bool(self.changed and (self.undo or self.redo or self.named or not self.disposable))

    def text(self, file: str) -> str:
        return self.changed.get(file, self.based_on.get(file) or "")

    def remember(self, texts: dict[str, str]) -> None:
        """Add a step of undo. The oldest are forgotten, since all are written at each change."""
        self.undo.append(texts)
        self.redo.clear()
        size = sum(len(text) for step in self.undo for text in step.values())
        while len(self.undo) > MOST_STEPS or (size > MOST_REMEMBERED and len(self.undo) > 3):
            size -= sum(map(len, self.undo.pop(0).values()))


class DraftStore:
    """Reads and writes the records of one folder."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    def load(self) -> tuple[dict[str, DraftRecord], list[str]]:
        """The records by id, and a message for each that cannot be read, which is left alone."""
        try:
            home = self.folder.path(HOME)
            names = sorted(path.name for path in home.iterdir()) if home.exists() else []
        except (InputError, OSError):
            return {}, [f"Unsaved work cannot be kept: {HOME} is not a folder that can be used."]
        records, troubles = {}, []
        for found in filter(None, (re.fullmatch(r"([0-9a-f]+)\.draft", name) for name in names)):
            try:
                record = self._read(found[1])
            except (InputError, OSError, ValidationError):
                troubles.append(
                    f"The unsaved work in {HOME}/{found[0]} cannot be opened: that file is "
                    "damaged, or is from a newer fairfight. It has been left as it is."
                )
                continue
            if record.holds_work or time.time() - record.changed_at < KEPT_FOR:
                records[found[1]] = record
            else:
                self._delete(found[1])
        return records, troubles

    def keep(self, id: str, record: DraftRecord) -> None:
        files = {_file(id): record.model_dump_json().encode()}
        if not os.path.lexists(self.folder.root / HOME / ".gitignore"):
            files[f"{HOME}/.gitignore"] = b"# The workbench's unsaved work.\n*\n"
        self.folder.write(files)

    def _delete(self, id: str) -> None:
        with suppress(InputError, OSError):
            (self.folder.path(HOME) / f"{id}.draft").unlink()

    def _read(self, id: str) -> DraftRecord:
        path = self.folder.path(_file(id))
        record = DraftRecord.model_validate_json(path.read_bytes() if path.is_file() else b"")
        for name in {record.file}.union(
            record.changed, record.based_on, *record.undo, *record.redo
        ):
            self.folder.path(name)
        return record


def _file(id: str) -> str:
    return f"{HOME}/{id}.draft"
