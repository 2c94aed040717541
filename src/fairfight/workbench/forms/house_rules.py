"""The ready clauses as switches, and the scenario's own."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from nicegui import ui

from fairfight.engine.base.errors import FairfightError
from fairfight.engine.scenario.forms.additions import Changes, free_name
from fairfight.engine.scenario.forms.declared import ready_house_rule
from fairfight.engine.scenario.forms.fields import FieldKind, FormField, describe
from fairfight.engine.scenario.forms.lines import to_line
from fairfight.engine.scenario.house_rules.keys import SCRIPTS
from fairfight.engine.scenario.house_rules.ready import ready_clauses, ready_name
from fairfight.engine.scenario.paths import PathNode
from fairfight.engine.scenario.reading.clause_forms import HOUSE_RULES
from fairfight.workbench.forms.building import row_view
from fairfight.workbench.forms.control import Control
from fairfight.workbench.forms.entering import enter_name
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.views import FieldView, FieldViews, name_for_readers, text_button
from fairfight.workbench.forms.words import in_words

_SETTINGS = ("options", "tables")
_OWN_CLAUSE = {
    "description": "Say here what the rule does.",
    "after_round": 'if battle.round == 3:\n  note "a third round is fought"\n',
}


class HouseRulesView(FieldView):
    def __init__(self, form: Form, field: FormField) -> None:
        super().__init__(field, "form-house")
        self._form = form
        with self:
            self._clauses = FieldViews(partial(ClauseView, form), "form-rows form-panel")
            text_button("Write a house rule of your own", "add").on_click(self._add)

    def show(self, field: FormField) -> None:
        super().show(field)
        clauses = {ready_name(name) or name: each for name, each in field.children.items()}
        ready = [clauses.get(name) or _absent(field, name) for name in ready_clauses()]
        self._clauses.show(
            [*ready, *(each for each in field.children.values() if each not in ready)]
        )

    async def _add(self) -> None:
        def work(field: FormField) -> None:
            self._form.just_added = keys = (HOUSE_RULES, free_name("my rule", field.children))
            self._form.write_first([{keys: _OWN_CLAUSE}])

        await self._form.change(self, work)


def _absent(clauses: FormField, name: str) -> FormField:
    """A ready clause that the scenario does not have."""
    about = {"description": ready_house_rule(name).values[name]["description"], "enabled": False}
    return clauses.field_for(PathNode(about, None, clauses.shape.under(name), name, clauses.node))


class ClauseView(FieldView):
    """A switch, and under it the options of a clause that the scenario has."""

    def __init__(self, form: Form, field: FormField) -> None:
        super().__init__(field, "form-clause")
        self._form, is_new = form, field.keys == form.just_added
        with self:
            self._switch = Control("row", "switch").on_enter(self._turn)
            self._options = FieldViews(partial(row_view, form), "form-rows form-options")
            with ui.element("details").classes("form-fold form-options") as self._fold:
                with ui.element("summary"):
                    self._summary = ui.label().classes("form-note")
                self._name = Control("row", caption="Name", waits=True, focused=is_new)
                self._rest = FieldViews(partial(row_view, form), "form-rows")
                self._remove = text_button("Remove this house rule", "delete")
        self._name.on_enter(
            lambda typed: form.change(self, lambda field: enter_name(form, field, typed))
        )
        self._remove.on_click(
            lambda: form.change(self, lambda field: form.write_first([{field.keys: None}]))
        )
        if is_new:
            self._fold.props("open")

    def show(self, field: FormField) -> None:
        super().show(field)
        form, keys, is_there = self._form, field.children, field.is_written
        label, is_own = field.label, is_there and field.default is None
        self._switch.show(
            label=label,
            caption=label,
            about=in_words(keys["description"].value),
            text=form.typed_in(keys["enabled"], to_line(keys["enabled"].value)),
            cause=form.cause_at(keys["enabled"]),
            changed=keys["enabled"].value,
        )
        settings = [each for key in _SETTINGS for each in keys[key].children.values()]
        self._options.show(settings)
        declared = [
            each
            for key, each in keys.items()
            if key not in _SETTINGS and each.kind is FieldKind.BLOCK and each.children
        ]
        own = ("description", *SCRIPTS, "actions", "needs") if is_own else ()
        self._rest.show([*(keys[key] for key in own), *declared])
        self._fold.visible, self._name.visible = is_there, is_own
        self._summary.text = "Its name and scripts" if is_own else "More"
        self._name.show(
            place={"keys": field.keys},
            label=f"{label}: name",
            text=form.typed_in(field, field.key),
            cause=form.cause_at(field, or_under=False),
        )
        name_for_readers(self._remove, f"{label}: remove")

    async def _turn(self, typed: Any) -> None:
        await self._form.change(self, self._turn_on if typed == "true" else self._turn_off)

    def _turn_on(self, clause: FormField) -> None:
        form = self._form
        if not clause.is_written:
            try:
                return form.write_first([{clause.keys: True}])
            except FairfightError:
                # Switched off, it brings the options and stats that it needs to be given first.
                form.write({clause.keys: False})
        assert form.editor.now.scenario is not None
        switch = describe(form.editor.now.scenario).at((*clause.keys, "enabled"))
        return form.pending.enter(switch, "true", lambda: {switch.keys: True})

    def _turn_off(self, clause: FormField) -> None:
        self._form.pending.discard([(*clause.keys, "enabled")])
        self._form.write_first(_ways_to_turn_off(clause))


def _ways_to_turn_off(clause: FormField) -> Iterator[Changes]:
    """A clause goes altogether, unless the scenario says something that would be lost."""
    if clause.is_written and set(clause.node.written) <= {"enabled"}:
        yield {clause.keys: None}
    if clause.value["enabled"]:
        yield {(*clause.keys, "enabled"): False}
