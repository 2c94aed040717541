"""Work that takes a while: its progress, a way to cancel it, and what went wrong."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

from nicegui import Event, ui

from fairfight.engine.base.errors import FairfightError

T = TypeVar("T")

_UNEXPECTED = "Something went wrong in fairfight itself. The window that runs it has the details."


class Work(ui.element):
    """Runs one thing at a time. Starting another stops the last, whose result is never given."""

    def __init__(self) -> None:
        super().__init__()
        self.changed: Event[[]] = Event()
        self._task: asyncio.Task[Any] | None = None
        with self.classes("work"):
            with ui.element().classes("work-running") as self._running:
                self._words = ui.label().props("role=status")
                self._bar = ui.linear_progress(show_value=False, size="6px").props("rounded")
                self._bar.props('aria-label="Progress"')
                self.cancel_button = ui.button("Cancel", on_click=self.cancel).props("flat dense")
            self._problem = ui.label().classes("work-problem").props("role=alert")
        self._show()
        self.client.on_delete(self.cancel)

    @property
    def running(self) -> bool:
        return self._task is not None

    async def run(self, words: str, work: Coroutine[Any, Any, T]) -> T | None:
        """What the work gives; None if it failed, or is no longer wanted."""
        self.cancel()
        self._task = task = asyncio.create_task(work)
        self._words.text = words
        self._bar.props("indeterminate")
        self._show()
        await asyncio.wait([task])
        error = None if task.cancelled() else task.exception()
        if self._task is not task:
            return None
        self._task = None
        self._show(_in_words(error) if error else "")
        return None if error or task.cancelled() else task.result()

    def cancel(self) -> None:
        if task := self._task:
            self._task = None
            task.cancel()
            self._show()

    def refuse(self, problem: str) -> None:
        """Say why there is no work to do; with "", say nothing."""
        self.cancel()
        self._show(problem)

    def progress(self, done: int, total: int) -> None:
        if 0 < done < total:
            self._bar.props(remove="indeterminate").value = round(done / total, 2)
        else:  # a search goes on in stages, and cannot know how many
            self._bar.props("indeterminate")

    def _show(self, problem: str = "") -> None:
        self._running.visible = self.running
        self._problem.text, self._problem.visible = problem, bool(problem)
        self.changed.emit()


def _in_words(error: BaseException) -> str:
    if isinstance(error, FairfightError):
        return str(error)
    logging.getLogger("fairfight").error("A worker failed.", exc_info=error)
    return _UNEXPECTED
