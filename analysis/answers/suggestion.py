"""An edit that an answer offers, as data, so that the workbench can make it in one click."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fairfight.engine.contract.declarations import Keys


class Suggestion(NamedTuple):
    """An edit in words, what the answer found it to do, and its values for `Scenario.set`."""

    words: str
    effect: str
    changes: Mapping[Keys, Any]
