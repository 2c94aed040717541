"""The work on one scenario: its texts, changes to them, undo, and saving."""

import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairfight.engine.base.errors import FairfightError, InputError, shown
from fairfight.engine.base.limits import MAX_FILE_BYTES
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.reading.disk import stamp
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES
from fairfight.engine.scenario.reading.text import too_large
from fairfight.engine.scenario.scenario import Scenario
from fairfight.engine.scenario.writing.changes import Rewritten, ScenarioText
from fairfight.engine.scenario.writing.lines import with_plain_ends
from fairfight.engine.scenario.writing.relocating import relocated
from fairfight.workbench.files.conflicts import (
    ChangedOnDisk,
    Conflict,
    conflicts_of,
    follow_disk,
    on_disk,
)
from fairfight.workbench.files.faults import Fault, faults_of
from fairfight.workbench.files.folder import Folder, checked_name
from fairfight.workbench.files.reading import Reading, notices_kept, read_scenario
from fairfight.workbench.files.record import DraftRecord
from fairfight.workbench.files.store import DraftStore

TYPING_PAUSE = 2.0  # seconds; typing with no longer pause is one step of undo


@dataclass(frozen=True)
class Version:
    """A draft at one moment. `scenario` is the last sound one, if the texts have faults."""

    number: int
    texts: Mapping[str, str]
    faults: Sequence[Fault]
    notices: Sequence[str]
    scenario: Scenario | None

    def is_of(self, scenario: Scenario) -> bool:
        """Whether it is this scenario, and has no mistake that makes it something else."""
        return not self.faults and (self.scenario is scenario or self.scenario == scenario)


class Draft:
    """One scenario being edited. Its methods block, and any thread may call them."""

    def __init__(self, id: str, record: DraftRecord, store: DraftStore) -> None:
        self.id = id
        self.folder: Folder = store.folder
        self.record = record
        self.conflicts: Sequence[Conflict] = ()  # as of the last look at the disk
        self.trouble: str | None = None  # why unsaved work would not survive a restart
        self.baseline: Scenario | None = None  # pinned, to set later versions against
        self._store = store
        self._lock = threading.RLock()
        self._now: Version | None = None
        self._reading: Reading | None = None
        self._typed = ("", 0.0)  # in which file, and when

    @property
    def file(self) -> str:
        return self.record.file

    @property
    def named(self) -> bool:
        """Whether it has a file of its own, and not only a suggested name."""
        return self.record.named

    @property
    def unsaved(self) -> bool:
        return bool(self.record.changed)

    @property
    def can_undo(self) -> bool:
        return bool(self.record.undo)

    @property
    def can_redo(self) -> bool:
        return bool(self.record.redo)

    @property
    def now(self) -> Version:
        if self._now is None:
            self.refresh()
        assert self._now is not None
        return self._now

    def is_behind(self) -> bool:
        """Whether it or a file that it uses has changed on disk, so that `refresh` has work."""
        is_current = self._reading and self._reading.is_current(self.folder)
        return not is_current or self._was_changed_elsewhere()

    def catch_up(self) -> None:
        """Take what another workbench has done to this draft. `refresh` then reads it."""
        if self._was_changed_elsewhere():  # else there is no need to wait for a change in hand
            with self._lock:
                if self._was_changed_elsewhere() and (record := self._store.read(self.id)):
                    if record.baseline != self.record.baseline:
                        self.baseline = self._restored(record.baseline)
                    self.record, self._reading = record, None

    def refresh(self) -> None:
        """Follow the files that have no unsaved work, and note conflicts in those that do."""
        with self._lock:
            self.catch_up()
            if self.is_behind():
                self._publish()

    def write(self, file: str, text: str) -> None:
        """Take a text as it was typed. Its faults are kept, not raised."""
        text = as_typed(text, file)
        with self._lock:
            if file not in self.now.texts:
                raise InputError(f"{shown(file)} is not one of this scenario's files.")
            if text == self.record.text(file):
                return
            last, at = self._typed
            if last == file and time.monotonic() - at < TYPING_PAUSE:
                self._take({file: text})
            else:
                self._step({file: text})
            self._publish()
            self._typed = file, time.monotonic()

    def set(self, changes: Mapping[Any, Any]) -> None:
        """What `Scenario.set` does, written into the text as one step of undo."""
        self._edit(lambda text: text.set(changes))

    def rename(self, keys: Keys, name: str) -> None:
        """Rename a side, unit, weapon or clause, and what refers to it."""
        self._edit(lambda text: text.rename(keys, name))

    def move(self, keys: Keys, by: int) -> None:
        """Move an entry down its list, or up if `by` is negative."""
        self._edit(lambda text: text.move(keys, by))

    def pin(self, baseline: Scenario | None) -> None:
        with self._lock:
            self.baseline, self.record.baseline = baseline, baseline.to_yaml() if baseline else None
            self._keep()

    def undo(self) -> None:
        self._retrace(self.record.undo, self.record.redo)

    def redo(self) -> None:
        self._retrace(self.record.redo, self.record.undo)

    def discard(self, files: Sequence[str] | None = None) -> None:
        """Go back to what is on disk, in some files or all. Undo brings the changes back."""
        with self._lock:
            record = self.record
            dropped = {f: t for f, t in record.changed.items() if files is None or f in files}
            if not dropped:
                return
            if self.file in dropped and (not self.named or on_disk(self.folder, self.file) is None):
                raise InputError(f"There is no saved {self.file} to go back to.")
            self.record.remember(dropped)
            for file in dropped:
                del record.changed[file]
                record.based_on[file] = on_disk(self.folder, file)
            self._publish()

    def dismiss(self) -> None:
        """Give up the unsaved work, so that it is no longer offered."""
        with self._lock:
            record = self.record
            if self.named and on_disk(self.folder, self.file) is not None:
                self.discard()
            else:
                record.named, record.disposable, record.undo, record.redo = False, True, [], []
                record.based_on[self.file] = None
                self._publish()

    def save(
        self, name: str | None = None, *, overwrite: bool | Sequence[Conflict] = False
    ) -> None:
        """Write every changed text, or none. Given a name, the scenario's own goes there.

        `overwrite` may list the conflicts that the user has seen: any other still stops the save.
        """
        with self._lock:
            self.refresh()
            record = self.record
            file = self.file if name is None else self._new_name(name)
            texts, based_on = dict(record.changed), dict(record.based_on)
            if file != self.file:
                texts.pop(self.file, None)
                based_on.pop(self.file, None)
                texts[file], based_on[file] = self._text_for(file), None
            seen = () if isinstance(overwrite, bool) else overwrite
            conflicts = conflicts_of(self.folder, texts, based_on)
            if overwrite is not True and any(each not in seen for each in conflicts):
                raise ChangedOnDisk(" ".join(map(str, conflicts)), conflicts)
            self.folder.save(texts)
            if texts.get(file, record.text(self.file)) != record.text(self.file):
                record.undo, record.redo = [], []  # those texts name files from the old folder
            for step in (*record.undo, *record.redo):
                if self.file in step:
                    step[file] = step.pop(self.file)
            record.file, record.named = file, True
            record.changed, record.based_on = {}, based_on | texts
            self._publish()

    def _was_changed_elsewhere(self) -> bool:
        # Work that could not be kept is nowhere else, so it does not give way.
        return self._store.has_news(self.id) and not self.trouble

    def _new_name(self, typed: str) -> str:
        name = checked_name(typed)
        if not name.lower().endswith(YAML_SUFFIXES):
            name += ".json" if self.file.lower().endswith(".json") else ".yaml"
        if name != self.file and name in self.now.texts:
            raise InputError(f"{name} is a file that this scenario uses. Choose another name.")
        return name

    def _text_for(self, file: str) -> str:
        """The scenario's text for another file, from which what it includes must be found."""
        text, old, new = self.record.text(self.file), Path(self.file).parent, Path(file).parent
        if old == new:
            return text
        if self.now.faults:
            raise InputError("Mend the text before saving it in another folder, or save it here.")
        with self.folder.confined(self.record.changed):
            return relocated(text, old, new)

    def _edit(self, change: Callable[[ScenarioText], Rewritten]) -> None:
        with self._lock:
            self.refresh()
            if self.now.faults or self.now.scenario is None:
                raise InputError("The text has a mistake in it. Mend that first, or undo it.")
            readings = {}

            def read(text: str) -> Scenario:
                unsaved = self.record.changed | {self.file: text}
                reading = readings[text] = read_scenario(self.folder, self.file, unsaved)
                if isinstance(reading.outcome, FairfightError):
                    raise reading.outcome
                return reading.outcome

            with self.folder.confined(self.record.changed), notices_kept():
                text, notices = change(
                    ScenarioText(self.record.text(self.file), self.now.scenario, read)
                )
            if text != self.record.text(self.file):
                self._step({self.file: text})
                self._publish(readings.get(text), notices)

    def _take(self, texts: Mapping[str, str]) -> dict[str, str]:
        """Make these the texts, and return those that they replace."""
        before = {file: self.record.text(file) for file in texts}
        for file, text in texts.items():
            self.record.changed[file] = text
            if text == self.record.based_on.get(file) == on_disk(self.folder, file):
                del self.record.changed[file]
        return before

    def _step(self, texts: Mapping[str, str]) -> None:
        self.record.remember(self._take(texts))

    def _retrace(self, steps: list[dict[str, str]], back: list[dict[str, str]]) -> None:
        with self._lock:
            if steps:
                back.append(self._take(steps.pop()))
                self._publish()

    def _publish(self, reading: Reading | None = None, notices: Sequence[str] = ()) -> None:
        """Read the texts, keep the draft on disk, and make that the new version."""
        record = self.record
        if reading is None:
            # Stamped before they are followed, so that a change in between is seen next time.
            stamps = {file: stamp(self.folder.root / file) for file in record.based_on}
            follow_disk(self.folder, record)
            reading = read_scenario(self.folder, self.file, record.changed)
            reading.stamps.update((f, was) for f, was in stamps.items() if f in reading.stamps)
        faults: list[Fault] = []
        scenario: Scenario | None
        if isinstance(reading.outcome, Scenario):
            scenario, record.last_sound = reading.outcome, None
        else:
            scenario, faults = self._last_sound(), faults_of(reading.outcome)
        texts = {file: self.record.text(file) for file in self._files(reading, faulty=bool(faults))}
        conflicts = conflicts_of(self.folder, record.changed, record.based_on)
        self.conflicts = [each for each in conflicts if self.named or each.file != self.file]
        number = self._now.number + 1 if self._now else 1
        if self._now is None:
            self.baseline = self._restored(record.baseline)
        self._keep()
        self._typed, self._reading = ("", 0.0), reading
        self._now = Version(number, texts, faults, [*reading.notices, *notices], scenario)

    def _files(self, reading: Reading, *, faulty: bool) -> list[str]:
        """The files whose texts are shown. A fault may stop the reading before it reaches them."""
        record, own = self.record, self.folder.path(self.file)
        used = [
            f for f, found in reading.stamps.items() if found and f.lower().endswith(YAML_SUFFIXES)
        ]
        earlier = self._now.texts if self._now and faulty else ()
        files = [self.file]
        for file in dict.fromkeys([*used, *earlier, *record.changed]):
            with suppress(InputError):
                if self.folder.path(file) != own and (file in used or file in record.based_on):
                    if file not in record.based_on:
                        record.based_on[file] = self.folder.text(file)
                    files.append(file)
        return files

    def _last_sound(self) -> Scenario | None:
        """The scenario as it was before the texts had faults, which is kept for a restart."""
        record = self.record
        if self._now is not None:
            if self._now.scenario and record.last_sound is None:
                record.last_sound = self._now.scenario.to_yaml()
            return self._now.scenario
        return self._restored(record.last_sound)

    def _restored(self, text: str | None) -> Scenario | None:
        if text is None:
            return None
        found = read_scenario(self.folder, self.file, {self.file: text}).outcome
        return found if isinstance(found, Scenario) else None

    def _keep(self) -> None:
        try:
            self._store.keep(self.id, self.record)
            self.trouble = None
        except InputError as error:
            self.trouble = f"Unsaved work will be lost if fairfight is closed. {error}"


def as_typed(text: str, file: str) -> str:
    """Text from a browser as a draft holds it: half a character could not be saved."""
    if len(text) > MAX_FILE_BYTES:
        raise too_large(file)
    return re.sub("[\ud800-\udfff]", "\ufffd", with_plain_ends(text))
