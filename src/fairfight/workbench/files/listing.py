"""The scenarios and rosters in a folder, which may be a whole home directory."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fairfight.analysis.answers.saving import is_saved_answer
from fairfight.engine.base.errors import FairfightError, InputError
from fairfight.engine.scenario.keys import ScenarioKeys
from fairfight.engine.scenario.loading import SPREADSHEETS, is_fragment
from fairfight.engine.scenario.reading.disk import stamp
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES, IncludeResolver, Position
from fairfight.engine.schema.shapes import Shape
from fairfight.workbench.files.folder import Folder

MOST_FOLDERS = 2_000
MOST_FILES = 3_000  # of the kinds that are sought
MOST_READ = 100  # scenarios, the latest first; the rest go by their files' names
_OF_PROGRAMS = {"node_modules", "site-packages", "__pycache__", "AppData", "Library"}
_GLANCE = 100_000  # bytes
_OWN_KEY = re.compile(rb"""(?:^|[\n\r{,\xbf\xfe\xff]) *["']?(?:sides|ruleset)["']? *:""")
_INCLUDES = re.compile(rb"""include["']? *:[^:]{0,200}?\.(?:ya?ml|json)""")


class Listed(NamedTuple):
    """A scenario in a list. `broken` is set only if its file cannot be read as keys at all."""

    file: str
    name: str
    description: str = ""
    ruleset: str = ""
    broken: bool = False


class Found(NamedTuple):
    scenarios: list[Listed]
    is_all: bool  # or else the folder was too large to search to its end


def listed(file: str, path: Path) -> Listed:
    """What a scenario says of itself, found without checking or compiling it."""
    resolver = IncludeResolver()
    try:
        written = resolver.read(path)
        if not isinstance(written, dict):
            return Listed(file, path.stem, broken=True)
        top = resolver.top_keys(written, Position((), Shape(block=ScenarioKeys), None, (path,)))
    except FairfightError:
        return Listed(file, path.stem, broken=True)
    ruleset = top.get("ruleset")
    if isinstance(ruleset, dict):
        ruleset = ruleset.get("rulebook")
    name, about = _words(top.get("name")), _words(top.get("description"))
    return Listed(file, name or path.stem, about, _words(ruleset))


def scenarios_in(folder: Folder) -> Found:
    """The scenarios, broken ones too, the latest first. Other programs' files are passed over."""
    files, is_all = _files(folder, YAML_SUFFIXES)
    signs = {file: sign for file in files if (sign := _sign_in(folder.root / file))}
    likely = sorted(signs, key=lambda file: stamp(folder.root / file) or (0,), reverse=True)
    found = []
    with folder.confined():
        for place, file in enumerate(likely):
            has_own_keys = signs[file] is _OWN_KEY
            if place >= MOST_READ:
                found += [Listed(file, Path(file).stem)] if has_own_keys else []
            elif is_scenario(folder, file):
                entry = listed(file, Path(file))
                found += [entry] if has_own_keys or entry.ruleset else []
    return Found(found, is_all)


def rosters_in(folder: Folder) -> list[str]:
    return _files(folder, SPREADSHEETS)[0]


def is_scenario(folder: Folder, file: str) -> bool:
    """Whether a file is meant as a scenario, and does not only hold parts for one."""
    with folder.confined():
        is_keys = file.lower().endswith(YAML_SUFFIXES) and not is_saved_answer(folder.path(file))
        return is_keys and not is_fragment(file)


def _sign_in(path: Path) -> re.Pattern[bytes] | None:
    """What shows that a file may be a scenario. Finding it is far quicker than reading YAML."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(_GLANCE).replace(b"\0", b"").lower()  # UTF-16 and -32 are padded
        if (b"sides" in start or b"ruleset" in start) and _OWN_KEY.search(start):
            return _OWN_KEY
        return _INCLUDES if _INCLUDES.search(start) else None
    return None


def _files(folder: Folder, suffixes: tuple[str, ...]) -> tuple[list[str], bool]:
    """The ordinary files of some kinds, the nearest first, and whether those are all."""
    files: list[str] = []
    waiting = deque([""])
    for _ in range(MOST_FOLDERS):
        if not waiting or len(files) > MOST_FILES:
            break
        for entry in _visible(folder.root / (parent := waiting.popleft())):
            with suppress(InputError, OSError):
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{parent}{entry.name}/")
                elif entry.name.lower().endswith(suffixes) and entry.is_file():
                    if entry.is_symlink():
                        folder.path(parent + entry.name)  # refused if it leads out
                    files.append(parent + entry.name)
    return files, not waiting


def _visible(parent: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(parent) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name.casefold()):
            is_hidden = entry.name.startswith((".", "~$")) or entry.name in _OF_PROGRAMS
            if entry.name.isprintable() and not is_hidden:
                yield entry


def _words(value: object) -> str:
    return " ".join(str(value).split())[:400] if isinstance(value, str | int | float) else ""
