"""Answers on the page: their blocks, their charts, and ways to take them elsewhere."""

from fairfight.workbench.answers.document import ChartView as chart
from fairfight.workbench.answers.document import fold, show
from fairfight.workbench.answers.sharing import sharing_bar

__all__ = ["chart", "fold", "sharing_bar", "show"]
