"""An answer's blocks as elements of the page."""

from collections.abc import Iterable

from nicegui import html, ui
from nicegui.elements import echart  # noqa: F401  (chart.js imports the ECharts that this serves)

from fairfight.analysis.document import blocks as doc
from fairfight.analysis.document.charts import Chart
from fairfight.analysis.render.echarts import drawing
from fairfight.analysis.stats.wording import visible


class ChartView(ui.element, component="chart.js"):
    """A chart that follows the pointer."""

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.show(chart)

    def show(self, chart: Chart) -> None:
        """Draw this chart in place of the last."""
        with self.props.suspend_updates():
            self.props["drawing"] = drawing(chart)
        self.update()


class TableView(ui.element, component="table.js"):
    def __init__(self, table: doc.Table) -> None:
        super().__init__()
        self.props.update(
            caption=visible(table.caption),
            header=[*map(visible, table.header)],
            rows=[[visible(str(cell)) for cell in row] for row in table.rows],
            figures=table.figures(),
        )


def show(blocks: Iterable[doc.Block]) -> ui.element:
    """An element that holds the blocks, in the current slot."""
    with ui.element().classes("answer") as answer:
        for block in blocks:
            _show(block)
    return answer


def fold(title: str) -> ui.element:
    """An element whose contents show on request."""
    with ui.element("details").classes("fold") as details:
        _text("summary", title)
    return details


def _show(block: doc.Block) -> None:
    match block:
        case doc.Heading(text, level):
            _text(f"h{level + 1}", text)
        case doc.Verdict(text):
            _text("p", text).classes("verdict")
        case doc.Text(text):
            _text("p", text)
        case doc.Bullets(items):
            with html.ul():
                for item in items:
                    _text("li", str(item))
        case doc.Table():
            TableView(block)
        case Chart():
            ChartView(block)
        case doc.Code(text):
            _text("pre", text).props("tabindex=0")
        case doc.Fold(title, inner):
            with fold(title):
                for each in inner:
                    _show(each)
        case doc.Footer():
            with fold("Small print: rulings, method and seed").classes("small-print"):
                for note in block.notes():
                    _text("p", note)
                if block.command:
                    _text("pre", block.command)


def _text(tag: str, text: str) -> ui.label:
    label = ui.label(visible(text, keep="\n"))
    label.tag = tag
    return label
