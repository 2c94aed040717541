"""The workbench's pages, which are the gallery, the editor and the manual, and their layout."""

import asyncio
from collections.abc import Callable, Mapping

from nicegui import app, events, ui
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from fairfight.engine.base.errors import FairfightError
from fairfight.workbench import look, manual
from fairfight.workbench.ask.tab import ask_tab
from fairfight.workbench.editor import Editor, SharedDraft, tell
from fairfight.workbench.files.drafts import Drafts
from fairfight.workbench.forms.forces import forces_tab
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.recovery import Recovery
from fairfight.workbench.forms.rules import rules_tab
from fairfight.workbench.gallery import gallery
from fairfight.workbench.live.answer_tab import answer_tab
from fairfight.workbench.live.chances import ChancesBar
from fairfight.workbench.live.following import LiveAnswer
from fairfight.workbench.saving import save_controls
from fairfight.workbench.share.menu import share_menu
from fairfight.workbench.text.tab import text_tab
from fairfight.workbench.workers import Workers

_SECONDS_TO_OPEN = 120  # a scenario at the limits takes a while to read
_UNEXPECTED = "Something went wrong in fairfight itself. Your work is kept."


def add(drafts: Drafts, workers: Workers) -> None:
    """Make the pages known to NiceGUI."""
    opened: dict[str, SharedDraft] = {}

    @ui.page("/", response_timeout=_SECONDS_TO_OPEN)
    async def start() -> None:
        with _plain_page():
            await gallery(drafts, workers)

    @ui.page(manual.ADDRESS + "/{page}")
    def read(page: str) -> Response | None:
        if not manual.has(page):
            return PlainTextResponse("The manual has no such page.", 404)
        with _plain_page():
            manual.show(page)
        return None

    app.add_static_files(f"{manual.ADDRESS}/pictures", manual.FOLDER / "pictures")

    @ui.page("/open/{file:path}", response_timeout=_SECONDS_TO_OPEN)
    async def open_file(file: str) -> Response:
        try:
            draft = await asyncio.to_thread(drafts.open, file)
        except FairfightError as error:
            return PlainTextResponse(str(error), 404)
        return RedirectResponse(f"/edit/{draft.id}")

    @ui.page("/edit/{draft_id}", response_timeout=_SECONDS_TO_OPEN)
    async def edit(draft_id: str) -> Response | None:
        if not (draft := drafts.get(draft_id)):
            return RedirectResponse("/")
        editor = Editor(opened.setdefault(draft.id, SharedDraft(draft)), drafts, workers)
        await editor.change(draft.refresh)
        _dress()
        _editor_page(editor)
        return None


def _dress() -> None:
    look.dress()
    ui.on_exception(lambda: tell(_UNEXPECTED))


def _plain_page() -> ui.element:
    """The space under a top bar that has no scenario in it."""
    _dress()
    with ui.element("header").classes("top-bar"):
        look.logo()
        ui.space()
        manual.link("Manual", "workbench.md").classes("q-mr-sm")
        look.theme_menu()
    return ui.element("div").classes("start")


def _editor_page(editor: Editor) -> None:
    live, form = LiveAnswer(editor), Form(editor)
    Recovery(form)
    _top_bar(editor)
    with ui.element("div").classes("panes showing-edit") as panes:
        editing = {
            "Forces": lambda: forces_tab(form),
            "Rules": lambda: rules_tab(form),
            "Text": lambda: text_tab(editor),
        }
        _pane("edit", "The scenario", editing, "Text" if editor.now.faults else None)
        seeing = {
            "Answer": lambda: answer_tab(editor, live),
            "Ask": lambda: ask_tab(editor, live),
        }
        _pane("see", "Answers", seeing)
    with ui.element("nav").classes("phone-bar"):
        ChancesBar(live)
        switch = ui.toggle({"edit": "Edit", "see": "Answers"}, value="edit")
        switch.props("spread no-caps unelevated")
        switch.on_value_change(lambda: panes.classes(replace=f"panes showing-{switch.value}"))


def _top_bar(editor: Editor) -> None:
    draft = editor.draft

    async def undo() -> None:
        await editor.change_or_tell(draft.undo)

    async def redo() -> None:
        await editor.change_or_tell(draft.redo)

    async def on_key(event: events.KeyEventArguments) -> None:
        held, key = event.modifiers, event.key.name.lower()
        if event.action.keydown and (held.ctrl or held.meta) and key in ("y", "z"):
            await (redo() if key == "y" or held.shift else undo())

    def update() -> None:
        back.enabled, forward.enabled = draft.can_undo, draft.can_redo
        name = editor.now.scenario.name if editor.now.scenario else draft.file
        ui.page_title(f"{name} · fairfight")

    with ui.element("header").classes("top-bar"):
        look.logo()
        save_controls(editor)
        ui.space()
        back = look.icon_button("undo", "Undo").on_click(undo)
        forward = look.icon_button("redo", "Redo").on_click(redo)
        share_menu(editor)
        look.theme_menu()
    # In a box of text these keys undo the typing, as they do anywhere.
    ui.keyboard(on_key, ignore=["input", "textarea"])
    editor.on_change(update)
    update()


def _pane(
    kind: str, label: str, builders: Mapping[str, Callable[[], None]], first: str | None = None
) -> None:
    """Tabs whose contents are built when they are first shown, and then kept."""
    unbuilt = dict(builders)

    def build() -> None:
        if builder := unbuilt.pop(str(tabs.value), None):
            with panels[str(tabs.value)]:
                builder()

    with ui.element("section").classes(f"pane pane-{kind}").props(f'aria-label="{label}"'):
        with ui.tabs().props("no-caps dense align=left narrow-indicator") as tabs:
            for name in builders:
                ui.tab(name)
        with ui.tab_panels(tabs, value=first or next(iter(builders)), animated=False):
            panels = {name: ui.tab_panel(name) for name in builders}
    tabs.on_value_change(build)
    build()
