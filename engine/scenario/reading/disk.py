"""Where files are looked for: anywhere, or in one folder with unsaved texts laid over it.

Whatever reads a scenario's files asks here first, so that `confined` holds for all of them.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

import fairfight.scenarios
from fairfight.engine.base.errors import InputError

BUNDLED = Path(fairfight.scenarios.__file__).parent
Stamp = tuple[int, int, int] | None


@dataclass
class Confinement:
    """The only folder that may be read, which stands in for the working directory."""

    root: Path
    unsaved: dict[Path, str] = field(default_factory=dict)
    looked_for: dict[Path, Stamp] = field(default_factory=dict)  # in the folder, found or not


_current: ContextVar[Confinement | None] = ContextVar("confinement", default=None)


@contextmanager
def confined(root: Path, unsaved: Mapping[str, str] | None = None) -> Iterator[Confinement]:
    """Read only a folder and the bundled files, and these texts in place of their files."""
    confinement = Confinement(root.resolve())
    confinement.unsaved = {
        inside(confinement.root, Path(name)): text for name, text in (unsaved or {}).items()
    }
    token = _current.set(confinement)
    try:
        yield confinement
    finally:
        _current.reset(token)


def is_confined() -> bool:
    return _current.get() is not None


def inside(root: Path, path: Path) -> Path:
    """The real path of a file in a folder. The refusal is the same whatever lies outside."""
    spelt = Path(os.path.normpath(root / path))
    if "\0" in str(path):
        raise InputError("A file's name cannot hold a control character.")
    # The spelling is judged first: on Windows, even resolving a path can reach another machine.
    if spelt.is_relative_to(root) and "~" not in path.parts:
        real = Path(os.path.realpath(root / path))
        # After a loop of links, realpath leaves the rest of the path unresolved.
        if real.is_relative_to(root) and real == Path(os.path.realpath(real)):
            return real
    raise InputError(
        f"{path} leads outside the folder that fairfight was opened in, and only files in that "
        "folder are used. Copy the file into the folder, and name the copy."
    )


def locate(path: Path) -> Path:
    """The path to open for a file, if it may be read."""
    if (confinement := _current.get()) is None:
        return path
    spelt = Path(os.path.normpath(path))
    if spelt.is_relative_to(BUNDLED) or spelt.is_relative_to(BUNDLED.resolve()):
        return spelt
    real = inside(confinement.root, path)
    confinement.looked_for.setdefault(real, stamp(real))
    return real


def unsaved_text(path: Path) -> str | None:
    """The text that stands in for a file, if any does."""
    confinement = _current.get()
    return confinement.unsaved.get(locate(path)) if confinement else None


def is_file(path: Path) -> bool:
    """Whether there is an ordinary file to read at a path."""
    return unsaved_text(path) is not None or locate(path).is_file()


def stamp(path: Path) -> Stamp:
    """What changes when a file does; None if there is none."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino
