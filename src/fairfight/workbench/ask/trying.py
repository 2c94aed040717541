"""Makes an answer's suggestions to a draft, one at a time."""

from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench.files.draft import Draft


class Trying:
    """Each suggestion was measured alone on the scenario asked about, so it is made to no other."""

    def __init__(self, draft: Draft, asked: Scenario) -> None:
        self._draft, self._asked = draft, asked
        self._last: tuple[Suggestion, int] | None = None  # with the version that it made

    @property
    def applied(self) -> Suggestion | None:
        """The suggestion that was the draft's latest change, if one was."""
        return self._last[0] if self._last and self._last[1] == self._draft.now.number else None

    @property
    def possible(self) -> bool:
        return bool(self.applied) or self._draft.now.is_of(self._asked)

    def switch_to(self, suggestion: Suggestion | None) -> None:
        """Take back the one that is applied, if any, and apply this one, if any."""
        draft = self._draft
        draft.refresh()  # a file that it uses may have changed on disk
        if self.applied:
            draft.undo()
        if not draft.now.is_of(self._asked):
            raise InputError("The scenario has changed since this was suggested. Ask again.")
        if suggestion:
            before = draft.now
            draft.set(suggestion.changes)
            self._last = None if draft.now is before else (suggestion, draft.now.number)
