"""An answer's blocks as elements of the page."""

from collections.abc import Iterable
from itertools import zip_longest

from nicegui import ui
from nicegui.elements import echart  # noqa: F401  (chart.js imports the ECharts that this serves)

from fairfight.analysis.document import blocks as doc
from fairfight.analysis.document.charts import Chart
from fairfight.analysis.render.echarts import drawing
from fairfight.analysis.stats.wording import visible

_SMALL_PRINT = "Small print: rulings, method and seed"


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


class TableView(ui.element, component="answer_table.js"):
    def __init__(self, table: doc.Table) -> None:
        super().__init__()
        self.props.update(
            caption=visible(table.caption),
            header=[*map(visible, table.header)],
            rows=[[visible(str(cell)) for cell in row] for row in table.rows],
            figures=table.figures(),
        )


class DocumentView(ui.element):
    """Blocks that can be replaced in place: charts are redrawn, and open folds stay open."""

    def __init__(self, blocks: Iterable[doc.Block] = ()) -> None:
        super().__init__()
        self._blocks: list[doc.Block] = []
        self.show(blocks)

    def show(self, blocks: Iterable[doc.Block]) -> None:
        """Show these in place of the last."""
        blocks, elements = list(blocks), list(self)
        for place, (old, new, element) in enumerate(zip_longest(self._blocks, blocks, elements)):
            if old == new or _renew(element, old, new):
                continue
            if element:
                element.delete()
            if new:
                with self:
                    _element(new).move(target_index=place)
        self._blocks = blocks


def show(blocks: Iterable[doc.Block] = ()) -> DocumentView:
    """An element that holds the blocks, in the current slot."""
    return DocumentView(blocks).classes("answer")


def fold(title: str) -> ui.element:
    """An element whose contents show on request."""
    with ui.element("details").classes("fold") as details:
        _text("summary", title)
    return details


def _renew(element: ui.element, old: doc.Block | None, new: doc.Block | None) -> bool:
    """Whether the old block's element could be made to show the new one."""
    if isinstance(element, ChartView) and isinstance(new, Chart):
        element.show(new)
        return True
    before, after = _folded(old), _folded(new)
    if before and after and before.title == after.title:
        *_, inside = element
        assert isinstance(inside, DocumentView)
        inside.show(after.blocks)
        return True
    return False


def _folded(block: doc.Block | None) -> doc.Fold | None:
    if isinstance(block, doc.Footer):
        command = [doc.Code(block.command)] if block.command else []
        return doc.Fold(_SMALL_PRINT, [*map(doc.Text, block.notes()), *command])
    return block if isinstance(block, doc.Fold) else None


def _element(block: doc.Block) -> ui.element:
    match block:
        case doc.Heading(text, level):
            return _text(f"h{level + 1}", text)
        case doc.Verdict(text):
            return _text("p", text).classes("verdict")
        case doc.Text(text):
            return _text("p", text)
        case doc.Bullets(items):
            with ui.element("ul") as bullets:
                for item in items:
                    _text("li", str(item))
            return bullets
        case doc.Table():
            return TableView(block)
        case Chart():
            return ChartView(block)
        case doc.Code(text):
            return _text("pre", text).props("tabindex=0")
    folded = _folded(block)
    assert folded
    with fold(folded.title).classes("small-print" * isinstance(block, doc.Footer)) as details:
        DocumentView(folded.blocks)
    return details


def _text(tag: str, text: str) -> ui.label:
    label = ui.label(visible(text, keep="\n"))
    label.tag = tag
    return label
