"""The element that shows and takes one value."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal, Self

from nicegui import events, ui

Layout = Literal["stat", "row", "cell", "name"]


class Control(ui.element, component="control.js"):
    """A box, menu or switch. control.js lists what `show` may be given."""

    def __init__(self, layout: Layout, widget: str = "line", **fixed: Any) -> None:
        super().__init__()
        self._unanswered = 0
        self.show(layout=layout, widget=widget, answers=0, **fixed)

    def show(self, **props: Any) -> None:
        """Send the browser whatever has changed."""
        props = {name.replace("_", "-"): value for name, value in props.items()}
        if any(self.props.get(name) != value for name, value in props.items()):
            if "text" in props and props["text"] != self.props.get("text"):
                props["echo"] = self._unanswered > 0
            self.props.update(props)
            self.update()

    def on_enter(self, take: Callable[[Any], Awaitable[object]]) -> Self:
        """`take` is given what was entered: "" to reset, None to give up a refused value."""

        async def entered(event: events.GenericEventArguments) -> None:
            self._unanswered += 1
            try:
                await take(event.args)
            finally:
                self._unanswered -= 1
            if not (self._unanswered or self.is_deleted):
                self.show(answers=self.props["answers"] + 1, echo=True)

        return self.on("enter", entered)

    def on_step(self, take: Callable[[int], Awaitable[object]]) -> Self:
        """`take` is given 1 for a step up, and -1 for a step down."""
        return self.on("step", lambda event: take(1 if event.args == 1 else -1))
