"""All that there is to a draft: its texts, the files that they came from, and its undo."""

from typing import Literal

from pydantic import BaseModel

MOST_STEPS = 200
MOST_REMEMBERED = 2_000_000  # characters, in all the steps of undo


class DraftRecord(BaseModel):
    """A step of undo holds the texts that it brings back."""

    format: Literal[1] = 1
    file: str
    named: bool = True  # whether the user chose the file, or it is only a suggestion
    disposable: bool = False  # a template, or work that was given up, until it is changed
    changed_at: float = 0
    changed: dict[str, str] = {}  # the texts that are not saved
    based_on: dict[str, str | None] = {}  # each file as it was last seen; None if it was not there
    undo: list[dict[str, str]] = []
    redo: list[dict[str, str]] = []
    last_sound: str | None = None  # while the texts have faults
    baseline: str | None = None  # the scenario that was pinned

    @property
    def holds_work(self) -> bool:
        """Whether anything would be lost with it. A template that was only looked at is no loss."""
        return bool(self.changed and (self.undo or self.redo or self.named or not self.disposable))

    def text(self, file: str) -> str:
        return self.changed.get(file, self.based_on.get(file) or "")

    def remember(self, texts: dict[str, str]) -> None:
        """Add a step of undo. The oldest are forgotten, since all are written at each change."""
        self.undo.append(texts)
        self.redo.clear()
        size = sum(len(text) for step in self.undo for text in step.values())
        while len(self.undo) > MOST_STEPS or (size > MOST_REMEMBERED and len(self.undo) > 3):
            size -= sum(map(len, self.undo.pop(0).values()))
