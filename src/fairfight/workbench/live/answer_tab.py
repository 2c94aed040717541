"""The Answer tab: who wins the scenario as it now stands, and what has changed since a baseline."""

from nicegui import ui

from fairfight.analysis.stats import wording
from fairfight.workbench import answers, look
from fairfight.workbench.editor import Editor
from fairfight.workbench.live.chances import ChancesBar
from fairfight.workbench.live.following import LiveAnswer
from fairfight.workbench.share.bar import sharing_bar


def answer_tab(editor: Editor, live: LiveAnswer) -> None:
    """Build the tab in the current slot."""
    with ui.element().classes("live"):
        _status_line(live)
        with ui.element().classes("live-answer") as answer:
            ChancesBar(live)
            verdict = ui.label().classes("live-verdict").props("role=status")
            with ui.element().classes("live-baseline") as baseline:
                with ui.element().classes("live-baseline-title"):
                    ui.icon("push_pin")
                    ui.label("Against the baseline")
                    look.icon_button("close", "Remove the baseline").on_click(
                        lambda: live.pin(None)
                    )
                changes = answers.show()
            sharing_bar(editor, lambda: live.played.result if live.played else None)
            main = answers.show()
            more = answers.show()

    def follow() -> None:
        live.mark(answer)
        baseline.visible = bool(live.against_baseline)
        changes.show(live.against_baseline)
        if live.played:
            verdict.text = live.played.telling.verdict
            main.show(live.played.telling.main)
            more.show(live.played.telling.more)

    live.changed.subscribe(follow)
    follow()


def _status_line(live: LiveAnswer) -> None:
    with ui.element().classes("live-status"):
        with ui.element().classes("live-state"):
            wheel = ui.circular_progress(size="16px", show_value=False).props("thickness=0.35")
            wheel.props('aria-label="Progress"')
            words = ui.label()
            stop = look.icon_button("stop", "Stop").props("size=sm").on_click(live.stop)
            go_on = look.icon_button("play_arrow", "Go on").props("size=sm").on_click(live.start)
        pin = ui.button("Pin as baseline", icon="push_pin", on_click=lambda: live.pin(live.played))
        pin.props("flat dense no-caps").tooltip("Set what you change next against this answer")
    with ui.element().classes("live-mistake").props("role=alert") as banner:
        heading, cause = ui.label().classes("live-mistake-title"), ui.label()

    def follow() -> None:
        working, played = live.progress is not None, live.played
        unfinished = live.behind or bool(played and played.next_trials())
        wheel.visible = stop.visible = working
        wheel.value = round(live.progress or 0.0, 2)
        go_on.visible = unfinished and not working and not live.mistake
        words.text = _state(live)
        pin.enabled = not (live.behind or live.mistake)
        banner.visible = bool(live.mistake)
        heading.text = "This answer is out of date" if played else "There is no answer yet"
        cause.text = live.mistake

    live.changed.subscribe(follow)
    follow()


def _state(live: LiveAnswer) -> str:
    """How far the answer can be trusted."""
    played, working = live.played, live.progress is not None
    if played is None or live.behind:
        return "Rolling the dice…" if working else "Out of date" if played else ""
    if played.trials is None:
        return "Exact"
    margin = wording.points(played.result.provenance.margin or 0.0)
    basis = f"{wording.counted(played.trials, 'battle')}, ±{margin}"
    return f"Rough: {basis}" if played.next_trials() else basis
