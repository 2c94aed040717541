"""What is wrong with a scenario, as data that a page can show beside a field or a line."""

import os
from pathlib import Path
from typing import NamedTuple

from fairfight.engine.base.errors import FairfightError
from fairfight.engine.language.syntax import ScriptError
from fairfight.engine.scenario.reading.tree import InputProblems


class Fault(NamedTuple):
    """One thing wrong. `keys` are those of the value at fault, and the message is the cause."""

    file: str | None
    line: int | None
    keys: tuple[str, ...]
    message: str


def faults_of(error: FairfightError) -> list[Fault]:
    """The faults that an error tells of: at least one."""
    if isinstance(error, ScriptError) and error.span:
        return [Fault(_name(error.span.file), error.span.line, (), error.cause)]
    problems = error.problems if isinstance(error, InputProblems) else ()
    faults = [
        Fault(
            _name(place.file) if place else None, place.line if place else None, keys, cause or told
        )
        for place, told, _, keys, cause in problems
    ]
    return faults or [Fault(None, None, (), str(error))]


def _name(file: str) -> str | None:
    return Path(os.path.normpath(file)).as_posix() if file else None
