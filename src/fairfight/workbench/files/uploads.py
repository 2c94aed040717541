"""Uploaded files, kept in the folder without replacing any."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.base.limits import MAX_FILE_BYTES
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES
from fairfight.engine.scenario.reading.rosters import ROSTER_SUFFIXES
from fairfight.engine.scenario.reading.text import too_large
from fairfight.workbench.files.folder import Folder, checked_name


def keep_uploads(folder: Folder, uploads: Mapping[str, bytes]) -> list[str]:
    """Write all of the files or none, and return their names in the folder.

    If a different file has one's name, that one gets a number. Several may name each other, so
    they keep their names, and go in a new folder.
    """
    files = {_checked(name, content): content for name, content in uploads.items()}
    new = {name: data for name, data in files.items() if not folder.holds(name, data)}
    if all(folder.free_name(name) == name for name in new):
        folder.write(new)
        return list(files)
    if len(files) == 1:
        files = {folder.free_name(name): content for name, content in files.items()}
    else:
        within = folder.free_name("uploaded")
        files = {f"{within}/{name}": content for name, content in files.items()}
    folder.write(files)
    return list(files)


def _checked(name: str, content: bytes) -> str:
    name = checked_name(PurePosixPath(name.replace("\\", "/")).name)
    if not name.lower().endswith((*YAML_SUFFIXES, *ROSTER_SUFFIXES)):
        raise InputError(
            f"{shown(name)} is not a scenario (.yaml, .json) or a roster (.csv, .xlsx, .ods)."
        )
    if len(content) > MAX_FILE_BYTES:
        raise too_large(name)
    return name
