"""The Forces tab: each side, with its settings and its units."""

from functools import partial

from fairfight.analysis.document.charts import outcome_colours
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.workbench.forms.building import entry_view
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.frame import FormFrame, Show
from fairfight.workbench.forms.views import FieldViews


def forces_tab(form: Form) -> None:
    """Build the tab in the current slot."""

    def build(_: FormField) -> Show:
        sides = FieldViews(partial(entry_view, form), "form-sides")

        def show(root: FormField) -> None:
            both = root.children["sides"].children
            sides.show(both.values())
            for view, colour in zip(sides, outcome_colours(list(both)), strict=False):
                view.style(f"--side: {colour}")

        return show

    FormFrame(form, build)
