"""All reading and writing, confined to the folder that the workbench was opened in."""

import codecs
import os
import re
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path

from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.base.files import forget_read, safe_name, taken, write_together
from fairfight.engine.scenario.reading.disk import Confinement, confined, inside
from fairfight.engine.scenario.reading.text import best_reading, decode, read_bytes
from fairfight.engine.scenario.writing.lines import with_ends_of, with_plain_ends

_NOT_IN_A_NAME = re.compile(r'[<>:"|?*\x00-\x1f\x7f\ud800-\udfff]')
_MARKS = {  # UTF-32's little-endian mark starts like UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
    codecs.BOM_UTF8: "utf_8",
}


class Folder:
    """A folder of scenarios. Files' names are relative to it, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def confined(
        self, unsaved: Mapping[str, str] | None = None
    ) -> AbstractContextManager[Confinement]:
        """In it, only this folder and the bundled files are read, and names are found from here."""
        return confined(self.root, unsaved)

    def path(self, name: str) -> Path:
        """The real path of a file, which must be inside the folder."""
        return inside(self.root, Path(name))

    def holds(self, name: str, content: bytes) -> bool:
        """Whether there is a file of this name, with just these bytes."""
        with suppress(InputError):
            return self._bytes(name) == content
        return False

    def free_name(self, name: str, others: Collection[str] = ()) -> str:
        """The name, with a number in it if a file or one of the others has it."""
        stem, suffix = re.findall(r"(?s)^(.*?)((?:\.rules)?\.\w+|)$", name)[0]
        names = (f"{stem}-{n}{suffix}" if n > 1 else name for n in count(1))
        return next(each for each in names if each not in others and not taken(self.root / each))

    def text(self, name: str) -> str | None:
        """A file's text with plain line ends, or None if there is no such file."""
        data = self._bytes(name)
        return None if data is None else with_plain_ends(decode(data, name))

    def save(self, texts: Mapping[str, str]) -> None:
        """Write all of the texts or none, each in the encoding and line ends that its file has."""
        self.write({name: self._encoded(name, text) for name, text in texts.items()})

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write all of the files, or none."""
        paths = {name: self.path(name) for name in files}
        try:
            for name, path in paths.items():
                if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
                    kind = "read-only" if path.is_file() else "not an ordinary file"
                    raise InputError(f"{name} is {kind}, so nothing was saved. Use another name.")
                forget_read(path)
            write_together({paths[name]: content for name, content in files.items()})
        except OSError as error:
            name = next((n for n, path in paths.items() if str(path) == error.filename), "The file")
            raise InputError(f"{name} cannot be written: {error.strerror}.") from None

    def _bytes(self, name: str) -> bytes | None:
        with self.confined():
            return read_bytes(Path(name)) if os.path.lexists(self.path(name)) else None

    def _encoded(self, name: str, text: str) -> bytes:
        with suppress(InputError, UnicodeError):  # then it is saved as a new file would be
            if old := self._bytes(name):
                reading = best_reading(old, name)
                text = with_ends_of(str(reading), text)
                mark = next((mark for mark in _MARKS if old.startswith(mark)), b"")
                data = mark + text.encode(_MARKS.get(mark, reading.encoding))
                if decode(data, name) == text:
                    return data
        return text.encode()


def checked_name(typed: str) -> str:
    """A name for a new file, if every system can hold it and the gallery would show it."""
    name = typed.strip().replace("\\", "/")
    if not name:
        raise InputError("Give the file a name.")
    if found := _NOT_IN_A_NAME.search(name):
        raise InputError(f"A file's name cannot hold {shown(found[0])}.")
    for part in name.split("/"):
        stem = part.partition(".")[0]
        if part in ("", "..", "~"):
            raise InputError(f"{shown(name)} is not the name of a file inside the folder.")
        if not stem:
            raise InputError("A name that starts with a dot would be hidden. Choose another.")
        if len(part.encode()) > 200:
            raise InputError("This name is too long for a file. Choose a shorter one.")
        if safe_name(stem) == f"{stem.lower()}-file":
            raise InputError(f"Windows keeps the name {shown(stem)} for itself. Choose another.")
    return name
