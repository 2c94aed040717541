"""The drafts of a folder: one for each file, shared by every browser tab."""

import os
import threading
from pathlib import Path

from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.base.files import safe_name
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES
from fairfight.workbench.files.draft import Draft, as_typed
from fairfight.workbench.files.folder import Folder
from fairfight.workbench.files.listing import Listed, listed
from fairfight.workbench.files.record import DraftRecord
from fairfight.workbench.files.store import DraftStore, new_id


class Drafts:
    """Opens, starts and finds drafts."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._store = DraftStore(folder)
        self._lock = threading.RLock()
        self._drafts: dict[str, Draft] = {}

    @property
    def troubles(self) -> list[str]:
        """Why some kept work cannot be opened."""
        self._newest_first()
        return list(self._store.troubles.values())

    def get(self, id: str) -> Draft | None:
        return self._drafts.get(id) or next((d for d in self._newest_first() if d.id == id), None)

    def open(self, file: str) -> Draft:
        """The draft of one of the folder's files, with any unsaved work on it."""
        path = self.folder.path(file)
        file = Path(os.path.relpath(self.folder.root / file, self.folder.root)).as_posix()
        if not file.lower().endswith(YAML_SUFFIXES):
            raise InputError(f"{shown(file)} is not a scenario: those are .yaml or .json files.")
        with self._lock:
            named = (each for each in self._newest_first() if each.named)
            same = [each for each in named if (self.folder.root / each.file).resolve() == path]
            draft = max(same, key=lambda each: each.unsaved, default=None)
            if draft is None:
                if (text := self.folder.text(file)) is None:
                    raise InputError(f"There is no file {file}.")
                draft = self._add(DraftRecord(file=file, based_on={file: text}))
        draft.refresh()
        return draft

    def start(self, text: str, name: str, *, template: bool = False) -> Draft:
        """A draft that has no file yet. A `template` is not unsaved work until it is changed."""
        text = as_typed(text, "The text")
        stem = Path(name).stem if name.lower().endswith(YAML_SUFFIXES) else name
        with self._lock:
            others = {each.file for each in self.unsaved()}
            file = self.folder.free_name(f"{safe_name(stem)}.yaml", others)
            record = DraftRecord(
                file=file,
                named=False,
                disposable=template,
                changed={file: text},
                based_on={file: None},
            )
            draft = self._add(record)
        draft.refresh()
        return draft

    def unsaved(self) -> list[Draft]:
        """The drafts with unsaved work, the latest first."""
        return [draft for draft in self._newest_first() if draft.record.holds_work]

    def listed(self, draft: Draft) -> Listed:
        """What a draft says of itself, with its unsaved work."""
        with self.folder.confined(dict(draft.record.changed)):
            return listed(draft.file, Path(draft.file))

    def _newest_first(self) -> list[Draft]:
        """Every draft, with what other workbenches on this folder have started and changed."""
        with self._lock:
            for id in self._store.ids():
                if draft := self._drafts.get(id):
                    draft.catch_up()
                elif self._store.has_news(id) and (record := self._store.read(id)):
                    self._drafts[id] = Draft(id, record, self._store)
            return sorted(self._drafts.values(), key=lambda draft: -draft.record.changed_at)

    def _add(self, record: DraftRecord) -> Draft:
        draft = Draft(new_id(), record, self._store)
        self._drafts[draft.id] = draft
        return draft
