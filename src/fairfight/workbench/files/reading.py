"""One reading of a scenario from unsaved texts: what came of it, and which files it needed."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from fairfight.engine.base.errors import FairfightError
from fairfight.engine.scenario.loading import load
from fairfight.engine.scenario.reading.disk import Stamp, stamp
from fairfight.engine.scenario.reading.rosters import LOG
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench.files.folder import Folder


class Reading(NamedTuple):
    """A scenario or its error, with the stamp of each file that was looked for."""

    outcome: Scenario | FairfightError
    notices: list[str]
    stamps: dict[str, Stamp]

    def is_current(self, folder: Folder) -> bool:
        """Whether none of those files has been changed, made or deleted since."""
        return all(stamp(folder.root / name) == was for name, was in self.stamps.items())


class _Notices(logging.Handler):
    """Keeps what this thread logs: another may be reading another scenario."""

    def __init__(self) -> None:
        super().__init__()
        self.thread = threading.get_ident()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread and record.getMessage() not in self.messages:
            self.messages.append(record.getMessage())


@contextmanager
def notices_kept() -> Iterator[list[str]]:
    """The notices that are logged in the block, which then do not reach the terminal."""
    LOG.addHandler(handler := _Notices())
    try:
        yield handler.messages
    finally:
        LOG.removeHandler(handler)


def read_scenario(folder: Folder, file: str, unsaved: Mapping[str, str]) -> Reading:
    outcome: Scenario | FairfightError
    looked_for = {}
    with notices_kept() as notices:
        try:
            with folder.confined(unsaved) as confinement:
                looked_for = confinement.looked_for
                outcome = load(file)
        except FairfightError as error:
            outcome = error
    stamps = {path.relative_to(folder.root).as_posix(): was for path, was in looked_for.items()}
    return Reading(outcome, notices, stamps)
