"""The Rules tab: the scenario's name, its house rules, its ruleset's rules and how it is played."""

from functools import partial

from nicegui import ui

from fairfight.engine.base.wording import counted
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES
from fairfight.workbench.forms.building import row_view
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.frame import FormFrame
from fairfight.workbench.forms.house_rules import HouseRulesView
from fairfight.workbench.forms.views import FieldViews

_TITLE = ("name", "description")
_PLAY = ("max_rounds", "trials", "seed", "hold")


def rules_tab(form: Form) -> None:
    """Build the tab in the current slot."""
    FormFrame(form, lambda root: RulesForm(form, root).show)


class RulesForm:
    def __init__(self, form: Form, root: FormField) -> None:
        self._root, build = root, partial(row_view, form)
        self._title = FieldViews(build, "form-rows form-panel form-title")
        _heading("House rules")
        self._house = HouseRulesView(form, root.children[HOUSE_RULES])
        self._heading = _heading("")
        with ui.element().classes("form-pages") as self._filters:
            self._find = ui.input("Find a rule").props("dense outlined clearable debounce=200")
            self._only_changed = ui.checkbox()
        self._rules = FieldViews(build, "form-rows form-panel")
        self._none = ui.label().classes("form-note")
        with ui.element("details").classes("form-fold form-panel form-play"):
            with ui.element("summary"):
                ui.label("How it is played").classes("control-caption")
                ui.label("rounds, trials, seed, a side to hold").classes("form-gist")
            self._play = FieldViews(build, "form-rows")
        self._form = form
        self._listed: set[str] = set()
        for control in self._find, self._only_changed:
            control.on_value_change(self._filter)

    def _filter(self) -> None:
        self._listed.clear()
        self.show(self._root)

    def show(self, root: FormField) -> None:
        self._root, top = root, root.children
        self._title.show(top[key] for key in _TITLE)
        self._house.show(top[HOUSE_RULES])
        self._play.show(top[key] for key in _PLAY)
        rules = list(top["rules"].children.values())
        # A rule that is reset stays in the list of changed ones, until the list is asked for anew.
        self._listed |= {rule.key for rule in rules if self._is_sought(rule)}
        listed = [rule for rule in rules if rule.key in self._listed]
        self._rules.show(listed)
        name = self._form.scenario.ruleset
        self._heading.text = f"Rules: {name[:1].upper()}{name[1:]}"
        changed = sum(rule.is_changed for rule in rules)
        self._only_changed.text = f"Only the changed ({changed})"
        self._filters.visible = len(rules) > 8 or len(listed) < len(rules)
        none = (
            f"None of the {counted(len(rules), 'rule')} fits." if rules else "It has none to set."
        )
        self._none.text = "" if listed else none

    def _is_sought(self, rule: FormField) -> bool:
        words = f"{rule.label} {rule.about}".casefold()
        fits = all(word in words for word in (self._find.value or "").casefold().split())
        return fits and (rule.is_changed or not self._only_changed.value)


def _heading(words: str) -> ui.label:
    return ui.label(words).classes("form-heading").props("role=heading aria-level=2")
