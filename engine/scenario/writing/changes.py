"""Setting, renaming and moving, in the text of a scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.reading.yaml_text import dump_yaml
from fairfight.engine.scenario.scenario import Scenario


class Rewritten(NamedTuple):
    """A scenario's new text, and what the user should know of how it was changed."""

    text: str
    notices: list[str]


@dataclass(frozen=True)
class ScenarioText:
    """The text of a sound scenario, with the way to read another text in its place."""

    text: str
    scenario: Scenario
    read: Callable[[str], Scenario]

    def set(self, changes: Mapping[Any, Any]) -> Rewritten:
        return self._written(self.scenario.set(changes).to_dict())

    def rename(self, keys: Keys, name: str) -> Rewritten:
        block = self.scenario.get(keys[:-1])
        renamed = {name if key == keys[-1] else key: value for key, value in block.items()}
        return self.set({keys[:-1]: renamed})

    def move(self, keys: Keys, by: int) -> Rewritten:
        block = self.scenario.get(keys[:-1])
        names = [key for key in block if key != keys[-1]]
        names.insert(max(0, list(block).index(keys[-1]) + by), keys[-1])
        return self.set({keys[:-1]: {key: block[key] for key in names}})

    def _written(self, keys: dict[str, Any]) -> Rewritten:
        self.read(text := dump_yaml(keys))
        return Rewritten(text, ["The file was written afresh, without its comments and includes."])
