"""What a scenario says of itself, found without checking or compiling it."""

from pathlib import Path
from typing import NamedTuple

from fairfight.engine.base.errors import FairfightError
from fairfight.engine.scenario.keys import ScenarioKeys
from fairfight.engine.scenario.reading.includes import IncludeResolver, Position
from fairfight.engine.schema.shapes import Shape


class Listed(NamedTuple):
    """A scenario in a list. `broken` is set only if its file cannot be read as keys at all."""

    file: str
    name: str
    description: str = ""
    ruleset: str = ""
    broken: bool = False


def listed(file: str, path: Path) -> Listed:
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


def _words(value: object) -> str:
    return " ".join(str(value).split())[:400] if isinstance(value, str | int | float) else ""
