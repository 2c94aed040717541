"""Who wins, as one bar that the outcomes share."""

from nicegui import ui

from fairfight.analysis.document.charts import outcome_colours
from fairfight.analysis.stats import wording
from fairfight.engine.play.tally import MUTUAL, UNDECIDED
from fairfight.workbench.live.following import LiveAnswer
from fairfight.workbench.playing import Played

_LEFT_TO_RIGHT = 0, MUTUAL, UNDECIDED, 1


class ChancesBar(ui.element):
    """Each side's name and chance over its end of the bar. Changes slide into place."""

    def __init__(self, live: LiveAnswer) -> None:
        super().__init__()
        self._live = live
        self._shown: Played | None = None
        self._names, self._figures, self._parts, self._tips = [], [], {}, {}
        with self.classes("chances"):
            for _ in range(2):
                with ui.element().classes("chances-side"):
                    self._names.append(ui.label().classes("chances-name"))
                    self._figures.append(ui.label().classes("chances-figure"))
            with ui.element().classes("chances-bar"):
                for outcome in _LEFT_TO_RIGHT:
                    with ui.element() as self._parts[outcome]:
                        self._tips[outcome] = ui.tooltip()
        live.changed.subscribe(self._follow)
        self._follow()

    def _follow(self) -> None:
        played = self._live.played
        self._live.mark(self)
        if played is None or played is self._shown:
            return
        self._shown, record = played, played.result.record
        sides, colours = record.setting.sides, outcome_colours(record.setting.sides)
        for side, name in enumerate(sides):
            self._names[side].text = name
            self._figures[side].text = str(record.outcomes[side])
            self._figures[side].style(f"--side: {colours[side]}")
        titles = [*(f"Win for {name}" for name in sides), "Both sides out", "Undecided"]
        for outcome, p in enumerate(record.outcomes):
            sure = f"how sure (95%): {wording.interval(p.low, p.high)}" if p.trials else "exact"
            self._tips[outcome].text = f"{titles[outcome]}: {p} · {sure}"
            self._parts[outcome].style(f"width: {p.value:.3%}; background: {colours[outcome]}")
