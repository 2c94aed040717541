"""The start page: work to continue, the folder's scenarios, templates and examples."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from nicegui import events, ui

from fairfight.engine.base.errors import FairfightError
from fairfight.engine.base.limits import MAX_FILE_BYTES
from fairfight.engine.scenario.loading import SPREADSHEETS
from fairfight.engine.scenario.reading.includes import YAML_SUFFIXES
from fairfight.workbench import look
from fairfight.workbench.ask.dice import dice_button
from fairfight.workbench.dialogs import dialog
from fairfight.workbench.editor import tell
from fairfight.workbench.files import templates
from fairfight.workbench.files.draft import Draft
from fairfight.workbench.files.drafts import Drafts
from fairfight.workbench.files.listing import Found, Listed, is_scenario, scenarios_in
from fairfight.workbench.files.uploads import keep_uploads
from fairfight.workbench.workers import Workers

_FEW = 8  # scenarios, which need no search
_MOST_SHOWN = 24
_TOO_LARGE = ", which has too many folders to search them all"
_PATIENCE = 0.4  # seconds; a folder that takes longer to list is filled in afterwards


async def gallery(drafts: Drafts, workers: Workers) -> None:
    """Build the page in the current slot."""
    listing = asyncio.ensure_future(asyncio.to_thread(scenarios_in, drafts.folder))
    await asyncio.wait([listing], timeout=_PATIENCE)
    with ui.element("main").classes("gallery"):
        _welcome(drafts, workers)
        for trouble in drafts.troubles:
            ui.label(trouble).classes("gallery-trouble").props("role=alert")
        _unsaved_work(drafts)
        own = ui.element("div")
        _templates(drafts)
    # The Back button must not bring back a list that is out of date.
    ui.run_javascript("addEventListener('pageshow', e => e.persisted && location.reload())")

    async def fill() -> None:
        found = await listing
        with own.clear():
            _own_scenarios(drafts, found)

    if listing.done():
        await fill()
    else:
        with own:
            ui.label("Looking through your folder\u2026").classes("gallery-note")
        ui.timer(0, fill, once=True)


def _welcome(drafts: Drafts, workers: Workers) -> None:
    with ui.element("div").classes("gallery-welcome"):
        with ui.element("div"):
            ui.label("Is it a fair fight?").classes("gallery-title").props(
                "role=heading aria-level=1"
            )
            ui.label(
                "Set up two sides under your house rules. fairfight plays the battle thousands of "
                "times, and tells you who wins, at what cost, and what would even the odds."
            ).classes("gallery-lead")
        with ui.element("div").classes("gallery-actions"):
            ui.button("Paste a scenario", icon="content_paste").props("outline").on_click(
                partial(_paste, drafts)
            )
            _upload(drafts)
            dice_button(workers)


def _unsaved_work(drafts: Drafts) -> None:
    @ui.refreshable
    def cards() -> None:
        if unsaved := drafts.unsaved():
            with _section("Continue where you left off"), _grid():
                for draft in unsaved:
                    with ui.element("div").classes("gallery-unsaved"):
                        state = "Unsaved changes" if draft.named else "Not saved yet"
                        about = f"{state}, {_ago(draft.record.changed_at)}."
                        entry = drafts.listed(draft)._replace(description=about, broken=False)
                        _card(entry, partial(ui.navigate.to, f"/edit/{draft.id}"), shows_file=True)
                        label = f"Discard the unsaved work on {draft.file}"
                        look.icon_button("close", label).on_click(partial(discard, draft))

    async def discard(draft: Draft) -> None:
        with dialog(f"Discard the unsaved work on {draft.file}?") as asking:
            kept = "The saved file stays as it is." if draft.named else "It has never been saved."
            ui.label(kept)
            asking.buttons("Discard")
        if await asking:
            await asyncio.to_thread(draft.dismiss)
            cards.refresh()

    cards()


def _own_scenarios(drafts: Drafts, listing: Found) -> None:
    scenarios = listing.scenarios

    def show(typed: str | None) -> None:
        words = (typed or "").casefold().split()
        found = [s for s in scenarios if all(word in _searched(s) for word in words)]
        with grid.clear():
            for each in found[:_MOST_SHOWN]:
                _card(each, partial(_go, partial(drafts.open, each.file)), shows_file=True)
        more = len(found) - _MOST_SHOWN
        note.text = f"{more:,} more: search to find them." if more > 0 else ""
        note.text = note.text if found else "No scenario has those words."

    if not scenarios:
        return
    where = f"In {drafts.folder.root}" + ("" if listing.is_all else _TOO_LARGE)
    with _section("Your scenarios", where):
        if len(scenarios) > _FEW:
            search = ui.input("Search your scenarios", on_change=lambda typed: show(typed.value))
            search.props("outlined dense clearable debounce=150").classes("gallery-search")
        grid = _grid()
        note = ui.label().classes("gallery-note").props("role=status")
    show("")


def _searched(scenario: Listed) -> str:
    return " ".join([*scenario[:4], templates.ruleset_title(scenario.ruleset)]).casefold()


def _templates(drafts: Drafts) -> None:
    def start(name: str, file: str) -> Draft:
        return drafts.start(templates.template_text(name), file, template=True)

    sections = {
        "Start a battle": (
            "Choose the rules, then make the sides your own.",
            templates.ruleset_templates(),
        ),
        "Start from a rulebook": (
            "For any other game. The rules come written out, for you to change.",
            templates.rulebook_templates(),
        ),
        "Explore an example": (
            "Ready-made battles, each with a question to try.",
            templates.examples(),
        ),
    }
    for title, (note, offered) in sections.items():
        with _section(title, note), _grid():
            for each in offered:
                file = each.name if each in templates.examples() else f"my {each.file} battle"
                _card(each, partial(_go, partial(start, each.file, file)))


@contextmanager
def _section(title: str, note: str = "") -> Iterator[None]:
    with ui.element("section").classes("gallery-section") as section:
        section.props["aria-label"] = title
        with ui.element("div").classes("gallery-heading"):
            ui.label(title).props("role=heading aria-level=2")
            ui.label(note).classes("gallery-note")
        yield


def _grid() -> ui.element:
    return ui.element("div").classes("gallery-grid")


def _card(scenario: Listed, choose: Callable[[], object], *, shows_file: bool = False) -> None:
    with (
        ui.element("button")
        .classes("gallery-card")
        .on("click", choose, throttle=1, trailing_events=False)
    ):
        ui.label(scenario.name).classes("gallery-name")
        if scenario.broken:
            ui.label("This file has a mistake in it. Open it to see where.").classes(
                "gallery-broken"
            )
        else:
            ui.label(scenario.description).classes("gallery-about")
        with ui.element("div").classes("gallery-tags"):
            if scenario.ruleset:
                ui.label(templates.ruleset_title(scenario.ruleset)).classes("gallery-ruleset")
            if shows_file:
                ui.label(scenario.file).classes("gallery-file")


async def _go(find: Callable[[], Draft]) -> None:
    """Open a draft's editor, or say why there is none."""
    try:
        draft = await asyncio.to_thread(find)
    except FairfightError as error:
        tell(str(error))
    else:
        ui.navigate.to(f"/edit/{draft.id}")


def _paste(drafts: Drafts) -> None:
    async def open_it() -> None:
        try:
            text, name = await asyncio.to_thread(templates.pasted_scenario, box.value)
        except FairfightError as error:
            box.error = str(error)
        else:
            await _go(partial(drafts.start, text, name))

    with dialog("Paste a scenario", wide=True) as asking:
        ui.label("Paste the text that someone shared. A whole Discord or forum post will do.")
        box = ui.textarea("The scenario's text", validation=lambda _: None).classes("gallery-paste")
        box.props("outlined autofocus rows=14 spellcheck=false")
        asking.buttons("Open", open_it)


def _upload(drafts: Drafts) -> None:
    async def keep(upload: events.MultiUploadEventArguments) -> None:
        files = {file.name: await file.read() for file in upload.files}
        picker.reset()
        try:
            added = await asyncio.to_thread(keep_uploads, drafts.folder, files)
        except FairfightError as error:
            return tell(f"Nothing was added. {error}")
        for name in added:
            if await asyncio.to_thread(is_scenario, drafts.folder, name):
                return await _go(partial(drafts.open, name))
        done = f"Added to your folder, for its scenarios to use: {', '.join(added)}."
        return ui.notify(done, type="positive", multi_line=True)

    too_large = (
        f"A file can have {MAX_FILE_BYTES // 10**6} MB at most, and must be a scenario or a roster."
    )
    picker = ui.upload(multiple=True, auto_upload=True, max_file_size=MAX_FILE_BYTES)
    picker.on_multi_upload(keep).on_rejected(lambda: tell(too_large)).classes("hidden")
    picker.props["accept"] = ",".join([*YAML_SUFFIXES, *SPREADSHEETS])
    button = ui.button("Upload a file", icon="upload_file").props("outline")
    button.tooltip("A scenario, with any rosters or rulebook that it uses")
    button.on("click", js_handler=f"() => getElement({picker.id}).$refs.qRef.pickFiles()")


def _ago(when: float) -> str:
    seconds = time.time() - when
    for unit, length in ("day", 86_400), ("hour", 3_600), ("minute", 60):
        if (number := int(seconds // length)) > 0:
            return f"{number} {unit}{'s' * (number > 1)} ago"
    return "just now"
