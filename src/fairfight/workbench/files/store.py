"""Drafts on disk, one file each in FOLDER/.fairfight/, so that a restart loses nothing.

Several workbenches may be open on one folder. They share these files as browser tabs share a draft.
"""

import os
import re
import secrets
import time
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import ValidationError

from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.reading.disk import Stamp, stamp
from fairfight.workbench.files.folder import Folder
from fairfight.workbench.files.record import DraftRecord

HOME = ".fairfight"
KEPT_FOR = 30 * 24 * 3600  # seconds, for a draft that holds no work


class _Seen(NamedTuple):
    """A draft's file as this workbench last read or wrote it."""

    stamp: Stamp = None
    work: dict[str, Any] | None = None


class DraftStore:
    """Reads and writes the records of one folder. `troubles` tells of those it cannot read."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.troubles: dict[str, str] = {}
        self._seen: dict[str, _Seen] = {}

    def ids(self) -> list[str]:
        try:
            home = self.folder.path(HOME)
            names = sorted(path.name for path in home.iterdir()) if home.exists() else []
        except (InputError, OSError):
            cause = f"Unsaved work cannot be kept: {HOME} is not a folder that can be used."
            names, self.troubles[HOME] = [], cause
        found = (re.fullmatch(r"([0-9a-f]+)\.draft", name) for name in names)
        return [each[1] for each in found if each]

    def has_news(self, id: str) -> bool:
        """Whether a draft's file holds something that this workbench has not seen."""
        return self._stamp(id) not in (None, self._seen.get(id, _Seen()).stamp)

    def read(self, id: str) -> DraftRecord | None:
        """A record, unless it is damaged, which is left alone, or has long held no work."""
        self._seen[id] = seen = _Seen(self._stamp(id))
        if (record := self._parsed(id)) is None:
            self.troubles[id] = (
                f"The unsaved work in {_file(id)} cannot be opened: that file is damaged, "
                "or is from a newer fairfight. It has been left as it is."
            )
        elif record.holds_work or time.time() - record.changed_at < KEPT_FOR:
            self._seen[id] = seen._replace(work=_work_in(record))
            return record
        else:
            with suppress(InputError, OSError):
                (self.folder.path(HOME) / f"{id}.draft").unlink()
        return None

    def keep(self, id: str, record: DraftRecord) -> None:
        """Write a record that has changed. Another workbench's work in its file is set aside."""
        seen, work = self._seen.get(id, _Seen()), _work_in(record)
        if work == seen.work and self._stamp(id):
            return
        record.changed_at, files = time.time(), {}
        known = record.changed, seen.work and seen.work["changed"]
        theirs = self._parsed(id) if self.has_news(id) else None
        if theirs and theirs.holds_work and theirs.changed not in known:
            files[_file(new_id())] = theirs.model_dump_json().encode()
        files[_file(id)] = record.model_dump_json().encode()
        if not os.path.lexists(self.folder.root / HOME / ".gitignore"):
            files[f"{HOME}/.gitignore"] = b"# The workbench's unsaved work.\n*\n"
        self.folder.write(files)
        self._seen[id] = _Seen(self._stamp(id), work)

    def _stamp(self, id: str) -> Stamp:
        return stamp(self.folder.root / _file(id))

    def _parsed(self, id: str) -> DraftRecord | None:
        try:
            path = self.folder.path(_file(id))
            record = DraftRecord.model_validate_json(path.read_bytes() if path.is_file() else b"")
            for name in {record.file}.union(
                record.changed, record.based_on, *record.undo, *record.redo
            ):
                self.folder.path(name)
        except (InputError, OSError, ValidationError):
            return None
        return record


def new_id() -> str:
    return secrets.token_hex(6)


def _work_in(record: DraftRecord) -> dict[str, Any]:
    """The part of a record that two workbenches must agree on."""
    return record.model_dump(exclude={"changed_at", "last_sound"})


def _file(id: str) -> str:
    return f"{HOME}/{id}.draft"
